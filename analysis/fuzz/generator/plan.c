// Each seed switches on a few traits only ("swarm testing", Groce et al. 2012): a kernel with all
// of them would hit the commonest bug every time, and never get to a rare one.
#include "analysis/fuzz/generator/builder.h"

// They follow from the others.
#define PLAIN_TRAITS (WITH(BRANCH) | WITH(NEST) | WITH(EXITS) | WITH(LATCHES))
#define FLOAT_TRAITS                                                                               \
    (WITH(HALF) | WITH(BFLOAT) | WITH(DOUBLE) | WITH(MATH) | WITH(FAST_MATH) | WITH(LIBRARY_CALL))
#define KERNEL_ONLY_TRAITS (WITH(LAUNCH) | WITH(LOCAL_MEMORY) | WITH(BARRIER) | WITH(PRINTF))
// llc has no calling convention for them in a shader, or no aperture.
#define NOT_IN_SHADERS                                                                             \
    (WITH(CALL) | WITH(RECURSION) | WITH(INDIRECT_CALL) | WITH(ADDRESS_CAST) | WITH(LIBRARY_CALL))

// In percent: for verdicts, for other kernels that are mostly control flow, and for dense ones.
// Cross-lane traits are drawn together.
// clang-format off
static const uint8_t odds[TRAIT_COUNT][3] = {
    [TRAIT_SWITCH] = {25, 25, 3}, [TRAIT_RETURNS] = {20, 20, 3}, [TRAIT_LOOP] = {85, 70, 15}, [TRAIT_IRREDUCIBLE] = {35, 25, 0},
    [TRAIT_UNDEF] = {35, 25, 2}, [TRAIT_CALL] = {20, 20, 8}, [TRAIT_SHADER] = {15, 15, 12}, [TRAIT_WAVE32] = {60, 60, 60},
    [TRAIT_LAUNCH] = {12, 12, 6}, [TRAIT_WIDTHS] = {25, 30, 60}, [TRAIT_DIVISION] = {10, 8, 10}, [TRAIT_BITS] = {10, 10, 30},
    [TRAIT_FLAGS] = {10, 10, 8}, [TRAIT_FLOAT] = {10, 12, 20}, [TRAIT_VECTOR] = {8, 15, 35}, [TRAIT_LOAD] = {15, 35, 100},
    [TRAIT_ATOMIC] = {10, 10, 5}, [TRAIT_MBCNT] = {8, 8, 3}, [TRAIT_MATRIX] = {2, 5, 5}, [TRAIT_TOKEN] = {3, 2, 1},
    [TRAIT_ODD_WIDTHS] = {2, 4, 22}, [TRAIT_BYTE_SHUFFLE] = {1, 3, 22}, [TRAIT_WIDE_MULTIPLY] = {1, 3, 20},
    [TRAIT_CARRY] = {2, 6, 18}, [TRAIT_BIT_FIELD] = {1, 3, 20}, [TRAIT_HALF] = {1, 4, 12}, [TRAIT_BFLOAT] = {1, 1, 4},
    [TRAIT_DOUBLE] = {1, 2, 6}, [TRAIT_MATH] = {1, 2, 12}, [TRAIT_FAST_MATH] = {1, 2, 8}, [TRAIT_LIBRARY_CALL] = {0, 2, 4},
    [TRAIT_AGGREGATE] = {3, 6, 4}, [TRAIT_ALLOCA] = {6, 12, 10}, [TRAIT_LOCAL_MEMORY] = {3, 9, 8}, [TRAIT_BARRIER] = {2, 6, 3},
    [TRAIT_CONSTANT_MEMORY] = {2, 6, 8}, [TRAIT_ADDRESS_CAST] = {3, 9, 7}, [TRAIT_MEMORY_INTRINSIC] = {1, 6, 5},
    [TRAIT_BUFFER] = {3, 6, 5}, [TRAIT_FAT_POINTER] = {2, 5, 4}, [TRAIT_RECURSION] = {2, 4, 1}, [TRAIT_INDIRECT_CALL] = {2, 5, 2},
    [TRAIT_PRINTF] = {0, 3, 2}, [TRAIT_REGISTER_PRESSURE] = {0, 12, 6},
};
// clang-format on

static FuzzTraits draw_traits(Plan *plan)
{
    Random *random = &plan->random;
    unsigned column = plan->dense ? 2 : plan->profile->purpose != TESTS_VERDICTS;
    unsigned cross_lane = chance(random, plan->dense ? 12 : 55) ? 22 : 0;
    FuzzTraits traits = plan->dense && chance(random, 70) ? 0 : PLAIN_TRAITS;
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        if (chance(random, CROSS_LANE_TRAITS >> trait & 1 && !*odds[trait] ? cross_lane
                                                                           : odds[trait][column]))
            traits |= (FuzzTraits)1 << trait;
    return traits | (chance(random, plan->dense ? 5 : 30) ? WITH(READFIRSTLANE) : 0);
}

// Adds what the traits cannot do without.
static FuzzTraits complete(FuzzTraits traits)
{
    traits |= traits & FLOAT_TRAITS ? WITH(FLOAT) : 0;
    traits |= traits & WITH(MATRIX) ? WITH(LOAD) | WITH(FLOAT) | WITH(HALF) : 0;
    return traits | (traits & WITH(TOKEN) ? WITH(BALLOT) : 0);
}

static FuzzTraits choose_traits(Plan *plan)
{
    const FuzzProfile *profile = plan->profile;
    plan->stressed = profile->required;
    if (profile->favoured && chance(&plan->random, 70))
        plan->stressed |= (FuzzTraits)1 << random_member(&plan->random, profile->favoured);
    plan->dense &= !(plan->stressed & (FLOW_TRAITS | WITH(UNDEF)));
    FuzzTraits traits = complete(draw_traits(plan) | plan->stressed);
    if (plan->stressed & FLOW_TRAITS)
        traits |=
            PLAIN_TRAITS | (plan->stressed & ~(WITH(LOOP) - 1) & FLOW_TRAITS ? WITH(LOOP) : 0);
    if (plan->stressed &
        (KERNEL_ONLY_TRAITS | (profile->purpose == TESTS_BACKEND ? NOT_IN_SHADERS : 0)))
        traits &= ~WITH(SHADER) | plan->stressed;
    return traits & ~profile->forbidden;
}

Gpu choose_gpu(Random *random, const FuzzProfile *profile)
{
    static const Gpu gpus[] = {{"gfx900", 0x900, 9},       {"gfx90a", 0x90a, 9},
                               {"gfx942", 0x942, 9, 18},   {"gfx950", 0x950, 9, 20},
                               {"gfx1030", 0x1030, 10},    {"gfx1100", 0x1100, 11},
                               {"gfx1200", 0x1200, 12, 18}};
    if (profile->gpu.name)
        return profile->gpu;
    Gpu gpu;
    do
        gpu = ONE_OF(random, gpus);
    while (gpu.llvm > profile->llvm);
    return gpu;
}

static FuzzType draw_integer(Plan *plan)
{
    static const uint8_t usual[] = {8, 16, 16, 64, 64},
                         odd[] = {4, 7, 12, 24, 24, 31, 33, 48, 48, 65, 96, 128, 128};
    Random *random = &plan->random;
    if (plan->allowed & WITH(ODD_WIDTHS) && chance(random, 50))
        return INTEGER_OF(ONE_OF(random, odd));
    return plan->allowed & WITH(WIDTHS) && chance(random, 75) ? INTEGER_OF(ONE_OF(random, usual))
                                                              : TYPE_I32;
}

static FuzzType draw_real(Plan *plan)
{
    static const FuzzType formats[] = {TYPE_FLOAT,  TYPE_HALF,   TYPE_HALF,  TYPE_BFLOAT,
                                       TYPE_BFLOAT, TYPE_DOUBLE, TYPE_DOUBLE};
    FuzzType type;
    do
        type = ONE_OF(&plan->random, formats);
    while (type_traits(type) & ~plan->allowed);
    return type;
}

static FuzzType maybe_vector(Plan *plan, FuzzType element, unsigned count)
{
    unsigned width = type_width(element);
    bool fits = width >= 8 && width <= 64 && !(width & (width - 1));
    if (!(plan->allowed & WITH(VECTOR)) || !fits || chance(&plan->random, 40))
        return element;
    return VECTOR_OF(MIN(count, 8 * PLACE_BYTES / width), element);
}

static void choose_types(Plan *plan)
{
    static const uint8_t counts[] = {2, 2, 2, 3, 4, 4, 8};
    Random *random = &plan->random;
    unsigned count = ONE_OF(random, counts), kinds = random_between(random, 2, 4);
    for (unsigned i = 0; i < PALETTE_TYPES; i++) {
        plan->integers[i] = i >= kinds ? plan->integers[i - kinds]
                            : i        ? maybe_vector(plan, draw_integer(plan), count)
                                       : TYPE_I32;
        if (plan->allowed & WITH(FLOAT))
            plan->reals[i] =
                i >= kinds ? plan->reals[i - kinds] : maybe_vector(plan, draw_real(plan), count);
    }
}

static void choose_entry(Plan *plan)
{
    Random *random = &plan->random;
    FuzzKernel *kernel = plan->kernel;
    bool in_backend = plan->profile->purpose == TESTS_BACKEND;
    plan->convention = plan->allowed & WITH(SHADER) ? CONVENTION_SHADER
                       : chance(random, 5) && !(plan->stressed & KERNEL_ONLY_TRAITS)
                           ? CONVENTION_FUNCTION
                           : CONVENTION_KERNEL;
    if (plan->convention != CONVENTION_KERNEL)
        plan->allowed &= ~KERNEL_ONLY_TRAITS;
    if (plan->convention == CONVENTION_SHADER && in_backend)
        plan->allowed &= ~NOT_IN_SHADERS;
    if (plan->allowed & WITH(LAUNCH) && chance(random, 80))
        memcpy(kernel->required_size, plan->block, sizeof kernel->required_size);
    kernel->entry = plan->allowed & WITH(CALL) ? random_between(random, 1, MAX_ROUTINES - 1) : 0;
    kernel->options[KERNEL_HAS_TOKENS] = plan->allowed & WITH(TOKEN) && plan->profile->llvm >= 19;
    kernel->options[KERNEL_HAS_FEW_VGPRS] = plan->allowed & WITH(REGISTER_PRESSURE);
    kernel->options[KERNEL_FLUSHES] = plan->allowed & WITH(FAST_MATH) && chance(random, 30);
    kernel->options[KERNEL_PRELOADS] = in_backend && kernel->gpu.gfx >= 0x940 &&
                                       kernel->gpu.generation == 9 && plan->profile->llvm >= 20 &&
                                       chance(random, 15);
}

void plan_make(Plan *plan, uint64_t seed)
{
    static const uint8_t branch_percents[] = {0, 15, 30, 60}, densities[] = {1, 1, 2, 2, 3},
                         value_percents[] = {0, 20, 60, 90},
                         dense_percents[] = {
                             [TESTS_VERDICTS] = 2, [TESTS_PASSES] = 25, [TESTS_BACKEND] = 60};
    const FuzzProfile *profile = plan->profile;
    Random *random = &plan->random;
    *random = (Random){seed};
    plan->dense = chance(random, dense_percents[profile->purpose]);
    plan->allowed = choose_traits(plan);
    plan->structured = chance(random, 12) || profile->structured;
    if (plan->structured)
        plan->allowed &= ~WITH(SWITCH);
    plan->varying_branches = plan->stressed & WITH(UNDEF) ? 60 : ONE_OF(random, branch_percents);
    plan->varying_values = plan->dense ? ONE_OF(random, value_percents)
                           : chance(random, profile->purpose == TESTS_VERDICTS ? 20 : 50) ? 35
                                                                                          : 8;
    plan->density = plan->dense ? random_between(random, 6, 16) : ONE_OF(random, densities);
    plan->recipe_seed = stir(seed, 0);
    plan->kernel->gpu = choose_gpu(random, profile);
    plan->kernel->wave_size =
        plan->kernel->gpu.generation >= 10 && plan->allowed & WITH(WAVE32) ? 32 : 64;
    choose_entry(plan);
    choose_types(plan);
}
