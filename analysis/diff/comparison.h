// Where two behaviours differ.
#ifndef ANALYSIS_DIFF_COMPARISON_H
#define ANALYSIS_DIFF_COMPARISON_H

#include "analysis/diff/behaviour.h"

// One value that is defined after the old run and is something else after the new: an element of
// an output, or a value of an effect.
typedef struct {
    const Object *object; // of either run; NULL for an effect
    uint64_t byte;        // the first that differs
    int64_t index;        // of the element, from where the argument points
    uint64_t offset;
    const Effect *effect, *new_effect;
    size_t effect_index; // in the old run's list
    ScalarType type;
    Lane before, after;
} Mismatch;

typedef struct {
    uint64_t compared;       // elements that the old run wrote and left defined, and effects
    uint64_t undefined;      // those that it left undefined
    bool lost_to_unmodelled; // one of those rests on something that is not modelled
    bool changes_idiom;      // the new code has other stores through undef pointers
    GArray *mismatches;      // Mismatch
    // The first effect that is not matched by one of its sort; one of the two may be NULL.
    const Effect *old_effect, *new_effect;
} Comparison;

Comparison behaviour_compare(Behaviour *old, Behaviour *new);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static inline Mismatch *mismatch_at(const Comparison *comparison, guint index)
{
    return &g_array_index(comparison->mismatches, Mismatch, index);
}

static inline bool comparison_differs(const Comparison *comparison)
{
    return comparison->mismatches->len || comparison->old_effect || comparison->new_effect;
}

// Removes the mismatches that `dropped` marks, by index.
void comparison_drop(Comparison *comparison, const bool *dropped);

// What another run of the old code has in the place of a mismatch. Undef if it has no such effect.
Lane behaviour_value(const Behaviour *behaviour, const Mismatch *mismatch);

#endif
