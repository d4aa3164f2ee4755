// Children judge batches in any order, but their results enter the ledger strictly by kernel
// number, and what is shrunk depends on the ledger alone. So neither --jobs nor an interruption
// changes what a campaign finds.
#include "analysis/fuzz/campaign.h"

#include "analysis/fuzz/folder.h"
#include "analysis/fuzz/record.h"
#include "analysis/report/report.h"
#include "ir/support/child.h"

#include <inttypes.h>
#include <malloc.h>
#include <poll.h>
#include <unistd.h>

enum {
    // For each job: while the ledger waits for a shrinking, and before later hits are shrunk too.
    MOST_BATCHES_AHEAD = 32,
    FEW_BATCHES_AHEAD = 3,
    KEPT_BYTES = 8 << 20, // of free memory, in a batch's processes
    TICK_MICROSECONDS = G_USEC_PER_SEC,
    GRACE_MICROSECONDS = 30 * G_USEC_PER_SEC, // past the deadline, for the very first batch
};

typedef struct {
    const CaseSource *source;
    uint64_t first;
    unsigned count;
    bool is_direct; // see cases_judge_directly
    Child *child;
    const Judgement *judgements; // NULL until the child has ended
} Batch;

// Its result depends on nothing in the ledger, so it may start before that needs it.
typedef struct {
    const CaseSource *source;
    uint64_t number, position; // of the kernel, and of the hit among its own
    FuzzHit hit;
    Child *child;
    bool has_ended;
    const Reproducer *result; // NULL if the child failed
} Shrinking;

typedef struct {
    const Campaign *campaign;
    Ledger *ledger;
    CaseSource source;
    GQueue batches;    // by number; the first holds the ledger's next kernel
    GQueue shrinkings; // of hits that the ledger has not passed
    uint64_t next_batch;
    uint64_t looked_ahead; // the hits of kernels below this have been considered for a shrinking
    unsigned running;
    uint64_t kernels_at_start;
    gint64 last_tick;
} Runner;

// A campaign that was stored without a setting has it as null.
static json_t *list_or_null(json_t *list)
{
    if (json_array_size(list))
        return list;
    json_decref(list);
    return json_null();
}

static json_t *describe_compiler(Compiler *compiler)
{
    if (!compiler)
        return json_null();
    g_autofree char *text =
        compiler_tool(compiler) ? compiler_describe(compiler) : g_strdup("builtin");
    return json_text(text);
}

json_t *campaign_settings(const Campaign *campaign)
{
    const FuzzSubject *subject = &campaign->subject;
    g_autofree char *seed = g_strdup_printf("%" PRIu64, campaign->seed);
    json_t *flags = json_array();
    for (char *const *flag = compiler_flags(subject->compiler); *flag; flag++)
        json_array_append_new(flags, json_text(*flag));
    return json_pack(
        "{so so sb ss ss? sI sI so so so so ss?}", "compiler", describe_compiler(subject->compiler),
        "passes", subject->passes ? json_text(subject->passes) : json_null(), "scalarize",
        subject->scalarize, "seed", seed, "mcpu", subject->profile.gpu.name, "runs",
        (json_int_t)subject->trials.runs, "max-steps", (json_int_t)subject->trials.max_steps,
        subject_is_backend(subject) ? "llc-flags" : "opt-flags", list_or_null(flags), "baseline",
        describe_compiler(subject->baseline), "with", list_or_null(traits_json(campaign->with)),
        "without", list_or_null(traits_json(campaign->without)), "corpus", campaign->corpus);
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
    // Or each run would give back to the system the pages that the next one needs.
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    return (batch->is_direct ? cases_judge_directly : cases_judge)(batch->source, batch->first,
                                                                   batch->count, result, error);
}

static bool start_batch(Batch *batch, GError **error)
{
    g_clear_pointer(&batch->child, child_free);
    batch->child = start_watched(judge_batch, batch, batch->count * sizeof(Judgement), error);
    return batch->child;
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

static bool start_batches(Runner *runner, unsigned ahead, GError **error)
{
    const Campaign *campaign = runner->campaign;
    while (runner->running < campaign->jobs && runner->batches.length < ahead * campaign->jobs) {
        uint64_t first = MAX(runner->next_batch * BATCH_KERNELS, runner->ledger->next);
        uint64_t end = MIN((runner->next_batch + 1) * BATCH_KERNELS, campaign->count);
        const Batch *oldest = g_queue_peek_head(&runner->batches);
        if (first >= end || (oldest && campaign->subject.trials.lists_code &&
                             oldest->first < case_horizon(runner->ledger, first)))
            break;
        Batch batch = {&runner->source, first, end - first,
                       cases_can_be_judged_directly(&runner->source)};
        if (!start_batch(&batch, error))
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

static bool shrink_hit(const void *context, void *result, GError **error)
{
    const Shrinking *shrinking = context;
    return case_reproduce(shrinking->source, shrinking->number, shrinking->hit, true, result,
                          error);
}

static void free_shrinking(void *pointer)
{
    Shrinking *shrinking = pointer;
    child_free(shrinking->child);
    g_free(shrinking);
}

static Shrinking *find_shrinking(const Runner *runner, uint64_t number, uint64_t position)
{
    for (GList *link = runner->shrinkings.head; link; link = link->next)
        if (((Shrinking *)link->data)->number == number &&
            ((Shrinking *)link->data)->position == position)
            return link->data;
    return NULL;
}

static bool start_shrinking(Runner *runner, uint64_t number, uint64_t position,
                            const Judgement *judgement, GError **error)
{
    if (find_shrinking(runner, number, position))
        return true;
    Shrinking shrinking = {&runner->source, number, position, judgement->hits[position]};
    if (!(shrinking.child = start_watched(shrink_hit, &shrinking, sizeof(Reproducer), error)))
        return false;
    g_queue_push_tail(&runner->shrinkings, g_memdup2(&shrinking, sizeof shrinking));
    runner->running++;
    return true;
}

// Ends the shrinking of the ledger's next hit, if there is one, and goes on to the hit after.
static void pass_next_hit(Runner *runner)
{
    Shrinking *shrinking = find_shrinking(runner, runner->ledger->next, runner->ledger->next_hit++);
    if (!shrinking)
        return;
    runner->running -= !shrinking->has_ended;
    g_queue_remove(&runner->shrinkings, shrinking);
    free_shrinking(shrinking);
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

// The reproducer is on disk before the ledger names it.
static bool store_reproducer(Runner *runner, const Reproducer *reproducer, GError **error)
{
    Ledger *ledger = runner->ledger;
    FuzzSubject subject = case_subject(&runner->source, ledger->next);
    g_autofree char *name = reproducer_name(&reproducer->hit, ledger->next, ledger->next_hit);
    g_autofree char *text =
        reproducer_text(&subject, reproducer, name, runner->campaign->seed, ledger->next);
    guint known = ledger->groups->len;
    const Group *group =
        record_reproducer(ledger, &subject, next_judgement(runner), reproducer, name);
    pass_next_hit(runner);
    return !group_names_file(group, name) ||
           (folder_add_finding(runner->campaign->folder, name, text, error) &&
            save(runner, ledger->groups->len > known ? group : NULL, error));
}

// A hit whose shrinking failed is kept as it is.
static bool record_shrinking(Runner *runner, const Shrinking *shrinking, GError **error)
{
    g_autofree Reproducer *plain = shrinking->result ? NULL : g_new0(Reproducer, 1);
    return (!plain || case_reproduce(&runner->source, shrinking->number, shrinking->hit, false,
                                     plain, error)) &&
           store_reproducer(runner, plain ? plain : shrinking->result, error);
}

// Enters finished batches into the ledger. Sets *must_shrink if it stopped at a hit whose shrinking
// has not ended.
static bool record_batches(Runner *runner, bool *must_shrink, GError **error)
{
    Ledger *ledger = runner->ledger;
    *must_shrink = false;
    for (const Batch *batch; (batch = g_queue_peek_head(&runner->batches)) && batch->judgements;) {
        ledger->next = MAX(ledger->next, batch->first);
        while (ledger->next < batch->first + batch->count) {
            const Shrinking *shrinking = find_shrinking(runner, ledger->next, ledger->next_hit);
            if (ledger->next_hit >= next_judgement(runner)->hit_count)
                record_kernel(ledger, &runner->source, next_judgement(runner));
            else if (record_unshrunk(ledger, &runner->campaign->subject, next_judgement(runner)))
                pass_next_hit(runner);
            else if ((*must_shrink = !shrinking || !shrinking->has_ended))
                return true;
            else if (!record_shrinking(runner, shrinking, error))
                return false;
        }
        free_batch(g_queue_pop_head(&runner->batches));
    }
    return true;
}

// Gives idle jobs the later hits that no group explains so far.
static bool shrink_ahead(Runner *runner, GError **error)
{
    runner->looked_ahead = MAX(runner->looked_ahead, runner->ledger->next + 1);
    for (GList *link = runner->batches.head; link && ((Batch *)link->data)->judgements;
         link = link->next) {
        const Batch *batch = link->data;
        for (uint64_t number = MAX(runner->looked_ahead, batch->first);
             number < batch->first + batch->count && runner->running < runner->campaign->jobs;
             number++) {
            const Judgement *judgement = &batch->judgements[number - batch->first];
            runner->looked_ahead = number + 1;
            if (judgement->hit_count && !explain_hit(runner->ledger, judgement, 0) &&
                !start_shrinking(runner, number, 0, judgement, error))
                return false;
        }
    }
    return true;
}

static bool is_readable(int descriptor)
{
    return poll(&(struct pollfd){descriptor, POLLIN}, 1, 0) > 0;
}

static void watch(GArray *watched, int descriptor)
{
    g_array_append_vals(watched, &(struct pollfd){descriptor, POLLIN}, 1);
}

// A direct batch that has failed starts again, to trace that to its kernels.
static bool collect_batch(Runner *runner, Batch *batch, GError **error)
{
    batch->judgements = child_finish(batch->child, batch->is_direct ? NULL : error);
    if (!batch->judgements && batch->is_direct) {
        batch->is_direct = false;
        return start_batch(batch, error);
    }
    runner->running--;
    runner->campaign->times->judging += child_seconds(batch->child);
    for (unsigned i = 0; batch->judgements && i < batch->count; i++)
        runner->campaign->times->compiler += batch->judgements[i].compiler_seconds;
    return batch->judgements;
}

static void collect_shrinkings(Runner *runner)
{
    for (GList *link = runner->shrinkings.head; link; link = link->next) {
        Shrinking *shrinking = link->data;
        if (shrinking->has_ended || !is_readable(child_descriptor(shrinking->child, NULL)))
            continue;
        runner->running--;
        shrinking->has_ended = true;
        shrinking->result = child_finish(shrinking->child, NULL);
        runner->campaign->times->shrinking += child_seconds(shrinking->child);
    }
}

static bool await_children(Runner *runner, GError **error)
{
    g_autoptr(GArray) watched = g_array_new(false, false, sizeof(struct pollfd));
    watch(watched, runner->campaign->interrupt);
    for (GList *link = runner->shrinkings.head; link; link = link->next)
        if (!((Shrinking *)link->data)->has_ended)
            watch(watched, child_descriptor(((Shrinking *)link->data)->child, NULL));
    for (GList *link = runner->batches.head; link; link = link->next)
        if (!((Batch *)link->data)->judgements)
            watch(watched, child_descriptor(((Batch *)link->data)->child, NULL));
    poll((struct pollfd *)watched->data, watched->len, TICK_MICROSECONDS / 10000);
    for (GList *link = runner->batches.head; link; link = link->next) {
        Batch *batch = link->data;
        if (!batch->judgements && is_readable(child_descriptor(batch->child, NULL)) &&
            !collect_batch(runner, batch, error))
            return false;
    }
    collect_shrinkings(runner);
    return true;
}

static bool run_batches(Runner *runner, GError **error)
{
    const Campaign *campaign = runner->campaign;
    Ledger *ledger = runner->ledger;
    for (bool must_shrink; !is_readable(campaign->interrupt);) {
        if (!record_batches(runner, &must_shrink, error))
            return false;
        gint64 now = g_get_monotonic_time();
        bool late = now - (ledger->kernels > runner->kernels_at_start ? 0 : GRACE_MICROSECONDS) >=
                    campaign->deadline;
        // A campaign that has seen a finding must not end as if it had not.
        if (must_shrink && (!late || !ledger->groups->len) &&
            !start_shrinking(runner, ledger->next, ledger->next_hit, next_judgement(runner), error))
            return false;
        if (!late &&
            !(start_batches(runner, FEW_BATCHES_AHEAD, error) && shrink_ahead(runner, error) &&
              start_batches(runner, MOST_BATCHES_AHEAD, error)))
            return false;
        if (late ? !find_shrinking(runner, ledger->next, ledger->next_hit) : !runner->running)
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
        Runner runner = {campaign,
                         ledger,
                         {&campaign->subject, campaign->seed, ledger},
                         .next_batch = first_own_batch(ledger),
                         .kernels_at_start = ledger->kernels,
                         .last_tick = g_get_monotonic_time()};
        succeeded = run_batches(&runner, error) && save(&runner, NULL, error);
        g_queue_clear_full(&runner.shrinkings, free_shrinking);
        g_queue_clear_full(&runner.batches, free_batch);
    }
    close(lock);
    return succeeded;
}
