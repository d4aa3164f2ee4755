// A finding's *fingerprint* is a set of words (ir/support/words.h) about the code that shows it.
// Fingerprints of small reproducers tell one cause from another, as far as that can be told.
//
//   ~WORD  the function or a callee has it: an operation as ir/operations.h names it, a type
//          (i16, odd, half, vector, local, ...), or a shape (branch, loop, irreducible, undef, ...)
//   WORD   the operation or type is among those that the wrong value is computed with
#ifndef ANALYSIS_TRIAGE_FINGERPRINT_H
#define ANALYSIS_TRIAGE_FINGERPRINT_H

#include "analysis/report/report.h"
#include "ir/operations.h"

// `entry` is the function that was launched, in the module that the finding is about.
void fingerprint_add(WordSet *words, const IrFunction *entry, const Finding *finding);

// How the causes of two reproducers compare. `has_pass` says that one pass is guilty of both.
typedef enum { CAUSE_OTHER, CAUSE_SAME, CAUSE_SAME_AND_SIMPLER } CauseMatch;
CauseMatch fingerprint_compare(const char *known, const char *new, bool has_pass);

// The words by which a finding like `original` can be told to have the cause of the reproducer that
// it shrank to. Those of the original with a colon, which a caller may have added, all stay. Free
// with g_free.
char *fingerprint_essence(const char *shrunk, const char *original);

#endif
