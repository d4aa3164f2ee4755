// Where two behaviours differ.
#ifndef ANALYSIS_DIFF_COMPARISON_H
#define ANALYSIS_DIFF_COMPARISON_H

#include "analysis/diff/mismatches.h"

typedef struct {
    uint64_t compared;       // elements that the old run wrote and left defined, and effects
    uint64_t undefined;      // those that it left undefined
    bool lost_to_unmodelled; // one of those rests on something that is not modelled
    bool changes_idiom;      // the new code has other stores through undef pointers
    MismatchList *mismatches;
    // The first effect that is not matched by one of its sort; one of the two may be NULL.
    const Effect *old_effect, *new_effect;
} Comparison;

Comparison behaviour_compare(Behaviour *old, Behaviour *new);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static inline bool comparison_differs(const Comparison *comparison)
{
    return mismatches_count(comparison->mismatches) || comparison->old_effect ||
           comparison->new_effect;
}

#endif
