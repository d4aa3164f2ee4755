// Which GPU an application gets.
#ifndef PROGRAMS_SERVER_GPU_H
#define PROGRAMS_SERVER_GPU_H

#include "programs/protocol/calls.h"

#include <glib.h>

// The position of the best of a fat binary's targets, which are strings: that for the GPU `wanted`,
// or else the first whose machine code is modelled. *gpu is its name. False if there is none.
bool gpu_choose_target(const GPtrArray *targets, const char *wanted, guint *chosen,
                       const char **gpu);

DeviceFacts gpu_facts(const char *gpu, uint32_t jobs, uint64_t memory_bytes);

#endif
