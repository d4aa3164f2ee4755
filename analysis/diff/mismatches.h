// The values in which two runs differ. A list keeps one bit for each byte of a page that has any,
// and reads the values from the two runs when it is walked, so those must outlive it unchanged.
#ifndef ANALYSIS_DIFF_MISMATCHES_H
#define ANALYSIS_DIFF_MISMATCHES_H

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

// The element of an output that holds a byte, without its values.
Mismatch element_around(const Object *object, uint64_t byte, WrittenAs written);

// What another run of the old code has in the place of a mismatch. Undef if it has no such effect.
Lane behaviour_value(const Behaviour *behaviour, const Mismatch *mismatch);

// Those of memory come first, in the order in which they were added, and then those of effects.
typedef struct {
    GPtrArray *pages;
    GArray *effects; // Mismatch
    size_t element_count;
} MismatchList;

MismatchList *mismatches_new(void);
void mismatches_free(MismatchList *list);

// The element around a byte. Those of one pair of objects must come with rising bytes. `written` is
// what behaviour_written gives there.
void mismatches_add_element(MismatchList *list, Object *old, Object *new, uint64_t byte,
                            const WrittenAs *written);

static inline size_t mismatches_count(const MismatchList *list)
{
    return list->element_count + list->effects->len;
}

// Removes those that `dropped` marks, by index.
void mismatches_drop(MismatchList *list, const bool *dropped);
void mismatches_drop_all(MismatchList *list);

typedef struct {
    const MismatchList *list;
    size_t visited, index; // the index is that of `mismatch`
    guint page;
    unsigned next_byte; // in that page
    Mismatch mismatch;
} MismatchWalk;

// Goes on to the next mismatch. False if there is none.
bool mismatch_walk_next(MismatchWalk *walk);

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FOR_EACH_MISMATCH(walk, list) for (MismatchWalk walk = {list}; mismatch_walk_next(&walk);)

// Of a list that is not empty.
Mismatch mismatches_first(const MismatchList *list);

#endif
