// Where an instruction came from, by a code object's DWARF.
#ifndef SIM_ISA_OBJECT_LINES_H
#define SIM_ISA_OBJECT_LINES_H

#include "ir/support/position.h"
#include "sim/isa/object/code_object.h"

typedef struct CodeLines CodeLines;

// An object without debug info gives no positions. It must outlive the result.
CodeLines *code_lines_new(const CodeObject *object);
void code_lines_free(CodeLines *lines);

// For code that was inlined from a header, the innermost call in the file that was compiled. Its
// strings last as long as `lines`.
FilePosition code_lines_find(CodeLines *lines, uint64_t address);

// The paths of all source files, some of them more than once.
GStrv code_lines_files(CodeLines *lines);

#endif
