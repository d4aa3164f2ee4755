// Assembly, made a code object by the llvm-mc of wavesim's LLVM.
#ifndef ANALYSIS_BACKEND_ASSEMBLE_H
#define ANALYSIS_BACKEND_ASSEMBLE_H

#include "ir/support/error.h"

// `cpu` may be NULL if the text has an .amdgcn_target. The object's debug info leads to the text's
// lines, unless that has its own.
GBytes *assemble(const char *path, GBytes *text, const char *cpu, unsigned timeout, GError **error);

#endif
