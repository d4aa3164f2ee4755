// What stands between a block's phis and its terminator: rows of the recipe table, and idioms of
// several instructions.
#include "analysis/fuzz/builder.h"

#include "ir/intrinsics.h"

static bool is_allowed(const FuzzBuilder *builder, FuzzTraits traits)
{
    if (traits & ~builder->allowed)
        return false;
    return !(traits & CROSS_LANE_TRAITS) || has_block(builder->may_cross, builder->block);
}

static const IrIntrinsic *intrinsic_of(const Recipe *recipe)
{
    return recipe->intrinsic ? ir_intrinsic_named(recipe->intrinsic, strlen(recipe->intrinsic))
                             : NULL;
}

static bool can_use(const FuzzBuilder *builder, const Recipe *recipe)
{
    // A GPU of no particular kind has only what the first one had.
    unsigned gfx = MAX(builder->plan->kernel->gpu.gfx, GPU_OLDEST_GFX);
    return !(recipe->flags & RECIPE_BY_HAND) && !(recipe->traits & ~builder->allowed) &&
           recipe->llvm <= builder->plan->profile->llvm &&
           ir_intrinsic_is_available(intrinsic_of(recipe), gfx);
}

// A usable row with one of these traits, or for none a plain one. NULL if there is no such row.
static const Recipe *pick_recipe(FuzzBuilder *builder, FuzzTraits traits)
{
    const Recipe *found = NULL;
    unsigned seen = 0;
    for (const Recipe *recipe = recipe_table(); recipe->name; recipe++)
        if ((traits ? recipe->traits & traits : !recipe->traits) && can_use(builder, recipe) &&
            random_below(builder->random, ++seen) == 0)
            found = recipe;
    return found;
}

static FuzzType mask_type(const FuzzBuilder *builder)
{
    return builder->plan->kernel->wave_size == 32 ? TYPE_I32 : TYPE_I64;
}

static FuzzType type_for(FuzzBuilder *builder, RecipeOperand kind)
{
    switch (kind) {
    case ANY_I1: return TYPE_I1;
    case ANY_I64: return TYPE_I64;
    case ANY_FLOAT: return TYPE_FLOAT;
    case ANY_VECTOR: return TYPE_VECTOR;
    case ANY_PAIR: return TYPE_PAIR;
    case ANY_MASK: return mask_type(builder);
    case ANY_INTEGER: return fuzz_random_integer_type(builder);
    case ANY_LOGICAL:
        return chance(builder->random, 20) ? TYPE_I1 : fuzz_random_integer_type(builder);
    case ANY_I32_OR_I64: return fuzz_random_integer_type(builder) == TYPE_I64 ? TYPE_I64 : TYPE_I32;
    default: return TYPE_I32;
    }
}

static int32_t dpp_control(FuzzBuilder *builder)
{
    static const int32_t rows[] = {0x101, 0x103, 0x111, 0x112, 0x118, 0x121, 0x140, 0x141};
    static const int32_t before_gfx10[] = {0x130, 0x134, 0x138, 0x13c, 0x142, 0x143};
    Random *random = builder->random;
    if (chance(random, 70))
        return chance(random, 30) ? (int32_t)random_below(random, 0x100) : ONE_OF(random, rows);
    return builder->plan->kernel->gpu.generation < 10
               ? ONE_OF(random, before_gfx10)
               : (int32_t)random_between(random, 0x150, 0x16f);
}

// The constant that a kind of operand asks for, or a term of type void.
static Term immediate_for(FuzzBuilder *builder, RecipeOperand kind)
{
    static const int32_t float_predicates[] = {1, 2, 4, 5, 11, 14};
    Random *random = builder->random;
    switch (kind) {
    case IMM_ZERO: return word(0);
    case IMM_BIT: return word(random_below(random, 2));
    case IMM_FALSE: return constant_term(TYPE_I1, false);
    case IMM_BOOL: return constant_term(TYPE_I1, chance(random, 50));
    case IMM_ROW_MASK: return word(chance(random, 70) ? 15 : random_below(random, 16));
    case IMM_DPP: return word(dpp_control(builder));
    case IMM_DPP8: return word(random_below(random, 1 << 24));
    case IMM_SWIZZLE: return word(random_below(random, 0x8100));
    case IMM_INT_PREDICATE: return word(random_between(random, LLVMIntEQ, LLVMIntSLE));
    case IMM_FLOAT_PREDICATE: return word(ONE_OF(random, float_predicates));
    default: return (Term){0};
    }
}

Term fuzz_read_first_lane(FuzzBuilder *builder, Term value)
{
    return is_allowed(builder, WITH(READFIRSTLANE)) ? EMIT(builder, "first", TYPE_I32, value)
                                                    : value;
}

Term fuzz_pick_scalar(FuzzBuilder *builder, FuzzType type)
{
    Random *random = builder->random;
    Term value = fuzz_find_value(builder, builder->block, TYPE_I32, WANT_SAFE);
    unsigned way = random_below(random, 4);
    if (way == 0 && is_allowed(builder, WITH(READFIRSTLANE))) {
        Term any = fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
        value = EMIT(builder, "first", TYPE_I32, any);
    } else if (way == 1) {
        // Zero, though no uniformity analysis sees that.
        Term zero =
            fuzz_hide(builder, EMIT(builder, "sub", TYPE_I32, builder->lane, builder->lane));
        value =
            fuzz_hide(builder, EMIT(builder, "or", TYPE_I32, zero, word(random_below(random, 32))));
    } else if (!fuzz_facts_of(builder, value).scalar) {
        return fuzz_random_constant(builder, type);
    }
    return type == TYPE_I32
               ? value
               : EMIT(builder, integer_width(type) < 32 ? "trunc" : "sext", type, value);
}

static Term make_shift_amount(FuzzBuilder *builder, FuzzType type, ValueDemand want)
{
    unsigned width = integer_width(type);
    if (chance(builder->random, 70))
        return constant_term(
            type, random_below(builder->random, chance(builder->random, 70) ? 7 : width));
    Term amount = fuzz_pick_value(builder, type, want);
    return fuzz_hide(builder, EMIT(builder, "and", type, amount, constant_term(type, width - 1)));
}

static Term make_odd(FuzzBuilder *builder, FuzzType type, ValueDemand want)
{
    Term value = fuzz_pick_value(builder, type, want | WANT_SAFE);
    return fuzz_hide(builder, EMIT(builder, "or", type, value, constant_term(type, 1)));
}

// A sign-extended value cannot be the most negative one, so no division of it overflows.
static Term make_extended(FuzzBuilder *builder, FuzzType type, ValueDemand want, bool odd)
{
    FuzzType narrow = fuzz_integer_type(builder->random, 8, integer_width(type));
    Term value =
        odd ? make_odd(builder, narrow, want) : fuzz_pick_value(builder, narrow, want | WANT_SAFE);
    return fuzz_hide(builder, EMIT(builder, "sext", type, value));
}

static Term operand_for(FuzzBuilder *builder, RecipeOperand kind, FuzzType result, FuzzType shared,
                        ValueDemand want)
{
    Random *random = builder->random;
    Term immediate = immediate_for(builder, kind);
    if (immediate.type != TYPE_VOID)
        return immediate;
    bool widths = builder->allowed & WITH(WIDTHS);
    switch (kind) {
    case SHIFT_AMOUNT: return make_shift_amount(builder, result, want);
    case DIVISOR: return make_odd(builder, result, want);
    case SIGNED_DIVIDEND:
    case SIGNED_DIVISOR: return make_extended(builder, result, want, kind == SIGNED_DIVISOR);
    case LANE_ADDRESS:
        return chance(random, 50) ? word(4 * random_below(random, 64))
                                  : fuzz_pick_value(builder, TYPE_I32, want);
    case NARROWER:
        return fuzz_pick_value(
            builder, widths ? fuzz_integer_type(random, 1, integer_width(result)) : TYPE_I1, want);
    case WIDER:
        return fuzz_pick_value(builder, integer_width(result) < 32 ? TYPE_I32 : TYPE_I64, want);
    default: break;
    }
    FuzzType type = kind == AS_RESULT   ? result
                    : kind == AS_OTHERS ? shared
                                        : type_for(builder, kind);
    return chance(random, 20) ? fuzz_random_constant(builder, type)
                              : fuzz_pick_value(builder, type, want);
}

static void add_recipe(FuzzBuilder *builder, const Recipe *recipe)
{
    const RecipeOperand *kinds = recipe->operands;
    const IrIntrinsic *intrinsic = intrinsic_of(recipe);
    FuzzType result = type_for(builder, recipe->result), shared = fuzz_random_integer_type(builder);
    if (*kinds == WIDER && result == TYPE_I64)
        result = TYPE_I32;
    // Other lanes must not be handed undefined values, and need some that differ.
    bool crosses = recipe->traits & CROSS_LANE_TRAITS;
    Term operands[MAX_PREDECESSORS];
    unsigned count = 0;
    for (; kinds[count]; count++) {
        ValueDemand want =
            crosses ? WANT_SAFE | chance(builder->random, 45) : fuzz_random_want(builder);
        operands[count] = ir_operand_has_role(intrinsic, count, ROLE_UNIFORM)
                              ? fuzz_pick_scalar(builder, type_for(builder, kinds[count]))
                              : operand_for(builder, kinds[count], result, shared, want);
    }
    Term value = fuzz_add_node(builder, recipe, result, operands, count);
    if (result == TYPE_PAIR)
        EMIT(builder, "half", TYPE_I32, value, word(random_below(builder->random, 2)));
    else if (recipe->traits & WITH(BALLOT) && chance(builder->random, 50))
        EMIT(builder, chance(builder->random, 50) ? "eq" : "ne", TYPE_I1, value,
             constant_term(result, 0));
}

// All operands of the region but the first are constants, so nothing else is drawn into it.
static void add_whole_wave(FuzzBuilder *builder)
{
    Term active =
        operand_for(builder, AS_RESULT, TYPE_I32, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
    Term idle = fuzz_random_constant(builder, TYPE_I32);
    Term value = fuzz_hide(builder, EMIT(builder, "filled", TYPE_I32, active, idle));
    const Recipe *recipe = pick_recipe(builder, WITH(READLANE) | WITH(DPP) | WITH(PERMLANE));
    if (recipe && (recipe->result == ANY_I32 || recipe->result == ANY_I32_OR_I64)) {
        Term operands[MAX_PREDECESSORS];
        unsigned count = 0;
        for (const RecipeOperand *kind = recipe->operands; *kind; kind++) {
            Term term = *kind == AS_RESULT ? value : immediate_for(builder, *kind);
            operands[count++] =
                term.type == TYPE_VOID ? word(random_below(builder->random, 64)) : term;
        }
        value = fuzz_hide(builder, fuzz_add_node(builder, recipe, TYPE_I32, operands, count));
    }
    EMIT(builder, "wwm", TYPE_I32, value);
}

static void add_memory_access(FuzzBuilder *builder)
{
    Random *random = builder->random;
    Term value = fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
    if (builder->input.type != TYPE_VOID && chance(random, 40)) {
        Term index = fuzz_hide(builder, EMIT(builder, "and", TYPE_I32, value, word(7)));
        Term cell = EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->input, index);
        EMIT(builder, "load", fuzz_random_integer_type(builder), cell);
        return;
    }
    Term place = chance(random, 50) ? builder->private : builder->slot;
    if (chance(random, 50))
        EMIT(builder, "store", TYPE_VOID, value, place);
    else
        EMIT(builder, "load", TYPE_I32, place);
}

// Each operation has a total of its own, so the final memory is the same in any order.
static void add_atomic(FuzzBuilder *builder)
{
    static const char *const names[] = {"atomic.add", "atomic.sub", "atomic.and", "atomic.or",
                                        "atomic.xor", "atomic.max", "atomic.umin"};
    unsigned operation = random_below(builder->random, G_N_ELEMENTS(names));
    Term value = fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
    bool shared = builder->totals.type != TYPE_VOID && chance(builder->random, 75);
    Term place = shared
                     ? EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->totals, word(operation))
                     : builder->slot;
    Term before = EMIT(builder, names[operation], TYPE_I32, place, value);
    if (shared && builder->plan->profile->for_passes)
        fuzz_hide(builder, before);
}

static void add_call(FuzzBuilder *builder)
{
    const FuzzKernel *kernel = builder->plan->kernel;
    unsigned callees = builder->routine - kernel->routines;
    // Inlined into a loop, the callee could unsettle its own cross-lane calls or those of the loop.
    if (!callees || (builder->plan->profile->for_passes && builder->allowed & CROSS_LANE_TRAITS &&
                     graph_cycle(&builder->layout.graph, &builder->flow, builder->block)))
        return;
    unsigned index = random_below(builder->random, callees), count = 1;
    const Routine *callee = &kernel->routines[index];
    Term operands[MAX_PREDECESSORS] = {builder->slot};
    for (const FuzzNode *parameter; (parameter = node_at(callee, count))->kind == NODE_ARGUMENT;
         count++)
        operands[count] = parameter->inreg ? fuzz_pick_scalar(builder, parameter->type)
                                           : fuzz_pick_value(builder, parameter->type,
                                                             WANT_SAFE | fuzz_random_want(builder));
    // A sourceless callee touches no memory, and its result is divergent if any operand is.
    if (callee->sourceless)
        operands[0] = constant_term(TYPE_GLOBAL_POINTER, 0);
    Term result = fuzz_add_node(builder, recipe_named("call"), callee->result, operands, count);
    FuzzNode *call = node_at(builder->routine, result.value);
    call->kind = NODE_CALL;
    call->callee = index;
}

// Which waves hold one value of these depends on the workgroup's shape.
static void add_launch_query(FuzzBuilder *builder)
{
    Term id = builder->lane;
    if (chance(builder->random, 50))
        id = fuzz_add_node(builder, recipe_named("id.y"), TYPE_I32, NULL, 0);
    if (chance(builder->random, 50))
        EMIT(builder, "lshr", TYPE_I32, id, word(random_below(builder->random, 8)));
    else
        EMIT(builder, "and", TYPE_I32, id, word(-(1 << random_below(builder->random, 8))));
}

void fuzz_add_statement(FuzzBuilder *builder)
{
    FuzzTraits special = builder->allowed & (WITH(CALL) | (WITH(COUNT) - WITH(LAUNCH)));
    FuzzTraits trait = special && chance(builder->random, 55)
                           ? (FuzzTraits)1 << random_member(builder->random, special)
                           : 0;
    if (special & WITH(CALL) && chance(builder->random, 25))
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

void fuzz_add_sink(FuzzBuilder *builder, Term value)
{
    if (value.type == TYPE_I1)
        value = fuzz_hide(builder, EMIT(builder, "zext", TYPE_I32, value));
    Term position = word(1 + builder->plan->cells_used++ % (SLOT_CELLS - 1));
    Term cell = EMIT(builder, "cell", TYPE_GLOBAL_POINTER, builder->slot, position);
    EMIT(builder, "store", TYPE_VOID, value, cell);
}
