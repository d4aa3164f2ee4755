#include "analysis/fuzz/builder.h"

Facts fuzz_facts_of(const FuzzBuilder *builder, Term term)
{
    return term.kind == TERM_NODE       ? builder->facts[term.value]
           : term.kind == TERM_CONSTANT ? (Facts){.scalar = true}
                                        : (Facts){.unsafe = true};
}

Term fuzz_add_node(FuzzBuilder *builder, const Recipe *recipe, FuzzType type, const Term *operands,
                   unsigned count)
{
    FuzzNode node = {
        .recipe = recipe, .type = type, .block = builder->block, .operand_count = count};
    Facts facts = {.varies = recipe->flags & RECIPE_VARIES,
                   .unsafe = recipe->flags & RECIPE_UNSAFE,
                   .hidden = type == TYPE_VOID || !is_data_type(type)};
    for (unsigned i = 0; i < count; i++) {
        node.operands[i] = operands[i];
        facts.varies |=
            fuzz_facts_of(builder, operands[i]).varies && !(recipe->flags & RECIPE_WAVE_WIDE);
        facts.unsafe |= fuzz_facts_of(builder, operands[i]).unsafe;
        if (operands[i].kind == TERM_NODE)
            builder->facts[operands[i].value].used = true;
    }
    unsigned number = builder->routine->nodes->len;
    g_assert(number < MAX_NODES);
    g_array_append_val(builder->routine->nodes, node);
    builder->facts[number] = facts;
    return node_term(builder->routine, number);
}

Term fuzz_hide(FuzzBuilder *builder, Term term)
{
    builder->facts[term.value].hidden = true;
    return term;
}

Term fuzz_random_constant(FuzzBuilder *builder, FuzzType type)
{
    static const int32_t edges[] = {-1,   -1,  -2,  16,     31,    32,        63,       64,
                                    -128, 127, 255, -32768, 65535, INT32_MIN, INT32_MAX};
    Random *random = builder->random;
    return constant_term(type, chance(random, 75) ? (int32_t)random_below(random, 10)
                                                  : ONE_OF(random, edges));
}

FuzzType fuzz_random_integer_type(FuzzBuilder *builder)
{
    return builder->allowed & WITH(WIDTHS) && chance(builder->random, 50)
               ? fuzz_integer_type(builder->random, 8, UINT_MAX)
               : TYPE_I32;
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

Term fuzz_pick_value(FuzzBuilder *builder, FuzzType type, ValueDemand want)
{
    Term found = fuzz_find_value(builder, builder->block, type, want);
    if (found.kind == TERM_NODE || type == TYPE_I32)
        return found;
    if (type == TYPE_I1)
        return fuzz_make_condition(builder, want & WANT_VARYING);
    Term source = fuzz_find_value(builder, builder->block, TYPE_I32, want);
    if (type == TYPE_VECTOR)
        return EMIT(builder, "insert", type, found, source, word(1));
    return EMIT(builder,
                type == TYPE_FLOAT ? "sitofp"
                : type == TYPE_I64 ? "sext"
                                   : "trunc",
                type, source);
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

FuzzType fuzz_integer_type(Random *random, unsigned least, unsigned limit)
{
    static const FuzzType all[] = {TYPE_I1, TYPE_I8, TYPE_I16, TYPE_I32, TYPE_I64};
    FuzzType fitting[G_N_ELEMENTS(all)] = {0};
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (integer_width(all[i]) >= least && integer_width(all[i]) < limit)
            fitting[count++] = all[i];
    return fitting[random_below(random, count)];
}
