// Which reads of memory a value is computed from, by the operands alone.
#ifndef ANALYSIS_DIAGNOSE_SLICES_H
#define ANALYSIS_DIAGNOSE_SLICES_H

#include "ir/function.h"

static inline bool may_read_memory(const IrValue *value)
{
    return value->opcode == LLVMLoad || value->opcode == LLVMAtomicRMW ||
           value->opcode == LLVMAtomicCmpXchg || value->opcode == LLVMCall;
}

// The IrValue that `value` is or is computed from, and that may read memory or are arguments of its
// function. It looks into callees for what they return, but not past a load to its address.
GPtrArray *slice_new(const IrValue *value);

#endif
