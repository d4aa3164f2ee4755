// What a judgement adds to a ledger. Each is about the ledger's next kernel, and its next hit.
#ifndef ANALYSIS_FUZZ_RECORD_H
#define ANALYSIS_FUZZ_RECORD_H

#include "analysis/fuzz/cases.h"

// The group whose marks a hit has, or NULL.
Group *explain_hit(const Ledger *ledger, const Judgement *judgement, uint64_t position);

// Counts the hit in that group. False if it must be shrunk: there is none, or the group's count has
// doubled, so that another bug may hide there.
bool record_unshrunk(Ledger *ledger, const FuzzSubject *subject, const Judgement *judgement);

// Returns the group that it joins or founds. `name` is that of its file.
const Group *record_reproducer(Ledger *ledger, const FuzzSubject *subject,
                               const Judgement *judgement, const Reproducer *reproducer,
                               const char *name);

// After its hits. Goes on to the next kernel.
void record_kernel(Ledger *ledger, const CaseSource *source, const Judgement *judgement);

#endif
