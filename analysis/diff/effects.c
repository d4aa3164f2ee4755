#include "analysis/diff/effects.h"

#include "ir/attributes.h"
#include "sim/llvm/describe/types.h"
#include "sim/runtime/access.h"

enum {
    INDEX_BITS = 20,
    MAX_EFFECTS = 1 << INDEX_BITS,
    // How much a callee is taken to read: of a private object, and elsewhere, where other lanes'
    // data follows.
    PRIVATE_BYTES_READ = 256,
    SHARED_BYTES_READ = 32,
    VARIABLES_READ = 8,
};

Effects effects_new(void)
{
    return (Effects){g_array_new(false, false, sizeof(Effect))};
}

void effects_clear(Effects *effects)
{
    g_clear_pointer(&effects->list, g_array_unref);
}

static void add(Effects *effects, const Wave *wave, unsigned lane, Effect effect)
{
    effect.item = wave->place.first_item + lane;
    effect.place = wave->place;
    effect.value.bits = wave_stable_bits(wave, effect.value.bits, effect.type);
    wave_count_overhead_steps(wave, 4);
    effects->is_full |= effects->list->len == MAX_EFFECTS;
    if (!effects->is_full)
        g_array_append_val(effects->list, effect);
}

// The first bytes of a range, as the elements of the object's record if it has one, or else as
// words.
static void visit_range(const Sample *call, unsigned lane, Location at, uint64_t size, uint64_t key,
                        ReachableVisit *visit, void *context)
{
    const Shape *record = at.object->record;
    ScalarType type =
        record && record->count == 1 && size_in_memory(record->elements[0].type) == record->stride
            ? record->elements[0].type
            : integer_type(32);
    uint64_t end = MIN(at.offset + size, at.object->limit);
    object_reach_range(at.object, at.offset, end);
    for (uint64_t offset = at.offset; offset < end; offset += size_in_memory(type)) {
        type = offset + size_in_memory(type) <= end ? type : integer_type(8);
        Access access = {call->site, ACCESS_READ,          .lane = lane, at.object,
                         offset,     size_in_memory(type), type};
        visit(context, call->wave, &access, stir(stir(key, offset - at.offset), access.size));
    }
}

static void visit_argument(const Sample *call, unsigned lane, unsigned position, uint32_t element,
                           ReachableVisit *visit, void *context)
{
    const IrValue *instruction = site_ir_value(call->site);
    Lane pointer = sample_lane(call, element, lane);
    AccessRange range = {address_of(pointer.bits, sample_type(call, element).space), .size = 1,
                         .kind = ACCESS_READ};
    Location at;
    if (!is_defined(pointer) || sample_type(call, element).width > 64 ||
        view_check(&call->wave->memory, &range, &at) != ACCESS_ALLOWED || at.object->read_only)
        return;
    LLVMAttributeRef byval = ir_attribute(instruction->llvm, position + 1, "byval");
    uint64_t size = byval ? MIN(LLVMStoreSizeOfType(instruction->function->module->layout,
                                                    LLVMGetTypeAttributeValue(byval)),
                                PRIVATE_BYTES_READ)
                    : at.object->record ? MIN(at.object->record->stride, SHARED_BYTES_READ)
                    : at.object->region == REGION_PRIVATE ? PRIVATE_BYTES_READ
                                                          : sizeof(uint32_t);
    visit_range(call, lane, at, size, position, visit, context);
}

// Those that other modules can name.
static void visit_variables(const Sample *call, unsigned lane, ReachableVisit *visit, void *context)
{
    const Memory *memory = call->wave->memory.global;
    for (uint32_t slot = 0, count = 0; slot < memory->slot_count && count < VARIABLES_READ;
         slot++) {
        Object *object = memory->objects[slot];
        if (object && object->is_variable && object->is_output && !object->is_export &&
            !object->read_only && ++count)
            visit_range(call, lane, (Location){object, 0}, SHARED_BYTES_READ,
                        g_str_hash(object->name), visit, context);
    }
}

void for_each_reachable(const Sample *call, unsigned lane, ReachableVisit *visit, void *context)
{
    LLVMValueRef llvm = site_ir_value(call->site)->llvm;
    for (unsigned position = 0, element = 0; position < LLVMGetNumArgOperands(llvm); position++) {
        if (ir_call_may_read_through(llvm, position))
            visit_argument(call, lane, position, element, visit, context);
        element += shape_count(LLVMTypeOf(LLVMGetOperand(llvm, position)));
    }
    if (ir_allowed_memory(llvm).reads_others)
        visit_variables(call, lane, visit, context);
}

static void add_reachable(void *effects, const Wave *wave, const Access *access, uint64_t key)
{
    Lane value = object_read(access->object, access->offset, access->size, access->lane, 0);
    // A pointer's bits may be where the compiler put an object.
    if (!(value.marks & MARK_ADDRESS))
        add(effects, wave, access->lane,
            (Effect){EFFECT_CALL, PART_MEMORY, .key = key, .site = access->site,
                     .type = access->type, .value = value});
}

static void add_elements(Effects *effects, const Sample *sample, unsigned lane, EffectKind kind,
                         EffectPart part)
{
    for (uint32_t i = 0; i < sample->element_count; i++)
        add(effects, sample->wave, lane,
            (Effect){kind, part, .key = i, .site = sample->site, .type = sample_type(sample, i),
                     .value = sample_lane(sample, i, lane)});
}

// Equal for values whose elements have the same sizes.
static uint64_t shape_key(const Sample *sample)
{
    uint64_t key = 0;
    for (uint32_t i = 0; i < sample->element_count; i++)
        key = stir(key, sample_type(sample, i).width);
    return key;
}

static void watch_call(void *effects, const Sample *sample, const char *callee)
{
    uint64_t key = stir(shape_key(sample), g_str_hash(callee));
    FOR_EACH_LANE (lane, sample->exec) {
        add(effects, sample->wave, lane, (Effect){EFFECT_CALL, .key = key, .site = sample->site});
        add_elements(effects, sample, lane, EFFECT_CALL, PART_ARGUMENT);
        for_each_reachable(sample, lane, add_reachable, effects);
    }
}

static void watch_print(void *effects, const Wave *wave, const Printed *printed)
{
    Marks marks = printed->marks & MARK_POISON ? MARK_UNDEF : printed->marks;
    add(effects, wave, printed->lane, (Effect){EFFECT_PRINT, .site = printed->site});
    add(effects, wave, printed->lane,
        (Effect){EFFECT_PRINT, PART_VALUE, .site = printed->site, .type = integer_type(32),
                 .value = with_marks(defined_lane(g_string_hash(printed->text)), marks, 32)});
}

static void watch_discarded(void *effects, const Sample *sample)
{
    FOR_EACH_LANE (lane, sample->exec) {
        add(effects, sample->wave, lane,
            (Effect){EFFECT_DISCARDED_STORE, .key = shape_key(sample), .site = sample->site});
        add_elements(effects, sample, lane, EFFECT_DISCARDED_STORE, PART_VALUE);
    }
}

uint64_t store_target(const Access *access)
{
    const Object *object = access->object;
    if (object->region != REGION_GLOBAL || !object->is_output)
        return 0;
    return (object->is_variable ? stir(0, g_str_hash(object->name)) : object->base) +
           access->offset;
}

// A pass may expand an atomic into other accesses, and may move an object that it lays out.
static void watch_volatile(void *effects, const Wave *wave, const Access *access)
{
    const Object *object = access->object;
    if (access->kind == ACCESS_UPDATE)
        return;
    uint64_t address = object->region == REGION_GLOBAL && !object->is_variable && object->is_output
                           ? object->base + access->offset
                           : 0;
    add(effects, wave, access->lane,
        (Effect){EFFECT_VOLATILE, .key = stir(stir(address, access->size), access->kind),
                 .size = access->size, .site = access->site});
    // This is compared only while the object keeps its name.
    if (object->is_variable || object->region == REGION_LOCAL)
        add(effects, wave, access->lane,
            (Effect){EFFECT_VOLATILE, PART_OFFSET, .key = g_str_hash(object->name),
                     .site = access->site, .type = integer_type(64),
                     .value = defined_lane(access->offset)});
    if (access->kind == ACCESS_WRITE)
        add(effects, wave, access->lane,
            (Effect){EFFECT_VOLATILE, PART_VALUE, .target = store_target(access),
                     .site = access->site, .type = access->type, .value = access->value});
}

Observer effects_observer(Effects *effects)
{
    return (Observer){effects,
                      .external_call = watch_call,
                      .print = watch_print,
                      .discarded_store = watch_discarded,
                      .volatile_access = watch_volatile,
                      .has_enough = &effects->is_full};
}

static uint64_t rank_of(const Effect *effect)
{
    return (uint64_t)effect->kind << 32 | effect->item;
}

int effects_order(const Effect *a, const Effect *b)
{
    return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

// Effects are large, so their ranks and indices are sorted in their place.
void effects_sort(Effects *effects)
{
    guint count = effects->list->len;
    g_autoptr(GArray) keys = g_array_sized_new(false, false, sizeof(uint64_t), count);
    for (guint i = 0; i < count; i++)
        g_array_append_vals(keys, &(uint64_t){rank_of(effect_at(effects, i)) << INDEX_BITS | i}, 1);
    g_array_sort(keys, by_number);
    GArray *sorted = g_array_sized_new(false, false, sizeof(Effect), count);
    for (guint i = 0; i < count; i++)
        g_array_append_vals(sorted,
                            effect_at(effects, g_array_index(keys, uint64_t, i) % MAX_EFFECTS), 1);
    g_array_unref(effects->list);
    effects->list = sorted;
}

size_t effect_end(const Effects *effects, size_t index)
{
    do
        index++;
    while (index < effects->list->len && effect_at(effects, index)->part != PART_WHOLE);
    return index;
}
