// Global memory. It belongs to whoever launches kernels, and outlives their launches: what one
// wrote the next can read, and any number of arguments may point into one object.
#ifndef SIM_MEMORY_MEMORY_H
#define SIM_MEMORY_MEMORY_H

#include "sim/memory/object.h"

typedef struct {
    Object **objects; // by slot; NULL where there is none
    uint32_t slot_count, capacity;
    uint32_t slots_at_checkpoint;
    GHashTable *symbols;
} Memory;

Memory *memory_new(void);
Memory *memory_ref(Memory *memory);
void memory_unref(Memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_unref)

// A new object without contents, at an address that none has had before. `like` gives its name,
// limit and the like; the object keeps copies of its name, record and inventor.
Object *memory_allocate(Memory *memory, const Object *like);
void memory_release(Memory *memory, Object *object);

// The same in two steps. The first gives the first of `count` new slots, and the second replaces
// whatever a slot holds.
uint32_t memory_reserve(Memory *memory, uint32_t count);
Object *memory_place(Memory *memory, uint32_t slot, const Object *like);

// The slot of a variable, which is the same for every kernel that asks with this key.
uint32_t memory_symbol_slot(Memory *memory, const void *key);

// NULL if the slot is empty.
static inline Object *memory_object(const Memory *memory, uint64_t slot)
{
    return slot < memory->slot_count ? memory->objects[slot] : NULL;
}

// From the checkpoint on, all changes can be taken back: writes, and new objects. One of the other
// two must follow.
void memory_checkpoint(Memory *memory);
void memory_commit(Memory *memory);
void memory_roll_back(Memory *memory);

// Lets several threads use all objects, or with NULL ends that.
void memory_share(Memory *memory, GRecMutex *lock);

#endif
