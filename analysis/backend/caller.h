// The kernel that is generated to call a function. It loads the inreg arguments from its own
// segment, and the others from private memory, where it also stores the result.
#ifndef ANALYSIS_BACKEND_CALLER_H
#define ANALYSIS_BACKEND_CALLER_H

#include "ir/function.h"

// Whether the function is amdgpu_gfx, which only a shader can call. Its caller is then one too.
bool caller_is_shader(const IrFunction *function);

// Free with g_free.
char *caller_name(const IrFunction *function);

// Holds ValuePlace. NULL if a type cannot be passed through memory.
GArray *caller_places(const IrFunction *function);

// Adds its definition to a module's text.
void caller_append(GString *text, const IrFunction *function);

#endif
