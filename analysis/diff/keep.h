// The files that --keep saves for a finding.
#ifndef ANALYSIS_DIFF_KEEP_H
#define ANALYSIS_DIFF_KEEP_H

#include "analysis/report/report.h"

typedef struct {
    const char *stem; // of its name, and of the finding's fact STEM_file
    const char *extension;
    const char *description; // "the assembly"
} KeptFile;

// `number` counts the findings that have files in the folder, from 1.
bool keep_file(const char *folder, unsigned number, KeptFile file, GBytes *contents,
               Finding *finding, GError **error);

#endif
