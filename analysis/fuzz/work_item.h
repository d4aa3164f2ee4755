// The input of one work-item in words, so that a report can be checked by hand.
#ifndef ANALYSIS_FUZZ_WORK_ITEM_H
#define ANALYSIS_FUZZ_WORK_ITEM_H

#include "analysis/search/trials.h"

// "work-item 3 of a workgroup of 64x1x1, %a = 5; it reads 7 at %in+8", or NULL if the function
// cannot be run. Free with g_free.
char *describe_work_item(const IrFunction *entry, const Trials *trials, uint64_t seed, Place place,
                         unsigned lane);

#endif
