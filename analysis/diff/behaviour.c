#include "analysis/diff/behaviour.h"

#include "analysis/diff/assumptions.h"

static bool is_callers_memory(const Behaviour *behaviour, const Object *object)
{
    const IrFunction *entry = program_function(behaviour->program, 0);
    if (object->region == REGION_GLOBAL || behaviour->convention != CONVENTION_FUNCTION)
        return false;
    // Of private objects, only those behind arguments have a record type.
    uint64_t argument = slot_of((Address){object->region, object->base}) - FIRST_FREE_SLOT;
    return object->region == REGION_LOCAL ||
           (argument < entry->argument_count &&
            object->record == &behaviour->launch->inputs[argument].contents);
}

static void *page_key(const Object *object, uint64_t byte)
{
    return GSIZE_TO_POINTER((object->base + byte) / PAGE_BYTES);
}

static void note_written(GHashTable *written, const Object *object, uint64_t start, uint64_t end)
{
    for (uint64_t size; start < end; start += size) {
        bool *flags = g_hash_table_lookup(written, page_key(object, start));
        if (!flags)
            g_hash_table_insert(written, page_key(object, start), flags = g_new0(bool, PAGE_BYTES));
        size = MIN(end - start, PAGE_BYTES - start % PAGE_BYTES);
        memset(flags + start % PAGE_BYTES, true, size);
    }
}

static void watch_access(void *context, G_GNUC_UNUSED const Wave *wave, const Access *access)
{
    Behaviour *behaviour = context;
    behaviour->atomic_count += access->kind == ACCESS_UPDATE;
    behaviour->has_hidden_stores |=
        access->kind & ACCESS_WRITE && is_callers_memory(behaviour, access->object);
    if (access->kind & ACCESS_WRITE && access->object->is_output)
        note_written(behaviour->written, access->object, access->offset,
                     access->offset + access->size);
}

static void watch_call(void *context, const Wave *wave, Site site, unsigned lane, Lane digest)
{
    const IrValue *call = site_ir_value(site);

    GArray *calls = ((Behaviour *)context)->calls;
    // A pass may drop, repeat or move a call without effects.
    if (call_has_visible_effect(call))
        g_array_append_vals(calls,
                            &(ExternalCall){call, wave->place, wave->place.first_item + lane,
                                            calls->len, digest.bits, digest.marks},
                            1);
}

static void watch_operand(void *context, const Wave *wave, const NonuniformOperand *nonuniform)
{
    GArray *operands = ((Behaviour *)context)->split_operands;
    for (guint i = 0; i < operands->len; i++)
        if (same_site(g_array_index(operands, SplitOperand, i).nonuniform.site, nonuniform->site))
            return;
    g_array_append_vals(operands, &(SplitOperand){*nonuniform, wave->place}, 1);
}

static int by_item(const void *left, const void *right)
{
    const ExternalCall *a = left, *b = right;
    return a->item != b->item ? (a->item > b->item) - (a->item < b->item)
                              : (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static Behaviour *record(const Program *program, const Launch *launch, RunMode mode,
                         uint64_t max_steps, bool with_writes)
{
    Behaviour *behaviour = g_new(Behaviour, 1);
    *behaviour = (Behaviour){.program = program,
                             .launch = launch,
                             .convention = ir_target(program_function(program, 0)).convention,
                             .options = {mode, max_steps},
                             .written = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             .calls = g_array_new(false, false, sizeof(ExternalCall)),
                             .split_operands = g_array_new(false, false, sizeof(SplitOperand))};
    Observer observer = {behaviour, .access = with_writes ? watch_access : NULL,
                         .nonuniform_operand = watch_operand, .external_call = watch_call};
    behaviour->outcome =
        run_program(program, launch, (RunOptions){mode, max_steps, OBSERVERS(observer)});
    g_array_sort(behaviour->calls, by_item);
    return behaviour;
}

Behaviour *behaviour_record(const Program *program, const Launch *launch, RunMode mode,
                            uint64_t max_steps)
{
    return record(program, launch, mode, max_steps, false);
}

Behaviour *behaviour_record_writes(const Program *program, const Launch *launch, uint64_t max_steps)
{
    return record(program, launch, MODE_JUDGING, max_steps, true);
}

void behaviour_free(Behaviour *behaviour)
{
    if (!behaviour)
        return;
    outcome_free(behaviour->outcome);
    outcome_free(behaviour->initial);
    g_hash_table_unref(behaviour->written);
    g_array_unref(behaviour->calls);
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

// What a variable holds for a run that does not use it: what it held before the other run.
static Object *untouched(Behaviour *user, const Object *like)
{
    if (!user->initial)
        user->initial = run_program(user->program, user->launch, (RunOptions){.max_steps = 0});
    return find_like(user->initial, like);
}

// The element that holds a byte. A byte of padding, or past the last whole record, stands alone.
static Mismatch element_around(const Object *object, uint64_t byte)
{
    const Shape *record = object->record;
    uint64_t start = byte - byte % record->stride;
    Mismatch element = {object, byte, start / record->stride * record->count, byte,
                        integer_type(8)};
    for (uint32_t i = 0; i < record->count; i++) {
        uint64_t offset = start + record->elements[i].offset,
                 size = size_in_memory(record->elements[i].type);
        if (offset <= byte && byte < offset + size && offset + size <= object->limit)
            return (Mismatch){object, byte, element.index + i, offset, record->elements[i].type};
    }
    return element;
}

static Lane read_element(Object *object, const Mismatch *element)
{
    unsigned size = size_in_memory(element->type);
    if (!object_reach_range(object, element->offset, element->offset + size))
        return (Lane){.marks = MARK_POISON};
    return object_read(object, element->offset, size, 0, 0);
}

Lane behaviour_element(const Behaviour *behaviour, const Mismatch *mismatch)
{
    Object *object = behaviour_object(behaviour, mismatch->object);
    return object ? read_element(object, mismatch) : mismatch->before;
}

static Marks marks_at(const Object *object, uint64_t byte)
{
    return object->marked_count ? object->marks[byte] : 0;
}

static bool is_defined_at(const Object *object, uint64_t byte)
{
    return !(marks_at(object, byte) & (MARKS_UNDEFINED | MARK_UNWRITTEN));
}

// Undef in the new run is an over-approximation, so only its bits count.
static bool differs_at(const Object *old, const Object *new, uint64_t byte)
{
    return marks_at(new, byte) & (MARK_POISON | MARK_UNWRITTEN | MARK_UNMODELLED) ||
           old->bytes[byte] != new->bytes[byte];
}

// Two objects on their way through a comparison.
typedef struct {
    Object *old, *new;
    uint64_t counted_to, listed_to; // an element is counted once, and listed once
} ObjectPair;

// The bytes lie in one page. `written` has its flags, or is NULL.
static void compare_page(ObjectPair *pair, uint64_t from, uint64_t to, const bool *written,
                         Comparison *comparison)
{
    Object *old = pair->old, *new = pair->new;
    object_reach_range(old, from, to);
    object_reach_range(new, from, to);
    for (uint64_t byte = from; byte < to; byte++) {
        bool defined = is_defined_at(old, byte);
        bool counts = byte >= pair->counted_to && written && written[byte % PAGE_BYTES];
        bool differs = byte >= pair->listed_to && defined && differs_at(old, new, byte);
        if (!counts && !differs)
            continue;
        Mismatch element = element_around(old, byte);
        uint64_t end = element.offset + size_in_memory(element.type);
        if (counts) {
            *(defined ? &comparison->compared : &comparison->undefined) += 1;
            pair->counted_to = end;
        }
        if (differs) {
            element.before = read_element(old, &element);
            element.after = read_element(new, &element);
            g_array_append_val(comparison->mismatches, element);
            pair->listed_to = end;
        }
    }
}

// A page that neither run has reached is the same for both.
static void compare_objects(Object *old, Object *new, GHashTable *written, Comparison *comparison)
{
    ObjectPair pair = {old, new};
    uint64_t size = MIN(MAX(object_extent(old), object_extent(new)), MIN(old->limit, new->limit));
    for (uint64_t from = 0; from < size; from += PAGE_BYTES)
        if (object_has_page(old, from) || object_has_page(new, from))
            compare_page(&pair, from, MIN(from + PAGE_BYTES, size),
                         written ? g_hash_table_lookup(written, page_key(old, from)) : NULL,
                         comparison);
}

static bool is_result(const Object *object)
{
    return object && object->is_output && !object->read_only;
}

static void compare_memory(Behaviour *old, Behaviour *new, Comparison *comparison)
{
    const Memory *before = old->outcome->arguments.memory, *after = new->outcome->arguments.memory;
    for (uint32_t slot = 0; slot < before->slot_count; slot++) {
        Object *object = before->objects[slot];
        if (!is_result(object))
            continue;
        Object *other = behaviour_object(new, object);
        compare_objects(object, other ? other : untouched(old, object), old->written, comparison);
    }
    for (uint32_t slot = 0; slot < after->slot_count; slot++) {
        Object *object = after->objects[slot];
        if (is_result(object) && !behaviour_object(old, object))
            compare_objects(untouched(new, object), object, NULL, comparison);
    }
}

static bool calls_agree(const ExternalCall *old, const ExternalCall *new)
{
    if (old->item != new->item)
        return false;
    return old->marks & MARKS_UNDEFINED ||
           (old->digest == new->digest && !(new->marks & MARK_POISON));
}

static void compare_calls(const GArray *old, const GArray *new, Comparison *comparison)
{
    for (guint i = 0; i < MAX(old->len, new->len); i++) {
        const ExternalCall *before = i < old->len ? &g_array_index(old, ExternalCall, i) : NULL;
        const ExternalCall *after = i < new->len ? &g_array_index(new, ExternalCall, i) : NULL;
        if (before && after && calls_agree(before, after)) {
            *(before->marks & MARKS_UNDEFINED ? &comparison->undefined : &comparison->compared) +=
                1;
            continue;
        }
        comparison->old_call = before && (!after || before->item <= after->item) ? before : NULL;
        comparison->new_call = after && (!before || after->item <= before->item) ? after : NULL;
        return;
    }
}

Comparison behaviour_compare(Behaviour *old, Behaviour *new)
{
    Comparison comparison = {.mismatches = g_array_new(false, false, sizeof(Mismatch))};
    compare_memory(old, new, &comparison);
    compare_calls(old->calls, new->calls, &comparison);
    return comparison;
}

void comparison_clear(Comparison *comparison)
{
    g_clear_pointer(&comparison->mismatches, g_array_unref);
}
