// An outside `opt`, of LLVM 16 or later.
#ifndef ANALYSIS_COMPILER_OPT_H
#define ANALYSIS_COMPILER_OPT_H

#include "analysis/compiler/tool.h"
#include "ir/verdicts.h"

typedef struct Opt Opt;

Opt *opt_new(const ToolSettings *settings, GError **error);
void opt_free(Opt *opt);
Tool *opt_tool(const Opt *opt);

// Runs opt on `source`, for the module's target. `options` ends with NULL. Text with an attribute
// that this opt knows only in bitcode is given to it as bitcode.
Process *opt_run(Opt *opt, const IrModule *module, GBytes *source, const char *const *options,
                 GError **error);

// The same in two steps, for a caller that wants what a failing opt said.
Process *opt_start(Opt *opt, const IrModule *module, GBytes *source, const char *const *options,
                   GError **error);
bool opt_finish(Opt *opt, const IrModule *module, Process *process, GError **error);

// The text or bitcode that a finished opt wrote, without what a wrapper printed before it.
GBytes *opt_written_module(const Process *process);

// Fails if this opt lacks the AMDGPU target. Functions that use an intrinsic which it does not know
// are withheld.
Verdicts *opt_verdicts(Opt *opt, const IrModule *module, GError **error);

// The same, but nothing is called uniform.
Verdicts *opt_known_functions(Opt *opt, const IrModule *module, GError **error);

#endif
