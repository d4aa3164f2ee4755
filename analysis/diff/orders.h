// Differences that may come from the order in which lanes, waves and blocks run. It is not enough
// that they depend on it: some order of the old code must be shown to give the new values.
#ifndef ANALYSIS_DIFF_ORDERS_H
#define ANALYSIS_DIFF_ORDERS_H

#include "analysis/diff/history.h"

typedef struct {
    Behaviour *old, *new;
    Behaviour *mirror; // the old code in the opposite order; it ran to its end
    const AccessHistory *old_history;
} OrderedRuns;

typedef struct {
    uint64_t shown;   // differences that another order gives
    bool has_unshown; // one depends on the order, but none that was tried gives it
    Site unshown;     // what wrote it, if anything did
} OrderVerdict;

// Drops the differences that depend on the order.
OrderVerdict sift_by_order(const OrderedRuns *runs, Comparison *comparison);

#endif
