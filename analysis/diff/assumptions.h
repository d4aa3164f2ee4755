// What can be read off the two programs, but a run on invented inputs and in one order cannot show.
#ifndef ANALYSIS_DIFF_ASSUMPTIONS_H
#define ANALYSIS_DIFF_ASSUMPTIONS_H

#include "analysis/search/coverage.h"

// Something that the old run did not live up to, in words, or NULL.
const char *find_unmet_assumption(const Program *old, const Program *new, const Outcome *outcome);

// Whether it has a volatile memset, memcpy or memmove, which a pass may split into other accesses.
bool has_volatile_transfer(const Program *program);

// Whether the runs of `old` cover atomics or fences that order more than any in `new` does.
bool synchronises_less(const Coverage *old, const Program *new);

#endif
