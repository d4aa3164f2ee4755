// Starting opt costs as much as judging fifty kernels, so edits are tried in groups: first each
// alone, the boldest first, and then those that worked on top of each other.
#include "analysis/fuzz/shrink.h"

#include "analysis/fuzz/corpus/corpus.h"
#include "analysis/fuzz/generator/edits.h"

enum {
    GROUP_SIZE = 64,
    SMALL_GROUP_SIZE = 16, // where a kernel costs more than a start

    MOST_HANGS = 4, // each costs the whole timeout
    MOST_CANDIDATES = 6000,
    MOST_LLC_CANDIDATES = 800,
    MOST_MODULE_CANDIDATES = 300,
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
    return g_strdup_printf("%d %u %u %u %d %u %" G_GINT64_FORMAT, edit->kind, edit->routine,
                           edit->at, edit->part, edit->term.kind, edit->term.type,
                           edit->term.value);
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
    subject.is_final = true;
    subject.trials.runs = runs;
    shrinker->best->trimmed = trimmed;
    Judgement judgement;
    judge_kernels(&subject, &shrinker->best, 1, shrinker->isolated, &judgement, NULL);
    const FuzzHit *hit = judgement_find(&judgement, &shrinker->hit);
    if (hit)
        shrinker->hit = *hit;
    return hit;
}

// How candidates are judged. Those for llc get all runs, since their inputs change as they shrink.
static FuzzSubject subject_for(const FuzzSubject *subject, const FuzzHit *hit)
{
    FuzzSubject narrowed = *subject;
    narrowed.trials.lists_code = false;
    narrowed.trials.first.seed = hit->seed;
    narrowed.trials.runs = subject_is_backend(subject) ? FUZZ_RUNS : 1;
    // The kernel has taken the whole time once.
    if (hit->kind == FINDING_HANG)
        narrowed.llc_timeout = MAX(subject_time_limit(subject) / 5, 1);
    narrowed.until = hit_is_failure(hit) && !subject_is_backend(subject) ? hit : NULL;
    return narrowed;
}

static bool shows_hit(const FuzzSubject *subject, const char *text, FuzzHit *hit)
{
    Judgement judgement;
    const FuzzHit *found =
        judge_text(subject, text, true, &judgement, NULL) ? judgement_find(&judgement, hit) : NULL;
    if (found)
        *hit = *found;
    return found;
}

// A bug that shows with llc's usual options is one, whichever found it.
static void try_usual_options(FuzzSubject *subject, const char *text, FuzzHit *hit)
{
    LlcChoice choices[] = {
        {false, 0}, {subject->choice.global_isel, 0}, {false, subject->choice.level}};
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && hit->kind != FINDING_HANG; i++) {
        FuzzSubject other = *subject;
        other.choice = choices[i];
        if (other.choice.global_isel == subject->choice.global_isel &&
            other.choice.level == subject->choice.level)
            return;
        if (shows_hit(&other, text, hit)) {
            *subject = other;
            return;
        }
    }
}

// llc gives up a whole module at a crash, and its kernels are then compiled one by one.
static unsigned choose_group_size(const FuzzSubject *subject, const FuzzHit *hit)
{
    if (subject->compiler->opt)
        return GROUP_SIZE;
    return subject_is_backend(subject) && hit_is_failure(hit) ? 1 : SMALL_GROUP_SIZE;
}

static void sweep(Shrinker *shrinker)
{
    g_autofree char *text = kernels_print(&shrinker->best, 1);
    try_usual_options(&shrinker->subject, text, &shrinker->hit);
    g_hash_table_remove_all(shrinker->tried);
    while (take_step(shrinker))
        ;
}

FuzzKernel *shrink_kernel(const FuzzSubject *subject, const FuzzKernel *kernel, FuzzHit *hit)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Liveness live;
    kernel_liveness(kernel, &live);
    Shrinker shrinker = {subject_for(subject, hit),
                         *hit,
                         kernel_copy(kernel),
                         live.weight,
                         .group_size = choose_group_size(subject, hit),
                         .successes_left = hit->kind == FINDING_HANG ? MOST_HANGS : UINT_MAX,
                         .candidates_left =
                             subject_is_backend(subject) ? MOST_LLC_CANDIDATES : MOST_CANDIDATES,
                         .isolated = hit_is_failure(hit),
                         tried,
                         failed};
    // An edit that failed may work once others have been made.
    for (unsigned before = UINT_MAX; shrinker.weight < before;) {
        before = shrinker.weight;
        sweep(&shrinker);
    }
    shrinker.subject.llc_timeout = subject->llc_timeout;
    if (!confirm(&shrinker, true, DEFAULT_RUNS) &&
        !confirm(&shrinker, false, shrinker.subject.trials.runs)) {
        // It was only slow, or it goes wrong only beside other kernels.
        kernel_free(shrinker.best);
        return kernel_copy(kernel);
    }
    *hit = shrinker.hit;
    return shrinker.best;
}

char *shrink_module(const FuzzSubject *subject, const char *text, FuzzHit *hit)
{
    FuzzSubject narrowed = subject_for(subject, hit);
    FuzzHit original = *hit;
    try_usual_options(&narrowed, text, hit);
    g_autoptr(IrModule) best = ir_module_parse_text("", text, NULL, NULL);
    unsigned left = hit->kind == FINDING_HANG ? MOST_HANGS : MOST_MODULE_CANDIDATES;
    // It goes round until no cut has worked for a whole turn.
    for (unsigned next = 0, misses = 0; left && misses < cuts_count(best);) {
        unsigned weight = UINT_MAX;
        g_autofree char *candidate = cut_apply(best, next %= cuts_count(best), &weight);
        if (weight < module_weight(best) && left-- && shows_hit(&narrowed, candidate, hit)) {
            ir_module_free(best);
            best = ir_module_parse_text("", candidate, NULL, NULL);
            misses = 0;
        } else {
            next++;
            misses++;
        }
    }
    g_autofree char *result = bytes_to_string(best->source);
    narrowed.is_final = true;
    narrowed.llc_timeout = subject->llc_timeout;
    if (shows_hit(&narrowed, result, hit))
        return g_steal_pointer(&result);
    *hit = original;
    return g_strdup(text);
}
