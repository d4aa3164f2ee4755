// What must be read from IR text without LLVM's parser: before it runs, or because it drops it.
#ifndef IR_PREAMBLE_H
#define IR_PREAMBLE_H

#include "ir/support/error.h"

// Refuses text that would take the parser down or that is not UTF-8 text at all.
bool ir_preamble_check_text(const char *path, GBytes *source, GError **error);

// What a file that is not IR seems to be, and what to do about it; NULL if nothing is known.
const char *ir_preamble_guess_format(GBytes *source);

// The value of an option such as "mcpu" on the first RUN: line, or NULL. Free with g_free.
char *ir_preamble_run_option(GBytes *source, const char *option);

// The major version of the clang or LLVM that the text says it came from, or 0.
unsigned ir_preamble_producer(GBytes *source);

#endif
