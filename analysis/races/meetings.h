// Which lanes of a wave have lately been active together. It starts zeroed.
#ifndef ANALYSIS_RACES_MEETINGS_H
#define ANALYSIS_RACES_MEETINGS_H

#include "sim/value/lane.h"

enum { MAX_MEETINGS = 8 };

typedef struct {
    Mask active;
    unsigned count;
    // Earlier sets of active lanes, of which none includes one before it.
    struct {
        Mask lanes;
        uint64_t until;
    } past[MAX_MEETINGS];
} Meetings;

// These lanes are active from now on.
void meetings_add(Meetings *meetings, Mask active, uint64_t time);

// Whether all of `lanes` were active in an earlier set, at `time` or later.
bool meetings_have_met(const Meetings *meetings, Mask lanes, uint64_t time);

#endif
