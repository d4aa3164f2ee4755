// Where a value stands in the user's files.
#ifndef IR_POSITION_H
#define IR_POSITION_H

#include "ir/function.h"
#include "ir/support/position.h"

// The line in the .ll file. An argument, and an instruction that LLVM made up while reading, has
// that of its function. Bitcode has a file but no lines, and compiled source only its source
// position.
FilePosition ir_value_position(const IrValue *value);
FilePosition ir_function_position(const IrFunction *function);

// The position in the source program, from debug info. For code inlined from a header, this is the
// innermost call in the file that was compiled, or else in the file of the function itself.
FilePosition ir_source_position(const IrValue *value);

// What one debug location says, whatever it was inlined into.
FilePosition ir_location_position(IrModule *module, LLVMMetadataRef location);

// Whether a position lies in the file that was compiled.
bool ir_is_main_file(IrModule *module, FilePosition position);

// Whether a value lies in the user's file rather than in a header or a library.
bool ir_is_in_main_file(const IrValue *value);

// Whether debug info puts a function in the file that was compiled.
bool ir_function_is_in_main_file(const IrFunction *function);

// The text of a position's line, or NULL if the file cannot be read. Free with g_free.
char *ir_position_text(const IrModule *module, FilePosition position);

#endif
