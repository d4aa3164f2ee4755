// What stands between a block's phis and its terminator: rows of the recipe tables, and idioms of
// several instructions.
#include "analysis/fuzz/generator/builder.h"

#include "ir/intrinsics.h"

// They say how a kernel is built, and have no statement of their own.
#define SILENT_TRAITS                                                                              \
    (FLOW_TRAITS | WITH(UNDEF) | WITH(SHADER) | WITH(WAVE32) | WITH(WIDTHS) | WITH(ODD_WIDTHS) |   \
     WITH(TOKEN) | WITH(BFLOAT) | WITH(DOUBLE) | WITH(FAST_MATH) | WITH(GLOBAL_ISEL))

bool fuzz_is_allowed(const FuzzBuilder *builder, FuzzTraits traits)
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

bool fuzz_is_available(const FuzzBuilder *builder, const Recipe *recipe)
{
    const FuzzKernel *kernel = builder->plan->kernel;
    // A GPU of no particular kind has only what the first one had.
    unsigned gfx = MAX(kernel->gpu.gfx, GPU_OLDEST_GFX);
    // LLVM 24 reads amdgcn.icmp as a ballot, and loses its token on the way.
    if (kernel->options[KERNEL_HAS_TOKENS] && g_str_equal(recipe->name, "votes"))
        return false;
    return recipe->llvm <= builder->plan->profile->llvm && gfx >= recipe->first_gfx &&
           (!recipe->last_gfx || gfx <= recipe->last_gfx) &&
           (!recipe->wave_size || recipe->wave_size == kernel->wave_size) &&
           ir_intrinsic_is_available(intrinsic_of(recipe), gfx);
}

const Recipe *fuzz_pick_idiom(FuzzBuilder *builder, const char *name)
{
    const Recipe *found = NULL;
    unsigned seen = 0;
    for (const Recipe *recipe = recipe_named(name); g_strcmp0(recipe->name, name) == 0; recipe++)
        if (fuzz_is_available(builder, recipe) && random_below(builder->random, ++seen) == 0)
            found = recipe;
    return found;
}

// A usable row with one of these traits, or for none a plain one. NULL if there is no such row. A
// plan prefers a third of the rows, so that they meet each other.
static const Recipe *pick_recipe(FuzzBuilder *builder, FuzzTraits traits)
{
    static const Recipe *const tables[] = {integer_recipes, real_recipes, lane_recipes};
    const Recipe *found = NULL;
    unsigned total = 0;
    for (size_t i = 0; i < (traits ? G_N_ELEMENTS(tables) : 1); i++) {
        for (const Recipe *recipe = tables[i]; recipe->name; recipe++) {
            if (!(traits ? recipe->traits & traits : !recipe->traits) ||
                recipe->traits & ~builder->allowed || !fuzz_is_available(builder, recipe))
                continue;
            unsigned weight = stir(builder->plan->recipe_seed + i, recipe - tables[i]) % 3 ? 1 : 6;
            if (random_below(builder->random, total += weight) < weight)
                found = recipe;
        }
    }
    return found;
}

Term fuzz_read_first_lane(FuzzBuilder *builder, Term value)
{
    return fuzz_is_allowed(builder, WITH(READFIRSTLANE)) ? EMIT(builder, "first", TYPE_I32, value)
                                                         : value;
}

Term fuzz_add_flagged(FuzzBuilder *builder, const Recipe *recipe, FuzzType type,
                      const Term *operands, unsigned count)
{
    bool is_real = recipe->traits & WITH(FLOAT);
    Term value = fuzz_add_node(builder, recipe, type, operands, count);
    if (recipe->modifiers && builder->allowed & (is_real ? WITH(FAST_MATH) : WITH(FLAGS)) &&
        chance(builder->random, is_real ? 60 : 35)) {
        unsigned choices = g_strv_length((char **)recipe->modifiers);
        node_at(builder->routine, value.value)->modifier =
            recipe->modifiers[random_below(builder->random, choices)];
        builder->facts[value.value].unsafe = true;
    }
    // The bits of a NaN are open.
    builder->facts[value.value].unsafe |=
        g_str_equal(recipe->name, "bitcast") && type_is_real(operands[0].type);
    return value;
}

// gfx11 wants the same A and B in each half of a wave.
static ValueDemand demand_of(FuzzBuilder *builder, const Recipe *recipe, unsigned position)
{
    if (recipe->traits & WITH(MATRIX) && builder->plan->kernel->gpu.generation == 11 &&
        position < 2)
        return WANT_SAFE;
    // Other lanes must not be handed undefined values, and need some that differ.
    return recipe->traits & CROSS_LANE_TRAITS ? WANT_SAFE | chance(builder->random, 45)
                                              : fuzz_random_want(builder);
}

// False if the kernel has no types for it.
static bool add_recipe(FuzzBuilder *builder, const Recipe *recipe)
{
    const RecipeOperand *kinds = recipe->operands;
    FuzzType main = fuzz_choose_type(builder, recipe->type), types[MAX_RECIPE_OPERANDS];
    FuzzType result = main ? fuzz_derive_type(builder, recipe->result, main) : TYPE_VOID;
    unsigned count = 0;
    for (; result && kinds[count]; count++)
        result =
            (types[count] = fuzz_derive_type(builder, kinds[count], main)) ? result : TYPE_VOID;
    if (!result)
        return false;
    const IrIntrinsic *intrinsic = intrinsic_of(recipe);
    Term operands[MAX_RECIPE_OPERANDS] = {0};
    for (unsigned i = 0; i < count; i++) {
        operands[i] = fuzz_immediate(builder, kinds[i], main, result);
        if (!operands[i].type)
            operands[i] =
                ir_operand_has_role(intrinsic, i, ROLE_UNIFORM)
                    ? fuzz_pick_scalar(builder, types[i])
                    : fuzz_make_operand(builder, kinds[i], types[i], demand_of(builder, recipe, i));
    }
    Term value = fuzz_add_flagged(builder, recipe, result, operands, count);
    if (recipe->traits & WITH(BALLOT) && chance(builder->random, 50))
        EMIT(builder, chance(builder->random, 50) ? "eq" : "ne", TYPE_I1, value,
             constant_term(result, 0));
    return true;
}

static Term pick_word(FuzzBuilder *builder)
{
    return fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
}

// All operands of the region but the first are constants, so nothing else is drawn into it.
static void add_whole_wave(FuzzBuilder *builder)
{
    Term active = fuzz_make_operand(builder, SAME, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
    Term idle = fuzz_random_constant(builder, TYPE_I32);
    Term value = fuzz_hide(builder, EMIT(builder, "filled", TYPE_I32, active, idle));
    const Recipe *recipe = pick_recipe(builder, WITH(READLANE) | WITH(DPP) | WITH(PERMLANE));
    if (recipe) {
        Term operands[MAX_RECIPE_OPERANDS];
        unsigned count = 0;
        for (const RecipeOperand *kind = recipe->operands; *kind; kind++, count++) {
            bool is_data =
                *kind == SAME && !ir_operand_has_role(intrinsic_of(recipe), count, ROLE_UNIFORM);
            Term term = is_data ? value : fuzz_immediate(builder, *kind, TYPE_I32, TYPE_I32);
            operands[count] = term.type ? term : word((int32_t)random_below(builder->random, 64));
        }
        value = fuzz_hide(builder, fuzz_add_node(builder, recipe, TYPE_I32, operands, count));
    }
    EMIT(builder, "wwm", TYPE_I32, value);
}

static void add_call(FuzzBuilder *builder)
{
    const FuzzKernel *kernel = builder->plan->kernel;
    unsigned callees = builder->routine - kernel->routines;
    // Inlined into a loop, the callee could unsettle its own cross-lane calls or those of the loop.
    if (!callees || (builder->plan->profile->purpose != TESTS_VERDICTS &&
                     builder->allowed & CROSS_LANE_TRAITS &&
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

static void add_recursion(FuzzBuilder *builder)
{
    Term depth = pick_word(builder), value = pick_word(builder);
    // The other has two returns.
    const Recipe *recipe = builder->plan->structured ? recipe_named("recursion")
                                                     : fuzz_pick_idiom(builder, "recursion");
    fuzz_add_node(builder, recipe, TYPE_I32, (Term[]){depth, value}, 2);
}

static void add_indirect_call(FuzzBuilder *builder)
{
    Term which = fuzz_pick_value(builder, TYPE_I1, WANT_SAFE | chance(builder->random, 50));
    Term left = pick_word(builder), right = pick_word(builder);
    fuzz_add_node(builder, fuzz_pick_idiom(builder, "indirect"), TYPE_I32,
                  (Term[]){which, left, right}, 3);
}

// Which waves hold one value of these depends on the workgroup's shape.
static void add_id_query(FuzzBuilder *builder)
{
    Term id = builder->lane;
    if (chance(builder->random, 50))
        id = fuzz_add_node(builder, recipe_named("id.y"), TYPE_I32, NULL, 0);
    if (chance(builder->random, 50))
        EMIT(builder, "lshr", TYPE_I32, id, word((int32_t)random_below(builder->random, 8)));
    else
        EMIT(builder, "and", TYPE_I32, id, word(-(1 << random_below(builder->random, 8))));
}

static void add_launch_query(FuzzBuilder *builder)
{
    static const int32_t hidden_sizes[] = {12, 14, 16, 18}, packet_sizes[] = {4, 12, 16};
    unsigned way = random_below(builder->random, 8);
    if (way < 3 && fuzz_is_available(builder, recipe_named("size")))
        EMIT(builder, "size", TYPE_I32, word(ONE_OF(builder->random, hidden_sizes)));
    else if (way == 3)
        EMIT(builder, "dispatched", TYPE_I32, word(ONE_OF(builder->random, packet_sizes)));
    else if (way == 4)
        fuzz_add_node(builder, recipe_named("group"), TYPE_I32, NULL, 0);
    else
        add_id_query(builder);
}

// Matrix instructions need all lanes.
static bool has_full_waves(const FuzzBuilder *builder)
{
    const Plan *plan = builder->plan;
    return has_block(builder->spine, builder->block) &&
           plan->block[0] * plan->block[1] % plan->kernel->wave_size == 0;
}

static void add_arithmetic(FuzzBuilder *builder, FuzzTraits trait)
{
    if (chance(builder->random, builder->plan->dense ? 45 : 5) && fuzz_add_pattern(builder, trait))
        return;
    const Recipe *recipe = pick_recipe(builder, trait);
    if (!recipe || !fuzz_is_allowed(builder, recipe->traits) || !add_recipe(builder, recipe))
        add_recipe(builder, pick_recipe(builder, 0));
}

// 0 stands for plain arithmetic.
static FuzzTraits choose_trait(FuzzBuilder *builder)
{
    Random *random = builder->random;
    FuzzTraits special = builder->allowed & ~SILENT_TRAITS,
               stressed = special & builder->plan->stressed;
    if (builder->plan->dense && chance(random, 70))
        special &= ~WITH(LOAD);
    if (special & WITH(CALL) && chance(random, 25))
        return WITH(CALL);
    if (stressed && chance(random, 30))
        return (FuzzTraits)1 << random_member(random, stressed);
    if (special & WITH(FLOAT) && builder->plan->dense && chance(random, 35))
        return WITH(FLOAT);
    return special && chance(random, 60) ? (FuzzTraits)1 << random_member(random, special) : 0;
}

void fuzz_add_statement(FuzzBuilder *builder)
{
    FuzzTraits trait = choose_trait(builder);
    if (!fuzz_is_allowed(builder, trait) || (trait == WITH(MATRIX) && !has_full_waves(builder)))
        trait = 0;
    switch (trait) {
    case WITH(CALL): add_call(builder); break;
    case WITH(RECURSION): add_recursion(builder); break;
    case WITH(INDIRECT_CALL): add_indirect_call(builder); break;
    case WITH(LAUNCH): add_launch_query(builder); break;
    case WITH(WHOLE_WAVE): add_whole_wave(builder); break;
    case WITH(PRINTF):
        fuzz_hide(builder, EMIT(builder, "print", TYPE_I32, pick_word(builder)));
        break;
    case WITH(REGISTER_PRESSURE):
        fuzz_add_node(builder, fuzz_pick_idiom(builder, "clobber"), TYPE_VOID, NULL, 0);
        break;
    default: (trait & MEMORY_TRAITS ? fuzz_add_memory_statement : add_arithmetic)(builder, trait);
    }
}
