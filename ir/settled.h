// Where passes must keep the lanes of a cross-lane call together. Without convergence tokens LLVM
// regroups the lanes of some loops; a call that is safe from that is *settled* (docs/findings.md).
#ifndef IR_SETTLED_H
#define IR_SETTLED_H

#include "ir/function.h"

// A call of an intrinsic whose result depends on which lanes make it together.
bool ir_is_cross_lane_call(const IrValue *value);

// Whether a call in this block is settled, if its function is not called from another.
bool ir_block_is_settled(const IrBlock *block);

// The same for all that an entry calls, where the cycles of callers count too.
typedef struct IrSettled IrSettled;
IrSettled *ir_settled_new(const IrFunction *entry);
bool ir_call_is_settled(const IrSettled *settled, const IrValue *call);
void ir_settled_free(IrSettled *settled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrSettled, ir_settled_free)

#endif
