// Runs one shard of a campaign (docs/fuzzing.md).
#ifndef ANALYSIS_FUZZ_CAMPAIGN_H
#define ANALYSIS_FUZZ_CAMPAIGN_H

#include "analysis/fuzz/cases.h"

// Seconds of processor time in the children that have run to their end.
typedef struct {
    double judging;  // making, compiling and running kernels
    double compiler; // the part of that in opt or llc
    double shrinking;
} CampaignTimes;

typedef struct {
    FuzzSubject subject; // prepared; each batch chooses the launch and the seed of its trials
    uint64_t seed;
    FuzzTraits with, without; // as the user gave them
    const char *corpus;       // a digest of it, or NULL
    const char *folder;
    uint64_t count;  // of kernels in all shards together
    gint64 deadline; // by g_get_monotonic_time
    unsigned jobs;
    int interrupt; // the campaign stops when this descriptor becomes readable
    // Called about once a second, and with each new group.
    void (*progress)(void *context, const Ledger *ledger, const Group *found);
    void *context;
    CampaignTimes *times; // it adds to these
} Campaign;

// What must stay the same for a campaign to go on. A new reference.
json_t *campaign_settings(const Campaign *campaign);

// Goes on from where the folder's ledger of this shard ends.
bool campaign_run(const Campaign *campaign, uint64_t shard, uint64_t shard_count, GError **error);

#endif
