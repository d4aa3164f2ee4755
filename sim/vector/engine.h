// The vector tier: faster handlers for the usual cases of the usual ops.
//
// Every other file of this folder is compiled twice, for AVX2 and for any processor. A vector
// handler gives exactly what Op.reference would, and leaves to it whatever is unusual: marks,
// poison, NaNs and faults. Inactive lanes hold garbage, which must never have an effect.
#ifndef SIM_VECTOR_ENGINE_H
#define SIM_VECTOR_ENGINE_H

#include "sim/machine/code.h"

// Sets Op.run throughout a lowered function, as ProgramOptions.engine says.
void vector_choose_handlers(const Program *program, Code *code);

// NULL if the op has no vector handler.
typedef Handler *Chooser(const Program *program, const Op *op);
Chooser portable_choose, avx2_choose;

#endif
