// Gives kernels to the compiler under test, many in one module, and says what is wrong with each.
#ifndef ANALYSIS_FUZZ_JUDGE_H
#define ANALYSIS_FUZZ_JUDGE_H

#include "analysis/fuzz/subject.h"

enum { MAX_HITS = 3, MAX_FEATURES = 160 };

typedef struct {
    bool judged; // false only after `until`
    FuzzTraits traits;
    char doubt[160];        // why the kernel could not be judged; empty if it could
    bool stopped;           // a run of the kernel itself did not reach its end
    bool is_changed;        // by the passes or by llc
    bool is_known;          // the baseline gets something wrong too
    float compiler_seconds; // of opt or llc; the first kernel has those of its whole module
    unsigned feature_count, hit_count;
    uint16_t features[MAX_FEATURES]; // digests of what the compiler emitted, if the trials ask
    FuzzHit hits[MAX_HITS];          // each with another kind or symptom
} Judgement;

// A crash or a hang is traced to the kernels that cause it. If `isolated`, each module is judged in
// a child process, so that this also holds for wavesim's own. Fails only with ERROR_SYSTEM.
bool judge_kernels(const FuzzSubject *subject, FuzzKernel *const *kernels, unsigned count,
                   bool isolated, Judgement *judgements, GError **error);

// The same for one module whose entry is @k.
bool judge_text(const FuzzSubject *subject, const char *text, bool isolated, Judgement *judgement,
                GError **error);

// A module of `count` kernels, in this process. Fails if the compiler does for all of them at once.
bool judge_module(const FuzzSubject *subject, const char *text, unsigned count,
                  Judgement *judgements, GError **error);

// The hit with the same kind and symptom, or NULL.
const FuzzHit *judgement_find(const Judgement *judgement, const FuzzHit *like);

#endif
