// Serves each process of an application in a child process, and gathers what those report.
#ifndef PROGRAMS_WAVESIM_SESSIONS_H
#define PROGRAMS_WAVESIM_SESSIONS_H

#include "programs/server/settings.h"
#include "programs/wavesim/application.h"
#include "programs/wavesim/output.h"

typedef struct {
    GString *text; // the kernels' reports, as they are to be printed
    // The arrays "functions", "errors", "warnings", "unsupported" and "profiles".
    json_t *json;
    Tally tally;
    uint64_t connections, launches;
} SessionResults;

// Returns when the application has ended, and its connections with it. `interrupts` is from
// interrupt_watch; they are passed on.
SessionResults serve_application(const Application *application, int interrupts,
                                 const ServerSettings *settings, const Options *options);
void session_results_clear(SessionResults *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SessionResults, session_results_clear)

#endif
