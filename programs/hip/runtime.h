// The state of HIP in a process, and its lock. All work is done in the call that asks for it, so
// a stream never has any left.
#ifndef PROGRAMS_HIP_RUNTIME_H
#define PROGRAMS_HIP_RUNTIME_H

#include "programs/hip/api.h"

typedef enum {
    TABLE_ALLOCATIONS,  // by address
    TABLE_STREAMS,      // this and the next three: by handle
    TABLE_EVENTS,       //
    TABLE_MODULES,      //
    TABLE_FUNCTIONS,    //
    TABLE_HOST_SYMBOLS, // by the address that stands for a kernel or a variable on the host
    TABLE_COUNT,
} Table;

typedef struct {
    void *tables[TABLE_COUNT];
    struct Module *modules;     // the newest first
    struct PinnedRange *pinned; // of hipHostRegister
    bool has_known_version, is_open;
    DeviceFacts facts;
    unsigned device_flags;
    hipError_t kernel_error; // that no call has yet returned
} Runtime;

Runtime *runtime_lock(void);
void runtime_unlock(Runtime *const *runtime);

// Declares a pointer to the runtime, which is locked until the block ends.
#define LOCK_RUNTIME(name)                                                                         \
    Runtime *const name __attribute__((cleanup(runtime_unlock), unused)) = runtime_lock()

// Refuses a program that was built for a later HIP, whose structs and numbers differ.
hipError_t runtime_check_version(Runtime *runtime);

// Settles which GPU this is and sets `facts`, the first time.
hipError_t runtime_open(Runtime *runtime);

// For calls that wait for the device: gives the error of a kernel that has failed, once.
hipError_t runtime_wait(Runtime *runtime);

// An entry is a struct whose first member is its key, a pointer. This fails without memory, or if
// the key is taken.
bool runtime_add(Runtime *runtime, Table table, void *entry);
// These give NULL if there is none.
void *runtime_find(Runtime *runtime, Table table, const void *key);
void *runtime_any(Runtime *runtime, Table table);
void runtime_remove(Runtime *runtime, Table table, const void *key);

// An entry of zeros that is its own key, or NULL.
void *runtime_new_handle(Runtime *runtime, Table table, size_t size);
hipError_t runtime_free_handle(Runtime *runtime, Table table, void *handle);

#endif
