// Each seed switches on a few traits only ("swarm testing", Groce et al. 2012): a kernel with all
// of them would hit the commonest bug every time, and never get to a rare one.
#include "analysis/fuzz/builder.h"

enum { MAX_FILLER_NODES = 400, NODIVERGENCESOURCE_LLVM = 20 };

// Allowed in every kernel: they follow from the others.
#define PLAIN_TRAITS (WITH(BRANCH) | WITH(NEST) | WITH(EXITS) | WITH(LATCHES))

typedef struct {
    FuzzBuilder builder;
    Term next_counts[MAX_BLOCKS];        // by head: its count after this visit
    Term counts[MAX_BLOCKS][MAX_BLOCKS]; // by head and block: the phi of its count, once needed
    unsigned varying_block;              // this block's branch varies for certain
    GArray *open_phis;                   // Term: those that await their operands
} Generator;

static Term add_phi(FuzzBuilder *builder, unsigned block, FuzzType type)
{
    Term phi = fuzz_add_node(builder, recipe_named("phi"), type, NULL, 0);
    node_at(builder->routine, phi.value)->kind = NODE_PHI;
    node_at(builder->routine, phi.value)->block = block;
    return phi;
}

static void add_incoming(FuzzBuilder *builder, Term phi, unsigned from, Term value)
{
    FuzzNode *node = node_at(builder->routine, phi.value);
    value.from = from;
    node->operands[node->operand_count++] = value;
    if (value.kind == TERM_NODE && value.value != phi.value)
        builder->facts[value.value].used = true;
}

static Term count_after(Generator *generator, unsigned head, unsigned block);

static void connect_count(Generator *generator, unsigned head, unsigned block)
{
    FuzzBuilder *builder = &generator->builder;
    FOR_BLOCKS(from, builder->flow.predecessors[block])
    add_incoming(builder, generator->counts[head][block], from, count_after(generator, head, from));
}

// A head's count at the end of a block. Only an irreducible cycle needs phis beyond the head's own.
static Term count_after(Generator *generator, unsigned head, unsigned block)
{
    FuzzBuilder *builder = &generator->builder;
    if (block < head)
        return word(0);
    if (has_block(builder->flow.dominators[block], head))
        return generator->next_counts[head];
    BlockSet predecessors = builder->flow.predecessors[block];
    if (count_blocks(predecessors) == 1)
        return count_after(generator, head, __builtin_ctzll(predecessors));
    if (generator->counts[head][block].kind != TERM_NODE) {
        generator->counts[head][block] = fuzz_hide(builder, add_phi(builder, block, TYPE_I32));
        connect_count(generator, head, block);
    }
    return generator->counts[head][block];
}

static void add_counter(Generator *generator, unsigned head)
{
    FuzzBuilder *builder = &generator->builder;
    Term count = generator->counts[head][head] = add_phi(builder, head, TYPE_I32);
    Term next = generator->next_counts[head] = EMIT(builder, "add", TYPE_I32, count, word(1));
    builder->facts[count.value].counts = builder->facts[next.value].counts = true;
    connect_count(generator, head, head);
}

static void open_phis(Generator *generator)
{
    FuzzBuilder *builder = &generator->builder;
    bool joins = count_blocks(builder->flow.predecessors[builder->block]) > 1;
    unsigned count =
        joins ? random_below(builder->random, 3) : builder->block && chance(builder->random, 8);
    while (count--) {
        FuzzType type = chance(builder->random, 12) ? TYPE_I1 : fuzz_random_integer_type(builder);
        Term phi = add_phi(builder, builder->block, type);
        Facts *facts = &builder->facts[phi.value];
        facts->varies = fuzz_random_want(builder) == WANT_VARYING;
        facts->unsafe = builder->allowed & WITH(UNDEF) && chance(builder->random, 50);
        g_array_append_val(generator->open_phis, phi);
    }
}

// One value on some edges, and on the others the phi itself or an undefined value.
static void close_sparse_phi(FuzzBuilder *builder, Term phi, ValueDemand want)
{
    Random *random = builder->random;
    unsigned block = node_at(builder->routine, phi.value)->block;
    unsigned source = random_member(random, builder->flow.predecessors[block]);
    BlockSet latches = builder->flow.predecessors[block] & ~(only_block(block) - 1);
    if (latches && chance(random, 50))
        source = random_member(random, latches);
    // This changes from round to round, and is uniform even where the counter is not.
    builder->block = source;
    Term value = phi.type == TYPE_I32 && chance(random, 50)
                     ? fuzz_read_first_lane(builder, fuzz_find_counter(builder, source))
                     : fuzz_find_value(builder, source, phi.type, want);
    unsigned home = value.kind == TERM_NODE ? node_at(builder->routine, value.value)->block : 0;
    FOR_BLOCKS(from, builder->flow.predecessors[block])
    {
        BlockSet above = builder->flow.dominators[from];
        Term term = value;
        if (from != source && has_block(above, block) && chance(random, 60))
            term = phi;
        else if (from != source && !(want & WANT_SAFE) && chance(random, 85))
            term = (Term){chance(random, 50) ? TERM_UNDEF : TERM_POISON, phi.type};
        else if (!has_block(above, home))
            term = fuzz_random_constant(builder, phi.type);
        add_incoming(builder, phi, from, term);
    }
}

static void close_phi(FuzzBuilder *builder, Term phi)
{
    Facts facts = fuzz_facts_of(builder, phi);
    ValueDemand want = (facts.varies ? WANT_VARYING : 0) | (facts.unsafe ? 0 : WANT_SAFE);
    if (chance(builder->random, facts.unsafe ? 85 : 15)) {
        close_sparse_phi(builder, phi, want);
        return;
    }
    unsigned constants = chance(builder->random, 40) ? 100 : 20;
    FOR_BLOCKS(from, builder->flow.predecessors[node_at(builder->routine, phi.value)->block])
    add_incoming(builder, phi, from,
                 chance(builder->random, constants)
                     ? fuzz_random_constant(builder, phi.type)
                     : fuzz_find_value(builder, from, phi.type, want));
}

// Whether a guard's count is below its limit, or with `reached` the opposite.
static Term test_count(Generator *generator, unsigned head, bool varying, bool reached)
{
    FuzzBuilder *builder = &generator->builder;
    Term limit = word(random_between(builder->random, 2, 4));
    if (varying || chance(builder->random, 10)) {
        Term source = varying ? builder->lane : fuzz_pick_value(builder, TYPE_I32, WANT_SAFE);
        limit = fuzz_hide(builder, EMIT(builder, "and", TYPE_I32, source, word(3)));
    }
    Term count = count_after(generator, head, builder->block);
    return EMIT(builder, reached ? "uge" : "ult", TYPE_I1, count, limit);
}

static Term make_branch_condition(Generator *generator, Guard guard, bool varying)
{
    FuzzBuilder *builder = &generator->builder;
    if (!guard.head)
        return fuzz_make_condition(builder, varying);
    bool leaves_on_true = guard.safe == 0;
    if (chance(builder->random, 75))
        return test_count(generator, guard.head, varying, leaves_on_true);
    Term count = test_count(generator, guard.head, false, leaves_on_true);
    Term other = fuzz_make_condition(builder, varying);
    return EMIT(builder, leaves_on_true ? "or" : "and", TYPE_I1, count, other);
}

static Term make_selector(Generator *generator, Guard guard, bool varying)
{
    FuzzBuilder *builder = &generator->builder;
    Term value = fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | varying);
    Term selector = EMIT(builder, "and", TYPE_I32, value, word(3));
    if (!guard.head)
        return selector;
    Term goes_on = test_count(generator, guard.head, false, false);
    return EMIT(builder, "select", TYPE_I32, goes_on, selector, word(-1));
}

static void end_block(Generator *generator)
{
    FuzzBuilder *builder = &generator->builder;
    unsigned block = builder->block, exits = builder->layout.graph.exits[block].count;
    Guard guard = builder->layout.guards[block];
    bool varying = block == generator->varying_block ||
                   chance(builder->random, builder->plan->varying_branches);
    if (!exits && !builder->routine->sourceless) {
        Term last = fuzz_find_value(builder, block, TYPE_I32, WANT_UNIFORM);
        Term counter = fuzz_find_counter(builder, block);
        fuzz_add_sink(builder, EMIT(builder, "xor", TYPE_I32, last, counter));
    }
    if (!has_end(builder->routine, block))
        return;
    Term end = exits > 2    ? make_selector(generator, guard, varying)
               : exits == 2 ? make_branch_condition(generator, guard, varying)
                            : fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | varying);
    builder->routine->ends[block] = end;
    if (end.kind == TERM_NODE)
        builder->facts[end.value].used = true;
}

static Term name_basic(FuzzBuilder *builder, Term term, const char *name)
{
    node_at(builder->routine, term.value)->name = name;
    node_at(builder->routine, term.value)->basic = true;
    builder->facts[term.value].used = true;
    return term;
}

static Term pin(FuzzBuilder *builder, Term term)
{
    node_at(builder->routine, term.value)->pinned = true;
    return fuzz_hide(builder, term);
}

static Term add_argument(FuzzBuilder *builder, const char *name, FuzzType type, bool inreg)
{
    Term term =
        name_basic(builder, fuzz_add_node(builder, recipe_named("argument"), type, NULL, 0), name);
    FuzzNode *node = node_at(builder->routine, term.value);
    bool in_kernel = builder->routine->convention == CONVENTION_KERNEL;
    node->kind = NODE_ARGUMENT;
    node->inreg = inreg && !in_kernel;
    builder->facts[term.value].scalar = inreg || in_kernel;
    return term;
}

static void add_arguments(FuzzBuilder *builder, bool is_entry)
{
    static const char *const names[] = {"a", "b", "c", "p", "q"};
    builder->slot = add_argument(builder, "out", TYPE_GLOBAL_POINTER, false);
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        bool inreg = chance(builder->random, is_entry ? 65 : 10);
        Term term = add_argument(builder, names[i], i < 3 ? TYPE_I32 : TYPE_I1, inreg);
        builder->facts[term.value].varies = is_entry && !builder->facts[term.value].scalar;
    }
    if (is_entry && builder->allowed & WITH(LOAD))
        builder->input = add_argument(builder, "in", TYPE_GLOBAL_POINTER, true);
    if (is_entry && builder->allowed & WITH(ATOMIC))
        builder->totals = add_argument(builder, "totals", TYPE_GLOBAL_POINTER, true);
}

static void add_kernel_slot(FuzzBuilder *builder, const uint32_t block[2])
{
    Term item = builder->lane;
    if (block[1] > 1) {
        Term row = pin(builder, fuzz_add_node(builder, recipe_named("id.y"), TYPE_I32, NULL, 0));
        Term start = pin(builder, EMIT(builder, "mul", TYPE_I32, row, word(block[0])));
        item = pin(builder, EMIT(builder, "add", TYPE_I32, start, item));
    }
    builder->slot = pin(builder, EMIT(builder, "slot", TYPE_GLOBAL_POINTER, builder->slot, item));
    name_basic(builder, builder->slot, "slot");
}

static void add_prologue(FuzzBuilder *builder, const uint32_t block[2])
{
    if (builder->routine->sourceless) {
        builder->lane = node_term(builder->routine, 1);
    } else if (builder->routine->convention == CONVENTION_KERNEL) {
        Term id = fuzz_add_node(builder, recipe_named("id.x"), TYPE_I32, NULL, 0);
        builder->lane = name_basic(builder, id, "id");
        add_kernel_slot(builder, block);
    } else {
        builder->lane =
            name_basic(builder, EMIT(builder, "lane", TYPE_I32, word(-1), word(0)), "lane");
    }
    builder->routine->slot = builder->slot.value;
    name_basic(builder, EMIT(builder, "trunc", TYPE_I1, builder->lane), "odd");
    if (builder->allowed & WITH(LOAD)) {
        builder->private =
            fuzz_add_node(builder, recipe_named("private"), TYPE_PRIVATE_POINTER, NULL, 0);
        Term first = fuzz_pick_value(builder, TYPE_I32, WANT_SAFE | fuzz_random_want(builder));
        EMIT(builder, "store", TYPE_VOID, first, builder->private);
    }
}

static void sink_unused_values(FuzzBuilder *builder)
{
    for (guint i = 0, count = builder->routine->nodes->len; i < count; i++) {
        if (builder->facts[i].used || builder->facts[i].hidden)
            continue;
        builder->block = node_at(builder->routine, i)->block;
        fuzz_add_sink(builder, node_term(builder->routine, i));
    }
}

// A branch whose condition is free, rather than a guard, if there is one.
static unsigned choose_varying_block(FuzzBuilder *builder)
{
    BlockSet branches = 0, free = 0;
    for (unsigned block = 0; block < builder->layout.graph.count; block++) {
        branches |= builder->layout.graph.exits[block].count > 1 ? only_block(block) : 0;
        free |= builder->layout.guards[block].head ? 0 : branches & only_block(block);
    }
    return branches ? random_member(builder->random,
                                    free && chance(builder->random, 50) ? free : branches)
                    : 0;
}

static void fill_blocks(Generator *generator)
{
    FuzzBuilder *builder = &generator->builder;
    const Graph *graph = &builder->layout.graph;
    generator->varying_block = choose_varying_block(builder);
    for (builder->block = 0; builder->block < graph->count; builder->block++) {
        if (has_block(builder->layout.heads, builder->block))
            add_counter(generator, builder->block);
        open_phis(generator);
        unsigned count = random_below(builder->random, builder->plan->density + 1);
        while (count-- && builder->routine->nodes->len < MAX_FILLER_NODES)
            fuzz_add_statement(builder);
        end_block(generator);
    }
    for (guint i = 0; i < generator->open_phis->len; i++)
        close_phi(builder, g_array_index(generator->open_phis, Term, i));
    if (!builder->routine->sourceless)
        sink_unused_values(builder);
}

static void add_routine(Plan *plan, Convention convention, bool is_entry, const uint32_t block[2])
{
    Random *random = &plan->random;
    Routine *routine = &plan->kernel->routines[plan->kernel->routine_count++];
    *routine = (Routine){.convention = convention,
                         .result = convention == CONVENTION_FUNCTION ? TYPE_I32 : TYPE_VOID,
                         .sourceless = !is_entry && chance(random, 15) &&
                                       plan->profile->llvm >= NODIVERGENCESOURCE_LLVM,
                         .nodes = g_array_sized_new(false, false, sizeof(FuzzNode), 128)};
    g_autoptr(GArray) phis = g_array_new(false, false, sizeof(Term));
    Generator generator = {{plan, random, routine, plan->allowed}, .open_phis = phis};
    FuzzBuilder *builder = &generator.builder;
    if (routine->sourceless)
        builder->allowed &= (WITH(UNDEF) - 1) | WITH(WIDTHS);
    if (convention != CONVENTION_KERNEL)
        builder->allowed &= ~WITH(LAUNCH);
    unsigned size = !is_entry ? random_between(random, 1, 4)
                              : random_between(random, 3, chance(random, 25) ? 16 : 10);
    layout_make(&builder->layout, random, builder->allowed, plan->structured, size);
    routine->graph = builder->layout.graph;
    graph_flow(&routine->graph, &builder->flow);
    builder->may_cross =
        plan->profile->for_passes ? graph_settled_blocks(&routine->graph) : builder->flow.reachable;
    add_arguments(builder, is_entry);
    add_prologue(builder, block);
    fill_blocks(&generator);
}

static FuzzTraits choose_traits(Random *random)
{
    static const uint8_t percents[TRAIT_COUNT] = {
        [TRAIT_SWITCH] = 25, [TRAIT_RETURNS] = 20, [TRAIT_LOOP] = 85,   [TRAIT_IRREDUCIBLE] = 35,
        [TRAIT_UNDEF] = 35,  [TRAIT_CALL] = 20,    [TRAIT_SHADER] = 15, [TRAIT_WAVE32] = 60,
        [TRAIT_LAUNCH] = 12, [TRAIT_WIDTHS] = 25,  [TRAIT_BITS] = 10,   [TRAIT_DIVISION] = 10,
        [TRAIT_FLAGS] = 10,  [TRAIT_FLOAT] = 10,   [TRAIT_VECTOR] = 8,  [TRAIT_LOAD] = 15,
        [TRAIT_ATOMIC] = 10, [TRAIT_MBCNT] = 8};
    unsigned cross_lane = chance(random, 55) ? 22 : 0;
    FuzzTraits traits = PLAIN_TRAITS;
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        if (chance(random, CROSS_LANE_TRAITS >> trait & 1 ? cross_lane : percents[trait]))
            traits |= (FuzzTraits)1 << trait;
    return traits | (chance(random, 30) ? WITH(READFIRSTLANE) : 0);
}

static Gpu choose_gpu(Random *random, const FuzzProfile *profile)
{
    static const Gpu gpus[] = {{"gfx900", 0x900, 9},     {"gfx90a", 0x90a, 9},
                               {"gfx950", 0x950, 9, 20}, {"gfx1030", 0x1030, 10},
                               {"gfx1100", 0x1100, 11},  {"gfx1200", 0x1200, 12, 18}};
    if (profile->gpu.name)
        return profile->gpu;
    Gpu gpu;
    do
        gpu = ONE_OF(random, gpus);
    while (gpu.llvm > profile->llvm);
    return gpu;
}

FuzzKernel *generate_kernel(const FuzzProfile *profile, const uint32_t block[2], uint64_t seed)
{
    static const uint8_t branch_percents[] = {0, 15, 30, 60}, densities[] = {1, 1, 2, 2, 3};
    FuzzKernel *kernel = g_new0(FuzzKernel, 1);
    Plan plan = {profile, kernel, {seed}};
    Random *random = &plan.random;
    plan.allowed = choose_traits(random) & ~profile->forbidden;
    plan.structured = chance(random, 12) || profile->structured;
    if (plan.structured)
        plan.allowed &= ~WITH(SWITCH);
    plan.varying_branches = ONE_OF(random, branch_percents);
    plan.varying_values = chance(random, profile->for_passes ? 50 : 20) ? 35 : 8;
    plan.density = ONE_OF(random, densities);
    kernel->gpu = choose_gpu(random, profile);
    kernel->wave_size = kernel->gpu.generation >= 10 && plan.allowed & WITH(WAVE32) ? 32 : 64;
    Convention convention = !(plan.allowed & WITH(SHADER)) ? CONVENTION_KERNEL
                            : chance(random, 70)           ? CONVENTION_SHADER
                                                           : CONVENTION_FUNCTION;
    if (plan.allowed & WITH(LAUNCH) && convention == CONVENTION_KERNEL)
        memcpy(kernel->required_size, block, sizeof kernel->required_size);
    kernel->entry = plan.allowed & WITH(CALL) ? random_between(random, 1, MAX_ROUTINES - 1) : 0;
    for (unsigned i = 0; i < kernel->entry; i++)
        add_routine(&plan, CONVENTION_FUNCTION, false, block);
    add_routine(&plan, convention, true, block);
    return kernel;
}
