// Machine code that says from which line of a .ll file each instruction comes.
#ifndef ANALYSIS_BACKEND_LINE_TABLE_H
#define ANALYSIS_BACKEND_LINE_TABLE_H

#include "analysis/backend/backend.h"

// Compiles the input of `like` again, with debug info that points into the text of `given`, the
// user's module. NULL if that has debug info or no text, or unless the code comes out just the
// same.
Compilation *backend_compile_with_lines(const Backend *backend, const Compilation *like,
                                        const IrModule *given);

#endif
