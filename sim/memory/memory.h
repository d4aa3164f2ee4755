// The global memory of one run. Any number of arguments may point into one object.
#ifndef SIM_MEMORY_MEMORY_H
#define SIM_MEMORY_MEMORY_H

#include "sim/memory/object.h"

typedef struct {
    Object **objects; // by slot; NULL where there is none
    uint32_t slot_count, capacity;
} Memory;

Memory *memory_new(void);
Memory *memory_ref(Memory *memory);
void memory_unref(Memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_unref)

// Gives the first of `count` new slots.
uint32_t memory_reserve(Memory *memory, uint32_t count);

// A new object without contents, in place of whatever the slot holds. `like` gives its name, limit
// and the like; the object keeps copies of its name, record and inventor.
Object *memory_place(Memory *memory, uint32_t slot, const Object *like);

// NULL if the slot is empty.
static inline Object *memory_object(const Memory *memory, uint64_t slot)
{
    return slot < memory->slot_count ? memory->objects[slot] : NULL;
}

// From the checkpoint on, writes to borrowed bytes can be taken back.
void memory_checkpoint(Memory *memory);
void memory_end_checkpoint(Memory *memory, bool undo);

// Lets several threads use all objects, or with NULL ends that.
void memory_share(Memory *memory, GRecMutex *lock);

#endif
