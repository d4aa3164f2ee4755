#include "analysis/fuzz/cases.h"

#include "analysis/fuzz/shrink.h"
#include "ir/support/child.h"

enum { LEAST_LAG = 16, REUSE_PERCENT = 30, SMALL_MODULE_KERNELS = 20 };

// The lag grows, so that ever more batches can run at once.
uint64_t case_horizon(const Ledger *ledger, uint64_t number)
{
    uint64_t batch = number / BATCH_KERNELS, lag = MAX(LEAST_LAG * ledger->shard_count, batch / 4);
    return batch > lag ? (batch - lag) * BATCH_KERNELS : 0;
}

// The mutants of one function share their plan.
static uint64_t first_of_plan(const CaseSource *source, uint64_t number)
{
    return source->subject->corpus ? number - number % MUTANTS_PER_PLAN : number;
}

uint64_t case_origin(const CaseSource *source, uint64_t number)
{
    const GArray *novelties = source->ledger->novelties;
    uint64_t horizon = case_horizon(source->ledger, number);
    guint count = novelties->len;
    while (count && g_array_index(novelties, Novelty, count - 1).number >= horizon)
        count--;
    number = first_of_plan(source, number);
    Random random = {stir(stir(source->seed, 1), number)};
    // At first nearly everything is new, so the later half says more.
    return count && chance(&random, REUSE_PERCENT)
               ? g_array_index(novelties, Novelty, random_between(&random, count / 2, count - 1))
                     .origin
               : number;
}

static KernelSeed seed_of(const CaseSource *source, uint64_t number)
{
    return (KernelSeed){stir(stir(source->seed, 0), case_origin(source, number)),
                        stir(stir(source->seed, 2), first_of_plan(source, number))};
}

// How many cases in a row share their trials and their target.
static unsigned cases_per_turn(const FuzzSubject *subject)
{
    return subject->corpus               ? MUTANTS_PER_PLAN
           : subject_is_backend(subject) ? MODULE_KERNELS
                                         : BATCH_KERNELS;
}

FuzzSubject case_subject(const CaseSource *source, uint64_t number)
{
    // Full and partly filled waves of either size, second waves, and rows of several lengths.
    static const uint32_t blocks[][2] = {{64, 1}, {40, 1}, {64, 1}, {32, 2}, {64, 1}, {27, 1},
                                         {96, 1}, {64, 1}, {48, 2}, {53, 1}, {64, 2}};
    FuzzSubject subject = *source->subject;
    uint64_t turn = number / cases_per_turn(&subject);
    const uint32_t *block = blocks[turn % G_N_ELEMENTS(blocks)];
    if (!subject.corpus)
        subject.trials.spec = (LaunchSpec){.block = {block[0], block[1], 1}};
    subject.trials.first.seed = stir(source->seed, turn) % 1000;
    if (subject_is_backend(&subject))
        subject_choose_target(&subject, stir(stir(source->seed, 3), turn));
    return subject;
}

static FuzzKernel *make_kernel(const CaseSource *source, const FuzzSubject *subject,
                               uint64_t number)
{
    FuzzProfile profile = subject->profile;
    if (number < PLAIN_KERNELS)
        profile.favoured = 0;
    return generate_kernel(&profile, subject->trials.spec.block, seed_of(source, number));
}

static bool judge_generated(const CaseSource *source, uint64_t first, unsigned count, bool isolated,
                            Judgement *judgements, GError **error)
{
    FuzzSubject subject = case_subject(source, first);
    g_autoptr(GPtrArray) kernels = kernel_list_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(kernels, make_kernel(source, &subject, first + i));
    return judge_kernels(&subject, (FuzzKernel **)kernels->pdata, count, isolated, judgements,
                         error);
}

static bool judge_mutants(const CaseSource *source, uint64_t first, unsigned count,
                          Judgement *judgements, GError **error)
{
    FuzzSubject subject = case_subject(source, first);
    g_autofree Mutants *mutants =
        corpus_mutants(subject.corpus, &subject.profile, seed_of(source, first), error);
    for (unsigned i = 0; mutants && i < count; i++) {
        COPY_TEXT(judgements[i].doubt, mutants->doubt);
        if (!*mutants->doubt &&
            !judge_text(&subject, mutants->texts[(first + i) % MUTANTS_PER_PLAN], true,
                        &judgements[i], error))
            return false;
    }
    return mutants;
}

bool cases_judge(const CaseSource *source, uint64_t first, unsigned count, Judgement *judgements,
                 GError **error)
{
    const FuzzSubject *subject = source->subject;
    unsigned size = cases_per_turn(subject);
    for (unsigned done = 0, part; done < count; done += part) {
        part = MIN(count - done, size - (first + done) % size);
        if (!(subject->corpus
                  ? judge_mutants(source, first + done, part, judgements + done, error)
                  : judge_generated(source, first + done, part, true, judgements + done, error)))
            return false;
    }
    return true;
}

// Large modules pay where each starts a program or links the libraries.
bool cases_can_be_judged_directly(const CaseSource *source)
{
    const FuzzSubject *subject = source->subject;
    return subject->profile.purpose == TESTS_VERDICTS && !compiler_tool(subject->compiler) &&
           !subject->baseline && !subject->corpus;
}

// A small module stays in the processor's caches, and reuses the memory of the one before.
bool cases_judge_directly(const CaseSource *source, uint64_t first, unsigned count,
                          Judgement *judgements, GError **error)
{
    child_limit_time(source->subject->timeout);
    for (unsigned done = 0; done < count; done += SMALL_MODULE_KERNELS)
        if (!judge_generated(source, first + done, MIN(count - done, SMALL_MODULE_KERNELS), false,
                             judgements + done, error))
            return false;
    return true;
}

bool case_reproduce(const CaseSource *source, uint64_t number, FuzzHit hit, bool shrinks,
                    Reproducer *reproducer, GError **error)
{
    FuzzSubject subject = case_subject(source, number);
    if (!subject.corpus) {
        g_autoptr(FuzzKernel) kernel = make_kernel(source, &subject, number);
        g_autoptr(FuzzKernel) small = shrinks ? shrink_kernel(&subject, kernel, &hit) : NULL;
        g_autofree char *text = kernels_print(small ? &small : &kernel, 1);
        reproducer_describe(reproducer, &subject, text, kernel_traits(small ? small : kernel),
                            &hit);
        return true;
    }
    g_autofree Mutants *mutants =
        corpus_mutants(subject.corpus, &subject.profile, seed_of(source, number), error);
    if (!mutants)
        return false;
    const char *text = mutants->texts[number % MUTANTS_PER_PLAN];
    g_autofree char *small = shrinks ? shrink_module(&subject, text, &hit) : NULL;
    g_strlcpy(reproducer->origin, mutants->origin, sizeof reproducer->origin);
    reproducer_describe(reproducer, &subject, small ? small : text, 0, &hit);
    return true;
}
