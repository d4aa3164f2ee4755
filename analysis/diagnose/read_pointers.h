// Pointers of unoptimised code that can only come from kernel parameters which are never written.
#ifndef ANALYSIS_DIAGNOSE_READ_POINTERS_H
#define ANALYSIS_DIAGNOSE_READ_POINTERS_H

#include "sim/llvm/program.h"

// `pointer` is a value of the program. `optimised` is its kernel after optimisation, whose
// attributes tell which parameters are only read. False if that is not plain to see.
bool is_from_read_parameter(const Program *program, const IrFunction *optimised,
                            const IrValue *pointer);

#endif
