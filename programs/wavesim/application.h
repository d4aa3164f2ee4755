// Starts an application so that its OpenCL and HIP calls come to a socket of wavesim's.
#ifndef PROGRAMS_WAVESIM_APPLICATION_H
#define PROGRAMS_WAVESIM_APPLICATION_H

#include "ir/support/error.h"

typedef struct {
    char *folder; // temporary; it holds the socket
    int listener;
    pid_t pid;  // 0 once it has been waited for
    int ending; // a descriptor that becomes readable when it ends
} Application;

// `words` are the program, which is looked for as a shell does, and its arguments. It starts with
// no signal blocked.
Application *application_start(char *const *words, GError **error);

// Its exit status as a shell gives it. *signal is the one that ended it, or 0.
int application_wait(Application *application, int *signal);

// Removes the folder.
void application_free(Application *application);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Application, application_free)

#endif
