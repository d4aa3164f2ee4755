// Fills the routines of a kernel, block by block.
#include "analysis/fuzz/generator/builder.h"

enum {
    MAX_FILLER_NODES = 400,
    MOST_TRIES = 600,
    TRIES_PER_PLAN = 5,
    FEW_INREG = 2,
    SHADER_BITS_LLVM = 19,
    NODIVERGENCESOURCE_LLVM = 20
};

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
    count += joins && builder->plan->stressed & WITH(UNDEF);
    while (count--) {
        FuzzType type = chance(builder->random, 12) ? TYPE_I1 : fuzz_choose_type(builder, ANY_DATA);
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
            term = (Term){chance(random, 50) ? TERM_UNDEF : TERM_POISON, .type = phi.type};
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
        fuzz_read_places(builder);
    }
    if (!has_end(builder->routine, block))
        return;
    Term end = exits > 2 ? make_selector(generator, guard, varying)
               : exits == 2
                   ? make_branch_condition(generator, guard, varying)
                   : fuzz_pick_value(builder, builder->routine->result, WANT_SAFE | varying);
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

// A kernel's pointer is flat or constant at times, since passes work on those.
static FuzzType choose_input_pointer(FuzzBuilder *builder)
{
    if (builder->routine->convention != CONVENTION_KERNEL || chance(builder->random, 30))
        return TYPE_GLOBAL_POINTER;
    return builder->allowed & WITH(CONSTANT_MEMORY) ? POINTER_TO(SPACE_CONSTANT)
           : builder->allowed & WITH(ADDRESS_CAST)  ? POINTER_TO(SPACE_FLAT)
                                                    : TYPE_GLOBAL_POINTER;
}

static void add_buffers(FuzzBuilder *builder)
{
    static const struct {
        const char *name;
        FuzzTraits traits;
    } inputs[] = {[INPUT_INTEGERS] = {"in", WITH(LOAD)},
                  [INPUT_HALVES] = {"halves", WITH(LOAD) | WITH(HALF)},
                  [INPUT_BFLOATS] = {"bfloats", WITH(LOAD) | WITH(BFLOAT)},
                  [INPUT_FLOATS] = {"floats", WITH(LOAD) | WITH(FLOAT)},
                  [INPUT_DOUBLES] = {"doubles", WITH(LOAD) | WITH(DOUBLE)}};
    for (InputKind kind = 0; kind < INPUT_KINDS; kind++)
        if (fuzz_is_allowed(builder, inputs[kind].traits))
            builder->routine->inputs[kind] =
                add_argument(builder, inputs[kind].name, choose_input_pointer(builder), true).value;
    if (builder->allowed & WITH(ATOMIC))
        builder->totals = add_argument(builder, "totals", TYPE_GLOBAL_POINTER, true);
}

// A shader's arguments must fit its registers.
static FuzzType choose_passed_type(FuzzBuilder *builder)
{
    FuzzType type = fuzz_choose_type(builder, ANY_DATA);
    bool fits =
        builder->routine->convention != CONVENTION_SHADER ||
        (type_bits(type) <= 64 && !(type_traits(type) & WITH(ODD_WIDTHS)) && type_width(type) > 8);
    return fits && type_in_memory(type) == type ? type : TYPE_I32;
}

static void add_arguments(FuzzBuilder *builder, bool is_entry)
{
    static const char *const names[] = {"a", "b", "c", "p", "q", "x", "y"};
    // LLVM passes inreg arguments of callees wrongly on some GPUs, which would hide all else.
    unsigned percent = is_entry && builder->routine->convention == CONVENTION_SHADER ? 65
                       : builder->plan->profile->purpose == TESTS_BACKEND            ? FEW_INREG
                       : is_entry                                                    ? 65
                                                                                     : 10;
    builder->slot = add_argument(builder, "out", TYPE_GLOBAL_POINTER, false);
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        FuzzType type = i < 3 ? TYPE_I32 : i < 5 ? TYPE_I1 : choose_passed_type(builder);
        bool is_unpassable = type == TYPE_I1 && builder->routine->convention == CONVENTION_SHADER &&
                             builder->plan->profile->llvm < SHADER_BITS_LLVM;
        if ((i >= 5 && type == TYPE_I32) || is_unpassable)
            continue;
        Term term = add_argument(builder, names[i], type, chance(builder->random, percent));
        builder->facts[term.value].varies = is_entry && !builder->facts[term.value].scalar;
    }
    // Buffers are inreg arguments.
    if (is_entry && (percent > FEW_INREG || builder->routine->convention == CONVENTION_KERNEL))
        add_buffers(builder);
}

static Term add_item_number(FuzzBuilder *builder, Term column)
{
    const uint32_t *block = builder->plan->block;
    if (block[1] == 1)
        return column;
    Term row = pin(builder, fuzz_add_node(builder, recipe_named("id.y"), TYPE_I32, NULL, 0));
    Term start = pin(builder, EMIT(builder, "mul", TYPE_I32, row, word((int32_t)block[0])));
    return pin(builder, EMIT(builder, "add", TYPE_I32, start, column));
}

static void add_prologue(FuzzBuilder *builder)
{
    Routine *routine = builder->routine;
    bool in_kernel = builder->plan->convention == CONVENTION_KERNEL;
    if (routine->sourceless) {
        builder->lane = node_term(routine, 1);
    } else if (routine->convention == CONVENTION_KERNEL ||
               (in_kernel && builder->allowed & (WITH(LOCAL_MEMORY) | WITH(LAUNCH)))) {
        Term id = fuzz_add_node(builder, recipe_named("id.x"), TYPE_I32, NULL, 0);
        builder->lane = name_basic(builder, id, "id");
        builder->item = add_item_number(builder, id);
    } else {
        builder->lane =
            name_basic(builder, EMIT(builder, "lane", TYPE_I32, word(-1), word(0)), "lane");
    }
    if (routine->convention == CONVENTION_KERNEL) {
        builder->slot = EMIT(builder, "slot", TYPE_GLOBAL_POINTER, builder->slot, builder->item);
        name_basic(builder, pin(builder, builder->slot), "slot");
    }
    routine->slot = builder->slot.value;
    routine->lane = builder->lane.value;
    name_basic(builder, EMIT(builder, "trunc", TYPE_I1, builder->lane), "odd");
    fuzz_add_places(builder);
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
        unsigned density = builder->plan->density;
        unsigned count = builder->plan->dense
                             ? 1 + random_below(builder->random, density) / graph->count
                             : random_below(builder->random, density + 1);
        while (count-- && builder->routine->nodes->len < MAX_FILLER_NODES)
            fuzz_add_statement(builder);
        end_block(generator);
    }
    for (guint i = 0; i < generator->open_phis->len; i++)
        close_phi(builder, g_array_index(generator->open_phis, Term, i));
    if (!builder->routine->sourceless)
        sink_unused_values(builder);
}

static unsigned choose_size(const FuzzBuilder *builder, bool is_entry)
{
    Random *random = builder->random;
    if (!(builder->allowed & WITH(BRANCH)))
        return 1;
    if (!is_entry || builder->plan->dense)
        return random_between(random, 1, 4);
    return random_between(random, 3, chance(random, 25) ? 16 : 10);
}

static void lay_out(FuzzBuilder *builder, bool is_entry)
{
    const Plan *plan = builder->plan;
    Graph *graph = &builder->routine->graph;
    layout_make(&builder->layout, builder->random, builder->allowed, plan->structured,
                choose_size(builder, is_entry));
    *graph = builder->layout.graph;
    graph_flow(graph, &builder->flow);
    builder->may_cross = plan->profile->purpose == TESTS_VERDICTS ? builder->flow.reachable
                                                                  : graph_settled_blocks(graph);
    builder->spine = is_entry ? graph_spine(graph, &builder->flow) : 0;
}

static void add_routine(Plan *plan, bool is_entry)
{
    Random *random = &plan->random;
    Routine *routine = &plan->kernel->routines[plan->kernel->routine_count++];
    *routine = (Routine){.convention = is_entry ? plan->convention : CONVENTION_FUNCTION,
                         .sourceless = !is_entry && chance(random, 15) &&
                                       plan->profile->llvm >= NODIVERGENCESOURCE_LLVM,
                         .nodes = g_array_sized_new(false, false, sizeof(FuzzNode), 128)};
    g_autoptr(GArray) phis = g_array_new(false, false, sizeof(Term));
    Generator generator = {{plan, random, routine, plan->allowed}, .open_phis = phis};
    FuzzBuilder *builder = &generator.builder;
    if (routine->sourceless)
        builder->allowed &= FLOW_TRAITS | WITH(WIDTHS);
    if (routine->convention == CONVENTION_FUNCTION)
        routine->result = choose_passed_type(builder);
    lay_out(builder, is_entry);
    add_arguments(builder, is_entry);
    add_prologue(builder);
    fill_blocks(&generator);
}

// Sets *lacking to the traits that it was meant to have and has not.
static FuzzKernel *generate_once(const FuzzProfile *profile, const uint32_t block[2],
                                 KernelSeed seed, FuzzTraits *lacking)
{
    g_autoptr(FuzzKernel) kernel = g_new0(FuzzKernel, 1);
    Plan plan = {profile, kernel, block};
    plan_make(&plan, seed.plan);
    plan.random = (Random){seed.body};
    for (unsigned i = 0; i <= kernel->entry; i++)
        add_routine(&plan, i == kernel->entry);
    FuzzTraits traits = profile->forbidden | plan.stressed ? kernel_traits(kernel) : 0;
    *lacking = plan.stressed & ~traits;
    return traits & profile->forbidden ? NULL : g_steal_pointer(&kernel);
}

// A plan only steers. Some traits come about without it, and others fail to.
FuzzKernel *generate_kernel(const FuzzProfile *profile, const uint32_t block[2], KernelSeed seed)
{
    for (unsigned tries = 1;; tries++) {
        FuzzTraits lacking;
        g_autoptr(FuzzKernel) kernel = generate_once(profile, block, seed, &lacking);
        if (kernel &&
            (!lacking || tries >= (lacking & profile->required ? MOST_TRIES : TRIES_PER_PLAN)))
            return g_steal_pointer(&kernel);
        seed = (KernelSeed){tries % TRIES_PER_PLAN ? seed.plan : stir(seed.plan, 1),
                            stir(seed.body, 1)};
    }
}
