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

// Proves that this opt has the AMDGPU target, and withholds from `verdicts` each function that uses
// an intrinsic which it does not know. `printed` is the module as this opt prints it.
bool opt_probe(Opt *opt, const IrModule *module, const char *printed, Verdicts *verdicts,
               GError **error);

Verdicts *opt_verdicts(Opt *opt, const IrModule *module, GError **error);

#endif
