// The text that llc is given. It is edited as text, so that any llc which reads a module reads this
// too.
#ifndef ANALYSIS_BACKEND_HARNESS_H
#define ANALYSIS_BACKEND_HARNESS_H

#include "ir/function.h"

// The module as text for an llc of this major version, with what was linked in.
GBytes *harness_text_of(const IrModule *module, unsigned version);

// LLVM's tests keep values alive by accesses through a literal undef pointer, which in machine code
// go anywhere. This gives each a variable of its own, and keeps all lines. NULL if there is none.
GBytes *harness_replace_undef_pointers(GBytes *text, bool in_local_memory_too);

// `text` with only what these entries can reach, each ready to be started as entry.h says.
GBytes *harness_for_entries(const IrModule *module, GBytes *text, const GPtrArray *entries);

#endif
