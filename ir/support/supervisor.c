#include "ir/support/supervisor.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// What a program leaves running may be a `tee` that is still writing.
enum { GRACE_NANOSECONDS = 200 * 1000 * 1000 };

static G_NORETURN void become_program(const Invocation *invocation, volatile int *cause)
{
    sigset_t none;
    sigemptyset(&none);
    if (dup2(invocation->files[0], STDIN_FILENO) >= 0 &&
        dup2(invocation->files[1], STDOUT_FILENO) >= 0 &&
        dup2(invocation->files[2], STDERR_FILENO) >= 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execvp(invocation->arguments[0], (char *const *)invocation->arguments);
    *cause = errno;
    _exit(EXIT_FAILURE);
}

// posix_spawn cannot set a death signal, and fork would copy LLVM's mappings once more.
static pid_t start_program(const Invocation *invocation, GError **error)
{
    volatile int cause = 0;
    // NOLINTNEXTLINE(bugprone-unsafe-functions)
    pid_t program = vfork();
    if (program == 0)
        become_program(invocation, &cause);
    if (program < 0)
        error_fail_system_call(error, "vfork", "start a process");
    else if (cause)
        error_fail(error, ERROR_TOOL, "cannot run %s: %s", invocation->arguments[0],
                   g_strerror(cause));
    return cause ? -1 : program;
}

// False if SIGTERM came instead, or the time ran out.
static bool await_child_signal(const struct timespec *limit)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    return TEMP_FAILURE_RETRY(sigtimedwait(&awaited, NULL, limit)) == SIGCHLD;
}

static bool has_children(void)
{
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0;
}

// Their own children then come to this process, as the subreaper. False if none could be killed.
static bool kill_children(void)
{
    g_autofree char *list = NULL;
    if (!g_file_get_contents("/proc/thread-self/children", &list, NULL, NULL))
        return false;
    bool any = false;
    char *next = list;
    for (pid_t child; (child = (pid_t)strtol(next, &next, 10)) > 0;)
        any |= kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child;
    return any;
}

bool supervise(const void *invocation, void *status, GError **error)
{
    sigset_t all;
    sigfillset(&all);
    if (sigprocmask(SIG_SETMASK, &all, NULL) != 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 ||
        prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return error_fail_system_call(error, "prctl", "supervise a process");
    pid_t program = start_program(invocation, error);
    if (program < 0)
        return false;
    // The program stays with the terminal. This process must survive a kill of wavesim by group or
    // by name, and must not hold its locks.
    setpgid(0, 0);
    prctl(PR_SET_NAME, "supervisor");
    closefrom(STDIN_FILENO);
    *(int *)status = W_EXITCODE(0, SIGKILL);
    bool ended = false;
    while (!ended && await_child_signal(NULL))
        ended = waitpid(program, status, WNOHANG) == program;
    gint64 deadline = g_get_monotonic_time() + GRACE_NANOSECONDS / 1000;
    while (ended && has_children() && g_get_monotonic_time() < deadline &&
           await_child_signal(&(struct timespec){.tv_nsec = GRACE_NANOSECONDS}))
        continue;
    while (has_children() && kill_children())
        continue;
    return true;
}
