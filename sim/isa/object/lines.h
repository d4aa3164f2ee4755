// Where an instruction came from, by a code object's DWARF.
#ifndef SIM_ISA_OBJECT_LINES_H
#define SIM_ISA_OBJECT_LINES_H

#include "ir/support/position.h"
#include "sim/isa/object/code_object.h"

typedef struct CodeLines CodeLines;

// An object without debug info gives no positions. It must outlive the result.
CodeLines *code_lines_new(const CodeObject *object);
void code_lines_free(CodeLines *lines);

// From worst to best, as a place to show.
typedef enum {
    LINE_UNKNOWN,
    LINE_IN_TOOLCHAIN, // in a header of HIP, of the compiler or of the C++ library
    LINE_IN_HEADER,
    LINE_IN_MAIN_FILE, // the one that was compiled
} LineOrigin;

typedef struct {
    FilePosition position;
    LineOrigin origin;
} CodeLine;

// Of an instruction's line and the inlined calls that lead to it, the innermost with the best
// origin. Its strings last as long as `lines`.
CodeLine code_lines_find(CodeLines *lines, uint64_t address);

// The paths of all source files, some of them more than once.
GStrv code_lines_files(CodeLines *lines);

// The names of each function's parameters, as a GStrv by its address.
GHashTable *code_lines_parameters(CodeLines *lines);

#endif
