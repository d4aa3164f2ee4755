// Starting opt costs as much as judging fifty kernels, so edits are tried in groups: first each
// alone, the boldest first, and then those that worked on top of each other.
#include "analysis/fuzz/shrink.h"

#include "analysis/fuzz/edits.h"

enum {
    GROUP_SIZE = 64,
    BUILTIN_GROUP_SIZE = 16,
    MOST_HANGS = 4, // each costs the whole timeout
    MOST_CANDIDATES = 6000,
};

typedef struct {
    FuzzSubject subject;
    FuzzHit hit;
    FuzzKernel *best;
    unsigned weight;
    unsigned group_size, successes_left, candidates_left;
    bool isolated;
    GHashTable *tried;  // the edits that failed in this sweep
    GHashTable *failed; // the texts of candidates that did not show the finding
} Shrinker;

typedef struct {
    Edit edit;
    unsigned weight;
} Proposal;

static int by_weight(const void *left, const void *right)
{
    return (int)((const Proposal *)left)->weight - (int)((const Proposal *)right)->weight;
}

static FuzzKernel *apply_if_smaller(const Shrinker *shrinker, const FuzzKernel *kernel,
                                    const Edit *edit, unsigned *weight)
{
    unsigned before = *weight;
    g_autoptr(FuzzKernel) edited = edit_apply(kernel, edit, weight);
    FuzzTraits forbidden = shrinker->subject.profile.forbidden;
    if (edited && *weight < before && !(forbidden && kernel_traits(edited) & forbidden))
        return g_steal_pointer(&edited);
    *weight = before;
    return NULL;
}

static char *edit_key(const Edit *edit)
{
    return g_strdup_printf("%d %u %u %u %d %d %d", edit->kind, edit->routine, edit->at, edit->part,
                           edit->term.kind, edit->term.type, edit->term.value);
}

// The untried edits that make the kernel smaller, the boldest first.
static GArray *propose(const Shrinker *shrinker)
{
    g_autoptr(GArray) edits = edits_list(shrinker->best);
    GArray *proposals = g_array_new(false, false, sizeof(Proposal));
    for (guint i = 0; i < edits->len; i++) {
        Proposal proposal = {g_array_index(edits, Edit, i), shrinker->weight};
        g_autofree char *key = edit_key(&proposal.edit);
        if (g_hash_table_contains(shrinker->tried, key))
            continue;
        g_autoptr(FuzzKernel) edited =
            apply_if_smaller(shrinker, shrinker->best, &proposal.edit, &proposal.weight);
        if (edited)
            g_array_append_val(proposals, proposal);
    }
    g_array_sort(proposals, by_weight);
    return proposals;
}

// Judges candidates, and keeps the smallest that still shows the finding. `works` is cleared for
// those that are known not to.
static void adopt_best(Shrinker *shrinker, const GPtrArray *candidates, bool *works)
{
    if (!candidates->len)
        return;
    g_autofree Judgement *judgements = g_new(Judgement, candidates->len);
    judge_kernels(&shrinker->subject, (FuzzKernel **)candidates->pdata, candidates->len,
                  shrinker->isolated, judgements, NULL);
    shrinker->candidates_left -= MIN(candidates->len, shrinker->candidates_left);
    for (guint i = 0; i < candidates->len; i++) {
        const FuzzHit *hit = judgement_find(&judgements[i], &shrinker->hit);
        works[i] = !judgements[i].judged || (hit && !judgements[i].stopped);
        if (!works[i] || !hit)
            continue;
        Liveness live;
        kernel_liveness(candidates->pdata[i], &live);
        if (live.weight >= shrinker->weight)
            continue;
        kernel_free(shrinker->best);
        shrinker->best = kernel_copy(candidates->pdata[i]);
        shrinker->weight = live.weight;
        shrinker->hit = *hit;
        shrinker->successes_left -= shrinker->successes_left > 0;
    }
}

// The best of the edits that worked has been made. Tries ever more of the others on top of it.
static void combine(Shrinker *shrinker, const Edit *edits, const bool *works, unsigned count)
{
    g_autoptr(GPtrArray) candidates = kernel_list_new();
    const FuzzKernel *kernel = shrinker->best;
    unsigned weight = shrinker->weight;
    for (unsigned i = 0; i < count; i++) {
        FuzzKernel *edited =
            works[i] ? apply_if_smaller(shrinker, kernel, &edits[i], &weight) : NULL;
        if (edited)
            g_ptr_array_add(candidates, (void *)(kernel = edited));
    }
    adopt_best(shrinker, candidates, (bool[GROUP_SIZE]){0});
}

// Tries the next group of proposals, and returns how many it used up.
static unsigned try_group(Shrinker *shrinker, const Proposal *proposals, unsigned count)
{
    g_autoptr(GPtrArray) candidates = kernel_list_new();
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Edit edits[GROUP_SIZE];
    unsigned used = 0;
    for (; used < count && candidates->len < shrinker->group_size; used++) {
        const Edit *edit = &proposals[used].edit;
        g_autoptr(FuzzKernel) edited = edit_apply(shrinker->best, edit, &(unsigned){0});
        char *text = kernels_print(&edited, 1);
        if (!g_hash_table_add(texts, text) || g_hash_table_contains(shrinker->failed, text))
            continue;
        edits[candidates->len] = *edit;
        g_ptr_array_add(candidates, g_steal_pointer(&edited));
    }
    bool works[GROUP_SIZE];
    adopt_best(shrinker, candidates, works);
    for (guint i = 0; i < candidates->len; i++) {
        if (works[i])
            continue;
        g_hash_table_add(shrinker->tried, edit_key(&edits[i]));
        g_hash_table_add(shrinker->failed, kernels_print((FuzzKernel **)&candidates->pdata[i], 1));
    }
    if (!shrinker->subject.until)
        combine(shrinker, edits, works, candidates->len);
    return used;
}

// Returns whether the kernel got smaller.
static bool take_step(Shrinker *shrinker)
{
    unsigned before = shrinker->weight;
    g_autoptr(GArray) proposals = propose(shrinker);
    for (guint next = 0; next < proposals->len && shrinker->weight == before &&
                         shrinker->successes_left && shrinker->candidates_left;)
        next +=
            try_group(shrinker, &g_array_index(proposals, Proposal, next), proposals->len - next);
    return shrinker->weight < before;
}

// Judges the best kernel alone, as a user will, and takes over its finding.
static bool confirm(Shrinker *shrinker, bool trimmed, uint32_t runs)
{
    FuzzSubject subject = shrinker->subject;
    subject.find_guilty = true;
    subject.trials.runs = runs;
    shrinker->best->trimmed = trimmed;
    Judgement judgement;
    judge_kernels(&subject, &shrinker->best, 1, shrinker->isolated, &judgement, NULL);
    const FuzzHit *hit = judgement_find(&judgement, &shrinker->hit);
    if (hit)
        shrinker->hit = *hit;
    return hit;
}

FuzzKernel *shrink_kernel(const FuzzSubject *subject, const FuzzKernel *kernel, FuzzHit *hit)
{
    bool hangs = hit->kind == FINDING_HANG;
    bool fails = hangs || finding_is_failure(hit->kind);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Liveness live;
    kernel_liveness(kernel, &live);
    Shrinker shrinker = {*subject,
                         *hit,
                         kernel_copy(kernel),
                         live.weight,
                         .group_size = subject->compiler->opt ? GROUP_SIZE : BUILTIN_GROUP_SIZE,
                         .successes_left = hangs ? MOST_HANGS : UINT_MAX,
                         .candidates_left = MOST_CANDIDATES,
                         .isolated = fails,
                         tried,
                         failed};
    shrinker.subject.trials.first.seed = hit->seed;
    shrinker.subject.trials.runs = 1;
    shrinker.subject.until = fails ? hit : NULL;
    // An edit that failed may work once others have been made.
    for (unsigned before = UINT_MAX; shrinker.weight < before;) {
        before = shrinker.weight;
        g_hash_table_remove_all(tried);
        while (take_step(&shrinker))
            ;
    }
    if (!confirm(&shrinker, true, DEFAULT_RUNS))
        confirm(&shrinker, false, 1);
    *hit = shrinker.hit;
    return shrinker.best;
}
