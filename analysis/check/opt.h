// An outside `opt`, of LLVM 16 or later.
#ifndef ANALYSIS_CHECK_OPT_H
#define ANALYSIS_CHECK_OPT_H

#include "ir/process.h"
#include "ir/verdicts.h"

typedef struct Opt Opt;

// `program` is a path or a name on PATH; NULL means the opt of the LLVM that wavesim was built
// with.
Opt *opt_new(const char *program, unsigned timeout_seconds, GError **error);
void opt_free(Opt *opt);

// "22.1.8", or "unknown". The first call waits for `opt --version`, and must come before a fork
// whose child needs the answer.
const char *opt_version(Opt *opt);
unsigned opt_major_version(Opt *opt);
const char *opt_name(const Opt *opt);

// Runs opt on `source`, for the module's target. `options` ends with NULL.
Process *opt_run(Opt *opt, const IrModule *module, GBytes *source, const char *const *options,
                 GError **error);

// The same in two steps, for a caller that wants what a failing opt said.
Process *opt_start(Opt *opt, const IrModule *module, GBytes *source, const char *const *options,
                   GError **error);
bool opt_finish(Opt *opt, Process *process, GError **error);

// Fails if this opt lacks the AMDGPU target. Functions that use an intrinsic which it does not know
// are withheld.
Verdicts *opt_verdicts(Opt *opt, const IrModule *module, GError **error);

// The same, but nothing is called uniform.
Verdicts *opt_known_functions(Opt *opt, const IrModule *module, GError **error);

#endif
