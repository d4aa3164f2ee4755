// Chooses the inputs of one function (docs/inputs.md). Consecutive seeds come first. A search then
// tries planned inputs, and mutates those that covered something new, until all is covered, nothing
// new comes or the budget is spent. The budget counts work and not time, so the same inputs are
// tried on every machine.
#ifndef ANALYSIS_SEARCH_SEARCH_H
#define ANALYSIS_SEARCH_SEARCH_H

#include "analysis/search/coverage.h"
#include "analysis/search/trials.h"

typedef struct Search Search;

typedef struct {
    const Program *program;
    const LaunchRequest *request;
    const Trials *trials;
    Coverage *coverage;     // of that program; NULL for TRIALS_BARE
    Coverage *new_coverage; // of the code that it is compared with, if there is any
} SearchSubject;

// What came of one input.
typedef struct {
    bool counts; // what it covered was checked
    // It does not count because of something that is not modelled, so another is no likelier to.
    bool is_futile;
    // It showed a difference that proves nothing, so its neighbours may show one that does.
    bool is_suspect;
    bool is_crowded; // its work-items met in a shared buffer, so one alone may do better
    uint64_t work;   // as outcome_work counts it
} Attempt;

// Those that the coverage of such trials listens to.
EventSet trials_events(const Trials *trials);

Search *search_new(SearchSubject subject);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

// The next launch, which lasts until the call after. NULL at the end, or with an error. Each launch
// is run with the observers of the coverages, and followed by search_learn.
const Launch *search_next(Search *search, GError **error);
void search_learn(Search *search, Attempt attempt);

// For RunOptions.
uint64_t search_max_work(const Search *search);

// Whether the seeds used up their share of the budget, so that some of them were not run.
bool search_has_skipped_seeds(const Search *search);

// From now on no earlier input counts. Those that did are offered again.
void search_start_over(Search *search);

#endif
