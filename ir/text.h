// Names and instruction text as LLVM prints them. The module owns the strings, which are plain
// ASCII: LLVM escapes everything else.
#ifndef IR_TEXT_H
#define IR_TEXT_H

#include "ir/function.h"
#include "ir/support/quoting.h"

// "%sum", "%3" or "%\"odd name\""; empty for an instruction without a result.
const char *ir_value_name(const IrValue *value);

// A value in a sentence: "%p", or "the branch in %loop". Free with g_free.
char *ir_value_label(const IrValue *value);

// A block's label, as a value's name but without the "%".
const char *ir_block_name(const IrBlock *block);

// The instruction without indentation (a switch has several lines), or "i32 %n" for an argument.
// The first call prints the whole module.
const char *ir_value_text(const IrValue *value);

// The "define ..." line.
const char *ir_function_text(const IrFunction *function);

// The value with this name, given with or without the "%"; NULL if there is none.
IrValue *ir_function_find(const IrFunction *function, const char *name);

// The opcode's word in the text of an instruction, such as "add" or "call". Free with g_free.
char *ir_mnemonic(const char *text);

#endif
