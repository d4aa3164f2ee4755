#include "analysis/fuzz/child.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    bool succeeded;
    ErrorCode code;
    char error[2048];
    max_align_t result[];
} Shared;

struct Child {
    pid_t pid; // 0 once it has been waited for
    int descriptor;
    bool leader;
    Shared *shared;
    size_t size;
};

static G_NORETURN void work_in_child(const Child *child, ChildWork *work, const void *context)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (child->leader)
        setpgid(0, 0);
    // The parent's locks must not outlive it in an opt that hangs.
    closefrom(STDERR_FILENO + 1);
    GError *error = NULL;
    child->shared->succeeded = work(context, child->shared->result, &error);
    if (error) {
        child->shared->code = error->code;
        g_strlcpy(child->shared->error, error->message, sizeof child->shared->error);
    }
    _exit(0);
}

Child *child_start(ChildWork *work, const void *context, size_t result_size, bool leader,
                   GError **error)
{
    Child child = {.leader = leader, .size = sizeof(Shared) + result_size};
    child.shared =
        mmap(NULL, child.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (child.shared == MAP_FAILED || (child.pid = fork()) < 0) {
        fail(error, ERROR_TOOL, "cannot start a process: %s", g_strerror(errno));
        munmap(child.shared, child.size);
        return NULL;
    }
    if (child.pid == 0)
        work_in_child(&child, work, context);
    if (leader)
        setpgid(child.pid, child.pid); // both sides do this, since either may come first
    child.descriptor = pidfd_open(child.pid, 0);
    return g_memdup2(&child, sizeof child);
}

int child_descriptor(const Child *child)
{
    return child->descriptor;
}

const void *child_finish(Child *child, GError **error)
{
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    child->pid = 0;
    if (child->shared->succeeded)
        return child->shared->result;
    if (*child->shared->error)
        fail(error, child->shared->code, "%s", child->shared->error);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGVTALRM)
        fail(error, ERROR_TOOL_HANG, "wavesim itself did not end in time");
    else
        fail(error, ERROR_TOOL_CRASH, "wavesim itself died (%s)",
             WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "a fatal error");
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
    if (child->pid) {
        kill(child->leader ? -child->pid : child->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    }
    close(child->descriptor);
    munmap(child->shared, child->size);
    g_free(child);
}
