// Runs one shard of a campaign (docs/fuzzing.md).
#ifndef ANALYSIS_FUZZ_CAMPAIGN_H
#define ANALYSIS_FUZZ_CAMPAIGN_H

#include "analysis/fuzz/judge.h"
#include "analysis/fuzz/ledger.h"

enum { BATCH_KERNELS = 200, FUZZ_RUNS = 3 };

typedef struct {
    FuzzSubject subject; // prepared; each batch chooses the launch and the seed of its trials
    uint64_t seed;
    const char *folder;
    uint64_t count;  // of kernels in all shards together
    gint64 deadline; // by g_get_monotonic_time
    unsigned jobs;
    int interrupt; // the campaign stops when this descriptor becomes readable
    // Called about once a second, and with each new group.
    void (*progress)(void *context, const Ledger *ledger, const Group *found);
    void *context;
} Campaign;

// What must stay the same for a campaign to go on. A new reference.
json_t *campaign_settings(const Campaign *campaign);

// The subject with the trials that a kernel of the campaign is judged on.
FuzzSubject campaign_subject(const Campaign *campaign, uint64_t number);
FuzzKernel *campaign_kernel(const Campaign *campaign, uint64_t number);

// Goes on from where the folder's ledger of this shard ends.
bool campaign_run(const Campaign *campaign, uint64_t shard, uint64_t shard_count, GError **error);

#endif
