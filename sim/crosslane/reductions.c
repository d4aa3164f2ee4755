// wave.reduce: the fold of the active lanes, in rising order.
#include "sim/crosslane/crossing.h"

#include "sim/lanewise/operation.h"

static Lane fold_into(Exchange *x, Lane total, Mask lanes)
{
    const Operation *fold = operation_named(x->cross_lane->fold);
    ScalarType type = x->op->result.type;
    // No order is promised for floats.
    uint16_t flags =
        (x->op->flags & FLAG_TRACK_NONDETERMINISM) | (is_float(type) ? FLAG_RELAXED : 0);
    FOR_EACH_LANE (lane, lanes)
        total = operation_combine(fold, type, flags, total, exchange_from(x, 0, lane));
    return total;
}

static Lane reduce(Exchange *x)
{
    Mask exec = x->wave->exec;
    return fold_into(x, exchange_from(x, 0, first_lane(exec)), exec & (exec - 1));
}

// A subtraction takes every lane from zero.
static Lane reduce_from_zero(Exchange *x)
{
    return fold_into(x, defined_lane(0), x->wave->exec);
}

#define REDUCTION(name, meaning, operation)                                                        \
    {"llvm.amdgcn.wave.reduce." name, meaning, .wave_wide = true, .fold = (operation)}

const CrossLaneOp reduction_operations[] = {
    REDUCTION("umin", reduce, "llvm.umin"),
    REDUCTION("umax", reduce, "llvm.umax"),
    REDUCTION("min", reduce, "llvm.smin"),
    REDUCTION("max", reduce, "llvm.smax"),
    REDUCTION("and", reduce, "and"),
    REDUCTION("or", reduce, "or"),
    REDUCTION("xor", reduce, "xor"),
    REDUCTION("add", reduce, "add"),
    REDUCTION("sub", reduce_from_zero, "sub"),
    REDUCTION("fadd", reduce, "fadd"),
    REDUCTION("fsub", reduce_from_zero, "fsub"),
    REDUCTION("fmin", reduce, "llvm.minnum"),
    REDUCTION("fmax", reduce, "llvm.maxnum"),
    {NULL},
};
