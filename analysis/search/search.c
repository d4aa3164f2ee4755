#include "analysis/search/search.h"

#include "analysis/search/inputs.h"

#include <math.h>

enum {
    BUDGET = 80 * 1000 * 1000,
    MAX_RUN_WORK = BUDGET / 5,
    MAX_SUSPECTS = 16,
    // How many mutations in a row may bring nothing, by what is still missing:
    PATIENCE_FOR_PROOF = 400,
    PATIENCE_FOR_BLOCKS = 120,
    PATIENCE_FOR_DETAILS = 40,
};

typedef enum { PHASE_SEEDS, PHASE_PLANNED, PHASE_MUTATIONS } SearchPhase;

struct Search {
    SearchSubject subject;
    InputSpace space; // its facts are read when the seeds are done
    SearchPhase phase;
    uint32_t seeds_done, misses, suspects;
    uint64_t work, budget;
    bool has_counted, was_futile;
    bool has_missed; // an input did not count, and another might have
    GArray *queue;   // InputId: to be tried before any mutation
    GArray *corpus;  // InputId: those that brought something
    GHashTable *tried;
    Launch *launch;
};

EventSet trials_events(const Trials *trials)
{
    return (trials->depth != TRIALS_BARE ? EVENT_DECISION : 0) |
           (trials->depth == TRIALS_SEARCHED ? EVENT_COMPARISON : 0);
}

Search *search_new(SearchSubject subject)
{
    Search *search = g_new(Search, 1);
    *search = (Search){subject,
                       {program_signature(subject.program), subject.request,
                        .compares_memory = subject.new_coverage != NULL,
                        .state = subject.trials->first.seed},
                       .queue = g_array_new(false, false, sizeof(InputId)),
                       .corpus = g_array_new(false, false, sizeof(InputId)),
                       .tried = g_hash_table_new(NULL, NULL)};
    search->budget = subject.trials->is_second ? BUDGET / 4 : BUDGET;
    return search;
}

void search_free(Search *search)
{
    if (!search)
        return;
    kernel_facts_clear(&search->space.facts);
    g_array_unref(search->queue);
    g_array_unref(search->corpus);
    g_hash_table_unref(search->tried);
    launch_free(search->launch);
    g_free(search);
}

static bool searches(const Search *search)
{
    return search->subject.trials->depth == TRIALS_SEARCHED;
}

uint64_t search_max_work(const Search *search)
{
    const Trials *trials = search->subject.trials;
    return (searches(search) || trials->depth == TRIALS_BUDGETED) &&
                   !(trials->is_sized && search->phase == PHASE_SEEDS)
               ? MAX_RUN_WORK
               : 0;
}

// The points of both coverages, in a row.
static uint32_t point_count(const Search *search)
{
    const SearchSubject *subject = &search->subject;
    return (subject->coverage ? subject->coverage->points->len : 0) +
           (subject->new_coverage ? subject->new_coverage->points->len : 0);
}

static CoveragePoint *point_at(const Search *search, uint32_t index)
{
    const Coverage *first = search->subject.coverage;
    return index < first->points->len
               ? coverage_point(first, index)
               : coverage_point(search->subject.new_coverage, index - first->points->len);
}

static uint32_t patience(const Search *search)
{
    uint32_t most =
        search->suspects || (search->has_missed && !search->has_counted) ? PATIENCE_FOR_PROOF : 0;
    // What a loop does may depend on how often it runs, which no point shows.
    if (search->space.compares_memory && search->space.facts.has_loop)
        most = MAX(most, PATIENCE_FOR_DETAILS);
    for (uint32_t i = 0; i < point_count(search); i++) {
        const CoveragePoint *point = point_at(search, i);
        CoverageBits missing =
            point->wanted & ~(search->has_missed ? point->counted : point->entered);
        most = MAX(most, search->has_missed && point_is_lost(point)        ? PATIENCE_FOR_PROOF
                         : point->is_terminator && missing & ~COVERS_SPLIT ? PATIENCE_FOR_BLOCKS
                         : missing                                         ? PATIENCE_FOR_DETAILS
                                                                           : 0U);
    }
    return most;
}

// One that some input has got to, but where something is still missing; or NULL.
static const CoveragePoint *choose_open_point(Search *search)
{
    const CoveragePoint *chosen = NULL;
    for (uint32_t i = 0, seen = 0; i < point_count(search); i++) {
        const CoveragePoint *point = point_at(search, i);
        if (point->entered && point->wanted & ~point->counted &&
            !space_draw(&search->space, ++seen))
            chosen = point;
    }
    return chosen;
}

static InputId mutation(Search *search)
{
    InputSpace *space = &search->space;
    const CoveragePoint *point = space_draw(space, 2) ? choose_open_point(search) : NULL;
    // Later inputs got further.
    uint32_t count = search->corpus->len, first = space_draw(space, count),
             second = space_draw(space, count);
    InputId input =
        g_array_index(search->corpus, InputId, point ? point->best_input : MAX(first, second));
    g_autoptr(Launch) launch = launch_new(space->signature, space->request, &input, NULL);
    if (launch && point && isfinite(point->best_gap.distance) && space_draw(space, 4))
        mutate_towards(space, launch, &point->best_gap, &input);
    else if (launch)
        mutate_input(space, launch, &input);
    return input;
}

// Long runs must leave something for the other inputs.
static bool next_seed(Search *search, InputId *input)
{
    const Trials *trials = search->subject.trials;
    if (search->seeds_done == trials->runs ||
        (search_max_work(search) && search->work > search->budget / 3))
        return false;
    *input = trials->first;
    input->seed += search->seeds_done++;
    return true;
}

static void start_search(Search *search)
{
    const Coverage *other = search->subject.new_coverage;
    search->phase = PHASE_PLANNED;
    if (!searches(search))
        return;
    if (search->subject.trials->is_sized)
        search->work = 0;
    search->space.facts = kernel_facts_of(search->subject.program, other ? other->program : NULL);
    g_autoptr(GArray) planned = g_array_new(false, false, sizeof(InputId));
    plan_inputs(&search->space, search->subject.trials->first.seed, planned);
    g_array_prepend_vals(search->queue, planned->data, planned->len);
}

// Code that never ends a run that counts is rarely worth the whole budget.
static bool has_budget(const Search *search)
{
    return search->work <= (search->has_counted ? search->budget : search->budget / 2);
}

static bool next_mutation(Search *search, InputId *input)
{
    bool can_vary = search->space.signature->parameter_count || search->space.facts.uses_ids;
    if (!can_vary || !search->corpus->len || !has_budget(search))
        return false;
    search->phase = PHASE_MUTATIONS;
    for (uint32_t limit = patience(search); search->misses < limit;) {
        search->misses++;
        *input = mutation(search);
        if (!g_hash_table_contains(search->tried, GSIZE_TO_POINTER(input_digest(input))))
            return true;
    }
    return false;
}

static bool next_input(Search *search, InputId *input)
{
    if (search->phase == PHASE_SEEDS && next_seed(search, input))
        return true;
    if (search->phase == PHASE_SEEDS)
        start_search(search);
    if (!search->queue->len)
        return searches(search) && next_mutation(search, input);
    *input = g_array_index(search->queue, InputId, 0);
    g_array_remove_index(search->queue, 0);
    return !searches(search) || has_budget(search);
}

const Launch *search_next(Search *search, GError **error)
{
    InputId input;
    g_clear_pointer(&search->launch, launch_free);
    // Only what the user asked for is an error if it does not fit.
    while (!search->launch && next_input(search, &input)) {
        g_hash_table_add(search->tried, GSIZE_TO_POINTER(input_digest(&input)));
        search->launch = launch_new(search->space.signature, search->space.request, &input,
                                    search->phase == PHASE_SEEDS ? error : NULL);
        if (search->phase == PHASE_SEEDS)
            break;
    }
    return search->launch;
}

// Whether the run brought the point nearer to being covered.
static bool update_point(CoveragePoint *point, bool counts, uint32_t input)
{
    CoverageBits now = point->now;
    point->now = 0;
    bool is_news =
        now & point->wanted & ~(counts || point->is_dead_end ? point->counted : point->entered);
    point->entered |= now;
    point->counted |= counts || point->is_dead_end ? now : 0;
    // Only halving counts, or a walk in small steps would never end.
    bool is_closer = now && point->wanted & ~point->counted &&
                     point->gap.distance < point->best_gap.distance / 2;
    if (is_closer)
        point->best_gap = point->gap;
    if (is_closer || (is_news && isinf(point->best_gap.distance)))
        point->best_input = input;
    return is_news || is_closer;
}

static void retry_alone(Search *search)
{
    InputId single = search->launch->id;
    if (searches(search) && volume(search->launch->block) > 1 &&
        input_make_single(&search->space, &single))
        g_array_append_val(search->queue, single);
}

void search_learn(Search *search, Attempt attempt)
{
    search->work += attempt.work + point_count(search);
    search->has_counted |= attempt.counts;
    search->was_futile |= attempt.is_futile;
    search->has_missed |=
        !attempt.counts && !attempt.is_futile && (search->has_counted || !search->was_futile);
    bool is_good = !search->corpus->len || (search->phase == PHASE_PLANNED && attempt.counts);
    for (uint32_t i = 0; i < point_count(search); i++)
        is_good |= update_point(point_at(search, i), attempt.counts, search->corpus->len);
    if (attempt.is_suspect && search->suspects < MAX_SUSPECTS) {
        is_good = true;
        if (search->suspects++ < MAX_SUSPECTS / 4)
            retry_alone(search);
    } else if (attempt.is_crowded && search->phase == PHASE_PLANNED) {
        retry_alone(search);
    }
    if (!is_good)
        return;
    g_array_append_val(search->corpus, search->launch->id);
    search->misses = 0;
}

bool search_has_skipped_seeds(const Search *search)
{
    return search->phase != PHASE_SEEDS && search->seeds_done < search->subject.trials->runs;
}

void search_start_over(Search *search)
{
    for (uint32_t i = 0; i < point_count(search); i++)
        if (!point_at(search, i)->is_dead_end)
            point_at(search, i)->counted = 0;
    search->has_counted = false;
    g_array_append_vals(search->queue, search->corpus->data, search->corpus->len);
}
