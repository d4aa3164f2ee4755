// The source's types, as far as full debug info tells them.
#ifndef SIM_LLVM_DESCRIBE_DEBUG_TYPES_H
#define SIM_LLVM_DESCRIBE_DEBUG_TYPES_H

#include "ir/function.h"
#include "sim/launch/source_types.h"

bool has_source_types(const IrFunction *function);

// Sets the `record` of the parameters and variables that have debug info, and the `records`.
void describe_source_types(const IrFunction *function, Signature *signature);

#endif
