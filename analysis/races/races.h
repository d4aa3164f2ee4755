// Finds data races between waves: two accesses to one byte, of which one writes and one is not
// atomic, with nothing to order them. The lanes of one wave run in step and do not race.
#ifndef ANALYSIS_RACES_RACES_H
#define ANALYSIS_RACES_RACES_H

#include "analysis/report/report.h"

typedef struct Races Races;

// Adds a finding to the report for each pair of source positions that race.
Races *races_new(const IrFunction *entry, const Launch *launch, Report *report);
void races_free(Races *races);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Races, races_free)

// The events of a run with ProgramOptions.observe_memory.
void races_access(Races *races, const Wave *wave, const Access *access);
void races_fence(Races *races, const Wave *wave, const IrValue *instruction);
void races_barrier(Races *races, const Wave *wave);

#endif
