// Calls, attributes and metadata, by name.
#ifndef IR_ATTRIBUTES_H
#define IR_ATTRIBUTES_H

#include "ir/function.h"

// The function that a call names, looking through aliases. NULL for an indirect call, inline
// assembly or any other instruction.
LLVMValueRef ir_callee(LLVMValueRef instruction);

// The name of the intrinsic that a call names, without its type suffixes, or NULL. One that this
// LLVM does not know keeps its full name. The text is not terminated: `length` is its length.
const char *ir_intrinsic_name(LLVMValueRef instruction, size_t *length);
bool ir_is_intrinsic(LLVMValueRef instruction, const char *name);

// An attribute such as "inreg", or NULL. `holder` is a function or a call; a call also has those
// of its callee. `index` is LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, or 1 + the
// position of an argument.
LLVMAttributeRef ir_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
LLVMAttributeRef ir_argument_attribute(const IrValue *argument, const char *name);

// The number that an attribute such as "align" holds; 0 if it is absent.
uint64_t ir_attribute_number(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);

// The metadata node of a kind such as "range" on an instruction or function, or NULL.
LLVMValueRef ir_metadata(LLVMValueRef holder, const char *kind);

// Whether a call passes its arguments as `callee` takes them. If not, it is undefined behaviour.
bool ir_call_matches(LLVMValueRef call, LLVMValueRef callee);

// What memory(...) allows a call or a function: through its pointer arguments, and of the other
// memory that the module can access.
typedef struct {
    bool reads_arguments, writes_arguments, reads_others, writes_others;
} AllowedMemory;
AllowedMemory ir_allowed_memory(LLVMValueRef holder);

// False if attributes say that a call, or a function, writes no memory.
bool ir_call_may_write(LLVMValueRef call);

// Whether the callee may read, or write, through the argument at a position.
bool ir_call_may_read_through(LLVMValueRef call, unsigned position);
bool ir_call_may_write_through(LLVMValueRef call, unsigned position);

// Whether it touches no memory but what its arguments point to.
bool ir_call_uses_only_arguments(LLVMValueRef call);

// Whether a pass must keep a call of an external function, and keep it apart from others like it.
bool ir_call_has_effect(LLVMValueRef call);

// Whether the function is used otherwise than by direct calls of its own type.
bool ir_address_is_taken(const IrFunction *function);

// Whether the module can name every caller: the function is internal and only called directly.
bool ir_callers_are_known(const IrFunction *function);

// Whether only the module can call it: the function is internal, and its address goes nowhere but
// through selects and phis to calls.
bool ir_is_called_only_in_module(const IrFunction *function);

#endif
