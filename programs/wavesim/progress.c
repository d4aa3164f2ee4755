#include "programs/wavesim/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    TERMINAL_DELAY = G_USEC_PER_SEC,
    TERMINAL_INTERVAL = G_USEC_PER_SEC / 5,
    LOG_INTERVAL = 10 * G_USEC_PER_SEC
};

RunProgress run_progress_start(void)
{
    int64_t now = g_get_monotonic_time();
    bool on_terminal = isatty(STDERR_FILENO);
    return (RunProgress){now, now + (on_terminal ? TERMINAL_DELAY : LOG_INTERVAL), on_terminal};
}

void run_progress_show(void *context, uint64_t workgroup, uint64_t count)
{
    RunProgress *progress = context;
    int64_t now = g_get_monotonic_time();
    if (now < progress->next)
        return;
    progress->next = now + (progress->on_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL);
    run_progress_erase(progress);
    fprintf(stderr, "%" PRId64 " s: workgroup %" PRIu64 " of %" PRIu64 " (%" PRIu64 "%%)%s",
            (now - progress->start) / G_USEC_PER_SEC, workgroup + 1, count, 100 * workgroup / count,
            progress->on_terminal ? "" : "\n");
    progress->is_shown = progress->on_terminal;
}

void run_progress_erase(RunProgress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
