// A promise of the IR that a run has broken.
#ifndef ANALYSIS_PROMISES_BREACH_H
#define ANALYSIS_PROMISES_BREACH_H

#include "sim/runtime/wave.h"

typedef struct {
    const char *promise; // such as "!invariant.load"; NULL for none
    const char *how;     // such as "the memory is written"
    Site site;
    Place place;
    unsigned lane;
} Breach;

// A pass may have relied on `any`. Only `certain` can be held against the code that made the
// promise.
typedef struct {
    Breach any, certain;
} Breaches;

// Keeps the first of each kind.
static inline void breaches_add(Breaches *breaches, bool is_certain, Breach breach)
{
    if (!breaches->any.promise)
        breaches->any = breach;
    if (is_certain && !breaches->certain.promise)
        breaches->certain = breach;
}

static inline Breach breach_at(const Wave *wave, const Access *access, const char *promise,
                               const char *how)
{
    return (Breach){promise, how, access->site, wave->place, access->lane};
}

#endif
