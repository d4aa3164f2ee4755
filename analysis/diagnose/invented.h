// Tells a kernel's author what a run took without being given it.
#ifndef ANALYSIS_DIAGNOSE_INVENTED_H
#define ANALYSIS_DIAGNOSE_INVENTED_H

#include "analysis/diagnose/given.h"

// Adds notes, and the JSON field "invented". If a host could have filled some variable and the
// request does not, the start of the launch is run again to see whether it is read.
void note_invented(const RequestedKernel *kernel, const Launch *launch, Report *report);

#endif
