// The built-in passes.
#ifndef ANALYSIS_REWRITE_REWRITE_H
#define ANALYSIS_REWRITE_REWRITE_H

#include "ir/module.h"

typedef struct RewriteLog RewriteLog;

typedef struct {
    const char *name, *summary;
    // Edits the LLVM module and logs each edit. The view is stale afterwards.
    void (*run)(IrModule *module, RewriteLog *log);
} RewritePass;

// The table of passes; a row without a name ends it.
const RewritePass *rewrite_passes(void);

// NULL if there is no such pass.
const RewritePass *rewrite_find(const char *name);

// Fails with ERROR_USAGE unless every name in a comma-separated list is a pass.
bool rewrite_check_list(const char *list, GError **error);

typedef struct {
    const RewritePass *pass;
    char *function;    // as IrFunction.name
    char *description; // plain ASCII, such as "replaced phi %p by %x"
} RewriteChange;

// Runs a comma-separated list of passes, each until it changes nothing more, and returns the
// RewriteChanges in order; free them with g_ptr_array_unref. The module is verified and reindexed
// after each change. NULL on error: a bad list leaves the module as it was.
GPtrArray *rewrite_run(IrModule *module, const char *list, GError **error);

#endif
