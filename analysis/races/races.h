// Finds races: two accesses to one byte, of which one writes, with nothing to order them.
// Workgroups must run one after another.
#ifndef ANALYSIS_RACES_RACES_H
#define ANALYSIS_RACES_RACES_H

#include "sim/runtime/wave.h"

typedef enum {
    // Data races. One access must not be atomic, the lanes of a wave do not race, and a release
    // orders what follows its acquire. Each pair of sites is reported once.
    RACES_DATA,
    // The same, and also two stores of one value.
    RACES_DATA_STRICT,
    // All that makes a result depend on the schedule. Atomics and the lanes of one wave count too,
    // only barriers and a wave's own fences order, and every byte is reported.
    RACES_OF_ORDER,
} RaceRule;

typedef struct {
    Site site; // in the user's own file, if a call there leads to the access
    AccessKind kind;
    bool is_atomic; // or a volatile flag, in a data race
    uint64_t workgroup_index;
    uint32_t wave;
    unsigned lane;
} RaceParty;

typedef struct {
    const Wave *wave;
    const Access *access; // the later one
    uint64_t offset;      // in its object: the first byte that is known to race
    RaceParty later, earlier;
    bool changes_nothing; // the later one stores what is there
} Race;

typedef void RaceFound(void *context, const Race *race);
typedef struct Races Races;

Races *races_new(RaceRule rule, RaceFound *found, void *context);
void races_free(Races *races);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Races, races_free)

// For one run.
Observer races_observer(Races *races);

#endif
