// Holds machine code against the IR that it was made from.
#ifndef ANALYSIS_BACKEND_JUDGE_H
#define ANALYSIS_BACKEND_JUDGE_H

#include "analysis/backend/backend.h"
#include "analysis/search/trials.h"

typedef struct {
    bool find_guilty; // each finding gets the fact "pass", if one can be named
    const char *keep; // with find_guilty: a folder for the assembly, and the MIR around that pass
    unsigned kept;    // findings whose files have been written so far
} BlameQuery;

// A Report for each entry of the backend's module.
GPtrArray *judge_backend(Backend *backend, BlameQuery blame, const Trials *trials, GError **error);
// One of them, for a function of that module.
Report *judge_in_backend(Backend *backend, const IrFunction *function, BlameQuery *blame,
                         const Trials *trials, GError **error);
// A Report for each entry, against a code object that the user gave, which can hold only kernels.
GPtrArray *judge_code_object(const IrModule *module, const MachineModule *machine,
                             const Trials *trials, GError **error);

// Gives each false verdict in the reports the fact "in_machine_code", where that can be judged.
bool judge_verdicts_in_machine_code(Backend *backend, const GPtrArray *reports,
                                    const Trials *trials, GError **error);

// One function in one compilation. An llc that crashed or hung is a finding.
Report *judge_compilation(const Backend *backend, const Compilation *compilation,
                          const IrFunction *function, const Trials *trials, GError **error);

// blame.c
bool blame_llc(const Backend *backend, const Compilation *compilation, const IrFunction *function,
               const Trials *trials, Finding *finding, BlameQuery *query, GError **error);

#endif
