// What a pass may assume about the old code, but a run on invented inputs does not see to.
#ifndef ANALYSIS_DIFF_ASSUMPTIONS_H
#define ANALYSIS_DIFF_ASSUMPTIONS_H

#include "sim/llvm/program.h"

// Something that the old run did not live up to, in words, or NULL.
const char *find_unmet_assumption(const Program *old, const Program *new, const Outcome *outcome);

// Whether it has a volatile memset, memcpy or memmove, which a pass may split into other accesses.
bool has_volatile_transfer(const Program *program);

// Whether a pass may know a callee by its name, and call another or none in its place.
bool is_known_by_name(const IrValue *call);

#endif
