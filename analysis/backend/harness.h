// The text that llc is given. It is edited as text, so that any llc which reads a module reads this
// too.
#ifndef ANALYSIS_BACKEND_HARNESS_H
#define ANALYSIS_BACKEND_HARNESS_H

#include "ir/function.h"

// The module as text for an llc of this major version, with what was linked in.
GBytes *harness_text_of(const IrModule *module, unsigned version);

// `text` with only what these entries can reach, each ready to be started as entry.h says.
GBytes *harness_for_entries(const IrModule *module, GBytes *text, const GPtrArray *entries);

#endif
