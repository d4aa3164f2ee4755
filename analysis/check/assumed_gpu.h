// Says in a report that no GPU was named, wherever that could matter.
#ifndef ANALYSIS_CHECK_ASSUMED_GPU_H
#define ANALYSIS_CHECK_ASSUMED_GPU_H

#include "analysis/report/report.h"
#include "sim/llvm/program.h"

// Notes it, unless the function's GPU is named or the report has the note already. `subject` is
// what depends on the GPU, such as "--races".
void note_assumed_gpu(Report *report, const IrFunction *function, const char *subject);

// The same, if something that the program may run depends on the GPU.
void note_assumed_gpu_of(Report *report, const Program *program);

#endif
