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

// Whether a scalar, or a vector's element, is two elements here: an integer of 129 to 256 bits, or
// a buffer fat pointer, which is its offset and then its resource.
bool is_wide_type(LLVMTypeRef type);
bool is_one_element(LLVMTypeRef type); // it is not void or wide, and has no members
bool is_fat_pointer_type(LLVMTypeRef type);

// The type of a scalar, or of a vector's elements. That of a wide one is opaque.
ScalarType scalar_type_of(const IrModule *module, LLVMTypeRef type);

// A vector whose elements are not whole bytes. It lies in memory as one integer.
bool is_bit_vector(const IrModule *module, LLVMTypeRef type);

// "address space 9" or "the type fp128" for a type that is or holds one which is not modelled;
// otherwise NULL. Free with g_free.
char *name_unmodelled_type(const IrModule *module, LLVMTypeRef type);

// A struct's, array's or vector's members; a scalar has none.
uint64_t member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, uint64_t index);
uint64_t member_offset(const IrModule *module, LLVMTypeRef type, uint64_t index);
bool has_members(LLVMTypeRef type);

// The type of a vector's elements; any other type as it is.
LLVMTypeRef element_type(LLVMTypeRef type);

#endif
