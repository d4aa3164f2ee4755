// What a run did that the outside can see.
#ifndef ANALYSIS_DIFF_BEHAVIOUR_H
#define ANALYSIS_DIFF_BEHAVIOUR_H

#include "analysis/diff/effects.h"

typedef struct {
    NonuniformOperand nonuniform;
    Place place;
} SplitOperand;

// The work of all runs on one input, as outcome_work counts it.
typedef struct {
    uint64_t spent;
    uint64_t limit;    // 0 for none
    bool is_exhausted; // so some run was cut short, and nothing follows from it
} Effort;

typedef struct {
    const Program *program; // NULL for machine code
    const Executable *executable;
    const Launch *launch;
    RunOptions options; // without the observers
    Effort *effort;     // the run's work has been added to it
    Outcome *outcome;
    Outcome *initial; // memory before the run; made on demand
    Effects effects;
    SplitOperand split_operand; // the first; without a site if there was none
    GHashTable *stores;         // of machine code, if asked for; see machine_results.h
    // These two are kept only by a judging run.
    GHashTable *written;    // read this through behaviour_written
    bool has_hidden_stores; // to local or private memory that a caller could see, but that is not
                            // compared
} Behaviour;

// `extra` watches too.
Behaviour *behaviour_record(const Program *program, const Launch *launch, RunOptions options,
                            Observer extra, Effort *effort);
// The same code and launch as `like`, which needs to have no more than those and an effort.
Behaviour *behaviour_record_like(const Behaviour *like, RunOptions options, Observer extra);
void behaviour_free(Behaviour *behaviour);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Behaviour, behaviour_free)

static inline bool behaviour_is_whole(const Behaviour *behaviour)
{
    return behaviour->outcome->stop.kind == FAULT_NONE && !behaviour->effects.is_full;
}

// How each byte of the page around `offset` in an output was last written; NULL if none was.
typedef enum __attribute__((packed)) {
    WRITTEN_NOT,
    WRITTEN_BITS,
    WRITTEN_HALF,
    WRITTEN_BFLOAT,
    WRITTEN_FLOAT,
    WRITTEN_DOUBLE
} WrittenAs;
const WrittenAs *behaviour_written(const Behaviour *behaviour, const Object *object,
                                   uint64_t offset);

// The output object that answers to one of another run, or NULL if the program does not use it.
Object *behaviour_object(const Behaviour *behaviour, const Object *like);

// The same as it was before the run.
Object *behaviour_initial_object(Behaviour *behaviour, const Object *like);

#endif
