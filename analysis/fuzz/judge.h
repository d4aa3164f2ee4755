// Gives kernels to the compiler under test, many in one module, and says what is wrong with each.
#ifndef ANALYSIS_FUZZ_JUDGE_H
#define ANALYSIS_FUZZ_JUDGE_H

#include "analysis/compiler/compiler.h"
#include "analysis/fuzz/generate.h"
#include "analysis/report/kind.h"
#include "analysis/search/trials.h"

enum { MAX_HITS = 3 };

// A finding, as plain data that can cross between processes.
typedef struct {
    FindingKind kind;
    char symptom[120]; // see symptom.h
    char pass[80];     // the guilty one, if that was asked for
    char message[240];
    uint64_t seed; // of the run that shows it
} FuzzHit;

// What is tested: the verdicts, unless there are passes or `scalarize`.
typedef struct {
    Compiler *compiler;
    const char *passes;
    bool scalarize;
    bool find_guilty;
    unsigned timeout; // in seconds
    FuzzProfile profile;
    Trials trials;
    // If not NULL, a crash or a hang is traced no further than the first such hit.
    const FuzzHit *until;
} FuzzSubject;

typedef struct {
    bool judged; // false only after `until`
    FuzzTraits traits;
    char doubt[160]; // why the kernel could not be judged; empty if it could
    bool stopped;    // a run of the kernel itself did not reach its end
    unsigned hit_count;
    FuzzHit hits[MAX_HITS]; // each with another kind or symptom
} Judgement;

static inline bool subject_runs_passes(const FuzzSubject *subject)
{
    return subject->passes || subject->scalarize;
}

// Sets the profile, and fails unless the compiler gets through a trivial kernel. `cpu` may be NULL.
bool subject_prepare(FuzzSubject *subject, const char *cpu, GError **error);

// A crash or a hang is traced to the kernels that cause it. If `isolated`, each module is judged in
// a child process, so that this also holds for wavesim's own. Fails only with ERROR_SYSTEM.
bool judge_kernels(const FuzzSubject *subject, FuzzKernel *const *kernels, unsigned count,
                   bool isolated, Judgement *judgements, GError **error);

// The hit with the same kind and symptom, or NULL.
const FuzzHit *judgement_find(const Judgement *judgement, const FuzzHit *like);

#endif
