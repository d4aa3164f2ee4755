// What code does, in words that hold none of its own names.
#ifndef IR_OPERATIONS_H
#define IR_OPERATIONS_H

#include "ir/function.h"
#include "ir/support/words.h"

// "add", "ctpop" or "ds.permute"; the name of a library's function; "call", "indirect" or "asm".
// Free with g_free.
char *ir_operation_name(const IrValue *instruction);

// A function and those of the user's that it can call, as IrFunction.
GPtrArray *ir_reachable_functions(const IrFunction *entry);

// Each of their operations with its type, such as "add:i16", as the text of a WordSet. Free with
// g_free.
char *ir_list_operations(const IrFunction *entry);

#endif
