// What the fuzzer promises of its kernels, checked on the parsed IR and by running it.
#include "fixture.h"

#include "analysis/fuzz/generator/edits.h"
#include "analysis/fuzz/shrink.h"
#include "ir/attributes.h"
#include "ir/cycles.h"
#include "ir/settled.h"
#include "ir/structure.h"
#include "sim/llvm/program.h"

static const uint32_t block[2] = {48, 2};

static FuzzKernel *make_kernel(const FuzzProfile *profile, uint64_t seed)
{
    return generate_kernel(profile, block, (KernelSeed){seed, ~seed});
}

static IrModule *parse_kernel(FuzzKernel *kernel)
{
    g_autofree char *text = kernels_print(&kernel, 1);
    return parse("%s", text);
}

static IrModule *generate(const FuzzProfile *profile, uint64_t seed)
{
    g_autoptr(FuzzKernel) kernel = make_kernel(profile, seed);
    return parse_kernel(kernel);
}

// Who has touched a word of global memory.
typedef struct {
    unsigned item;
    bool shared, plain, written;
} Touches;

static void watch_access(void *words, const Wave *wave, const Access *access)
{
    // Returned values lie side by side.
    if (access->object->region != REGION_GLOBAL || *access->object->name != '%')
        return;
    unsigned item = wave->place.wave * MAX_LANES + access->lane;
    for (uint64_t at = access->offset / 4; at * 4 < access->offset + access->size; at++) {
        void *key = (void *)((uintptr_t)access->object ^ at << 48);
        if (!g_hash_table_contains(words, key))
            g_hash_table_insert(words, key, g_memdup2(&(Touches){item}, sizeof(Touches)));
        Touches *touches = g_hash_table_lookup(words, key);
        touches->shared |= touches->item != item;
        touches->plain |= !access->order.is_atomic;
        touches->written |= access->kind != ACCESS_READ;
    }
}

static bool has_race(GHashTable *words)
{
    g_autoptr(GList) all = g_hash_table_get_values(words);
    for (const GList *link = all; link; link = link->next) {
        const Touches *touches = link->data;
        if (touches->shared && touches->plain && touches->written)
            return true;
    }
    return false;
}

// Runs a kernel to its end with a workgroup of this shape, and says whether it races.
static bool races(uint64_t seed, uint32_t width, uint32_t height)
{
    g_autoptr(IrModule) module =
        generate(&(FuzzProfile){22, WITH(LAUNCH) | WITH(LIBRARY_CALL), .purpose = seed % 3}, seed);
    const IrFunction *entry = ir_module_find(module, "k");
    LaunchRequest request = {.block = {width, height, 1}};
    g_autoptr(Program) program = program_new(entry, (ProgramOptions){0}, NULL);
    cr_assert_not_null(program, "seed %lu", seed);
    g_autoptr(Launch) launch =
        launch_new(program_signature(program), &request, &(InputId){seed}, NULL);
    cr_assert(launch, "seed %lu", seed);
    g_autoptr(GHashTable) words = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Observer observer = {words, .access = watch_access};
    g_autoptr(Outcome) outcome = run_program(
        program, launch, (RunOptions){MODE_JUDGING, DEFAULT_TRIAL_STEPS, OBSERVERS(observer)});
    cr_assert_eq(outcome->stop.kind, FAULT_NONE, "seed %lu: %s", seed, outcome->stop.message);
    cr_assert_eq(outcome->unmodelled->len, 0, "seed %lu", seed);
    return has_race(words);
}

Test(generator, kernels_end_without_undefined_behaviour_or_races)
{
    for (uint64_t seed = 0; seed < 900; seed++)
        cr_assert_not(races(seed, block[0], block[1]), "seed %lu", seed);
    cr_assert(races(0, 2 * block[0], block[1]), "with longer rows, work-items share their slots");
}

Test(generator, covers_every_trait)
{
    FuzzTraits seen = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        g_autoptr(FuzzKernel) kernel =
            make_kernel(&(FuzzProfile){22, .purpose = TESTS_PASSES}, seed);
        seen |= kernel_traits(kernel);
    }
    cr_assert_eq(seen, (WITH(COUNT) - 1) & ~WITH(GLOBAL_ISEL));
}

Test(generator, switches_each_trait_on_and_off)
{
    for (FuzzTrait trait = 0; trait < TRAIT_GLOBAL_ISEL; trait++) {
        FuzzTraits set = (FuzzTraits)1 << trait;
        for (uint64_t seed = 0; seed < 8; seed++) {
            g_autoptr(FuzzKernel) with =
                generate_kernel(&(FuzzProfile){22, .required = set, .purpose = TESTS_PASSES},
                                (uint32_t[]){64, 1}, (KernelSeed){seed, ~seed});
            g_autoptr(FuzzKernel) without =
                make_kernel(&(FuzzProfile){22, set, .purpose = seed % 3}, seed);
            cr_expect(kernel_traits(with) & set, "%s, seed %lu", trait_name(trait), seed);
            cr_expect_not(kernel_traits(without) & set, "%s, seed %lu", trait_name(trait), seed);
            ir_module_free(parse_kernel(with));
        }
    }
}

// If this fails after a change to the generator, raise GENERATOR_VERSION and put the new sum here.
Test(generator, a_seed_means_the_same_kernel_in_every_build)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    for (uint64_t seed = 0; seed < 1000; seed++) {
        g_autoptr(FuzzKernel) kernel = make_kernel(&(FuzzProfile){22, .purpose = seed % 3}, seed);
        g_autofree char *text = kernels_print(&kernel, 1);
        g_checksum_update(sum, (const guchar *)text, -1);
    }
    cr_assert_eq(GENERATOR_VERSION, 3);
    cr_assert_str_eq(g_checksum_get_string(sum), "b39e75f9f18185385de2992bb6fdf638", "%s",
                     g_checksum_get_string(sum));
}

// Counts the functions with a switch, with an irreducible cycle, and out of structurizecfg's form.
static void count_shapes(const FuzzProfile *profile, unsigned counts[3])
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        g_autoptr(IrModule) module = generate(profile, seed);
        g_autoptr(Verdicts) all_divergent = verdicts_new(module);
        for (uint32_t i = 0; i < module->function_count; i++) {
            counts[0] += ir_find_switch(module->functions[i]) != NULL;
            counts[1] += ir_find_irreducible_cycle(module->functions[i]) != NULL;
            counts[2] += !ir_is_structured(module->functions[i], all_divergent, EDGES_IN_ORDER);
        }
    }
}

Test(generator, respects_preconditions)
{
    unsigned any[3] = {0}, limited[3] = {0}, structured[3] = {0};
    count_shapes(&(FuzzProfile){22}, any);
    count_shapes(&(FuzzProfile){22, WITH(SWITCH) | WITH(IRREDUCIBLE)}, limited);
    count_shapes(&(FuzzProfile){22, .structured = true}, structured);
    cr_assert(any[0] && any[1] && any[2]);
    cr_assert(!limited[0] && !limited[1] && limited[2]);
    cr_assert(!structured[0] && !structured[1] && !structured[2]);
}

static bool is_unsettled(const IrValue *value)
{
    return ir_is_cross_lane_call(value) && !ir_block_is_settled(value->block);
}

static unsigned count_unsettled_calls(const FuzzProfile *profile)
{
    unsigned count = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        g_autoptr(IrModule) module = generate(profile, seed);
        const IrFunction *entry = ir_module_find(module, "k");
        for (uint32_t i = entry->argument_count; i < entry->value_count; i++)
            count += is_unsettled(&entry->values[i]);
    }
    return count;
}

Test(generator, gives_passes_only_settled_cross_lane_calls)
{
    cr_assert_gt(count_unsettled_calls(&(FuzzProfile){22}), 0);
    cr_assert_eq(count_unsettled_calls(&(FuzzProfile){22, .purpose = TESTS_PASSES}), 0);
}

// The edits of a list are applied on top of each other, as the shrinker combines them.
Test(shrinker, edits_give_valid_ir_or_nothing)
{
    static const EditKind kinds[] = {EDIT_PROMOTE,   EDIT_FORGET,      EDIT_SWITCH_OFF, EDIT_PLAIN,
                                     EDIT_INPUT,     EDIT_FOCUS,       EDIT_PROBE,      EDIT_REMOVE,
                                     EDIT_REPLACE,   EDIT_OPERAND,     EDIT_END,        EDIT_RETURN,
                                     EDIT_DROP_EDGE, EDIT_THREAD_EDGE, EDIT_MERGE};
    unsigned applied[G_N_ELEMENTS(kinds)] = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        g_autoptr(FuzzKernel) kernel = make_kernel(&(FuzzProfile){22, .purpose = seed % 3}, seed);
        g_autoptr(GArray) edits = edits_list(kernel);
        Random random = {seed};
        for (int i = 0; i < 60; i++) {
            const Edit *edit = &g_array_index(edits, Edit, random_below(&random, edits->len));
            FuzzKernel *edited = edit_apply(kernel, edit, &(unsigned){0});
            if (!edited)
                continue;
            kernel_free(kernel);
            kernel = edited;
            kernel->trimmed = i % 2;
            if (applied[edit->kind]++ < 100)
                ir_module_free(parse_kernel(kernel));
        }
        ir_module_free(parse_kernel(kernel));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        cr_expect_gt(applied[kinds[i]], 0, "edit %d", kinds[i]);
}

// Without rewrite-undef-for-phi, the scalar model clobbers some phis.
Test(shrinker, keeps_the_finding_and_little_else)
{
    g_autoptr(Compiler) compiler = compiler_new_builtin();
    FuzzSubject subject = {compiler, .scalarize = true, .timeout = 30,
                           .trials = {.spec.block = {block[0], block[1], 1},
                                      .runs = 2,
                                      .max_steps = DEFAULT_TRIAL_STEPS}};
    cr_assert(subject_prepare(&subject, NULL, NULL));
    subject.profile.structured = true;
    unsigned shrunk = 0;
    for (uint64_t seed = 0; seed < 500 && shrunk < 2; seed++) {
        g_autoptr(FuzzKernel) kernel = make_kernel(&subject.profile, seed);
        Judgement before, after;
        cr_assert(judge_kernels(&subject, &kernel, 1, false, &before, NULL));
        if (!before.hit_count)
            continue;
        g_autoptr(FuzzKernel) small = shrink_kernel(&subject, kernel, &before.hits[0]);
        FuzzSubject replay = subject;
        replay.trials.first.seed = before.hits[0].seed;
        cr_assert(judge_kernels(&replay, &small, 1, false, &after, NULL));
        Liveness live;
        kernel_liveness(small, &live);
        cr_assert(judgement_find(&after, &before.hits[0]));
        cr_assert(kernel_traits(small) & WITH(UNDEF));
        cr_assert_leq(live.instructions, 15);
        shrunk++;
    }
    cr_assert_eq(shrunk, 2);
}
