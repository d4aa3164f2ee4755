// How ops evaluate the operations of sim/value/operation.h, and those that need to know memory.
#ifndef SIM_LLVM_MACHINE_LANEWISE_H
#define SIM_LLVM_MACHINE_LANEWISE_H

#include "sim/llvm/machine/wave.h"
#include "sim/value/operation.h"

// What Evaluation.context points to.
typedef struct {
    const Program *program;
    const Wave *wave; // NULL while a constant is folded
} EvaluationContext;

extern const Operation pointer_operations[], resource_operations[];
extern const Operation *const lanewise_tables[]; // those and all of sim/value/, then NULL

// The row with this id, which must exist.
const Operation *lanewise_operation(OperationId id);

// An op's Evaluation, without the bits of its operands.
Evaluation lanewise_prepare(const Op *op, const Lane *operands, const EvaluationContext *context);

// Leaves in *e what the meaning found.
Lane lanewise_evaluate(const Op *op, const Lane *operands, const EvaluationContext *context,
                       Evaluation *e);

#endif
