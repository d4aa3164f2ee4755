// The values that come to a phi.
#ifndef IR_PHI_H
#define IR_PHI_H

#include "ir/function.h"

// NULL if `from` does not lead to the phi. It takes no longer for a phi with many edges.
LLVMValueRef ir_phi_incoming(const IrValue *phi, const IrBlock *from);

#endif
