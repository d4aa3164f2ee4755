#include "ir/support/child.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    bool succeeded;
    ErrorCode code;
    char error[4096];
    max_align_t result[];
} SharedResult;

struct Child {
    pid_t pid; // 0 once it has been waited for
    pid_t parent;
    int descriptor, status;
    struct rusage usage;
    ChildKind kind;
    SharedResult *shared;
    size_t size;
};

bool signal_is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL ||
           signal == SIGFPE || signal == SIGTRAP;
}

// GLib ends the process when it cannot allocate.
static void record_exhaustion(const char *domain, GLogLevelFlags level, const char *message,
                              void *context)
{
    SharedResult *shared = context;
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, NULL);
        return;
    }
    shared->code = ERROR_SYSTEM;
    g_strlcpy(shared->error,
              "there is not enough memory for this run; use smaller buffers or fewer --jobs",
              sizeof shared->error);
    _exit(EXIT_FAILURE);
}

static G_NORETURN void work_in_child(const Child *child, ChildWork *work, const void *context)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != child->parent)
        _exit(EXIT_FAILURE);
    if (child->kind == CHILD_DETACHED) {
        setpgid(0, 0);
        closefrom(STDERR_FILENO + 1);
    }
    SharedResult *shared = child->shared;
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, record_exhaustion, shared);
    GError *error = NULL;
    shared->succeeded = work(context, shared->result, &error);
    if (error) {
        shared->code = error->code;
        g_strlcpy(shared->error, error->message, sizeof shared->error);
        g_error_free(error);
    }
    if (child->kind == CHILD_PROGRAM)
        exit(EXIT_SUCCESS);
    _exit(EXIT_SUCCESS);
}

Child *child_start(ChildWork *work, const void *context, size_t result_size, ChildKind kind,
                   GError **error)
{
    Child child = {.parent = getpid(),
                   .descriptor = -1,
                   .kind = kind,
                   .size = sizeof(SharedResult) + result_size};
    child.shared =
        mmap(NULL, child.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (child.shared == MAP_FAILED) {
        error_fail_system_call(error, "mmap", "share memory with a new process");
        return NULL;
    }
    fflush(NULL);
    if ((child.pid = fork()) < 0) {
        error_fail_system_call(error, "fork", "start a process");
        munmap(child.shared, child.size);
        return NULL;
    }
    if (child.pid == 0)
        work_in_child(&child, work, context);
    if (kind == CHILD_DETACHED)
        setpgid(child.pid, child.pid); // both sides do this, since either may come first
    return g_memdup2(&child, sizeof child);
}

GPid child_pid(const Child *child)
{
    return child->pid;
}

bool child_is_own(const Child *child)
{
    return child->parent == getpid();
}

int child_descriptor(Child *child, GError **error)
{
    if (child->descriptor < 0 && (child->descriptor = pidfd_open(child->pid, 0)) < 0)
        error_fail_system_call(error, "pidfd_open", "watch a process");
    return child->descriptor;
}

int child_signal(const Child *child)
{
    return WIFSIGNALED(child->status) ? WTERMSIG(child->status) : 0;
}

static double seconds_of(const struct rusage *usage)
{
    struct timeval sum;
    timeradd(&usage->ru_utime, &usage->ru_stime, &sum);
    return (double)sum.tv_sec + (double)sum.tv_usec / G_USEC_PER_SEC;
}

double child_seconds(const Child *child)
{
    return seconds_of(&child->usage);
}

double children_seconds(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_CHILDREN, &usage) == 0 ? seconds_of(&usage) : 0;
}

const void *child_partial_result(const Child *child)
{
    return child->shared->result;
}

const void *child_finish(Child *child, GError **error)
{
    bool waited = TEMP_FAILURE_RETRY(wait4(child->pid, &child->status, 0, &child->usage)) >= 0;
    child->pid = 0;
    int signal = child_signal(child);
    if (!waited)
        error_fail_system_call(error, "wait4", "wait for a process");
    else if (child->shared->succeeded && child->status == 0)
        return child->shared->result;
    else if (*child->shared->error)
        error_fail(error, child->shared->code, "%s", child->shared->error);
    else if (signal == SIGVTALRM)
        error_fail(error, ERROR_TOOL_HANG, "wavesim itself did not end in time");
    else if (signal && !signal_is_crash(signal))
        error_fail(error, ERROR_TOOL_KILLED, "a process of wavesim was killed from outside (%s)",
                   g_strsignal(signal));
    else
        error_fail(error, ERROR_TOOL_CRASH, "wavesim itself died (%s)",
                   signal ? g_strsignal(signal) : "a fatal error");
    return NULL;
}

void child_limit_time(unsigned seconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

void child_free(Child *child)
{
    if (!child)
        return;
    if (child->pid && child_is_own(child)) {
        kill(child->kind == CHILD_DETACHED ? -child->pid : child->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    }
    if (child->descriptor >= 0)
        close(child->descriptor);
    munmap(child->shared, child->size);
    g_free(child);
}
