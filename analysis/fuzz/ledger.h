// All that one shard of a campaign knows, and its file format (docs/fuzzing.md).
#ifndef ANALYSIS_FUZZ_LEDGER_H
#define ANALYSIS_FUZZ_LEDGER_H

#include "analysis/fuzz/generator/traits.h"
#include "ir/support/error.h"

#include <jansson.h>

enum { LEDGER_FORMAT = 1, MAX_SHARDS = 100000, FEATURE_COUNT = 1 << 16 };

// Findings that seem to have one cause.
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
    // These are empty in a group that release 0.1.0 wrote:
    char *known_bug;   // the name of the one that it looks like
    char *fingerprint; // of the reproducer; empty for a verdict or a crash
    char *essences;    // a line for each set of words by which a finding is counted here unshrunk
    char *similar;     // the files of other reproducers, with spaces between
} Group;

// A kernel that made the compiler do something new, and the one whose plan it had.
typedef struct {
    uint64_t number, origin;
} Novelty;

typedef struct {
    json_t *settings; // whatever decides what the campaign finds
    uint64_t shard, shard_count;
    uint64_t next, next_hit; // the first kernel that is not fully recorded, and the first such hit
    uint64_t kernels, inconclusive;
    uint64_t changed;             // by the passes
    uint64_t uncounted;           // kernels from before `changed` was kept
    uint64_t known;               // kernels that the baseline gets wrong too
    uint64_t kernels_when_shrunk; // `kernels` at the last shrinking
    char *doubt;                  // why the first inconclusive kernel was that; else empty
    double seconds;
    uint64_t coverage[TRAIT_COUNT]; // judged kernels with each trait
    GPtrArray *groups;
    uint8_t features[FEATURE_COUNT / 8]; // a bit for each thing that the compiler has done
    GArray *novelties;                   // Novelty, by number
} Ledger;

Ledger *ledger_new(json_t *settings, uint64_t shard, uint64_t shard_count);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

Group *group_copy(const Group *group);
void group_free(void *group);

// Notes that the compiler has done something, and says whether that is new.
bool ledger_add_feature(Ledger *ledger, uint16_t feature);

// Adds another shard's counts and groups.
void ledger_merge(Ledger *total, const Ledger *shard);

// Free with g_free.
char *ledger_print(const Ledger *ledger);

// Takes any bytes. `path` is for messages only.
Ledger *ledger_parse(const char *path, const void *bytes, size_t size, GError **error);

// Both are new references.
json_t *traits_json(FuzzTraits traits);
json_t *coverage_json(const Ledger *ledger);

// groups.c

// Adds a copy of the group, or joins it to the one that has its cause. Returns the ledger's own,
// which names the reproducer unless it has enough others.
Group *ledger_add(Ledger *ledger, const Group *group);
bool group_names_file(const Group *group, const char *file);

// Lets it count all findings that have the words which its essences share. A fault that shows in
// most kernels would otherwise be shrunk in each of its forms.
void group_widen(Group *group);

// The group of this kind and symptom whose marks fit these traits and words best; else NULL.
Group *ledger_explain(const Ledger *ledger, const char *kind, const char *symptom,
                      FuzzTraits traits, const char *words);

#endif
