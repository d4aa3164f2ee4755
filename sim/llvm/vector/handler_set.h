// The vector tier: faster handlers for the usual cases of the usual ops.
//
// Every other file of this folder is compiled for AVX-512, for AVX2 and for any processor. A vector
// handler gives exactly what Op.reference would, and leaves to it whatever is unusual: marks,
// poison, NaNs and faults. Inactive lanes hold garbage, which must never have an effect.
#ifndef SIM_LLVM_VECTOR_HANDLER_SET_H
#define SIM_LLVM_VECTOR_HANDLER_SET_H

#include "sim/llvm/machine/code.h"

// Sets Op.run throughout a lowered function, as ProgramOptions.handlers says.
void vector_choose_handlers(const Program *program, Code *code);

// NULL if the op has no vector handler.
typedef Handler *Chooser(const Program *program, const Op *op);
Chooser portable_choose, avx2_choose, avx512_choose;

#endif
