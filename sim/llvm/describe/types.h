// An LLVM type as a flat list of scalar elements.
#ifndef SIM_LLVM_DESCRIBE_TYPES_H
#define SIM_LLVM_DESCRIBE_TYPES_H

#include "ir/module.h"
#include "sim/value/shape.h"

// How many elements a type has; MAX_ELEMENTS + 1 stands for any more, and for nesting deeper than
// IR_MAX_NESTING.
uint32_t shape_count(LLVMTypeRef type);

// The type must be within MAX_ELEMENTS. Free the result with shape_clear.
Shape shape_of(const IrModule *module, LLVMTypeRef type);
// What memory that holds this type repeats; i32 if the type is NULL or cannot be laid out so.
Shape shape_of_record(const IrModule *module, LLVMTypeRef type);

// The type of a scalar, or of a vector's elements.
ScalarType scalar_type_of(const IrModule *module, LLVMTypeRef type);

// A struct's, array's or vector's members; a scalar has none.
uint64_t member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, uint64_t index);
uint64_t member_offset(const IrModule *module, LLVMTypeRef type, uint64_t index);
bool has_members(LLVMTypeRef type);

#endif
