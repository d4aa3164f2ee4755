// Shortcuts for values that are seen to be linear in the lane's number, as ids and the addresses
// made of them are. Two numbers then stand for all lanes.
#ifndef SIM_LLVM_MACHINE_LINEAR_H
#define SIM_LLVM_MACHINE_LINEAR_H

#include "sim/llvm/machine/code.h"

// The op's shortcut, or NULL. Wherever a lane could wrap or become poison, a shortcut stores the
// lanes of its operands and calls Op.inner.
Handler *linear_handler(const Op *op);

// Whether an op without a shortcut can take this operand in FORM_LINEAR_ONLY.
bool linear_operand_may_lack_lanes(const Op *op, unsigned operand);

#endif
