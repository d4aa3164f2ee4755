// Where the lanes of one wave parted: the branches at which they took different edges.
#ifndef SIM_RUNTIME_SPLITS_H
#define SIM_RUNTIME_SPLITS_H

#include "sim/runtime/wave.h"

// Of the lanes in `exec`, only `lanes` took one edge of a branch.
typedef struct {
    Site branch;
    Mask exec, lanes;
    uint32_t time;  // as the log's owner counts it
    unsigned depth; // of calls
} Split;

typedef struct {
    GArray *splits; // Split, in the order of time
    Mask pair; // if not 0, only each branch's latest split of these two lanes is sure to be kept
    guint distinct; // how many were left when the others were last dropped
} SplitLog;

SplitLog split_log_new(Mask pair);
void split_log_clear(SplitLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SplitLog, split_log_clear)

// Takes an observer's `edge` event.
void split_log_add(SplitLog *log, const Wave *wave, Site branch, Mask lanes, uint32_t time);

// The latest split that parted a pair of lanes before `later`, or before now if that is NULL. NULL
// if there is none.
const Split *split_log_parting(const SplitLog *log, Mask pair, const Split *later);

#endif
