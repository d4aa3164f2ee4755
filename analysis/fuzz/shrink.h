// Makes a kernel as small as it can be while it shows the same kind of finding and symptom.
#ifndef ANALYSIS_FUZZ_SHRINK_H
#define ANALYSIS_FUZZ_SHRINK_H

#include "analysis/fuzz/judge.h"

// `hit` becomes the finding of the result, with its guilty pass. The result depends on the
// compiler's answers alone, and not on how fast they come. If it does not show the finding alone,
// it is the kernel as it was.
FuzzKernel *shrink_kernel(const FuzzSubject *subject, const FuzzKernel *kernel, FuzzHit *hit);

// The same for a module of a corpus. Free with g_free.
char *shrink_module(const FuzzSubject *subject, const char *text, FuzzHit *hit);

#endif
