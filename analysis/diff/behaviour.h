// What a run did that the outside can see, and where two runs differ in it.
#ifndef ANALYSIS_DIFF_BEHAVIOUR_H
#define ANALYSIS_DIFF_BEHAVIOUR_H

#include "sim/llvm/program.h"

typedef struct {
    const IrValue *call;
    Place place;
    uint64_t item;
    uint32_t sequence; // keeps an item's calls in order when they are sorted
    uint64_t digest;
    Marks marks;
} ExternalCall;

typedef struct {
    NonuniformOperand nonuniform;
    Place place;
} SplitOperand;

typedef struct {
    const Program *program;
    const Launch *launch;
    Convention convention;
    RunOptions options;
    Outcome *outcome;
    Outcome *initial; // memory before the run; made on demand
    // These three are kept only by behaviour_record_writes.
    GHashTable *written; // by the number of a page of output: a bool for each byte
    uint64_t atomic_count;
    bool has_hidden_stores; // to local or private memory that a caller could see
    GArray *calls;          // ExternalCall: those that may have an effect, by work-item
    GArray *split_operands; // SplitOperand: the first for each instruction
} Behaviour;

Behaviour *behaviour_record(const Program *program, const Launch *launch, RunMode mode,
                            uint64_t max_steps);
// The same for a judging run, with a look at each access, which is slower.
Behaviour *behaviour_record_writes(const Program *program, const Launch *launch,
                                   uint64_t max_steps);
void behaviour_free(Behaviour *behaviour);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Behaviour, behaviour_free)

// The output object that answers to one of another run, or NULL if the program does not use it.
Object *behaviour_object(const Behaviour *behaviour, const Object *like);

// One element that is defined after the old run and is something else after the new.
typedef struct {
    const Object *object;   // of either run
    uint64_t byte;          // the first that differs
    uint64_t index, offset; // of the element
    ScalarType type;
    Lane before, after;
} Mismatch;

typedef struct {
    uint64_t compared;  // elements that the old run wrote and left defined, and calls
    uint64_t undefined; // elements that it wrote and left marked
    GArray *mismatches; // Mismatch
    // The first external call that differs; one of the two may be NULL.
    const ExternalCall *old_call, *new_call;
} Comparison;

Comparison behaviour_compare(Behaviour *old, Behaviour *new);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

// An element of an output object as a run left it.
Lane behaviour_element(const Behaviour *behaviour, const Mismatch *mismatch);

#endif
