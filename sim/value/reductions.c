// wave.reduce: the fold of the active lanes, in rising order.
#include "sim/value/cross_lane.h"

static Lane fold_into(Exchange *x, Lane total, Mask lanes)
{
    const Operation *fold = operation_with_id(operation_tables, x->operation->fold);
    ScalarType type = x->type;
    // No order is promised for floats.
    OpFlags flags =
        (x->flags & FLAG_TRACK_NONDETERMINISM) | (is_float(type) ? FLAG_RELAXED | FLAG_LOOSE : 0);
    FOR_EACH_LANE (lane, lanes)
        total =
            operation_combine(fold, type, flags, x->perturbation, total, exchange_from(x, 0, lane));
    return total;
}

static Lane reduce(Exchange *x)
{
    Mask exec = x->exec;
    return fold_into(x, exchange_from(x, 0, first_lane(exec)), exec & (exec - 1));
}

// A subtraction takes every lane from zero.
static Lane reduce_from_zero(Exchange *x)
{
    return fold_into(x, defined_lane(0), x->exec);
}

#define REDUCTION(name, meaning, operation)                                                        \
    {"llvm.amdgcn.wave.reduce." name, meaning, .wave_wide = true, .fold = (operation)}

const CrossLaneOp reduction_operations[] = {
    REDUCTION("umin", reduce, OP_UMIN),
    REDUCTION("umax", reduce, OP_UMAX),
    REDUCTION("min", reduce, OP_SMIN),
    REDUCTION("max", reduce, OP_SMAX),
    REDUCTION("and", reduce, OP_AND),
    REDUCTION("or", reduce, OP_OR),
    REDUCTION("xor", reduce, OP_XOR),
    REDUCTION("add", reduce, OP_ADD),
    REDUCTION("sub", reduce_from_zero, OP_SUB),
    REDUCTION("fadd", reduce, OP_FADD),
    REDUCTION("fsub", reduce_from_zero, OP_FSUB),
    REDUCTION("fmin", reduce, OP_MINNUM),
    REDUCTION("fmax", reduce, OP_MAXNUM),
    {NULL},
};
