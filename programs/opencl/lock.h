// One lock guards all objects. A call has it from start to end, since calls to the simulator take
// turns in any case. It gives it up only to wait, and to call the application back.
#ifndef PROGRAMS_OPENCL_LOCK_H
#define PROGRAMS_OPENCL_LOCK_H

#include "programs/opencl/api.h"

#include <sys/queue.h>

// Holds the lock until the end of the block.
#define LOCK_DRIVER() __attribute__((cleanup(lock_leave), unused)) const int held_ = lock_enter()
int lock_enter(void);
void lock_leave(const int *cancel_state);

// Gives up the lock until something may have changed.
void lock_wait(void);
void lock_wake_all(void);

// The GPU, or NULL if the simulator was never reached. The lock must have been taken once.
const DeviceFacts *driver_facts(void);

// A function of the application, and what it is to be told.
typedef struct Callback {
    void (*deliver)(const struct Callback *callback); // casts `function` back, and calls it
    void (*function)(void);
    void *subject, *data;
    cl_int status;
    STAILQ_ENTRY(Callback) link;
} Callback;

typedef STAILQ_HEAD(Callbacks, Callback) Callbacks;

// A copy on the heap, or NULL.
Callback *callback_new(Callback callback);
// It is delivered and freed by this thread, when that next gives up the lock.
void callback_post(Callback *callback);

#endif
