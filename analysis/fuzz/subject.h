// What a campaign tests, and with which cases.
#ifndef ANALYSIS_FUZZ_SUBJECT_H
#define ANALYSIS_FUZZ_SUBJECT_H

#include "analysis/compiler/compiler.h"
#include "analysis/fuzz/corpus/corpus.h"
#include "analysis/fuzz/hit.h"
#include "analysis/search/trials.h"

enum { FUZZ_RUNS = 3, BACKEND_RUNS = 6 };

// Machine code if the compiler is an llc; else passes or `scalarize`; else the verdicts.
typedef struct {
    Compiler *compiler, *baseline; // the second may be NULL
    const char *passes;
    bool scalarize;
    const Corpus *corpus; // NULL if kernels are generated
    unsigned timeout;     // in seconds
    unsigned llc_timeout; // for a call of llc in place of its own, unless 0
    FuzzProfile profile;
    Trials trials;
    LlcChoice choice;
    bool is_final; // findings get their guilty pass, and the known bug that they look like
    // If not NULL, a crash or a hang is traced no further than the first such hit.
    const FuzzHit *until;
} FuzzSubject;

static inline bool subject_is_backend(const FuzzSubject *subject)
{
    return subject->compiler->kind == COMPILER_LLC;
}

// In seconds, for one call of the compiler.
static inline unsigned subject_time_limit(const FuzzSubject *subject)
{
    return subject->llc_timeout ? subject->llc_timeout : subject->timeout;
}

// Completes the profile, which holds the traits that the user asked for and against. Fails unless
// the compilers get through a trivial kernel, and kernels can have those traits. `cpu` may be NULL.
bool subject_prepare(FuzzSubject *subject, const char *cpu, GError **error);

// favourites.c: finds out which traits the passes react to, and has the profile favour them.
void subject_choose_traits(FuzzSubject *subject, uint64_t seed);

// Gives the kernels of one call of llc a GPU, a wave size and options.
void subject_choose_target(FuzzSubject *subject, uint64_t seed);

// The compiler's own flags, and those of the choice. Free with g_strfreev.
char **subject_flags(const Compiler *compiler, LlcChoice choice);

#endif
