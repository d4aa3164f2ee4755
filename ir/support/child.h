// Work in a forked process, which leaves its result in shared memory. A crash or a leak ends with
// it, and it ends with its parent.
#ifndef IR_SUPPORT_CHILD_H
#define IR_SUPPORT_CHILD_H

#include "ir/support/error.h"

typedef struct Child Child;

// Fills `result`, which starts as zeros. `context` is the child's own copy.
typedef bool ChildWork(const void *context, void *result, GError **error);

typedef enum {
    // It skips all cleaning up at its end.
    CHILD_PLAIN,
    // The same in a process group of its own and without the parent's files. Ctrl-C does not reach
    // it, and child_free ends the whole group.
    CHILD_DETACHED,
    // It ends through exit(), as a program does, so its streams are flushed and leaks are checked.
    CHILD_PROGRAM,
} ChildKind;

Child *child_start(ChildWork *work, const void *context, size_t result_size, ChildKind kind,
                   GError **error);
GPid child_pid(const Child *child);

// A descriptor that becomes readable when the child has ended, or -1. The child owns it.
int child_descriptor(Child *child, GError **error);

// Waits for the result, which the child owns. NULL with the work's own error, with ERROR_TOOL_HANG
// if it ran out of the time of child_limit_time, with ERROR_TOOL_KILLED if it was killed from
// outside, or with ERROR_TOOL_CRASH if it died otherwise.
const void *child_finish(Child *child, GError **error);

// After child_finish: the result as far as the work got, and the signal that ended it, or 0.
const void *child_partial_result(const Child *child);
int child_signal(const Child *child);

// The processor time of a child after child_finish, and of all that this process has waited for.
// Both include the children's own children.
double child_seconds(const Child *child);
double children_seconds(void);

// Whether this process started the child, and is no forked copy of the one that did.
bool child_is_own(const Child *child);

// In a child: limits the processor time that it may use itself.
void child_limit_time(unsigned seconds);

void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

// Whether a process gets this signal through a fault of its own, rather than from outside.
bool signal_is_crash(int signal);

#endif
