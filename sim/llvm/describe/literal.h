// The numbers in LLVM's constants and attributes, whole.
#ifndef SIM_LLVM_DESCRIBE_LITERAL_H
#define SIM_LLVM_DESCRIBE_LITERAL_H

#include "ir/module.h"
#include "sim/value/text.h"
#include "sim/value/wide.h"

// The bits of a scalar integer or float constant of at most 128 bits.
Word literal_bits(LLVMValueRef constant);

// The same for a wider integer, modulo 2^256.
Wide literal_wide_bits(LLVMValueRef constant);

// The range of a `range` attribute on a value of integer or integer vector type.
Range literal_range(LLVMAttributeRef attribute, LLVMTypeRef type);

#endif
