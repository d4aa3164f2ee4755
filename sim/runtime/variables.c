#include "sim/runtime/variables.h"
#include "sim/runtime/graphics.h"

static void variable_free(void *pointer)
{
    Variable *variable = pointer;
    object_clear(&variable->image);
    shape_clear(&variable->record);
    g_free(variable->name);
    g_free(variable);
}

GPtrArray *variable_list_new(void)
{
    return g_ptr_array_new_with_free_func(variable_free);
}

static uint32_t slot_of_variable(const Variable *variable)
{
    return slot_of((Address){variable->image.region, variable->image.base});
}

static const Inventor *inventor_of(const Variable *variable, const Launch *launch)
{
    return variable->is_unknown ? &launch->inventor : NULL;
}

// With invented contents, two runs differ if only one of them exports.
static void fit_export(Object *object, const Launch *launch, RunMode mode)
{
    object->limit =
        MIN(volume(launch->grid) * volume(launch->block) * EXPORT_ITEM_BYTES, MAX_VARIABLE_BYTES);
    object->inventor = mode == MODE_DIAGNOSING ? NULL : &launch->inventor;
}

void variables_place_global(const Executable *executable, const Launch *launch, RunMode mode,
                            Memory *memory)
{
    for (guint i = 0; i < executable->variables->len; i++) {
        const Variable *variable = executable->variables->pdata[i];
        uint32_t slot = slot_of_variable(variable);
        if (variable->image.region != REGION_GLOBAL || memory_object(memory, slot))
            continue;
        Object like = variable->image;
        like.name = variable->name;
        like.record = &variable->record;
        like.key = g_str_hash(variable->name);
        like.inventor = inventor_of(variable, launch);
        like.is_variable = true;
        if (like.is_export)
            fit_export(&like, launch, mode);
        object_copy_contents(memory_place(memory, slot, &like), &variable->image);
    }
}

const Variable *variables_find(const Executable *executable, const char *symbol)
{
    for (guint i = 0; i < executable->variables->len; i++) {
        const Variable *variable = executable->variables->pdata[i];
        if (*variable->name == '@' && g_str_equal(variable->name + 1, symbol))
            return variable;
    }
    return NULL;
}

void variables_set_up_local(const Executable *executable, const Launch *launch, Object *locals)
{
    for (guint i = 0; i < executable->variables->len; i++) {
        const Variable *variable = executable->variables->pdata[i];
        if (variable->image.region != REGION_LOCAL)
            continue;
        uint32_t slot = slot_of_variable(variable);
        Object *object = &locals[slot];
        object_reuse(object, REGION_LOCAL, slot, variable->name,
                     slot == SLOT_DYNAMIC_LOCAL ? launch->dynamic_local_bytes
                                                : variable->image.limit);
        object->base = variable->image.base;
        object->is_output = executable->signature->target.convention == CONVENTION_FUNCTION;
        object->read_only = variable->image.read_only;
        object->record = &variable->record;
        object->key = g_str_hash(variable->name);
        object->inventor = inventor_of(variable, launch);
        object_copy_contents(object, &variable->image);
    }
}
