// Runs an outside program so that nothing it starts is left behind, even if wavesim is killed.
// Only a process that stays alive can see to that, so each program has one as its parent.
#ifndef IR_SUPPORT_SUPERVISOR_H
#define IR_SUPPORT_SUPERVISOR_H

#include "ir/support/child.h"

typedef struct {
    const char *const *arguments;
    int files[3]; // standard input, output and error
} Invocation;

// The ChildWork of the supervisor, for an Invocation. Its result is the program's wait status, an
// int. SIGTERM, or the end of the parent, makes it kill the program.
bool supervise(const void *invocation, void *status, GError **error);

#endif
