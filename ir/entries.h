// Which functions of a module a command launches.
#ifndef IR_ENTRIES_H
#define IR_ENTRIES_H

#include "ir/function.h"

// The functions called `name`, in the IR or in the source. If `name` is NULL: every function of the
// user's, but for those that only the module can call and that the others do reach; of a source
// file, its kernels. Fails if that leaves none. Holds IrFunction pointers.
GPtrArray *ir_entries(const IrModule *module, const char *name, GError **error);

// The function called `name`, or else the module's only kernel or shader, or its only entry.
const IrFunction *ir_single_entry(const IrModule *module, const char *name, GError **error);

#endif
