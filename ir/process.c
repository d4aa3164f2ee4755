#include "ir/process.h"

#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINES_QUOTED = 6, CHARACTERS_QUOTED = 300 };

Process *process_start(const char *const *arguments, GBytes *input, GError **error)
{
    g_autoptr(Process) process = g_new0(Process, 1);
    process->name = g_strdup(arguments[0]);
    for (int i = 0; i < 3; i++)
        process->files[i] = memfd_create("wavesim", MFD_CLOEXEC);
    size_t size = 0;
    const void *data = input ? g_bytes_get_data(input, &size) : "";
    if (process->files[2] < 0 || pwrite(process->files[0], data, size, 0) != (ssize_t)size) {
        fail(error, ERROR_TOOL, "cannot give %s its input: %s", process->name, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    // With these flags GLib uses posix_spawn, which does not copy LLVM's mappings.
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (!g_spawn_async_with_fds(NULL, (char **)arguments, NULL, flags, NULL, NULL, &process->pid,
                                process->files[0], process->files[1], process->files[2], &cause)) {
        fail(error, ERROR_TOOL, "cannot run %s: %s", process->name, cause->message);
        return NULL;
    }
    return g_steal_pointer(&process);
}

static char *contents_of(int file, size_t *size)
{
    off_t length = MAX(lseek(file, 0, SEEK_END), 0);
    char *text = g_malloc(length + 1);
    ssize_t count = pread(file, text, length, 0);
    *size = MAX(count, 0);
    text[*size] = '\0';
    return text;
}

static bool ends_within(GPid pid, unsigned seconds)
{
    struct pollfd watch = {.fd = pidfd_open(pid, 0), .events = POLLIN};
    int ready = TEMP_FAILURE_RETRY(poll(&watch, 1, (int)MIN(seconds, INT_MAX / 1000) * 1000));
    close(watch.fd);
    return ready > 0;
}

// The first lines of what a program said, without LLVM's plea for a bug report and its stack dump.
static char *quote(const char *errors)
{
    g_auto(GStrv) lines = g_strsplit(errors, "\n", LINES_QUOTED + 1);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < LINES_QUOTED && lines[i] && !g_str_has_prefix(lines[i], "PLEASE submit");
         i++)
        if (*lines[i])
            g_string_append_printf(text, "\n%.*s", CHARACTERS_QUOTED, lines[i]);
    return g_string_free(text, false);
}

bool process_wait(Process *process, unsigned seconds, GError **error)
{
    bool in_time = ends_within(process->pid, seconds);
    if (!in_time)
        kill(process->pid, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
    process->pid = 0;
    process->output = contents_of(process->files[1], &process->output_size);
    process->errors = contents_of(process->files[2], &(size_t){0});
    if (!in_time)
        return fail(error, ERROR_TOOL_HANG, "%s did not end within %u s; --timeout gives it longer",
                    process->name, seconds);
    if (status == 0)
        return true;
    g_autofree char *said = quote(process->errors);
    // A wrapper script reports a signal as 128 plus its number.
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    if (signal > 0 && signal < SIGRTMIN)
        return fail(error, ERROR_TOOL_CRASH, "%s crashed (%s)%s", process->name,
                    g_strsignal(signal), said);
    return fail(error, strstr(process->errors, "LLVM ERROR") ? ERROR_TOOL_CRASH : ERROR_TOOL,
                "%s failed with status %d%s", process->name, WEXITSTATUS(status), said);
}

Process *process_run(const char *const *arguments, GBytes *input, unsigned seconds, GError **error)
{
    g_autoptr(Process) process = process_start(arguments, input, error);
    return process && process_wait(process, seconds, error) ? g_steal_pointer(&process) : NULL;
}

void process_free(Process *process)
{
    if (!process)
        return;
    // A forked copy does not own the process, and waitpid tells it so.
    if (process->pid && waitpid(process->pid, NULL, WNOHANG) == 0) {
        kill(process->pid, SIGKILL);
        waitpid(process->pid, NULL, 0);
    }
    for (int i = 0; i < 3; i++)
        close(process->files[i]);
    g_free(process->name);
    g_free(process->output);
    g_free(process->errors);
    g_free(process);
}
