#include "analysis/diff/behaviour.h"

#include "sim/runtime/access.h"

static void *page_key(const Object *object, uint64_t byte)
{
    return GSIZE_TO_POINTER((object->base + byte) / PAGE_BYTES);
}

const WrittenAs *behaviour_written(const Behaviour *behaviour, const Object *object,
                                   uint64_t offset)
{
    return g_hash_table_lookup(behaviour->written, page_key(object, offset));
}

static void note_written(GHashTable *written, Location at, const Access *access)
{
    static const WrittenAs forms[] = {[KIND_INTEGER] = WRITTEN_BITS,  [KIND_POINTER] = WRITTEN_BITS,
                                      [KIND_OPAQUE] = WRITTEN_BITS,   [KIND_HALF] = WRITTEN_HALF,
                                      [KIND_BFLOAT] = WRITTEN_BFLOAT, [KIND_FLOAT] = WRITTEN_FLOAT,
                                      [KIND_DOUBLE] = WRITTEN_DOUBLE};
    for (uint64_t start = at.offset, end = start + access->size, size; start < end; start += size) {
        WrittenAs *page = g_hash_table_lookup(written, page_key(at.object, start));
        if (!page)
            g_hash_table_insert(written, page_key(at.object, start),
                                page = g_new0(WrittenAs, PAGE_BYTES));
        size = MIN(end - start, PAGE_BYTES - start % PAGE_BYTES);
        memset(page + start % PAGE_BYTES, forms[access->type.kind], size);
    }
}

static void watch_write(void *context, G_GNUC_UNUSED const Wave *wave, const Access *access)
{
    Behaviour *behaviour = context;
    Location at = access_output(access);
    behaviour->has_hidden_stores |= !at.object;
    if (at.object)
        note_written(behaviour->written, at, access);
}

static void watch_operand(void *context, const Wave *wave, const NonuniformOperand *nonuniform)
{
    GArray *operands = ((Behaviour *)context)->split_operands;
    for (guint i = 0; i < operands->len; i++)
        if (same_site(g_array_index(operands, SplitOperand, i).nonuniform.site, nonuniform->site))
            return;
    g_array_append_vals(operands, &(SplitOperand){*nonuniform, wave->place}, 1);
}

Behaviour *behaviour_record(const Program *program, const Launch *launch, RunOptions options,
                            Observer extra, Effort *effort)
{
    return behaviour_record_like(
        &(Behaviour){program, program_executable(program), launch, .effort = effort}, options,
        extra);
}

Behaviour *behaviour_record_like(const Behaviour *like, RunOptions options, Observer extra)
{
    Effort *effort = like->effort;
    Behaviour *behaviour = g_new(Behaviour, 1);
    *behaviour = (Behaviour){like->program,
                             like->executable,
                             like->launch,
                             options,
                             effort,
                             .effects = effects_new(),
                             .split_operands = g_array_new(false, false, sizeof(SplitOperand)),
                             .written = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    Observer own = {behaviour, .output_write = options.mode == MODE_JUDGING ? watch_write : NULL,
                    .nonuniform_operand = watch_operand};
    options.observers = OBSERVERS(own, effects_observer(&behaviour->effects), extra);
    if (effort->limit)
        options.max_work = effort->limit - MIN(effort->spent, effort->limit - 1);
    behaviour->outcome = run_kernel(like->executable, like->launch, options);
    effects_sort(&behaviour->effects);
    effort->spent += outcome_work(behaviour->outcome);
    effort->is_exhausted |= effort->limit && effort->spent > effort->limit;
    return behaviour;
}

void behaviour_free(Behaviour *behaviour)
{
    if (!behaviour)
        return;
    outcome_free(behaviour->outcome);
    outcome_free(behaviour->initial);
    g_hash_table_unref(behaviour->written);
    g_clear_pointer(&behaviour->stores, g_hash_table_unref);
    effects_clear(&behaviour->effects);
    g_array_unref(behaviour->split_operands);
    g_free(behaviour);
}

// Arguments keep their slots from one program to the next. Variables keep their names.
static Object *find_like(const Outcome *outcome, const Object *like)
{
    const Memory *memory = outcome->arguments.memory;
    if (!like->is_variable)
        return memory_object(memory, slot_of((Address){REGION_GLOBAL, like->base}));
    for (uint32_t slot = 0; slot < memory->slot_count; slot++)
        if (memory->objects[slot] && g_str_equal(memory->objects[slot]->name, like->name))
            return memory->objects[slot];
    return NULL;
}

Object *behaviour_object(const Behaviour *behaviour, const Object *like)
{
    return find_like(behaviour->outcome, like);
}

Object *behaviour_initial_object(Behaviour *behaviour, const Object *like)
{
    if (!behaviour->initial)
        behaviour->initial =
            run_kernel(behaviour->executable, behaviour->launch, (RunOptions){.max_steps = 0});
    return find_like(behaviour->initial, like);
}
