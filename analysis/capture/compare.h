// A run of a capture, held against what the application got.
#ifndef ANALYSIS_CAPTURE_COMPARE_H
#define ANALYSIS_CAPTURE_COMPARE_H

#include "analysis/capture/capture.h"
#include "analysis/report/report.h"

// Adds a note, and the JSON field "same_output", unless the capture has no digests. `memory` is
// that of a finished run of its launch.
void capture_note_output(const Capture *capture, const Memory *memory, Report *report);

#endif
