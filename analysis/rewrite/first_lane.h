// Putting llvm.amdgcn.readfirstlane on an operand.
#ifndef ANALYSIS_REWRITE_FIRST_LANE_H
#define ANALYSIS_REWRITE_FIRST_LANE_H

#include "ir/function.h"

// Whether the backend can read the first lane of this type.
bool first_lane_takes(const IrModule *module, LLVMTypeRef type);

// Makes the call use the first active lane's value of an operand, read just before the call.
void first_lane_wrap(const IrValue *call, unsigned operand);

// Whether an argument is passed as a plain value, and not for instance as a copy of its pointee.
bool is_passed_by_value(LLVMValueRef call, unsigned operand);

#endif
