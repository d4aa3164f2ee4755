// Statements on memory. All but the barrier and the totals of atomics stay within places, so they
// cannot race.
#include "analysis/fuzz/generator/builder.h"

static unsigned space_of(Term pointer)
{
    return type_width(pointer.type);
}

static Term pick_safe(FuzzBuilder *builder, FuzzType type)
{
    return fuzz_pick_value(builder, type, WANT_SAFE | fuzz_random_want(builder));
}

static Term element_at(FuzzBuilder *builder, Term pointer, Term index, FuzzType type)
{
    return EMIT(builder, "element", pointer.type, pointer, index, constant_term(type, 0));
}

// A number below a power of two, or 0.
static Term make_index(FuzzBuilder *builder, unsigned limit)
{
    if (limit < 2 || chance(builder->random, 55))
        return word((int32_t)random_below(builder->random, MAX(limit, 1)));
    Term index = pick_safe(builder, TYPE_I32);
    return fuzz_hide(builder, EMIT(builder, "and", TYPE_I32, index, word((int32_t)limit - 1)));
}

// The bytes between the elements of an array of the type, or more.
static unsigned stride_of(FuzzType type)
{
    unsigned bytes = type_bits(type) / 8;
    return bytes < 2 ? 1 : 1U << g_bit_storage(bytes - 1);
}

static FuzzType cell_type(FuzzPlace place)
{
    return place.element ? place.element : TYPE_I64;
}

static void initialise(FuzzBuilder *builder, FuzzPlace place)
{
    if (builder->allowed & WITH(MEMORY_INTRINSIC) && !place.element) {
        EMIT(builder, "copy", TYPE_VOID, place.pointer, builder->slot, word(PLACE_BYTES));
        return;
    }
    FuzzType type = cell_type(place);
    int32_t count = 8 * PLACE_BYTES / (int32_t)type_width(type), step = count / 4;
    for (int32_t i = 0; i < count; i += step) {
        Term value = step > 1 || i % 2
                         ? term_draw_constant(builder->random, VECTOR_OF(step > 1 ? step : 0, type))
                         : pick_safe(builder, type);
        fuzz_append(builder,
                    node_for_store(value, element_at(builder, place.pointer, word(i), type)));
    }
}

static void add_place(FuzzBuilder *builder, Term pointer, bool is_writable)
{
    builder->places[builder->place_count++] = (FuzzPlace){pointer, is_writable};
}

static void add_variable(FuzzBuilder *builder, const char *name, unsigned space)
{
    const Recipe *recipe = fuzz_pick_idiom(builder, name);
    add_place(
        builder,
        fuzz_add_node(builder, recipe, POINTER_TO(space), &builder->item, space == SPACE_LOCAL),
        true);
    FuzzPlace *place = &builder->places[builder->place_count - 1];
    if (!(type_traits(recipe->result) & builder->plan->profile->forbidden) &&
        chance(builder->random, 60))
        place->element = recipe->result;
    initialise(builder, *place);
}

// NO_TERM if the compiler or the GPU has none. Accesses are checked by their offset alone.
static Term make_resource(FuzzBuilder *builder, Term pointer, unsigned bytes)
{
    bool is_early = builder->plan->kernel->gpu.generation < 10;
    return fuzz_is_available(builder, recipe_named("resource"))
               ? EMIT(builder, "resource", POINTER_TO(SPACE_BUFFER_RESOURCE), pointer,
                      constant_term(TYPE_I64, bytes), word(is_early ? 0x27000 : 0x31027000))
               : NO_TERM;
}

void fuzz_add_places(FuzzBuilder *builder)
{
    FuzzTraits allowed = builder->allowed;
    add_place(builder, builder->slot, true);
    for (unsigned i = random_between(builder->random, 1, 2); i && allowed & WITH(ALLOCA); i--)
        add_variable(builder, "private", SPACE_PRIVATE);
    for (unsigned i = random_between(builder->random, 1, 2); i && allowed & WITH(LOCAL_MEMORY); i--)
        add_variable(builder, "local", SPACE_LOCAL);
    if (allowed & WITH(CONSTANT_MEMORY))
        add_place(
            builder,
            fuzz_add_node(builder, recipe_named("table"), POINTER_TO(SPACE_CONSTANT), NULL, 0),
            false);
    Term resource =
        allowed & WITH(FAT_POINTER) ? make_resource(builder, builder->slot, PLACE_BYTES) : NO_TERM;
    if (resource.type)
        add_place(builder, EMIT(builder, "fat", POINTER_TO(SPACE_BUFFER_FAT), resource), true);
}

void fuzz_read_places(FuzzBuilder *builder)
{
    for (const FuzzPlace *place = builder->places; place < builder->places + builder->place_count;
         place++) {
        if (space_of(place->pointer) != SPACE_PRIVATE && space_of(place->pointer) != SPACE_LOCAL)
            continue;
        FuzzType type = cell_type(*place);
        Term cell = element_at(builder, place->pointer,
                               make_index(builder, PLACE_BYTES / stride_of(type)), type);
        fuzz_add_sink(builder, EMIT(builder, "load", type, cell, word((int32_t)stride_of(type))));
    }
}

static unsigned space_of_trait(FuzzTraits trait)
{
    switch (trait) {
    case WITH(ALLOCA): return SPACE_PRIVATE;
    case WITH(LOCAL_MEMORY): return SPACE_LOCAL;
    case WITH(CONSTANT_MEMORY): return SPACE_CONSTANT;
    case WITH(FAT_POINTER): return SPACE_BUFFER_FAT;
    default: return SPACE_FLAT;
    }
}

// Any in a space, or in any for SPACE_FLAT; failing that, the slot.
static FuzzPlace pick_place(FuzzBuilder *builder, unsigned space, bool to_write)
{
    FuzzPlace found = builder->places[0];
    for (unsigned i = 0, seen = 0; i < builder->place_count; i++) {
        FuzzPlace place = builder->places[i];
        if ((space == SPACE_FLAT || space == space_of(place.pointer)) &&
            (place.is_writable || !to_write) && random_below(builder->random, ++seen) == 0)
            found = place;
    }
    return found;
}

static FuzzPlace make_flat(FuzzBuilder *builder, FuzzPlace place)
{
    Term pointer = space_of(place.pointer) == SPACE_BUFFER_FAT ? builder->slot : place.pointer;
    return (FuzzPlace){EMIT(builder, "cast", POINTER_TO(SPACE_FLAT), pointer), place.is_writable};
}

// A place as a trait asks for it. At times it is one of two, by a condition.
static FuzzPlace make_place(FuzzBuilder *builder, FuzzTraits trait, bool to_write)
{
    bool is_flat = trait == WITH(ADDRESS_CAST) ||
                   (builder->allowed & WITH(ADDRESS_CAST) && chance(builder->random, 15));
    FuzzPlace place = pick_place(builder, space_of_trait(trait), to_write);
    FuzzPlace other = pick_place(builder, is_flat ? SPACE_FLAT : space_of(place.pointer), to_write);
    bool is_either = other.pointer.value != place.pointer.value && chance(builder->random, 30);
    if (is_flat)
        place = make_flat(builder, place);
    if (!is_either)
        return place;
    if (is_flat)
        other = make_flat(builder, other);
    Term which = pick_safe(builder, TYPE_I1);
    return (FuzzPlace){
        EMIT(builder, "select", place.pointer.type, which, place.pointer, other.pointer),
        place.is_writable && other.is_writable};
}

static FuzzType pick_memory_type(FuzzBuilder *builder)
{
    return type_in_memory(fuzz_choose_type(builder, ANY_DATA));
}

// A float that is read from a place may be any bits, and one that is written there may be a NaN,
// whose bits are open. So what is loaded steers nothing in a kernel with floats.
static void mark_loaded(FuzzBuilder *builder, Term value)
{
    builder->facts[value.value].unsafe |= (builder->plan->allowed & WITH(FLOAT)) != 0;
}

static void add_access(FuzzBuilder *builder, FuzzTraits trait)
{
    Random *random = builder->random;
    FuzzPlace place = make_place(builder, trait, false);
    FuzzType type = place.element && chance(random, 85) ? place.element : pick_memory_type(builder);
    unsigned stride = stride_of(type), alignment = MIN(stride, CELL_BYTES);
    Term pointer;
    if (stride < PLACE_BYTES && !place.element && chance(random, 15)) {
        alignment = 1U << random_below(random, g_bit_storage(alignment));
        unsigned offset = alignment * random_below(random, (PLACE_BYTES - stride) / alignment);
        pointer = element_at(builder, place.pointer, word((int32_t)offset), TYPE_I8);
    } else {
        pointer =
            element_at(builder, place.pointer, make_index(builder, PLACE_BYTES / stride), type);
    }
    bool is_volatile = chance(random, 6) && place.is_writable;
    if (place.is_writable && chance(random, 50))
        EMIT(builder, is_volatile ? "volatile.store" : "store", TYPE_VOID, pick_safe(builder, type),
             pointer, word((int32_t)alignment));
    else
        mark_loaded(builder, EMIT(builder, is_volatile ? "volatile" : "load", type, pointer,
                                  word((int32_t)alignment)));
}

static void add_space_query(FuzzBuilder *builder)
{
    Term pointer = make_place(builder, WITH(ADDRESS_CAST), false).pointer;
    EMIT(builder, chance(builder->random, 50) ? "shared" : "scratch", TYPE_I1, pointer);
}

// Only a copy from the lower half of one place to the upper half of another can never overlap.
static void add_transfer(FuzzBuilder *builder)
{
    enum { HALF = PLACE_BYTES / 2 };
    Random *random = builder->random;
    unsigned way = random_below(random, 3), skip = random_below(random, HALF / 2);
    Term size = chance(random, 70) ? word((int32_t)random_between(random, 1, HALF))
                                   : make_index(builder, HALF);
    Term target = make_place(builder, 0, true).pointer,
         source = make_place(builder, 0, false).pointer;
    // The length of a transfer through a fat pointer must be a constant.
    if (space_of(target) == SPACE_BUFFER_FAT || space_of(source) == SPACE_BUFFER_FAT) {
        size = word((int32_t)random_between(random, 1, HALF));
        way %= 2;
    }
    target = element_at(builder, target, word(way == 0 ? HALF : (int32_t)skip), TYPE_I8);
    if (way == 1)
        EMIT(builder, "fill", TYPE_VOID, target, pick_safe(builder, TYPE_I8), size);
    else
        EMIT(builder, way ? "move" : "copy", TYPE_VOID, target,
             element_at(builder, source, word(way ? (int32_t)random_below(random, HALF) : 0),
                        TYPE_I8),
             size);
}

// Each operation has a total of its own, so the final memory is the same in any order.
static void add_total(FuzzBuilder *builder)
{
    static const char *const names[] = {"atomic.add",  "atomic.sub", "atomic.and",
                                        "atomic.or",   "atomic.xor", "atomic.max",
                                        "atomic.umin", "atomic.min", "atomic.umax"};
    unsigned operation = random_below(builder->random, G_N_ELEMENTS(names));
    FuzzType type = fuzz_choose_type(builder, ANY_I32_OR_I64);
    Term cell = word((int32_t)(2 * operation + (type == TYPE_I64))),
         value = pick_safe(builder, type);
    Term before = EMIT(builder, names[operation], type,
                       EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->totals, cell), value);
    if (builder->plan->profile->purpose != TESTS_VERDICTS)
        fuzz_hide(builder, before);
}

static void add_atomic(FuzzBuilder *builder)
{
    Random *random = builder->random;
    FuzzPlace place = pick_place(builder, chance(random, 50) ? SPACE_LOCAL : SPACE_GLOBAL, true);
    if (builder->allowed & WITH(ADDRESS_CAST))
        place = make_flat(builder, place);
    FuzzType type = fuzz_choose_type(builder, ANY_SCALAR_INTEGER);
    type = type_traits(type) & WITH(ODD_WIDTHS) ? TYPE_I32 : type;
    Term pointer = element_at(builder, place.pointer,
                              make_index(builder, PLACE_BYTES / stride_of(type)), type);
    Term value = pick_safe(builder, type), other = pick_safe(builder, type);
    const Recipe *first = recipe_named("atomic.add"), *exchange = recipe_named("exchanged");
    const Recipe *recipe = first + random_below(random, exchange - first + 1);
    bool tells_success = recipe == exchange && chance(random, 50);
    mark_loaded(builder, fuzz_add_node(builder, fuzz_is_available(builder, recipe) ? recipe : first,
                                       tells_success ? TYPE_I1 : type,
                                       (Term[]){pointer, value, other, word(tells_success)},
                                       recipe == exchange ? 4 : 2));
}

// A resource for the slot differs in each lane. An offset past its end reads 0 and drops a store.
static void add_buffer_access(FuzzBuilder *builder)
{
    Random *random = builder->random;
    unsigned input = builder->routine->inputs[INPUT_INTEGERS];
    bool is_input = input && node_at(builder->routine, input)->type == TYPE_GLOBAL_POINTER &&
                    chance(random, 50);
    Term resource = make_resource(
        builder, is_input ? node_term(builder->routine, input) : builder->slot, PLACE_BYTES);
    if (!resource.type)
        return;
    FuzzType type = pick_memory_type(builder);
    unsigned stride = stride_of(type);
    if (type == TYPE_RECORD || type_traits(type) & WITH(ODD_WIDTHS) || stride > 16 ||
        (type_count(type) && (type_width(type) < 16 || type_count(type) == 3)))
        type = TYPE_I32, stride = 4;
    Term index = make_index(builder, 2 * PLACE_BYTES / stride);
    Term offset = fuzz_hide(builder, EMIT(builder, "mul", TYPE_I32, index, word((int32_t)stride)));
    if (is_input || chance(random, 40))
        mark_loaded(builder, EMIT(builder, "buffer", type, resource, offset, word(0)));
    else if (chance(random, 70))
        EMIT(builder, "buffer.store", TYPE_VOID, pick_safe(builder, type), resource, offset);
    else
        mark_loaded(builder, EMIT(builder, "buffer.add", TYPE_I32, pick_safe(builder, TYPE_I32),
                                  resource, word(4)));
}

// Each work-item gets the value of another, which may be in another wave.
static void add_exchange(FuzzBuilder *builder)
{
    const uint32_t *block = builder->plan->block;
    Term value = fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | WANT_VARYING);
    EMIT(builder, "neighbour", TYPE_I32, builder->item, value,
         word((int32_t)random_between(builder->random, 1, 70)),
         word((int32_t)(block[0] * block[1])));
}

void fuzz_add_memory_statement(FuzzBuilder *builder, FuzzTraits trait)
{
    Random *random = builder->random;
    if (trait == WITH(ATOMIC))
        (builder->totals.type && chance(random, 60) ? add_total : add_atomic)(builder);
    else if (trait == WITH(MEMORY_INTRINSIC))
        add_transfer(builder);
    else if (trait == WITH(BUFFER))
        add_buffer_access(builder);
    else if (trait == WITH(BARRIER) && has_block(builder->spine, builder->block))
        add_exchange(builder);
    else if (trait == WITH(ADDRESS_CAST) && chance(random, 15) &&
             fuzz_is_available(builder, recipe_named("shared")))
        add_space_query(builder);
    else
        add_access(builder, trait);
}
