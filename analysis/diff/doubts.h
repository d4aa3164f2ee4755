// What a difference may rest on that is no fault of the new code. Each reason completes the
// sentence "the runs differ, but that may rest on ...".
#ifndef ANALYSIS_DIFF_DOUBTS_H
#define ANALYSIS_DIFF_DOUBTS_H

#include "analysis/diff/comparison.h"
#include "analysis/diff/pair.h"

// That of a value with these marks, or NULL. Floats have error bounds instead.
const char *nondeterminism_in(Marks marks);

// One that holds for all that two runs show, or NULL. The comparison has no list of mismatches if
// the new run did not end.
const char *find_doubt(const Behaviour *before, const Behaviour *after,
                       const Comparison *comparison, ModuleChange change);

// Whether a pass may have drawn on what the module's own calls pass to the function under test.
bool may_assume_callers(const Program *old, const Program *new);

#endif
