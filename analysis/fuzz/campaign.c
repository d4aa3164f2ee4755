// Children judge batches in any order, but their results enter the ledger strictly by kernel
// number, and what is shrunk depends on the ledger alone. So neither --jobs nor an interruption
// changes what a campaign finds.
#include "analysis/fuzz/campaign.h"

#include "analysis/fuzz/folder.h"
#include "analysis/fuzz/reproducer.h"
#include "analysis/fuzz/shrink.h"
#include "analysis/report/report.h"
#include "ir/support/child.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

enum {
    BATCHES_AHEAD = 32,             // for each job, while the ledger waits for a shrinking
    KERNELS_BETWEEN_SAMPLES = 4000, // keeps the shrinking of known findings to a small share
    TICK_MICROSECONDS = G_USEC_PER_SEC,
    GRACE_MICROSECONDS = 10 * G_USEC_PER_SEC, // past the deadline, for the very first batch
};

typedef struct {
    const Campaign *campaign;
    uint64_t first;
    unsigned count;
    Child *child;
    const Judgement *judgements; // NULL until the child has ended
} Batch;

typedef struct {
    const Campaign *campaign;
    Ledger *ledger;
    GQueue batches; // by number; the first holds the ledger's next kernel
    uint64_t next_batch;
    unsigned running;
    Child *shrinker; // at work on the ledger's next hit
    uint64_t kernels_at_start;
    gint64 last_tick;
} Runner;

json_t *campaign_settings(const Campaign *campaign)
{
    const FuzzSubject *subject = &campaign->subject;
    const char *cpu = subject->profile.gpu.name;
    g_autofree char *seed = g_strdup_printf("%" PRIu64, campaign->seed);
    g_autofree char *compiler =
        subject->compiler->opt ? compiler_describe(subject->compiler) : g_strdup("builtin");
    json_t *flags = json_array();
    for (char *const *flag = compiler_flags(subject->compiler); *flag; flag++)
        json_array_append_new(flags, json_text(*flag));
    // A campaign that was stored without this setting has it as null.
    if (!json_array_size(flags)) {
        json_decref(flags);
        flags = json_null();
    }
    return json_pack("{so so sb ss ss? sI sI so}", "compiler", json_text(compiler), "passes",
                     subject->passes ? json_text(subject->passes) : json_null(), "scalarize",
                     subject->scalarize, "seed", seed, "mcpu", cpu, "runs",
                     (json_int_t)subject->trials.runs, "max-steps",
                     (json_int_t)subject->trials.max_steps, "opt-flags", flags);
}

FuzzSubject campaign_subject(const Campaign *campaign, uint64_t number)
{
    // Full and partly filled waves of either size, second waves, and rows of several lengths.
    static const uint32_t blocks[][2] = {{64, 1}, {40, 1}, {64, 1}, {32, 2}, {64, 1}, {27, 1},
                                         {96, 1}, {64, 1}, {48, 2}, {53, 1}, {64, 2}};
    FuzzSubject subject = campaign->subject;
    uint64_t batch = number / BATCH_KERNELS;
    const uint32_t *block = blocks[batch % G_N_ELEMENTS(blocks)];
    subject.trials.spec = (LaunchSpec){.block = {block[0], block[1], 1}};
    subject.trials.first.seed = stir(campaign->seed, batch) % 1000;
    return subject;
}

FuzzKernel *campaign_kernel(const Campaign *campaign, uint64_t number)
{
    FuzzSubject subject = campaign_subject(campaign, number);
    return generate_kernel(&subject.profile, subject.trials.spec.block,
                           stir(stir(campaign->seed, 0), number));
}

// A child whose descriptor is ready for await_children.
static Child *start_watched(ChildWork *work, const void *context, size_t size, GError **error)
{
    g_autoptr(Child) child = child_start(work, context, size, CHILD_DETACHED, error);
    return child && child_descriptor(child, error) >= 0 ? g_steal_pointer(&child) : NULL;
}

static bool judge_batch(const void *context, void *result, GError **error)
{
    const Batch *batch = context;
    FuzzSubject subject = campaign_subject(batch->campaign, batch->first);
    g_autoptr(GPtrArray) kernels = kernel_list_new();
    for (unsigned i = 0; i < batch->count; i++)
        g_ptr_array_add(kernels, campaign_kernel(batch->campaign, batch->first + i));
    return judge_kernels(&subject, (FuzzKernel **)kernels->pdata, batch->count, true, result,
                         error);
}

static void free_batch(void *pointer)
{
    Batch *batch = pointer;
    child_free(batch->child);
    g_free(batch);
}

// Shard K of N has the batches K - 1, K - 1 + N and so on.
static uint64_t first_own_batch(const Ledger *ledger)
{
    uint64_t batch = ledger->next / BATCH_KERNELS, count = ledger->shard_count;
    return batch + (ledger->shard - 1 + count - batch % count) % count;
}

static bool start_batches(Runner *runner, GError **error)
{
    const Campaign *campaign = runner->campaign;
    while (runner->running < campaign->jobs &&
           runner->batches.length < BATCHES_AHEAD * campaign->jobs) {
        uint64_t first = MAX(runner->next_batch * BATCH_KERNELS, runner->ledger->next);
        uint64_t end = MIN((runner->next_batch + 1) * BATCH_KERNELS, campaign->count);
        if (first >= end)
            break;
        Batch batch = {campaign, first, end - first};
        batch.child = start_watched(judge_batch, &batch, batch.count * sizeof(Judgement), error);
        if (!batch.child)
            return false;
        g_queue_push_tail(&runner->batches, g_memdup2(&batch, sizeof batch));
        runner->next_batch += runner->ledger->shard_count;
        runner->running++;
    }
    return true;
}

static const Judgement *next_judgement(const Runner *runner)
{
    const Batch *batch = runner->batches.head->data;
    return &batch->judgements[runner->ledger->next - batch->first];
}

static void make_reproducer(const Runner *runner, bool shrunk, Reproducer *reproducer)
{
    FuzzSubject subject = campaign_subject(runner->campaign, runner->ledger->next);
    FuzzHit hit = next_judgement(runner)->hits[runner->ledger->next_hit];
    g_autoptr(FuzzKernel) kernel = campaign_kernel(runner->campaign, runner->ledger->next);
    g_autoptr(FuzzKernel) small = shrunk ? shrink_kernel(&subject, kernel, &hit) : NULL;
    reproducer_describe(reproducer, &subject, small ? small : kernel, &hit);
}

static bool shrink_next_hit(const void *context, void *result, G_GNUC_UNUSED GError **error)
{
    make_reproducer(context, true, result);
    return true;
}

static bool save(Runner *runner, const Group *found, GError **error)
{
    const Campaign *campaign = runner->campaign;
    gint64 now = g_get_monotonic_time();
    runner->ledger->seconds += (double)(now - runner->last_tick) / G_USEC_PER_SEC;
    runner->last_tick = now;
    if (!folder_save(campaign->folder, runner->ledger, error))
        return false;
    campaign->progress(campaign->context, runner->ledger, found);
    return true;
}

static Group *explain_next_hit(const Runner *runner)
{
    const Judgement *judgement = next_judgement(runner);
    const FuzzHit *hit = &judgement->hits[runner->ledger->next_hit];
    return ledger_explain(runner->ledger, finding_kind_name(hit->kind), hit->symptom,
                          judgement->traits);
}

// The reproducer is on disk before the ledger names it.
static bool record_reproducer(Runner *runner, Reproducer *reproducer, GError **error)
{
    const Campaign *campaign = runner->campaign;
    Ledger *ledger = runner->ledger;
    FuzzSubject subject = campaign_subject(campaign, ledger->next);
    FuzzHit *hit = &reproducer->hit;
    Group *suspected = explain_next_hit(runner);
    if (suspected)
        suspected->count_when_shrunk = suspected->count;
    g_autofree char *name = reproducer_name(hit, ledger->next, ledger->next_hit);
    g_autofree char *options = replay_options(&subject, hit);
    guint known = ledger->groups->len;
    const Group *group = ledger_add(
        ledger,
        &(Group){(char *)finding_kind_name(hit->kind), hit->symptom, hit->pass, reproducer->traits,
                 .needs = reproducer->traits & next_judgement(runner)->traits, .count = 1,
                 .count_when_shrunk = 1, name, options, hit->message, reproducer->instructions});
    ledger->kernels_when_shrunk = ledger->kernels;
    ledger->next_hit++;
    if (ledger->groups->len == known)
        return true;
    g_autofree char *text =
        reproducer_text(&subject, reproducer, name, campaign->seed, ledger->next);
    return folder_add_finding(campaign->folder, name, text, error) && save(runner, group, error);
}

static bool finish_shrinking(Runner *runner, GError **error)
{
    g_autoptr(Child) child = g_steal_pointer(&runner->shrinker);
    runner->running--;
    const Reproducer *shrunk = child_finish(child, NULL);
    g_autofree Reproducer *reproducer =
        shrunk ? g_memdup2(shrunk, sizeof *shrunk) : g_new(Reproducer, 1);
    if (!shrunk)
        make_reproducer(runner, false, reproducer);
    return record_reproducer(runner, reproducer, error);
}

// A hit that has all that a known group needs is counted there. One is still shrunk each time that
// the count has doubled, in case another bug hides among them.
static bool count_next_hit(Runner *runner)
{
    Ledger *ledger = runner->ledger;
    Group *group = explain_next_hit(runner);
    if (!group || (group->count >= 2 * group->count_when_shrunk &&
                   ledger->kernels - ledger->kernels_when_shrunk >= KERNELS_BETWEEN_SAMPLES))
        return false;
    group->count++;
    ledger->next_hit++;
    return true;
}

static void count_kernel(Ledger *ledger, const Judgement *judgement)
{
    bool inconclusive = *judgement->doubt && !judgement->hit_count;
    if (inconclusive && !ledger->inconclusive++) {
        g_free(ledger->doubt);
        ledger->doubt = g_strdup(judgement->doubt);
    }
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT && !inconclusive; trait++)
        ledger->coverage[trait] += judgement->traits >> trait & 1;
    ledger->kernels++;
    ledger->next++;
    ledger->next_hit = 0;
}

// Enters finished batches into the ledger. Returns true if it stopped at a hit to be shrunk.
static bool record_batches(Runner *runner)
{
    Ledger *ledger = runner->ledger;
    for (const Batch *batch; (batch = g_queue_peek_head(&runner->batches)) && batch->judgements;) {
        ledger->next = MAX(ledger->next, batch->first);
        while (ledger->next < batch->first + batch->count) {
            if (ledger->next_hit >= next_judgement(runner)->hit_count)
                count_kernel(ledger, next_judgement(runner));
            else if (!count_next_hit(runner))
                return true;
        }
        free_batch(g_queue_pop_head(&runner->batches));
    }
    return false;
}

static bool is_readable(int descriptor)
{
    return poll(&(struct pollfd){descriptor, POLLIN}, 1, 0) > 0;
}

static void watch(GArray *watched, int descriptor)
{
    g_array_append_vals(watched, &(struct pollfd){descriptor, POLLIN}, 1);
}

static bool await_children(Runner *runner, GError **error)
{
    g_autoptr(GArray) watched = g_array_new(false, false, sizeof(struct pollfd));
    watch(watched, runner->campaign->interrupt);
    if (runner->shrinker)
        watch(watched, child_descriptor(runner->shrinker, NULL));
    for (GList *link = runner->batches.head; link; link = link->next)
        if (!((Batch *)link->data)->judgements)
            watch(watched, child_descriptor(((Batch *)link->data)->child, NULL));
    poll((struct pollfd *)watched->data, watched->len, TICK_MICROSECONDS / 10000);
    for (GList *link = runner->batches.head; link; link = link->next) {
        Batch *batch = link->data;
        if (batch->judgements || !is_readable(child_descriptor(batch->child, NULL)))
            continue;
        runner->running--;
        if (!(batch->judgements = child_finish(batch->child, error)))
            return false;
    }
    return !runner->shrinker || !is_readable(child_descriptor(runner->shrinker, NULL)) ||
           finish_shrinking(runner, error);
}

static bool run_batches(Runner *runner, GError **error)
{
    const Campaign *campaign = runner->campaign;
    while (!is_readable(campaign->interrupt)) {
        bool must_shrink = !runner->shrinker && record_batches(runner);
        bool has_result = runner->ledger->kernels > runner->kernels_at_start;
        gint64 now = g_get_monotonic_time();
        bool late = now - (has_result ? 0 : GRACE_MICROSECONDS) >= campaign->deadline;
        // A campaign that has seen a finding must not end as if it had not.
        if (must_shrink && (!late || !runner->ledger->groups->len)) {
            runner->shrinker = start_watched(shrink_next_hit, runner, sizeof(Reproducer), error);
            if (!runner->shrinker)
                return false;
            runner->running++;
        }
        if (!late && !start_batches(runner, error))
            return false;
        if (late ? !runner->shrinker : !runner->running)
            break;
        if (now - runner->last_tick >= TICK_MICROSECONDS && !save(runner, NULL, error))
            return false;
        if (!await_children(runner, error))
            return false;
    }
    return true;
}

static Ledger *open_ledger(const Campaign *campaign, uint64_t shard, uint64_t shard_count,
                           GError **error)
{
    json_auto_t *settings = campaign_settings(campaign);
    g_autoptr(GPtrArray) ledgers = folder_read(campaign->folder, settings, shard_count, error);
    for (guint i = 0; ledgers && i < ledgers->len; i++)
        if (((const Ledger *)ledgers->pdata[i])->shard == shard)
            return g_ptr_array_steal_index(ledgers, i);
    return ledgers ? ledger_new(settings, shard, shard_count) : NULL;
}

bool campaign_run(const Campaign *campaign, uint64_t shard, uint64_t shard_count, GError **error)
{
    int lock = folder_claim(campaign->folder, shard, error);
    if (lock < 0)
        return false;
    g_autoptr(Ledger) ledger = open_ledger(campaign, shard, shard_count, error);
    bool succeeded = ledger && folder_save(campaign->folder, ledger, error);
    if (succeeded) {
        Runner runner = {campaign, ledger, .next_batch = first_own_batch(ledger),
                         .kernels_at_start = ledger->kernels, .last_tick = g_get_monotonic_time()};
        succeeded = run_batches(&runner, error) && save(&runner, NULL, error);
        child_free(runner.shrinker);
        g_queue_clear_full(&runner.batches, free_batch);
    }
    close(lock);
    return succeeded;
}
