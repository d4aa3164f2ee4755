// Faults of the new code that leave its results alone in this run: a promise that only it breaks,
// and a data race that only it has.
#ifndef ANALYSIS_DIFF_AUDIT_H
#define ANALYSIS_DIFF_AUDIT_H

#include "analysis/diff/behaviour.h"
#include "analysis/report/report.h"

// Makes both runs again, and adds a finding if there is such a fault. False if the old code has
// such a fault too, so that nothing could be said.
bool audit_new_code(const Behaviour *old, const Behaviour *new, Report *report);

// Adds a finding, and returns false, if the new code says that it never gets such a launch.
bool audit_launch(const Behaviour *old, const Behaviour *new, Report *report);

#endif
