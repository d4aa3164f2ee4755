// The names of AMD GPUs, in -mcpu and in triples.
#ifndef IR_GPU_NAMES_H
#define IR_GPU_NAMES_H

#include <stdbool.h>

enum { GPU_OLDEST_GFX = 0x600 };

// Whether LLVM has a GPU of this name. "" and "generic" count, and name no particular one.
bool gpu_is_known(const char *cpu);

// The gfx number in hexadecimal digits, such as 0x90a or 0x1100; 0 if no particular GPU is named. A
// family, such as gfx11-generic, has that of its first member.
unsigned gpu_gfx_number(const char *cpu);

// 6 for gfx600, 11 for gfx1100; 0 for 0.
static inline unsigned gpu_generation(unsigned gfx)
{
    return (gfx >> 12) * 10 + (gfx >> 8 & 15);
}

// The most local memory that a workgroup can have, in bytes. 0 counts as gfx9.
unsigned gpu_local_memory(unsigned gfx);

// Whether a triple is for amdgcn, in its old spelling or as amdgpu11 and the like.
bool gpu_triple_is_amdgcn(const char *triple);

// The GPU that a triple names: gfx1010 for amdgpu10.10, and the first of a family such as amdgpu11.
// It may be unknown. NULL if the triple names none. Free with g_free.
char *gpu_of_triple(const char *triple);

// The triple as every LLVM reads it, with the architecture amdgcn. Free with g_free.
char *gpu_triple_as_amdgcn(const char *triple);

#endif
