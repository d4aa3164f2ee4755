// Work in a forked process, which leaves its result in shared memory. A crash or a leak ends with
// it.
#ifndef ANALYSIS_FUZZ_CHILD_H
#define ANALYSIS_FUZZ_CHILD_H

#include "ir/error.h"

typedef struct Child Child;

// Fills `result`, which starts as zeros. `context` is the child's own copy.
typedef bool ChildWork(const void *context, void *result, GError **error);

// A `leader` takes what it starts into a process group of its own. Ctrl-C does not reach that, so
// it cannot be mistaken for a crash, and child_free ends all of it.
Child *child_start(ChildWork *work, const void *context, size_t result_size, bool leader,
                   GError **error);

// Becomes readable when the child has ended.
int child_descriptor(const Child *child);

// Waits for the result, which the child owns. NULL with the work's own error, with ERROR_TOOL_HANG
// if it ran out of the time of child_limit_time, or with ERROR_TOOL_CRASH if it died otherwise.
const void *child_finish(Child *child, GError **error);

// In a child: limits the processor time that it may use itself.
void child_limit_time(unsigned seconds);

void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

#endif
