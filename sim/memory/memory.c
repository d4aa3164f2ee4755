#include "sim/memory/memory.h"

#include "sim/memory/journal.h"

// An object with all that it refers to.
typedef struct {
    Object object;
    Shape record;
    char *name;
    Inventor *inventor;
} Allocation;

Memory *memory_new(void)
{
    Memory *memory = g_rc_box_new0(Memory);
    memory_reserve(memory, FIRST_FREE_SLOT);
    return memory;
}

Memory *memory_ref(Memory *memory)
{
    return g_rc_box_acquire(memory);
}

static void empty_slot(Memory *memory, uint32_t slot)
{
    g_autofree Allocation *allocation = (Allocation *)g_steal_pointer(&memory->objects[slot]);
    if (!allocation)
        return;
    object_clear(&allocation->object);
    shape_clear(&allocation->record);
    g_free(allocation->name);
    g_free(allocation->inventor);
}

static void clear_memory(void *pointer)
{
    Memory *memory = pointer;
    for (uint32_t slot = 0; slot < memory->slot_count; slot++)
        empty_slot(memory, slot);
    g_free(memory->objects);
}

void memory_unref(Memory *memory)
{
    g_rc_box_release_full(memory, clear_memory);
}

uint32_t memory_reserve(Memory *memory, uint32_t count)
{
    uint32_t first = memory->slot_count;
    memory->slot_count += count;
    if (memory->slot_count > memory->capacity) {
        memory->capacity = 2 * memory->slot_count;
        memory->objects = g_renew(Object *, memory->objects, memory->capacity);
    }
    memset(memory->objects + first, 0, count * sizeof(Object *));
    return first;
}

Object *memory_place(Memory *memory, uint32_t slot, const Object *like)
{
    if (slot >= memory->slot_count)
        memory_reserve(memory, slot + 1 - memory->slot_count);
    empty_slot(memory, slot);
    Allocation *allocation = g_new(Allocation, 1);
    allocation->name = g_strdup(like->name);
    allocation->record = like->record ? shape_copy(like->record) : shape_of_scalar(integer_type(8));
    allocation->inventor = g_memdup2(like->inventor, sizeof(Inventor));
    allocation->object = (Object){.base = slot_address(REGION_GLOBAL, slot),
                                  .limit = like->limit,
                                  .origin = like->origin,
                                  .read_only = like->read_only,
                                  .is_variable = like->is_variable,
                                  .is_output = like->is_output,
                                  .is_export = like->is_export,
                                  .name = allocation->name,
                                  .inventor = allocation->inventor,
                                  .key = like->key,
                                  .record = &allocation->record};
    return memory->objects[slot] = &allocation->object;
}

void memory_checkpoint(Memory *memory)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++)
        if (memory->objects[slot] && memory->objects[slot]->is_borrowed)
            journal_begin(memory->objects[slot]);
}

void memory_end_checkpoint(Memory *memory, bool undo)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++)
        if (memory->objects[slot] && memory->objects[slot]->journal)
            journal_end(memory->objects[slot], undo);
}

void memory_share(Memory *memory, GRecMutex *lock)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++)
        if (memory->objects[slot])
            object_share(memory->objects[slot], lock);
}
