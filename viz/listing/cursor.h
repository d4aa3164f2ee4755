// Follows one wave through machine code, where calls are plain jumps and lanes part by leaving
// EXEC.
#ifndef VIZ_LISTING_CURSOR_H
#define VIZ_LISTING_CURSOR_H

#include "viz/listing/listing.h"

// It starts as zeros. The first fields are about the instruction that ran last.
typedef struct {
    const VizInstruction *instruction;
    const VizInstruction *caller; // as listing_caller gives it
    unsigned depth;               // of calls
    bool starts_call, resumes_caller;
    bool in_whole_wave; // it ran with all lanes enabled for that mode
    Mask dropped;       // the lanes that it took out of EXEC, but for the end of that mode
    bool splits;        // and it kept others

    bool enters_whole_wave;
    GPtrArray *calls; // VizInstruction: those in progress
} MachineCursor;

// Takes an observer's `value` event.
void cursor_advance(MachineCursor *cursor, Listing *listing, const Sample *sample);
void cursor_clear(MachineCursor *cursor);

#endif
