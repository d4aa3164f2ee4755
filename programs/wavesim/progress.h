// Shows on stderr how far a long run has come: one changing line on a terminal, and otherwise a
// line now and then. A short run shows nothing.
#ifndef PROGRAMS_WAVESIM_PROGRESS_H
#define PROGRAMS_WAVESIM_PROGRESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t start, next; // in microseconds; `next` is when to show something
    bool on_terminal, is_shown;
} RunProgress;

RunProgress run_progress_start(void);

// For RunOptions.progress, with a RunProgress as the context.
void run_progress_show(void *context, uint64_t workgroup, uint64_t count);

// Call this before printing anything else.
void run_progress_erase(RunProgress *progress);

#endif
