// Calls of an outside `llc`.
#ifndef ANALYSIS_COMPILER_LLC_H
#define ANALYSIS_COMPILER_LLC_H

#include "analysis/compiler/tool.h"

typedef struct {
    const char *path; // of the user's file, for messages
    GBytes *text;
    const char *triple, *cpu, *features;
    GBytes *bitcode; // is given in place of the text, unless NULL
} LlcInput;

typedef enum { LLC_DONE, LLC_REFUSED, LLC_CRASHED, LLC_HUNG } LlcEnd;

typedef struct {
    LlcEnd end;
    GBytes *output; // if it is done
    char *message;  // otherwise: how it ended, and the first of what it said
    char *log;      // all that it said
} LlcResult;

// `options` ends with NULL. Fails if llc cannot be run, or does not take the flags, the GPU or the
// syntax: that is nothing against the code, or against llc.
bool llc_run(Tool *llc, const LlcInput *input, const char *const *options, LlcResult *result,
             GError **error);
void llc_result_clear(LlcResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LlcResult, llc_result_clear)

// Whether its flags choose that selector.
bool llc_uses_global_isel(const Tool *llc);

// One run of a pass on a function or on the module.
typedef struct {
    char *name;    // as on llc's command line
    unsigned step; // its number for -opt-bisect-limit; 0 if it cannot be skipped
    bool is_on_ir;
} LlcPass;

// The passes that llc starts, in order; the last is the one that crashed or hung, if one did. Holds
// LlcPass, and is empty if llc cannot be run.
GArray *llc_list_passes(Tool *llc, const LlcInput *input);

// "si-fold-operands,1": how -stop-before and -stop-after name a pass of that list. Free with
// g_free.
char *llc_pass_instance(const GArray *passes, unsigned index);

// The IR that a MIR file starts with, or NULL.
GBytes *llc_ir_of_mir(GBytes *mir);

#endif
