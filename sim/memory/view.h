// All the memory that one set of lanes can address, and the checks on an access to it.
#ifndef SIM_MEMORY_VIEW_H
#define SIM_MEMORY_VIEW_H

#include "sim/memory/journal.h"
#include "sim/memory/memory.h"

typedef struct {
    Memory *global;
    Object *locals;   // by slot; an empty one has no name
    Object *privates; // the same; a stack, which the view owns
    uint32_t local_count, private_count, private_capacity;
} MemoryView;

void view_clear(MemoryView *view);

// A new private object without a name or contents, or NULL if there is no slot left.
Object *view_push_private(MemoryView *view, uint64_t size);

// The object whose slot an address lies in, or NULL.
static inline Object *view_find(const MemoryView *view, Address address)
{
    uint64_t slot = slot_of(address);
    if (address.region == REGION_GLOBAL)
        return memory_object(view->global, slot);
    bool is_local = address.region == REGION_LOCAL;
    Object *objects = is_local ? view->locals : view->privates;
    uint32_t count = is_local ? view->local_count : view->private_count;
    return slot < count && objects[slot].name ? &objects[slot] : NULL;
}

// The object that an access out of bounds was most likely meant for, or NULL.
const Object *view_nearest(const MemoryView *view, Address address);

// Whether an address depends on how the compiler lays objects out.
bool view_is_movable(const MemoryView *view, Address address);

typedef enum {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    ACCESS_UPDATE = ACCESS_READ | ACCESS_WRITE
} AccessKind;

typedef struct {
    Address pointer;
    uint64_t offset, size; // the bytes, from the pointer
    uint32_t alignment;    // that the pointer must have; 0 for none
    AccessKind kind;
} AccessRange;

typedef struct {
    Object *object; // NULL if there is none
    uint64_t offset;
} Location;

typedef enum {
    ACCESS_ALLOWED,
    ACCESS_OUT_OF_BOUNDS,
    ACCESS_MISALIGNED,
    ACCESS_TO_CONSTANT
} AccessVerdict;

// Finds where a range lies, and touches nothing.
AccessVerdict view_check(const MemoryView *view, const AccessRange *range, Location *location);

// Makes an allowed range ready for object_read and, if it writes, for object_write.
void location_open(Location location, const AccessRange *range);

#endif
