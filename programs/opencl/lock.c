#include "programs/opencl/lock.h"

#include <pthread.h>
#include <stdlib.h>

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): no handle could hold these
static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Callbacks posted;
    DeviceFacts facts;
    bool has_facts;
} driver = {PTHREAD_ONCE_INIT, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
            STAILQ_HEAD_INITIALIZER(driver.posted)};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static void take(void)
{
    pthread_mutex_lock(&driver.lock);
}

static void give_up(void)
{
    Callback *next = STAILQ_FIRST(&driver.posted);
    STAILQ_INIT(&driver.posted);
    pthread_mutex_unlock(&driver.lock);
    while (next) {
        Callback *callback = next;
        next = STAILQ_NEXT(callback, link);
        callback->deliver(callback);
        free(callback);
    }
}

// The threads that waited are not in the child.
static void after_fork_in_child(void)
{
    pthread_cond_init(&driver.changed, NULL);
    give_up();
}

// The device's handlers come first, so that fork() takes its lock after this one, as calls do.
static void start(void)
{
    driver.has_facts = device_describe(&driver.facts) == DEVICE_OK;
    pthread_atfork(take, give_up, after_fork_in_child);
}

// A thread that was cancelled in the middle of a call would keep the lock.
int lock_enter(void)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_once(&driver.once, start);
    take();
    return cancel_state;
}

void lock_leave(const int *cancel_state)
{
    give_up();
    pthread_setcancelstate(*cancel_state, NULL);
}

void lock_wait(void)
{
    if (STAILQ_EMPTY(&driver.posted)) {
        pthread_cond_wait(&driver.changed, &driver.lock);
    } else { // one of them may bring about what is waited for
        give_up();
        take();
    }
}

void lock_wake_all(void)
{
    pthread_cond_broadcast(&driver.changed);
}

const DeviceFacts *driver_facts(void)
{
    return driver.has_facts ? &driver.facts : NULL;
}

Callback *callback_new(Callback callback)
{
    Callback *copy = malloc(sizeof *copy);
    if (copy)
        *copy = callback;
    return copy;
}

void callback_post(Callback *callback)
{
    STAILQ_INSERT_TAIL(&driver.posted, callback, link);
}
