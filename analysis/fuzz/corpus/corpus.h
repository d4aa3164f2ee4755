// Test cases from real files: one function with what it needs, changed in a few places.
#ifndef ANALYSIS_FUZZ_CORPUS_CORPUS_H
#define ANALYSIS_FUZZ_CORPUS_CORPUS_H

#include "analysis/fuzz/generator/generate.h"

enum { MUTANTS_PER_PLAN = 8, MAX_MUTANT_BYTES = 1 << 17 };

typedef struct {
    char **paths; // up to a NULL; at least one
    // Reads one of them. It is called in a child process.
    IrModule *(*load)(const void *context, const char *path, GError **error);
    const void *context;
} Corpus;

// Plain data, so that a child process can make it. Each text is a module whose entry is @k.
typedef struct {
    char origin[400]; // "@f of a.ll"
    char doubt[160];  // why there are no texts; else empty
    char texts[MUTANTS_PER_PLAN][MAX_MUTANT_BYTES];
} Mutants;

// The seed's plan picks the function and its GPU, and its body the changes. Free with g_free. NULL
// only with ERROR_SYSTEM.
Mutants *corpus_mutants(const Corpus *corpus, const FuzzProfile *profile, KernelSeed seed,
                        GError **error);

// A checksum of the files' contents. Free with g_free.
char *corpus_digest(const Corpus *corpus, GError **error);

// mutate.c: changes one instruction of the function, or adds one. The module may be left invalid,
// and must be reindexed.
void mutate_function(const IrFunction *function, Random *random);

// cuts.c

// Runs passes of wavesim's own LLVM, and reindexes the module. False if there is no such list.
bool module_run_passes(IrModule *module, const char *passes);

// The module as text, without the lines that name where it came from. Free with g_free.
char *module_text(const IrModule *module);

// What the shrinker lowers: mostly the instructions.
unsigned module_weight(const IrModule *module);

// The number of ways to make the module smaller, and the text after one of them or NULL. The first
// are the boldest. Free with g_free.
unsigned cuts_count(const IrModule *module);
char *cut_apply(const IrModule *module, unsigned number, unsigned *weight);

#endif
