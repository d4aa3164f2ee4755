// The cases of a campaign, by number. Each follows from the settings, and from what the compiler
// did with cases well before it.
#ifndef ANALYSIS_FUZZ_CASES_H
#define ANALYSIS_FUZZ_CASES_H

#include "analysis/fuzz/ledger.h"
#include "analysis/fuzz/reproducer.h"

enum {
    BATCH_KERNELS = 200,
    MODULE_KERNELS = 40, // share a call of llc, and so its target and options
    PLAIN_KERNELS = 40,  // the first favour no trait, so a very short campaign need not choose any
};

typedef struct {
    const FuzzSubject *subject; // prepared
    uint64_t seed;
    const Ledger *ledger;
} CaseSource;

// The cases below this must be in the ledger before the batch that holds `number` can be made.
uint64_t case_horizon(const Ledger *ledger, uint64_t number);

// The case whose plan this one has: itself, or one that made the compiler do something new.
uint64_t case_origin(const CaseSource *source, uint64_t number);

// The subject with the trials and the target that a case is judged with.
FuzzSubject case_subject(const CaseSource *source, uint64_t number);

// They lie in one batch. Fails only with ERROR_SYSTEM.
bool cases_judge(const CaseSource *source, uint64_t first, unsigned count, Judgement *judgements,
                 GError **error);

// The same and quicker, but in this process, which must be a child: a crash or a hang ends it.
bool cases_can_be_judged_directly(const CaseSource *source);
bool cases_judge_directly(const CaseSource *source, uint64_t first, unsigned count,
                          Judgement *judgements, GError **error);

// Fills a reproducer that is all zeros. Fails only with ERROR_SYSTEM.
bool case_reproduce(const CaseSource *source, uint64_t number, FuzzHit hit, bool shrinks,
                    Reproducer *reproducer, GError **error);

#endif
