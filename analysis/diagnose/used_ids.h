// The ids by which a kernel's own code tells its work-items apart.
#ifndef ANALYSIS_DIAGNOSE_USED_IDS_H
#define ANALYSIS_DIAGNOSE_USED_IDS_H

#include "sim/llvm/program.h"

// Each has a bit for each dimension. A global id counts as both.
typedef struct {
    unsigned local, group;
} UsedIds;

UsedIds find_used_ids(const Program *program);

#endif
