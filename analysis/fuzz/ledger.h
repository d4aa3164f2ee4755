// All that one shard of a campaign knows, and its file format (docs/fuzzing.md).
#ifndef ANALYSIS_FUZZ_LEDGER_H
#define ANALYSIS_FUZZ_LEDGER_H

#include "analysis/fuzz/traits.h"
#include "ir/support/error.h"

#include <jansson.h>

enum { LEDGER_FORMAT = 1, MAX_SHARDS = 100000 };

// Findings that shrank to the same kind, symptom, guilty pass and traits.
typedef struct {
    char *kind, *symptom, *pass;
    FuzzTraits traits;
    FuzzTraits needs; // those of them that the kernels had before shrinking too
    uint64_t count;
    uint64_t count_when_shrunk; // the count when one of them was last picked for shrinking
    // The reproducer:
    char *file;    // its name in the folder of findings
    char *options; // what the command that replays it says after the file
    char *message;
    uint64_t instructions;
} Group;

typedef struct {
    json_t *settings; // whatever decides what the campaign finds
    uint64_t shard, shard_count;
    uint64_t next, next_hit; // the first kernel that is not fully recorded, and the first such hit
    uint64_t kernels, inconclusive;
    uint64_t kernels_when_shrunk; // `kernels` at the last shrinking
    char *doubt;                  // why the first inconclusive kernel was that; else empty
    double seconds;
    uint64_t coverage[TRAIT_COUNT]; // judged kernels with each trait
    GPtrArray *groups;
} Ledger;

Ledger *ledger_new(json_t *settings, uint64_t shard, uint64_t shard_count);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

// Adds a copy of the group, or its count to the one that is the same. Returns the ledger's own.
Group *ledger_add(Ledger *ledger, const Group *group);

// The group of this kind and symptom that needs the most of these traits and no other; else NULL.
Group *ledger_explain(const Ledger *ledger, const char *kind, const char *symptom,
                      FuzzTraits traits);

// Adds another shard's counts and groups.
void ledger_merge(Ledger *total, const Ledger *shard);

// Free with g_free.
char *ledger_print(const Ledger *ledger);

// Takes any bytes. `path` is for messages only.
Ledger *ledger_parse(const char *path, const void *bytes, size_t size, GError **error);

// Both are new references.
json_t *traits_json(FuzzTraits traits);
json_t *coverage_json(const Ledger *ledger);

#endif
