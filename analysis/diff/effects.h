// What a run does besides leaving values in memory: calls of external functions with the memory
// that they can reach, what it prints, volatile accesses, and stores through a literal undef
// pointer.
#ifndef ANALYSIS_DIFF_EFFECTS_H
#define ANALYSIS_DIFF_EFFECTS_H

#include "sim/llvm/program.h"

// Each work-item's effects of one kind keep their order.
typedef enum { EFFECT_CALL, EFFECT_PRINT, EFFECT_VOLATILE, EFFECT_DISCARDED_STORE } EffectKind;

typedef enum { PART_WHOLE, PART_VALUE, PART_ARGUMENT, PART_MEMORY, PART_OFFSET } EffectPart;

// An effect itself, or one of the values that follow it in the list.
typedef struct {
    EffectKind kind;
    EffectPart part;
    uint64_t item;
    uint64_t key;    // of a whole: what it is; of a value: which one
    uint64_t target; // of a volatile store's value: as store_target gives it
    uint32_t size;   // of a whole volatile access, in bytes
    Site site;
    Place place;
    ScalarType type;
    Lane value;
} Effect;

typedef struct {
    GArray *list; // Effect
    bool is_full; // the run was ended, since it has too many
} Effects;

Effects effects_new(void);
void effects_clear(Effects *effects);

// The list is in order once effects_sort has followed the run.
Observer effects_observer(Effects *effects);
void effects_sort(Effects *effects);

// Stands for the first byte of an access to an output in global memory, in any run on one launch.
// The next byte has the next number. 0 for other memory.
uint64_t store_target(const Access *access);

// By kind and work-item.
int effects_order(const Effect *a, const Effect *b);

static inline const Effect *effect_at(const Effects *effects, size_t index)
{
    return &g_array_index(effects->list, Effect, index);
}

// Compares two uint64_t.
static inline int by_number(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// The index after the last value of an effect.
size_t effect_end(const Effects *effects, size_t index);

// Reports each element that a lane's call can read as an access. `key` says which it is.
typedef void ReachableVisit(void *context, const Wave *wave, const Access *access, uint64_t key);
void for_each_reachable(const Sample *call, unsigned lane, ReachableVisit *visit, void *context);

#endif
