// Which instructions llc chose for a function.
#ifndef ANALYSIS_BACKEND_MNEMONICS_H
#define ANALYSIS_BACKEND_MNEMONICS_H

#include "ir/function.h"
#include "sim/isa/program.h"

// Those of the function and of its callees, as the text of a WordSet. One with a modifier also
// stands there with that, as "v_add_f32_e64+clamp". Free with g_free.
char *list_mnemonics(const MachineModule *machine, const IrFunction *entry);

#endif
