// Matches the instructions that opt lists for a block with wavesim's. Two LLVMs read the same text
// alike, except that the later one may upgrade a call of an intrinsic to any number of
// instructions.
#ifndef ANALYSIS_COMPILER_VERDICT_ALIGNMENT_H
#define ANALYSIS_COMPILER_VERDICT_ALIGNMENT_H

#include "ir/function.h"

#define NOT_LISTED UINT32_MAX

// Sets positions[i] to the place in `listed` of the block's instruction i, or to NOT_LISTED if it
// is not sure to have one. False if the lists differ by more than upgrades.
bool align_instructions(const IrBlock *block, const char *const *listed, uint32_t listed_count,
                        uint32_t *positions);

// Whether opt's text is that of this instruction, or of what it was upgraded from or to one for
// one.
bool text_describes(const char *text, const IrValue *value);

#endif
