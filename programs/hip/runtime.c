#include "programs/hip/runtime.h"
#include "programs/hip/module.h"
#include "programs/hip/pinned.h"

#include <link.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

// HIP has one runtime for the process, and no handle that could hold it.
static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    int cancel_state; // of the thread that has the lock, from before it took that
    bool is_forked;   // it still holds what the parent had on the device
    Runtime runtime;
    // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
} process = {PTHREAD_ONCE_INIT, PTHREAD_MUTEX_INITIALIZER};

static void before_fork(void)
{
    pthread_mutex_lock(&process.lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&process.lock);
}

static void after_fork_in_child(void)
{
    process.is_forked = true;
    after_fork();
}

// The device's lock is taken inside this one, so its handlers must be registered first.
static void watch_forks(void)
{
    device_used_bytes();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static void forget_parent(Runtime *runtime)
{
    for (Module *module = runtime->modules; module; module = module->next)
        module_forget_parent(module);
    pinned_forget_parent(runtime);
    tdestroy(runtime->tables[TABLE_ALLOCATIONS], free);
    runtime->tables[TABLE_ALLOCATIONS] = NULL;
    runtime->kernel_error = hipSuccess;
    runtime->is_open = false;
}

Runtime *runtime_lock(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_once(&process.once, watch_forks);
    pthread_mutex_lock(&process.lock);
    process.cancel_state = state;
    if (process.is_forked)
        forget_parent(&process.runtime);
    process.is_forked = false;
    return &process.runtime;
}

void runtime_unlock(UNUSED Runtime *const *runtime)
{
    int state = process.cancel_state;
    pthread_mutex_unlock(&process.lock);
    pthread_setcancelstate(state, NULL);
}

// This library has the soname of HIP 5, so the loader brings in the real one of any later version.
static int is_later_hip(struct dl_phdr_info *library, UNUSED size_t size, UNUSED void *context)
{
    static const char stem[] = "/libamdhip64.so.";
    const char *name = strstr(library->dlpi_name, stem);
    return name && strtol(name + strlen(stem), NULL, 10) > 5;
}

hipError_t runtime_check_version(Runtime *runtime)
{
    if (!runtime->has_known_version && dl_iterate_phdr(is_later_hip, NULL))
        return hip_refuse("a program for HIP 6 or later");
    runtime->has_known_version = true;
    return hipSuccess;
}

hipError_t runtime_open(Runtime *runtime)
{
    hipError_t error = runtime_check_version(runtime);
    if (error || runtime->is_open)
        return error;
    modules_choose_gpu(runtime);
    error = hip_error_of(device_describe(&runtime->facts));
    runtime->is_open = !error;
    return error;
}

hipError_t runtime_wait(Runtime *runtime)
{
    hipError_t error = runtime->kernel_error;
    runtime->kernel_error = hipSuccess;
    return error;
}

static int by_key(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)*(void *const *)left, b = (uintptr_t)*(void *const *)right;
    return (a > b) - (a < b);
}

bool runtime_add(Runtime *runtime, Table table, void *entry)
{
    void **node = tsearch(entry, &runtime->tables[table], by_key);
    return node && *node == entry;
}

void *runtime_find(Runtime *runtime, Table table, const void *key)
{
    void **node = tfind(&key, &runtime->tables[table], by_key);
    return node ? *node : NULL;
}

void *runtime_any(Runtime *runtime, Table table)
{
    void **root = runtime->tables[table];
    return root ? *root : NULL;
}

void runtime_remove(Runtime *runtime, Table table, const void *key)
{
    tdelete(&key, &runtime->tables[table], by_key);
}

void *runtime_new_handle(Runtime *runtime, Table table, size_t size)
{
    void **entry = calloc(1, size);
    if (!entry)
        return NULL;
    *entry = entry;
    if (runtime_add(runtime, table, entry))
        return entry;
    free(entry);
    return NULL;
}

hipError_t runtime_free_handle(Runtime *runtime, Table table, void *handle)
{
    if (!runtime_find(runtime, table, handle))
        return hipErrorInvalidHandle;
    runtime_remove(runtime, table, handle);
    free(handle);
    return hipSuccess;
}
