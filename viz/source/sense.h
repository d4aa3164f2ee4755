// How a branch in the IR stands to a condition in the source. The optimizer may invert, merge and
// invent branches, so this goes by where in the source each successor's code lies.
#ifndef VIZ_SOURCE_SENSE_H
#define VIZ_SOURCE_SENSE_H

#include "ir/function.h"
#include "viz/source/text.h"

typedef struct {
    bool is_known;    // false for a switch, and if the source does not tell
    bool is_inverted; // the second successor is where the source's condition is true
    char *condition;  // NULL if not known, or if the branch tests several. Free with g_free.
} BranchSense;

BranchSense branch_sense(SourceFiles *files, const IrValue *branch);

#endif
