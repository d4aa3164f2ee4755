// A campaign's folder: a ledger for each shard, and the reproducers. Each file has one writer and
// is replaced whole, so shards can share the folder and a kill leaves it sound.
#ifndef ANALYSIS_FUZZ_FOLDER_H
#define ANALYSIS_FUZZ_FOLDER_H

#include "analysis/fuzz/ledger.h"

// The ledgers in a folder, by shard; none if there is no such folder. Fails if they disagree with
// each other or with `settings`, or with a `shard_count` that is not 0.
GPtrArray *folder_read(const char *folder, const json_t *settings, uint64_t shard_count,
                       GError **error);

// Makes the folder if need be, and claims a shard until the returned descriptor is closed. -1 on
// error.
int folder_claim(const char *folder, uint64_t shard, GError **error);

bool folder_save(const char *folder, const Ledger *ledger, GError **error);

// Free with g_free.
char *folder_finding_path(const char *folder, const char *file);
bool folder_add_finding(const char *folder, const char *file, const char *text, GError **error);

#endif
