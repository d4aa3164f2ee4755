// Tests the divergent branches that no input has split, on a variant of the module in which their
// conditions are random in each lane. The compiler is asked afresh for its verdicts, so a finding
// there is a real one.
#ifndef ANALYSIS_CHECK_VARIANTS_H
#define ANALYSIS_CHECK_VARIANTS_H

#include "analysis/check/evidence.h"
#include "analysis/compiler/compiler.h"

// Adds to the evidence's coverage, and to the findings of the functions that have none yet. Does
// nothing unless the trials search. What goes wrong with the variant is only noted.
void test_variant(Evidence *evidence, Compiler *compiler);

#endif
