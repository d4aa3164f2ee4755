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

// A page that is wholly written in one way is shared.
#define WHOLE_PAGE(form) [form] = {[0 ... PAGE_BYTES - 1] = (form)}
static const WrittenAs whole_pages[][PAGE_BYTES] = {
    WHOLE_PAGE(WRITTEN_BITS), WHOLE_PAGE(WRITTEN_HALF), WHOLE_PAGE(WRITTEN_BFLOAT),
    WHOLE_PAGE(WRITTEN_FLOAT), WHOLE_PAGE(WRITTEN_DOUBLE)};

static bool is_shared(const WrittenAs *page)
{
    return page == whole_pages[*page];
}

static void free_page(void *page)
{
    if (!is_shared(page))
        g_free(page);
}

static void note_in_page(GHashTable *written, void *key, unsigned start, unsigned size,
                         WrittenAs form)
{
    WrittenAs *page = g_hash_table_lookup(written, key);
    if (page == whole_pages[form])
        return;
    if (!page || is_shared(page))
        g_hash_table_insert(written, key,
                            page = g_memdup2(page ? page : whole_pages[WRITTEN_NOT], PAGE_BYTES));
    memset(page + start, form, size);
    if (start + size == PAGE_BYTES && memcmp(page, whole_pages[form], PAGE_BYTES) == 0)
        g_hash_table_insert(written, key, (void *)whole_pages[form]);
}

static void note_written(GHashTable *written, Location at, const Access *access)
{
    static const WrittenAs forms[] = {[KIND_INTEGER] = WRITTEN_BITS,  [KIND_POINTER] = WRITTEN_BITS,
                                      [KIND_OPAQUE] = WRITTEN_BITS,   [KIND_HALF] = WRITTEN_HALF,
                                      [KIND_BFLOAT] = WRITTEN_BFLOAT, [KIND_FLOAT] = WRITTEN_FLOAT,
                                      [KIND_DOUBLE] = WRITTEN_DOUBLE};
    for (uint64_t start = at.offset, end = start + access->size, size; start < end; start += size) {
        size = MIN(end - start, PAGE_BYTES - start % PAGE_BYTES);
        note_in_page(written, page_key(at.object, start), start % PAGE_BYTES, size,
                     forms[access->type.kind]);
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
    Behaviour *behaviour = context;
    if (!behaviour->split_operand.nonuniform.site.handle)
        behaviour->split_operand = (SplitOperand){*nonuniform, wave->place};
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
                             .written = g_hash_table_new_full(NULL, NULL, NULL, free_page)};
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
    g_free(behaviour);
}

// Arguments keep their slots from one program to the next. Variables keep their names.
static Object *find_like(const Outcome *outcome, const Object *like)
{
    const Memory *memory = outcome->arguments.memory;
    Object *same_slot = memory_object(memory, slot_of((Address){REGION_GLOBAL, like->base}));
    if (!like->is_variable ||
        (same_slot && same_slot->is_variable && g_str_equal(same_slot->name, like->name)))
        return same_slot;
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
