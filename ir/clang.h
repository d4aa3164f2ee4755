// One run of clang, or its result from the cache.
#ifndef IR_CLANG_H
#define IR_CLANG_H

#include "ir/dependencies.h"

#include <stdbool.h>

typedef struct {
    GBytes *output;
    char *said; // on standard error
    Dependencies read;
} ClangResult;

void clang_result_clear(ClangResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClangResult, clang_result_clear)

// The command compiles one file to text on standard output, and reads `prelude` from /dev/stdin.
// The first of `read.texts` is that file; there are none if a flag such as -MD takes their list.
// Errors are those of process_wait; `said` is then set if clang could be started.
bool clang_run(char *const *command, GBytes *prelude, ClangResult *result, GError **error);

#endif
