// Finds the traits that passes react to, on a sample of kernels.
#include "analysis/fuzz/judge.h"

enum {
    PLAIN_SAMPLES = 40,
    SAMPLES_PER_TRAIT = 5,
    ENOUGH_PERCENT = 50, // of kernels that change without any help
    MOST_FAVOURED = 4,
};

static const uint32_t sample_block[2] = {64, 1};

// How many kernels of a sample have a trait, and how many of those changed. The last row is for
// all.
typedef struct {
    unsigned kernels, changed;
} TraitTally;

// Nothing is run, and a compiler that fails leaves the tallies as they are.
static void tally_sample(const FuzzSubject *subject, const GPtrArray *kernels, TraitTally *tallies)
{
    FuzzSubject idle = *subject;
    idle.trials = (Trials){.spec.block = {sample_block[0], sample_block[1], 1}};
    idle.baseline = NULL;
    g_autofree Judgement *judgements = g_new0(Judgement, kernels->len);
    if (!judge_kernels(&idle, (FuzzKernel **)kernels->pdata, kernels->len, true, judgements, NULL))
        return;
    for (guint i = 0; i < kernels->len; i++) {
        for (FuzzTrait trait = 0; trait <= TRAIT_COUNT; trait++) {
            bool has = trait == TRAIT_COUNT || judgements[i].traits >> trait & 1;
            tallies[trait].kernels += has;
            tallies[trait].changed += has && judgements[i].is_changed;
        }
    }
}

static void add_samples(GPtrArray *kernels, const FuzzProfile *profile, unsigned count,
                        Random *random)
{
    while (count--) {
        uint64_t seed = stir(random->seed, random->draws++);
        g_ptr_array_add(kernels, generate_kernel(profile, sample_block, (KernelSeed){seed, ~seed}));
    }
}

static unsigned percent_changed(TraitTally tally)
{
    return 100 * tally.changed / MAX(tally.kernels, 1);
}

// Those with which the most kernels change, if that is twice as many as of all.
static FuzzTraits pick_favourites(const TraitTally *tallies)
{
    FuzzTraits favoured = 0;
    unsigned least = MAX(2 * percent_changed(tallies[TRAIT_COUNT]), 1);
    for (unsigned round = 0; round < MOST_FAVOURED; round++) {
        FuzzTrait best = TRAIT_COUNT;
        for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
            if (!(favoured >> trait & 1) && tallies[trait].changed > 1 &&
                percent_changed(tallies[trait]) > percent_changed(tallies[best]))
                best = trait;
        if (best == TRAIT_COUNT || percent_changed(tallies[best]) < least)
            break;
        favoured |= (FuzzTraits)1 << best;
        least = MAX(least, percent_changed(tallies[best]) / 2);
    }
    return favoured;
}

void subject_choose_traits(FuzzSubject *subject, uint64_t seed)
{
    if (!subject->passes || subject->corpus)
        return;
    Random random = {seed};
    TraitTally tallies[TRAIT_COUNT + 1] = {0};
    g_autoptr(GPtrArray) kernels = kernel_list_new();
    add_samples(kernels, &subject->profile, PLAIN_SAMPLES, &random);
    tally_sample(subject, kernels, tallies);
    if (percent_changed(tallies[TRAIT_COUNT]) >= ENOUGH_PERCENT)
        return;
    g_ptr_array_set_size(kernels, 0);
    FuzzProfile profile = subject->profile;
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        if ((profile.favoured = (FuzzTraits)1 << trait & ~profile.forbidden))
            add_samples(kernels, &profile, SAMPLES_PER_TRAIT, &random);
    tally_sample(subject, kernels, tallies);
    subject->profile.favoured = pick_favourites(tallies);
}
