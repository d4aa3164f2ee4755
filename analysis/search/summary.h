// What was covered, for a report.
#ifndef ANALYSIS_SEARCH_SUMMARY_H
#define ANALYSIS_SEARCH_SUMMARY_H

#include "analysis/report/report.h"
#include "analysis/search/coverage.h"

typedef struct {
    bool is_entered; // by any run
    bool is_reached, is_divergent, is_split;
    bool needed_variant; // it was split only in a variant
} BlockCoverage;

// Adds what the runs that count have covered. `blocks` is by function index and block index; a row
// is made when it is first needed, and is freed with g_free.
void coverage_collect(const Coverage *coverage, BlockCoverage **blocks);

// Adds the counts of these functions to the summary and the JSON, and names what is missing in
// notes.
void report_add_coverage(Report *report, const IrFunction *const *functions, size_t count,
                         BlockCoverage *const *blocks);

#endif
