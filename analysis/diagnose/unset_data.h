// Follows undefined bytes through an IR run, to tell which variable they come from, and whether
// they are data or only padding that was copied along. The run's marks say exactly which bits are
// undefined; this only explains them.
#ifndef ANALYSIS_DIAGNOSE_UNSET_DATA_H
#define ANALYSIS_DIAGNOSE_UNSET_DATA_H

#include "analysis/diagnose/variables.h"

typedef enum {
    UNSET_NONE,    // it does not come from unwritten memory
    UNSET_EXCUSED, // padding, the spare bits beside bit-fields, or a library's own variable
    UNSET_UNSURE,  // it has only been copied, as part of something that may have padding
    UNSET_DATA,
} UnsetKind;

typedef struct {
    UnsetKind kind;
    const ObjectVariable *variable;
    uint64_t offset;
    Site read; // where it was first read, in the user's file
} Unset;

typedef struct UnsetTracker UnsetTracker;

// Called for each byte that a store may leave undefined in an object that the caller can see.
typedef void UnsetCallback(void *context, const Wave *wave, const Access *access, uint64_t offset,
                           const Unset *unset);

UnsetTracker *unset_tracker_new(const IrModule *module, UnsetCallback *callback, void *context);
void unset_tracker_free(UnsetTracker *tracker);
Observer unset_tracker_observer(UnsetTracker *tracker);

#endif
