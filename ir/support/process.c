#include "ir/support/process.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ir/support/supervisor.h"

enum { LINES_QUOTED = 6, CHARACTERS_QUOTED = 300 };

static bool make_files(Process *process, GBytes *input, GError **error)
{
    for (int i = 0; i < 3; i++)
        if ((process->files[i] = memfd_create("wavesim", MFD_CLOEXEC)) < 0)
            return error_fail_system_call(error, "memfd_create", "capture a program's output");
    size_t size = 0;
    const void *data = input ? g_bytes_get_data(input, &size) : "";
    return pwrite(process->files[0], data, size, 0) == (ssize_t)size ||
           error_fail_system_call(error, "pwrite", "give a program its input");
}

Process *process_start(const char *const *arguments, GBytes *input, GError **error)
{
    g_autoptr(Process) process = g_new(Process, 1);
    *process = (Process){g_strdup(arguments[0]), .files = {-1, -1, -1}};
    if (!make_files(process, input, error))
        return NULL;
    Invocation invocation = {arguments, {process->files[0], process->files[1], process->files[2]}};
    process->supervisor = child_start(supervise, &invocation, sizeof(int), CHILD_PLAIN, error);
    return process->supervisor ? g_steal_pointer(&process) : NULL;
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

static void stop(Process *process)
{
    g_autoptr(Child) supervisor = g_steal_pointer(&process->supervisor);
    kill(child_pid(supervisor), SIGTERM);
    child_finish(supervisor, NULL);
}

static bool await_end(Process *process, unsigned seconds, GError **error)
{
    struct pollfd watch = {child_descriptor(process->supervisor, error), POLLIN};
    if (watch.fd < 0)
        return false;
    int ready = TEMP_FAILURE_RETRY(poll(&watch, 1, (int)MIN(seconds, INT_MAX / 1000) * 1000));
    if (ready < 0)
        return error_fail_system_call(error, "poll", "wait for a process");
    return ready || error_fail(error, ERROR_TOOL_HANG,
                               "%s did not end within %u s; --timeout gives it longer",
                               process->name, seconds);
}

// The first lines of what a program said, without warnings, LLVM's plea for a bug report and its
// stack dump.
static char *quote(const char *errors)
{
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    GString *text = g_string_new(NULL);
    int count = 0;
    for (char **line = lines;
         count < LINES_QUOTED && *line && !g_str_has_prefix(*line, "PLEASE submit") &&
         !g_str_has_prefix(*line, "Stack dump");
         line++) {
        if (g_str_has_prefix(*line, "warning: "))
            continue;
        count++;
        if (**line)
            g_string_append_printf(text, "\n%.*s", CHARACTERS_QUOTED, *line);
    }
    return g_string_free(text, false);
}

// LLVM aborts on these too, but they are no fault of its own.
static bool lacked_resources(const char *errors)
{
    return strstr(errors, "LLVM ERROR: out of memory") || strstr(errors, "std::bad_alloc") ||
           strstr(errors, "LLVM ERROR: IO failure on output stream");
}

static bool judge_status(const Process *process, int status, GError **error)
{
    if (status == 0)
        return true;
    g_autofree char *said = quote(process->errors);
    // A wrapper script reports a signal as 128 plus its number.
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    if (lacked_resources(process->errors))
        return error_fail(error, ERROR_TOOL_KILLED, "%s ran out of memory or space%s",
                          process->name, said);
    if (signal_is_crash(signal))
        return error_fail(error, ERROR_TOOL_CRASH, "%s crashed (%s)%s", process->name,
                          g_strsignal(signal), said);
    if (signal > 0 && signal <= SIGRTMAX)
        return error_fail(error, ERROR_TOOL_KILLED, "%s was killed from outside (%s)%s%s",
                          process->name, g_strsignal(signal),
                          signal == SIGKILL ? "; memory may have run out" : "", said);
    return error_fail(error, strstr(process->errors, "LLVM ERROR") ? ERROR_TOOL_CRASH : ERROR_TOOL,
                      "%s failed with status %d%s", process->name, WEXITSTATUS(status), said);
}

bool process_wait(Process *process, unsigned seconds, GError **error)
{
    if (!await_end(process, seconds, error))
        stop(process);
    g_autoptr(Child) supervisor = g_steal_pointer(&process->supervisor);
    const int *status = supervisor ? child_finish(supervisor, error) : NULL;
    process->output = contents_of(process->files[1], &process->output_size);
    process->errors = contents_of(process->files[2], &(size_t){0});
    return status && judge_status(process, *status, error);
}

void process_free(Process *process)
{
    if (!process)
        return;
    if (process->supervisor && child_is_own(process->supervisor))
        stop(process);
    child_free(process->supervisor);
    for (int i = 0; i < 3; i++)
        if (process->files[i] >= 0)
            close(process->files[i]);
    g_free(process->name);
    g_free(process->output);
    g_free(process->errors);
    g_free(process);
}
