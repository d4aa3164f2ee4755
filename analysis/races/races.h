// Finds races: two accesses to one byte, of which one writes, with nothing to order them.
// Workgroups must run one after another.
#ifndef ANALYSIS_RACES_RACES_H
#define ANALYSIS_RACES_RACES_H

#include "sim/runtime/wave.h"

// All but the last report a pair of sites at most three times: as one that may be meant, between
// lanes, and between waves.
typedef enum {
    // The data races of the AMDGPU memory model, as docs/races.md gives them. Only for IR.
    RACES_OF_MODEL,
    // Those that are left if each fence and atomic has the widest scope and covers all memory, and
    // the lanes of a wave do not race. That is all that a compiler's output can be held to.
    RACES_DATA,
    // The same, and also two stores of one value.
    RACES_DATA_STRICT,
    // RACES_DATA, and also collisions.
    RACES_OF_MACHINE_CODE,
    // All that makes a result depend on the schedule. Atomics and the lanes of one wave count too,
    // only barriers and a wave's own fences order, and every byte is reported.
    RACES_OF_ORDER,
} RaceRule;

typedef struct {
    Site site; // in the user's own file, if a call there leads to the access
    AccessKind kind;
    bool is_atomic;   // or a volatile flag, in a data race
    bool is_volatile; // and no true atomic
    uint64_t workgroup_index;
    uint32_t wave;
    unsigned lane;
} RaceParty;

typedef enum {
    CAUSE_NONE,          // nothing was there to order the two
    CAUSE_SCOPE,         // its scope does not include both work-items
    CAUSE_SPACE,         // it does not cover their memory
    CAUSE_ONE_SPACE,     // it covers only the memory of the flag that it is used with
    CAUSE_NO_ACQUIRE,    // it is a release that the later wave has seen but not acquired
    CAUSE_INACTIVE_LANE, // the later lane did not pass it
    // The rest have no site, and may be meant. The first two are collisions: lanes store to one
    // byte in one volatile or assembly instruction.
    CAUSE_DIFFERENT_VALUES,
    CAUSE_SAME_UPDATE,  // of one value, after they loaded the byte
    CAUSE_ONLY_IN_STEP, // a store follows the load of a lane that it has met since, and that idles
    CAUSE_BEFORE_SWAP,  // an atomic meets a load that a compare-and-swap follows
} CauseKind;

static inline bool cause_may_be_meant(CauseKind kind)
{
    return kind >= CAUSE_DIFFERENT_VALUES;
}

typedef enum { SYNC_BARRIER, SYNC_WAVE_BARRIER, SYNC_FENCE, SYNC_ATOMIC } SyncKind;

// What failed to order a race.
typedef struct {
    CauseKind kind;
    Site site;
    MemoryOrder order;
    SyncKind sync;
} RaceCause;

typedef struct {
    const Wave *wave;
    const Access *access; // the later one
    uint64_t offset;      // in its object: the first byte that is known to race
    RaceParty later, earlier;
    bool changes_nothing; // the later one stores what is there
    RaceCause cause;      // with RACES_OF_MODEL, and for collisions
} Race;

typedef void RaceFound(void *context, const Race *race);
typedef struct Races Races;

Races *races_new(RaceRule rule, RaceFound *found, void *context);
void races_free(Races *races);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Races, races_free)

void *races_context(const Races *races);

// For one run.
Observer races_observer(Races *races);

// Whether a wave has come to a barrier with no fence before it, which was taken to order all
// memory.
bool races_met_bare_barrier(const Races *races);

#endif
