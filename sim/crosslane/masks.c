// Operations that make or read a mask of lanes, among them those of annotated control flow.
#include "sim/crosslane/crossing.h"

#include "sim/lanewise/operation.h"

// A lane whose vote is undefined leaves its own bit undefined, and no other.
static Lane collect(const Exchange *x, Lane (*vote)(const Exchange *x, unsigned lane))
{
    Lane mask = {0};
    FOR_EACH_LANE (lane, x->wave->exec & low_bits(x->op->result.type.width)) {
        Lane one = vote(x, lane);
        mask.bits |= one.bits << lane;
        mask.undefined |= (Word)!is_defined(one) << lane;
        mask.marks |= one.marks & ~MARK_POISON;
    }
    return with_undefined_bits(mask, mask.undefined);
}

static Lane condition_of(const Exchange *x, unsigned lane)
{
    return wave_read(x->wave, x->op->operands[0], lane);
}

static Lane negation_of(const Exchange *x, unsigned lane)
{
    Lane condition = condition_of(x, lane);
    condition.bits ^= 1;
    return condition;
}

static Lane comparison_of(const Exchange *x, unsigned lane)
{
    ScalarType type = x->op->operands[0].type;
    Lane a = condition_of(x, lane), b = wave_read(x->wave, x->op->operands[1], lane);
    Word predicate = exchange_own(x, 2).bits;
    bool valid = is_float(type) ? predicate <= LLVMRealPredicateTrue
                                : predicate >= LLVMIntEQ && predicate <= LLVMIntSLE;
    bool holds = is_float(type) ? compare_floats(predicate & 15, float_decode(a.bits, type),
                                                 float_decode(b.bits, type))
                                : compare_integers(predicate, a.bits, b.bits, type.width);
    return with_marks(defined_lane(holds), a.marks | b.marks | (valid ? 0 : MARK_UNDEF), 1);
}

static Lane ballot(Exchange *x)
{
    // LLVM folds a ballot of poison to poison.
    FOR_EACH_LANE (lane, wave_register(x->wave, x->op->operands[0])->marked & x->wave->exec)
        if (condition_of(x, lane).marks & MARK_POISON)
            x->steering |= MARK_UNDEF;
    return collect(x, condition_of);
}

static Lane compare(Exchange *x)
{
    return collect(x, comparison_of);
}

static Lane inverse_ballot(Exchange *x)
{
    return defined_lane(x->scalars[0] >> x->lane & 1);
}

static Lane count_below(Exchange *x, unsigned bits)
{
    Lane mask = exchange_own(x, 0);
    x->steering |= with_undefined_bits(mask, mask.undefined & low_bits(bits)).marks;
    return defined_lane((uint32_t)(exchange_steer(x, 1) + count_lanes(mask.bits & low_bits(bits))));
}

static Lane count_low(Exchange *x)
{
    return count_below(x, MIN(x->lane, 32));
}

static Lane count_high(Exchange *x)
{
    return count_below(x, MAX(x->lane, 32) - 32);
}

// The bit of `lane` in the mask that it holds itself.
static Lane own_bit(const Exchange *x, unsigned operand, unsigned lane)
{
    Lane mask = wave_read(x->wave, x->op->operands[operand], lane);
    mask.bits = mask.bits >> lane & 1;
    return with_undefined_bits(mask, mask.undefined >> lane & 1);
}

// The bits of a mask operand on which the lanes disagree. The hardware has one register for them
// all, so a lane can rely only on its own bit there.
static Word disputed_bits(Exchange *x, unsigned operand)
{
    Reg mask = x->op->operands[operand];
    Word own = exchange_own(x, operand).bits, disputed = 0;
    FOR_EACH_LANE (lane, x->wave->exec)
        disputed |= wave_read(x->wave, mask, lane).bits ^ own;
    x->for_all = !disputed && !(wave_register(x->wave, mask)->marked & x->wave->exec);
    return disputed & ~(Word)lane_bit(x->lane);
}

static Lane enter_if(Exchange *x)
{
    x->for_all = x->op->immediate;
    return x->op->immediate ? collect(x, negation_of) : exchange_own(x, 0);
}

static Lane enter_else(Exchange *x)
{
    if (!x->op->immediate)
        return own_bit(x, 0, x->lane);
    Lane mask = exchange_own(x, 0);
    Word exec = x->wave->exec & low_bits(x->op->result.type.width);
    mask.bits = exec & ~mask.bits;
    return with_undefined_bits(mask, exec & (mask.undefined | disputed_bits(x, 0)));
}

static Lane break_if(Exchange *x)
{
    Lane left = exchange_own(x, 1), leaving = collect(x, condition_of);
    left.bits |= leaving.bits;
    left.marks |= leaving.marks;
    return with_undefined_bits(left, left.undefined | leaving.undefined | disputed_bits(x, 1));
}

static Lane leave_loop(Exchange *x)
{
    return own_bit(x, 0, x->lane);
}

const CrossLaneOp mask_operations[] = {
    {"llvm.amdgcn.ballot", ballot, .wave_wide = true},
    {"llvm.amdgcn.icmp", compare, .wave_wide = true},
    {"llvm.amdgcn.fcmp", compare, .wave_wide = true},
    {"llvm.amdgcn.inverse.ballot", inverse_ballot, .uniform = OPERAND(0)},
    {"llvm.amdgcn.mbcnt.lo", count_low},
    {"llvm.amdgcn.mbcnt.hi", count_high},
    {"llvm.amdgcn.if", enter_if},
    {"llvm.amdgcn.else", enter_else},
    {"llvm.amdgcn.if.break", break_if},
    {"llvm.amdgcn.loop", leave_loop},
    {NULL},
};
