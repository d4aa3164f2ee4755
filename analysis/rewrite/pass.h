// What the passes share.
#ifndef ANALYSIS_REWRITE_PASS_H
#define ANALYSIS_REWRITE_PASS_H

#include "analysis/rewrite/rewrite.h"
#include "ir/function.h"

// One row per pass: its name, its function, which has a file of its own, and a summary.
#define REWRITE_PASSES(ROW)                                                                        \
    ROW("rewrite-undef-for-phi", rewrite_undef_for_phi,                                            \
        "keep an undefined edge from clobbering a uniform phi")                                    \
    ROW("infer-inreg", infer_inreg, "pass arguments that are always uniform in scalar registers")  \
    ROW("legalize-lane-select", legalize_lane_select,                                              \
        "put readfirstlane on operands that must be uniform")

#define DECLARE_PASS(name, function, summary) void function(IrModule *module, RewriteLog *log);
REWRITE_PASSES(DECLARE_PASS)

// Log an edit before making it: names are read from the IR on first use.
void rewrite_log(RewriteLog *log, const IrFunction *function, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
