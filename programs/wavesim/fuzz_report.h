// The report on a campaign (docs/fuzzing.md).
#ifndef PROGRAMS_WAVESIM_FUZZ_REPORT_H
#define PROGRAMS_WAVESIM_FUZZ_REPORT_H

#include "analysis/fuzz/campaign.h"

// "miscompile by gvn (loop, ballot)". Free with g_free.
char *describe_group(const Group *group);

// Verdicts change nothing, and nor does --scalarize alone.
bool campaign_counts_changes(const Campaign *campaign);

// `total` is the sum of the shards that are reported on.
void campaign_print_text(const Campaign *campaign, const Ledger *total);
void campaign_print_json(const Campaign *campaign, const Ledger *total);

#endif
