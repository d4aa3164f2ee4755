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
    if (allocation->object.journal)
        journal_end(&allocation->object, false);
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
    g_clear_pointer(&memory->symbols, g_hash_table_unref);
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

Object *memory_allocate(Memory *memory, const Object *like)
{
    return memory_place(memory, memory_reserve(memory, 1), like);
}

void memory_release(Memory *memory, Object *object)
{
    empty_slot(memory, slot_of((Address){REGION_GLOBAL, object->base}));
}

uint32_t memory_symbol_slot(Memory *memory, const void *key)
{
    if (!memory->symbols)
        memory->symbols = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(memory->symbols, key))
        g_hash_table_insert(memory->symbols, (void *)key,
                            GUINT_TO_POINTER(memory_reserve(memory, 1)));
    return GPOINTER_TO_UINT(g_hash_table_lookup(memory->symbols, key));
}

void memory_checkpoint(Memory *memory)
{
    memory->slots_at_checkpoint = memory->slot_count;
    for (uint32_t slot = 0; slot < memory->slot_count; slot++)
        if (memory->objects[slot])
            journal_begin(memory->objects[slot]);
}

// An object without a journal was made after the checkpoint.
static void end_journals(Memory *memory, bool undo)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++) {
        if (memory->objects[slot] && memory->objects[slot]->journal)
            journal_end(memory->objects[slot], undo);
        else if (undo)
            empty_slot(memory, slot);
    }
}

void memory_commit(Memory *memory)
{
    end_journals(memory, false);
}

void memory_roll_back(Memory *memory)
{
    end_journals(memory, true);
    memory->slot_count = memory->slots_at_checkpoint;
}

void memory_share(Memory *memory, GRecMutex *lock)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++)
        if (memory->objects[slot])
            object_share(memory->objects[slot], lock);
}
