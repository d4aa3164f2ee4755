// Outside programs, run with a time limit and their output captured. Neither a program nor what it
// starts outlives that limit, or wavesim. No threads are involved, so this is safe on both sides of
// a fork.
#ifndef IR_SUPPORT_PROCESS_H
#define IR_SUPPORT_PROCESS_H

#include "ir/support/child.h"

typedef struct {
    char *name;
    Child *supervisor; // NULL once the program has ended
    int files[3];      // standard input, output and error, in memory
    // After process_wait:
    char *output, *errors;
    size_t output_size;
} Process;

// `input` may be NULL.
Process *process_start(const char *const *arguments, GBytes *input, GError **error);

// Fails unless the program ends with status 0 in time. The code is ERROR_TOOL_CRASH if it died of
// its own fault or of a fatal LLVM error, ERROR_TOOL_HANG if its time ran out, ERROR_TOOL_KILLED or
// ERROR_SYSTEM if the cause lies outside it, and otherwise ERROR_TOOL. The message quotes what it
// said.
bool process_wait(Process *process, unsigned seconds, GError **error);

void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

#endif
