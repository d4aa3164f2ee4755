// The checkers that `wavesim run --checker NAME` adds to a run. Each has a file of its own.
#ifndef ANALYSIS_DIAGNOSE_CHECKERS_H
#define ANALYSIS_DIAGNOSE_CHECKERS_H

#include "analysis/report/report.h"
#include "sim/runtime/wave.h"

// One row per checker: the name of its Checker.
#define CHECKERS(ROW) ROW(race_checker) ROW(restrict_checker)

// Machine code does not always show that a load or store is atomic or volatile.
typedef enum {
    ATOMICS_SHOWN,        // it is IR
    ATOMICS_HIDDEN,       // its IR has such an access
    ATOMICS_PARTLY_SHOWN, // a plain access beside an atomic may be one, or be part of one
} AtomicsSight;

// It lasts until the checker has finished.
typedef struct {
    const Signature *signature;
    const Launch *launch;
    Report *report; // takes the checker's findings and notes
    AtomicsSight atomics;
} CheckedRun;

typedef struct {
    const char *name, *summary;
    // Before the run. The observer's context holds the checker's state.
    Observer (*start)(const CheckedRun *run);
    // After the run, however it ended. Frees the context.
    void (*finish)(void *context, const CheckedRun *run);
} Checker;

#define DECLARE_CHECKER(checker) extern const Checker checker;
CHECKERS(DECLARE_CHECKER)

// Fails with a list of them all.
const Checker *checker_named(const char *name, GError **error);

#endif
