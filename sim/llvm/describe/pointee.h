// What an argument points to, from its attributes, its source type and the code that uses it.
#ifndef SIM_LLVM_DESCRIBE_POINTEE_H
#define SIM_LLVM_DESCRIBE_POINTEE_H

#include "ir/function.h"
#include "sim/launch/signature.h"

// Whether four words are what a buffer intrinsic takes as its resource.
bool is_used_as_resource(LLVMValueRef value, const IrModule *module);

// The record that the argument's buffer is likely to repeat. Free with shape_clear.
Shape guess_pointee(const IrValue *argument, TypeEvidence *evidence);

// Whether the code only stores through a pointer argument, and passes it nowhere that is not seen.
bool is_only_stored_through(const IrValue *argument);

#endif
