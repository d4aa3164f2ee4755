#include "analysis/fuzz/generator/builder.h"

Facts fuzz_facts_of(const FuzzBuilder *builder, Term term)
{
    return term.kind == TERM_NODE       ? builder->facts[term.value]
           : term.kind == TERM_CONSTANT ? (Facts){.scalar = true}
                                        : (Facts){.unsafe = true};
}

Term fuzz_append(FuzzBuilder *builder, FuzzNode node)
{
    RecipeFlags flags = node.recipe->flags;
    Facts facts = {.varies = flags & RECIPE_VARIES,
                   .unsafe = flags & RECIPE_UNSAFE || node.modifier,
                   .hidden = !type_is_data(node.type)};
    for (const Term *operand = node.operands; operand < node.operands + node.operand_count;
         operand++) {
        facts.varies |= fuzz_facts_of(builder, *operand).varies && !(flags & RECIPE_WAVE_WIDE);
        facts.unsafe |= fuzz_facts_of(builder, *operand).unsafe;
        if (operand->kind == TERM_NODE)
            builder->facts[operand->value].used = true;
    }
    unsigned number = builder->routine->nodes->len;
    g_assert(number < MAX_NODES);
    node.block = builder->block;
    g_array_append_val(builder->routine->nodes, node);
    builder->facts[number] = facts;
    return node_term(builder->routine, number);
}

Term fuzz_add_node(FuzzBuilder *builder, const Recipe *recipe, FuzzType type, const Term *operands,
                   unsigned count)
{
    FuzzNode node = {.recipe = recipe, .type = type, .operand_count = count};
    for (unsigned i = 0; i < count; i++)
        node.operands[i] = operands[i];
    return fuzz_append(builder, node);
}

Term fuzz_hide(FuzzBuilder *builder, Term term)
{
    builder->facts[term.value].hidden = true;
    return term;
}

// Small numbers make lanes agree often enough for conditions to go both ways.
Term fuzz_random_constant(FuzzBuilder *builder, FuzzType type)
{
    Random *random = builder->random;
    return !builder->plan->dense && chance(random, 50)
               ? constant_term(type, random_below(random, 10))
               : term_draw_constant(random, type);
}

ValueDemand fuzz_random_want(FuzzBuilder *builder)
{
    return chance(builder->random, builder->plan->varying_values) ? WANT_VARYING : WANT_UNIFORM;
}

static bool is_at_hand(const FuzzBuilder *builder, unsigned number, unsigned block)
{
    return !builder->facts[number].hidden &&
           has_block(builder->flow.dominators[block], node_at(builder->routine, number)->block);
}

// Values that nothing uses yet and values of loops are likelier than arguments.
static unsigned appeal(const FuzzBuilder *builder, unsigned number)
{
    const Facts *facts = &builder->facts[number];
    return node_at(builder->routine, number)->kind == NODE_ARGUMENT ? 1
           : facts->counts || !facts->used                          ? 8
                                                                    : 3;
}

Term fuzz_find_value(FuzzBuilder *builder, unsigned block, FuzzType type, ValueDemand want)
{
    Term found = fuzz_random_constant(builder, type);
    unsigned total = 0;
    for (guint i = 0; i < builder->routine->nodes->len; i++) {
        const Facts *facts = &builder->facts[i];
        if (node_at(builder->routine, i)->type != type || !is_at_hand(builder, i, block) ||
            facts->varies != !!(want & WANT_VARYING) || (facts->unsafe && want & WANT_SAFE))
            continue;
        total += appeal(builder, i);
        if (random_below(builder->random, total) < appeal(builder, i))
            found = node_term(builder->routine, i);
    }
    return found;
}

Term fuzz_find_counter(FuzzBuilder *builder, unsigned block)
{
    Term found = fuzz_find_value(builder, block, TYPE_I32, WANT_SAFE);
    for (guint i = 0, seen = 0; i < builder->routine->nodes->len; i++)
        if (builder->facts[i].counts && is_at_hand(builder, i, block) &&
            random_below(builder->random, ++seen) == 0)
            found = node_term(builder->routine, i);
    return found;
}

static Term convert_scalar(FuzzBuilder *builder, Term value, FuzzType type)
{
    bool widens = type_width(type) > type_width(value.type),
         is_signed = chance(builder->random, 50);
    if (type_is_real(type))
        return EMIT(builder, is_signed ? "sitofp" : "uitofp", type, value);
    return EMIT(builder, !widens ? "trunc" : is_signed ? "sext" : "zext", type, value);
}

Term fuzz_convert(FuzzBuilder *builder, Term value, FuzzType type)
{
    if (value.type == type)
        return value;
    if (type == TYPE_RECORD)
        return EMIT(builder, "record", type, constant_term(type, 0),
                    fuzz_convert(builder, value, TYPE_I32));
    if (!type_count(type))
        return convert_scalar(builder, value, type);
    Term element = fuzz_convert(builder, value, type_element(type));
    Term others = fuzz_random_constant(builder, type);
    return EMIT(builder, "insert", type, others, element,
                word((int32_t)random_below(builder->random, type_count(type))));
}

// NO_TERM if the routine has no buffer for the type.
static Term load_input(FuzzBuilder *builder, FuzzType type, bool varies)
{
    FuzzType loaded = type_in_memory(type);
    FuzzNode node =
        node_for_input(builder->routine, loaded, varies, random_below(builder->random, 16));
    if (!node.recipe)
        return NO_TERM;
    Term value = fuzz_append(builder, node);
    return loaded == type ? value : EMIT(builder, "trunc", type, value);
}

Term fuzz_pick_value(FuzzBuilder *builder, FuzzType type, ValueDemand want)
{
    Term found = fuzz_find_value(builder, builder->block, type, want);
    bool is_stale =
        builder->plan->dense && fuzz_facts_of(builder, found).used && chance(builder->random, 35);
    if (found.kind == TERM_NODE && !is_stale)
        return found;
    if (type == TYPE_I1)
        return fuzz_make_condition(builder, want & WANT_VARYING);
    Term input = builder->plan->dense || chance(builder->random, 50)
                     ? load_input(builder, type, want & WANT_VARYING)
                     : NO_TERM;
    if (input.type)
        return input;
    return found.kind == TERM_NODE || type == TYPE_I32
               ? found
               : fuzz_convert(builder, fuzz_find_value(builder, builder->block, TYPE_I32, want),
                              type);
}

static Term test_bits(FuzzBuilder *builder, Term value)
{
    static const int32_t masks[] = {1, 1, 2, 2, 3, 4};
    if (chance(builder->random, 40))
        return EMIT(builder, "trunc", TYPE_I1, value);
    Term mask = word(ONE_OF(builder->random, masks));
    Term bits = fuzz_hide(builder, EMIT(builder, "and", TYPE_I32, value, mask));
    return EMIT(builder, "eq", TYPE_I1, bits, word(0));
}

static Term make_varying_condition(FuzzBuilder *builder)
{
    Random *random = builder->random;
    Term lane = builder->lane, counter = fuzz_find_counter(builder, builder->block);
    switch (random_below(random, fuzz_facts_of(builder, counter).counts ? 6 : 3)) {
    case 0: return test_bits(builder, lane);
    case 1: return test_bits(builder, fuzz_pick_value(builder, TYPE_I32, WANT_VARYING | WANT_SAFE));
    case 2: return EMIT(builder, "ult", TYPE_I1, lane, word(random_between(random, 1, 31)));
    // These part other lanes in each round.
    case 3:
        return test_bits(builder,
                         fuzz_hide(builder, EMIT(builder, "lshr", TYPE_I32, lane, counter)));
    default: {
        Term round = fuzz_hide(builder, EMIT(builder, "and", TYPE_I32, lane, word(3)));
        return EMIT(builder, chance(random, 50) ? "eq" : "ne", TYPE_I1, round, counter);
    }
    }
}

Term fuzz_make_condition(FuzzBuilder *builder, bool varying)
{
    static const char *const predicates[] = {"eq", "ne", "ult", "uge"};
    Random *random = builder->random;
    Term ready = fuzz_find_value(builder, builder->block, TYPE_I1, WANT_SAFE | varying);
    if (ready.kind == TERM_NODE && chance(random, fuzz_facts_of(builder, ready).used ? 20 : 60))
        return ready;
    if (varying)
        return make_varying_condition(builder);
    Term counter = fuzz_find_counter(builder, builder->block);
    if (!fuzz_facts_of(builder, counter).counts || chance(random, 40))
        return test_bits(builder, fuzz_pick_value(builder, TYPE_I32, WANT_SAFE));
    Term round = word(random_between(random, 1, 2));
    return EMIT(builder, ONE_OF(random, predicates), TYPE_I1, counter, round);
}

void fuzz_add_sink(FuzzBuilder *builder, Term value)
{
    enum { FIRST = PLACE_BYTES / CELL_BYTES };
    unsigned *used = &builder->plan->cells_used;
    unsigned cells = (type_bits(type_in_memory(value.type)) - 1) / (8 * CELL_BYTES) + 1;
    if (FIRST + *used + cells > SLOT_CELLS)
        *used = 0;
    Term cell =
        EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->slot, word((int32_t)(FIRST + *used)));
    *used += cells;
    fuzz_append(builder, node_for_store(value, cell));
}
