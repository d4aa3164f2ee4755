// The array subscripts of the source program that lead to an access, where the array is only part
// of an object. IR allows any index there, so this means something only for code as clang's front
// end writes it: see IrModule.is_as_written.
#ifndef IR_SUBSCRIPTS_H
#define IR_SUBSCRIPTS_H

#include "ir/function.h"

typedef struct {
    LLVMValueRef index; // a signed integer
    uint64_t length;
    LLVMTypeRef holder; // the struct that the array is a member of; NULL for a row of an array
    const char *access; // "load", "store" or "atomic"
} IrSubscript;

// The IrSubscript of an instruction that accesses memory, or NULL if it has none. The element's
// address may pass through a variable that is set once, or be what an operator[] returns. Left out
// are constants within their bounds, the members of unions, and a last member with one element or
// none.
GArray *ir_subscripts(const IrValue *instruction);

#endif
