// The built-in uniformity analysis.
//
// A value is uniform if all lanes that execute its instruction together get the same result, under
// the schedule of ir/cycles.h. That says nothing of later uses: lanes that left a cycle in
// different rounds bring different results of one instruction. So ask about the use.
#ifndef ANALYSIS_UNIFORMITY_UNIFORMITY_H
#define ANALYSIS_UNIFORMITY_UNIFORMITY_H

#include "ir/cycles.h"
#include "ir/verdicts.h"

typedef enum {
    UNIFORMITY_UNIFORM,
    // Equal wherever it is defined, but some lanes may hold undef: a phi of one value and undef,
    // or something computed from one. The verdict is "uniform", yet no one lane stands for all.
    UNIFORMITY_BY_CONVENTION,
    UNIFORMITY_DIVERGENT,
} Uniformity;

typedef struct UniformityInfo UniformityInfo;

// The result is valid until the module is reindexed.
UniformityInfo *uniformity_new(const IrFunction *function);

// Also takes the arguments to be uniform that `assumed` marks, by position.
UniformityInfo *uniformity_new_assuming(const IrFunction *function, const bool *assumed);

void uniformity_free(UniformityInfo *uniformity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UniformityInfo, uniformity_free)

// For a terminator: whether lanes can go different ways.
Uniformity uniformity_of_value(const UniformityInfo *uniformity, const IrValue *value);

// An operand, as the lanes that execute `user` together see it.
Uniformity uniformity_of_use(const UniformityInfo *uniformity, const IrValue *user,
                             unsigned operand);

// Whether lanes can leave the cycle in different rounds.
bool uniformity_has_divergent_exit(const UniformityInfo *uniformity, const IrCycle *cycle);

// Whether the instruction runs in all lanes of the wave, because llvm.amdgcn.strict.wwm needs it.
bool uniformity_is_whole_wave(const UniformityInfo *uniformity, const IrValue *value);

// One link of the chain from a divergent value back to its source.
typedef struct {
    const char *reason;   // a clause, such as "it is a work-item id"; NULL if not divergent
    const IrValue *cause; // the divergent operand or branch that the reason means; NULL at a source
} Explanation;

// Following `cause` always ends at a source.
Explanation uniformity_explain(const UniformityInfo *uniformity, const IrValue *value);

// The verdicts on every function. Free with verdicts_free.
Verdicts *uniformity_verdicts(const IrModule *module);

// Appends what opt's print<uniformity> would print for these verdicts.
void uniformity_print(const UniformityInfo *uniformity, const IrFunction *function, GString *text);

#endif
