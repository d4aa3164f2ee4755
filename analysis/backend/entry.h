// How a function's machine code is started. A kernel needs nothing. A callable function is called
// by a generated kernel, which passes on what it finds in memory. A shader gets its inreg arguments
// in SGPRs and the others in VGPRs.
#ifndef ANALYSIS_BACKEND_ENTRY_H
#define ANALYSIS_BACKEND_ENTRY_H

#include "sim/isa/program.h"
#include "sim/llvm/program.h"

// Why it cannot be started, or NULL.
const char *entry_obstacle(const IrFunction *function);

// Whether it is compiled among shaders, and not among kernels.
bool entry_is_for_graphics(const IrFunction *function);

// Why a program's machine code cannot be held against it, or NULL. Free with g_free.
char *entry_find_mismatch(const MachineModule *module, const Program *program);

// Adds the generated kernel to a module's text, if the function needs one.
void entry_append_caller(GString *text, const IrFunction *function);

// The machine code in `module` that stands for a program. `llc_version` is the major one, or 0.
// `dynamic_local_bytes` is as in a LaunchSpec.
MachineCode *entry_code(const MachineModule *module, const Program *program, unsigned llc_version,
                        uint32_t dynamic_local_bytes, GError **error);

#endif
