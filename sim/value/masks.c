// Operations that make or read a mask of lanes, among them those of annotated control flow.
#include "sim/value/cross_lane.h"
#include "sim/value/open_floats.h"

// A lane whose vote is undefined leaves its own bit undefined, and no other.
static Lane collect(const Exchange *x, Lane (*vote)(const Exchange *x, unsigned lane))
{
    Lane mask = {0};
    FOR_EACH_LANE (lane, x->exec & low_bits(x->type.width)) {
        Lane one = vote(x, lane);
        mask.bits |= one.bits << lane;
        mask.undefined |= (Word)!is_defined(one) << lane;
        mask.marks |= one.marks & ~MARK_POISON;
    }
    return with_undefined_bits(mask, mask.undefined);
}

static Lane condition_of(const Exchange *x, unsigned lane)
{
    return exchange_read(x, 0, lane);
}

static Lane negation_of(const Exchange *x, unsigned lane)
{
    Lane condition = condition_of(x, lane);
    condition.bits ^= 1;
    return condition;
}

static bool is_integer_predicate(Word number)
{
    switch (number) {
    case INT_EQ:
    case INT_NE:
    case INT_UGT:
    case INT_UGE:
    case INT_ULT:
    case INT_ULE:
    case INT_SGT:
    case INT_SGE:
    case INT_SLT:
    case INT_SLE: return true;
    default: return false;
    }
}

// An operand of a comparison, as the denormal mode has it.
static double compared_float(const Exchange *x, Lane *operand)
{
    Evaluation e = {.type = integer_type(1),
                    .perturbation = x->perturbation,
                    .flags = x->flags & (FLAGS_FLUSH_SINGLE | FLAGS_FLUSH_OTHERS)};
    Word bits = float_screen(&(Operation){0}, &e, operand->bits, x->source, false);
    operand->marks |= x->flags & FLAG_TRACK_NONDETERMINISM ? e.marks : 0;
    return float_decode(bits, x->source);
}

static Lane comparison_of(const Exchange *x, unsigned lane)
{
    ScalarType type = x->source;
    Lane a = condition_of(x, lane), b = exchange_read(x, 1, lane);
    Word predicate = exchange_own(x, 2).bits;
    bool valid =
        is_float(type) ? predicate < FLOAT_PREDICATE_COUNT : is_integer_predicate(predicate);
    bool holds = is_float(type)
                     ? compare_floats(predicate & 15, compared_float(x, &a), compared_float(x, &b))
                     : compare_integers(predicate, a.bits, b.bits, type.width);
    return with_marks(defined_lane(holds), a.marks | b.marks | (valid ? 0 : MARK_UNDEF), 1);
}

static Lane ballot(Exchange *x)
{
    // LLVM folds a ballot of poison to poison.
    FOR_EACH_LANE (lane, x->access->marked_lanes(x, 0) & x->exec)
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

// The hardware has a bit for an inactive lane too, and the backend does not always clear it.
static Lane quad_vote(Exchange *x)
{
    Exchange whole = *x;
    whole.type = integer_type(MAX_LANES);
    Lane votes = collect(&whole, condition_of);
    Mask quad = whole_quads(lane_bit(x->lane));
    bool is_sure = votes.bits & ~votes.undefined & quad;
    votes.bits = (votes.bits & quad) != 0;
    return with_undefined_bits(votes, !is_sure && (votes.undefined | ~x->exec) & quad);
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
    Lane mask = exchange_read(x, operand, lane);
    mask.bits = mask.bits >> lane & 1;
    return with_undefined_bits(mask, mask.undefined >> lane & 1);
}

// The bits of a mask operand on which the lanes disagree. The hardware has one register for them
// all, so a lane can rely only on its own bit there.
static Word disputed_bits(Exchange *x, unsigned operand)
{
    Word own = exchange_own(x, operand).bits, disputed = 0;
    FOR_EACH_LANE (lane, x->exec)
        disputed |= exchange_read(x, operand, lane).bits ^ own;
    x->for_all = !disputed && !(x->access->marked_lanes(x, operand) & x->exec);
    return disputed & ~(Word)lane_bit(x->lane);
}

static Lane enter_if(Exchange *x)
{
    x->for_all = x->element;
    return x->element ? collect(x, negation_of) : exchange_own(x, 0);
}

static Lane enter_else(Exchange *x)
{
    if (!x->element)
        return own_bit(x, 0, x->lane);
    Lane mask = exchange_own(x, 0);
    Word exec = x->exec & low_bits(x->type.width);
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
    {"llvm.amdgcn.ballot", ballot, CROSS_BALLOT, .wave_wide = true},
    {"llvm.amdgcn.icmp", compare, CROSS_COMPARE_INTEGERS, .wave_wide = true},
    {"llvm.amdgcn.fcmp", compare, .wave_wide = true},
    {"llvm.amdgcn.inverse.ballot", inverse_ballot},
    {"llvm.amdgcn.wqm.vote", quad_vote},
    {"llvm.amdgcn.mbcnt.lo", count_low, CROSS_COUNT_LOW},
    {"llvm.amdgcn.mbcnt.hi", count_high, CROSS_COUNT_HIGH},
    {"llvm.amdgcn.if", enter_if, CROSS_CONTROL_FLOW},
    {"llvm.amdgcn.else", enter_else, CROSS_CONTROL_FLOW},
    {"llvm.amdgcn.if.break", break_if, CROSS_CONTROL_FLOW},
    {"llvm.amdgcn.loop", leave_loop, CROSS_CONTROL_FLOW},
    {NULL},
};
