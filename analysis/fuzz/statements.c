// What stands between a block's phis and its terminator: rows of the recipe table, and idioms of
// several instructions.
#include "analysis/fuzz/builder.h"

static bool is_allowed(const Builder *builder, Traits traits)
{
    if (traits & ~builder->allowed)
        return false;
    return !(traits & CROSS_LANE_TRAITS) || !builder->plan->profile->for_passes ||
           graph_is_settled(&builder->layout.graph, &builder->flow, builder->block);
}

static bool can_use(const Builder *builder, const Recipe *recipe)
{
    const Gpu *gpu = &builder->plan->kernel->gpu;
    return !(recipe->flags & RECIPE_BY_HAND) && !(recipe->traits & ~builder->allowed) &&
           recipe->llvm <= builder->plan->profile->llvm && recipe->generation <= gpu->generation &&
           (!recipe->gfx || recipe->gfx == gpu->gfx);
}

// A usable row with one of these traits, or for none a plain one. NULL if there is no such row.
static const Recipe *pick_recipe(Builder *builder, Traits traits)
{
    const Recipe *found = NULL;
    unsigned seen = 0;
    for (const Recipe *recipe = recipes(); recipe->name; recipe++)
        if ((traits ? recipe->traits & traits : !recipe->traits) && can_use(builder, recipe) &&
            roll(builder->dice, ++seen) == 0)
            found = recipe;
    return found;
}

static Type mask_type(const Builder *builder)
{
    return builder->plan->kernel->wave_size == 32 ? TYPE_I32 : TYPE_I64;
}

static Type type_for(Builder *builder, char letter)
{
    switch (letter) {
    case 'b': return TYPE_I1;
    case 'q': return TYPE_I64;
    case 'f': return TYPE_FLOAT;
    case 'v': return TYPE_VECTOR;
    case 'r': return TYPE_PAIR;
    case 'M': return mask_type(builder);
    case 'I': return random_integer_type(builder);
    case 'L': return chance(builder->dice, 20) ? TYPE_I1 : random_integer_type(builder);
    case 'Q': return random_integer_type(builder) == TYPE_I64 ? TYPE_I64 : TYPE_I32;
    default: return TYPE_I32;
    }
}

static int32_t dpp_control(Builder *builder)
{
    static const int32_t rows[] = {0x101, 0x103, 0x111, 0x112, 0x118, 0x121, 0x140, 0x141};
    static const int32_t before_gfx10[] = {0x130, 0x134, 0x138, 0x13c, 0x142, 0x143};
    Dice *dice = builder->dice;
    if (chance(dice, 70))
        return chance(dice, 30) ? (int32_t)roll(dice, 0x100) : ONE_OF(dice, rows);
    return builder->plan->kernel->gpu.generation < 10 ? ONE_OF(dice, before_gfx10)
                                                      : (int32_t)roll_between(dice, 0x150, 0x16f);
}

// The constant that a letter of a signature asks for, or a term of type void.
static Term immediate_for(Builder *builder, char letter)
{
    static const int32_t float_predicates[] = {1, 2, 4, 5, 11, 14};
    Dice *dice = builder->dice;
    switch (letter) {
    case '0': return word(0);
    case '1': return word(roll(dice, 2));
    case 'F': return constant_term(TYPE_I1, false);
    case '?': return constant_term(TYPE_I1, chance(dice, 50));
    case 'm': return word(chance(dice, 70) ? 15 : roll(dice, 16));
    case 'c': return word(dpp_control(builder));
    case '8': return word(roll(dice, 1 << 24));
    case 'z': return word(roll(dice, 0x8100));
    case 'p': return word(roll_between(dice, LLVMIntEQ, LLVMIntSLE));
    case 'P': return word(ONE_OF(dice, float_predicates));
    default: return (Term){0};
    }
}

Term read_first_lane(Builder *builder, Term value)
{
    return is_allowed(builder, WITH(READFIRSTLANE)) ? EMIT(builder, "first", TYPE_I32, value)
                                                    : value;
}

Term pick_scalar(Builder *builder, Type type)
{
    Dice *dice = builder->dice;
    Term value = find_value(builder, builder->block, TYPE_I32, WANT_SAFE);
    unsigned way = roll(dice, 4);
    if (way == 0 && is_allowed(builder, WITH(READFIRSTLANE))) {
        Term any = pick_value(builder, TYPE_I32, WANT_SAFE | random_want(builder));
        value = EMIT(builder, "first", TYPE_I32, any);
    } else if (way == 1) {
        // Zero, though no uniformity analysis sees that.
        Term zero = hide(builder, EMIT(builder, "sub", TYPE_I32, builder->lane, builder->lane));
        value = hide(builder, EMIT(builder, "or", TYPE_I32, zero, word(roll(dice, 32))));
    } else if (!facts_of(builder, value).scalar) {
        return random_constant(builder, type);
    }
    return type == TYPE_I32 ? value
                            : EMIT(builder, type < TYPE_I32 ? "trunc" : "sext", type, value);
}

static Term make_shift_amount(Builder *builder, Type type, Want want)
{
    unsigned width = 8 << (type - TYPE_I8);
    if (chance(builder->dice, 70))
        return constant_term(type, roll(builder->dice, chance(builder->dice, 70) ? 7 : width));
    Term amount = pick_value(builder, type, want);
    return hide(builder, EMIT(builder, "and", type, amount, constant_term(type, width - 1)));
}

static Term make_odd(Builder *builder, Type type, Want want)
{
    Term value = pick_value(builder, type, want | WANT_SAFE);
    return hide(builder, EMIT(builder, "or", type, value, constant_term(type, 1)));
}

// A sign-extended value cannot be the most negative one, so no division of it overflows.
static Term make_extended(Builder *builder, Type type, Want want, bool odd)
{
    Type narrow = roll_between(builder->dice, TYPE_I8, type - 1);
    Term value =
        odd ? make_odd(builder, narrow, want) : pick_value(builder, narrow, want | WANT_SAFE);
    return hide(builder, EMIT(builder, "sext", type, value));
}

static Term operand_for(Builder *builder, char letter, Type result, Type shared, Want want)
{
    Dice *dice = builder->dice;
    Term immediate = immediate_for(builder, letter);
    if (immediate.type != TYPE_VOID)
        return immediate;
    bool widths = builder->allowed & WITH(WIDTHS);
    switch (letter) {
    case 's': return make_shift_amount(builder, result, want);
    case 'd': return make_odd(builder, result, want);
    case 'e':
    case 'n': return make_extended(builder, result, want, letter == 'n');
    case 'u': return pick_scalar(builder, TYPE_I32);
    case 'U': return pick_scalar(builder, mask_type(builder));
    case 'a':
        return chance(dice, 50) ? word(4 * roll(dice, 64)) : pick_value(builder, TYPE_I32, want);
    case 'N':
        return pick_value(builder, widths ? roll_between(dice, TYPE_I1, result - 1) : TYPE_I1,
                          want);
    case 'W': return pick_value(builder, result < TYPE_I32 ? TYPE_I32 : TYPE_I64, want);
    default: break;
    }
    Type type = letter == 'T' ? result : letter == 'X' ? shared : type_for(builder, letter);
    return chance(dice, 20) ? random_constant(builder, type) : pick_value(builder, type, want);
}

static void add_recipe(Builder *builder, const Recipe *recipe)
{
    const char *letters = recipe->signature + 1;
    Type result = type_for(builder, recipe->signature[0]), shared = random_integer_type(builder);
    if (*letters == 'W' && result == TYPE_I64)
        result = TYPE_I32;
    // Other lanes must not be handed undefined values, and need some that differ.
    bool crosses = recipe->traits & CROSS_LANE_TRAITS;
    Term operands[MAX_PREDECESSORS];
    unsigned count = 0;
    for (; letters[count]; count++) {
        Want want = crosses ? WANT_SAFE | chance(builder->dice, 45) : random_want(builder);
        operands[count] = operand_for(builder, letters[count], result, shared, want);
    }
    Term value = add_node(builder, recipe, result, operands, count);
    if (result == TYPE_PAIR)
        EMIT(builder, "half", TYPE_I32, value, word(roll(builder->dice, 2)));
    else if (recipe->traits & WITH(BALLOT) && chance(builder->dice, 50))
        EMIT(builder, chance(builder->dice, 50) ? "eq" : "ne", TYPE_I1, value,
             constant_term(result, 0));
}

// All operands of the region but the first are constants, so nothing else is drawn into it.
static void add_whole_wave(Builder *builder)
{
    Term active = operand_for(builder, 'T', TYPE_I32, TYPE_I32, WANT_SAFE | random_want(builder));
    Term idle = random_constant(builder, TYPE_I32);
    Term value = hide(builder, EMIT(builder, "filled", TYPE_I32, active, idle));
    const Recipe *recipe = pick_recipe(builder, WITH(READLANE) | WITH(DPP) | WITH(PERMLANE));
    if (recipe && strchr("wQ", recipe->signature[0])) {
        Term operands[MAX_PREDECESSORS];
        unsigned count = 0;
        for (const char *letter = recipe->signature + 1; *letter; letter++) {
            Term term = *letter == 'T' ? value : immediate_for(builder, *letter);
            operands[count++] = term.type == TYPE_VOID ? word(roll(builder->dice, 64)) : term;
        }
        value = hide(builder, add_node(builder, recipe, TYPE_I32, operands, count));
    }
    EMIT(builder, "wwm", TYPE_I32, value);
}

static void add_memory_access(Builder *builder)
{
    Dice *dice = builder->dice;
    Term value = pick_value(builder, TYPE_I32, WANT_SAFE | random_want(builder));
    if (builder->input.type != TYPE_VOID && chance(dice, 40)) {
        Term index = hide(builder, EMIT(builder, "and", TYPE_I32, value, word(7)));
        Term cell = EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->input, index);
        EMIT(builder, "load", random_integer_type(builder), cell);
        return;
    }
    Term place = chance(dice, 50) ? builder->private : builder->slot;
    if (chance(dice, 50))
        EMIT(builder, "store", TYPE_VOID, value, place);
    else
        EMIT(builder, "load", TYPE_I32, place);
}

// Each operation has a total of its own, so the final memory is the same in any order.
static void add_atomic(Builder *builder)
{
    static const char *const names[] = {"atomic.add", "atomic.sub", "atomic.and", "atomic.or",
                                        "atomic.xor", "atomic.max", "atomic.umin"};
    unsigned operation = roll(builder->dice, G_N_ELEMENTS(names));
    Term value = pick_value(builder, TYPE_I32, WANT_SAFE | random_want(builder));
    bool shared = builder->totals.type != TYPE_VOID && chance(builder->dice, 75);
    Term place = shared
                     ? EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->totals, word(operation))
                     : builder->slot;
    Term before = EMIT(builder, names[operation], TYPE_I32, place, value);
    if (shared && builder->plan->profile->for_passes)
        hide(builder, before);
}

static void add_call(Builder *builder)
{
    const Kernel *kernel = builder->plan->kernel;
    unsigned callees = builder->routine - kernel->routines;
    // Inlined into a loop, the callee could unsettle its own cross-lane calls or those of the loop.
    if (!callees || (builder->plan->profile->for_passes && builder->allowed & CROSS_LANE_TRAITS &&
                     graph_cycle(&builder->layout.graph, &builder->flow, builder->block)))
        return;
    unsigned index = roll(builder->dice, callees), count = 1;
    const Routine *callee = &kernel->routines[index];
    Term operands[MAX_PREDECESSORS] = {builder->slot};
    for (const Node *parameter; (parameter = node_at(callee, count))->kind == NODE_ARGUMENT;
         count++)
        operands[count] = parameter->inreg ? pick_scalar(builder, parameter->type)
                                           : pick_value(builder, parameter->type,
                                                        WANT_SAFE | random_want(builder));
    // A sourceless callee touches no memory, and its result is divergent if any operand is.
    if (callee->sourceless)
        operands[0] = constant_term(TYPE_GLOBAL_POINTER, 0);
    Term result = add_node(builder, recipe_named("call"), callee->result, operands, count);
    Node *call = node_at(builder->routine, result.value);
    call->kind = NODE_CALL;
    call->callee = index;
}

// Which waves hold one value of these depends on the workgroup's shape.
static void add_launch_query(Builder *builder)
{
    Term id = builder->lane;
    if (chance(builder->dice, 50))
        id = add_node(builder, recipe_named("id.y"), TYPE_I32, NULL, 0);
    if (chance(builder->dice, 50))
        EMIT(builder, "lshr", TYPE_I32, id, word(roll(builder->dice, 8)));
    else
        EMIT(builder, "and", TYPE_I32, id, word(-(1 << roll(builder->dice, 8))));
}

void add_statement(Builder *builder)
{
    Traits special = builder->allowed & (WITH(CALL) | (WITH(COUNT) - WITH(LAUNCH)));
    Traits trait =
        special && chance(builder->dice, 55) ? (Traits)1 << roll_member(builder->dice, special) : 0;
    if (special & WITH(CALL) && chance(builder->dice, 25))
        trait = WITH(CALL);
    switch (is_allowed(builder, trait) ? trait : 0) {
    case WITH(CALL): add_call(builder); break;
    case WITH(LAUNCH): add_launch_query(builder); break;
    case WITH(LOAD): add_memory_access(builder); break;
    case WITH(ATOMIC): add_atomic(builder); break;
    case WITH(WHOLE_WAVE): add_whole_wave(builder); break;
    default: {
        const Recipe *recipe = pick_recipe(builder, trait);
        add_recipe(builder, recipe && is_allowed(builder, recipe->traits)
                                ? recipe
                                : pick_recipe(builder, 0));
    }
    }
}

void add_sink(Builder *builder, Term value)
{
    if (value.type == TYPE_I1)
        value = hide(builder, EMIT(builder, "zext", TYPE_I32, value));
    Term position = word(1 + builder->plan->cells_used++ % (SLOT_CELLS - 1));
    Term cell = EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->slot, position);
    EMIT(builder, "store", TYPE_VOID, value, cell);
}
