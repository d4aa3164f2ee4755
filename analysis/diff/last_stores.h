// Where several lanes store to a byte, any lane of the last workgroup among them may come last.
#ifndef ANALYSIS_DIFF_LAST_STORES_H
#define ANALYSIS_DIFF_LAST_STORES_H

#include "analysis/diff/history.h"

typedef struct LastStores LastStores;

// Runs `old` again, for the mismatches that `chosen` marks by index.
LastStores *last_stores_find(const Behaviour *old, const AccessHistory *history,
                             const MismatchList *mismatches, const bool *chosen);
void last_stores_free(LastStores *stores);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LastStores, last_stores_free)

// Whether each byte of the new value of such a mismatch is one that some lane stores last. A store
// of a value that is open or undefined may leave any byte.
bool last_stores_allow(const LastStores *stores, const Mismatch *mismatch);

#endif
