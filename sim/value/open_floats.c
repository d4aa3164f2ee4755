#include "sim/value/open_floats.h"

#include <math.h>

enum {
    MAX_STEPS = 3,    // of a perturbation, in units in the last place
    LIBRARY_ULPS = 8, // how much more a math function may be off
    LOOSE_LIBRARY_ULPS = 128,
    EXACT_BITS = 21, // a product of two such numbers is exact in a double
};

typedef enum { CHOICE_STEP, CHOICE_FLUSH, CHOICE_SIGN } OpenChoice;

// True in exactly one of two opposite perturbations.
static bool chooses(const Evaluation *e, OpenChoice choice)
{
    return e->perturbation.direction == (stir(e->perturbation.key, choice) & 1 ? 1 : -1);
}

static Word unbounded(Evaluation *e, Word bits)
{
    e->marks |= MARK_FLOAT | (e->perturbation.direction ? MARK_UNDEF : 0);
    return bits;
}

static Word with_either_sign(Evaluation *e, Word bits, ScalarType type, OpenChoice choice)
{
    e->marks |= MARK_FLOAT;
    return chooses(e, choice) ? bits ^ sign_bit(type.width) : bits;
}

static OpFlag flush_flag(ScalarType type, bool is_result)
{
    if (type.kind == KIND_FLOAT)
        return is_result ? FLAG_FLUSH_SINGLE_RESULTS : FLAG_FLUSH_SINGLE_INPUTS;
    return is_result ? FLAG_FLUSH_OTHER_RESULTS : FLAG_FLUSH_OTHER_INPUTS;
}

Word float_screen(const Operation *operation, Evaluation *e, Word bits, ScalarType type,
                  bool is_result)
{
    if (!is_float(type) || !e->flags)
        return bits;
    FloatClass class = float_class(bits, type);
    if ((e->flags & FLAG_NO_NANS && class & CLASS_NAN) ||
        (e->flags & FLAG_NO_INFINITIES && class & CLASS_INFINITY))
        e->marks |= MARK_POISON;
    if (e->flags & FLAG_NO_SIGNED_ZEROS && class & CLASS_ZERO)
        return with_either_sign(e, e->perturbation.direction ? 0 : bits, type, CHOICE_SIGN);
    if (operation->traits & TRAIT_BITWISE)
        return bits;
    if (e->flags & flush_flag(type, is_result) && class & CLASS_SUBNORMAL) {
        e->marks |= MARK_FLOAT;
        return chooses(e, CHOICE_FLUSH)
                   ? bits
                   : with_either_sign(e, float_flush(bits, type), type, CHOICE_SIGN);
    }
    return class == CLASS_SIGNALLING_NAN && is_float(e->type) ? unbounded(e, bits) : bits;
}

// A small multiple of a small power of two: sums of a few of them are exact in any order.
static bool is_plain(double x, ScalarType type)
{
    int bits = MIN((int)float_fraction_bits(type) - 1, EXACT_BITS);
    double units = x * (bits == EXACT_BITS ? 64 : 2);
    return units == floor(units) && fabs(units) < (double)(1 << bits);
}

static bool is_fused(const Operation *operation)
{
    return operation->id == OP_FMA || operation->id == OP_FMULADD;
}

static bool is_sum(const Operation *operation)
{
    return operation->id == OP_FADD || operation->id == OP_FSUB;
}

// Whether no choice that a pass has can change the result.
static bool is_exact(const Operation *operation, const Evaluation *e, Word bits)
{
    double x = float_decode(bits, e->type);
    if (is_sum(operation) || is_fused(operation) || operation->id == OP_FMUL) {
        double a = float_a(e), b = float_b(e);
        return is_plain(a, e->type) && is_plain(b, e->type) && is_plain(x, e->type) &&
               (is_sum(operation) || is_plain(a * b, e->type)) &&
               (!is_fused(operation) || is_plain(float_c(e), e->type));
    }
    if (operation->traits & TRAIT_APPROXIMATE || operation->id == OP_FDIV ||
        operation->id == OP_SQRT)
        return false;
    return operation->traits & (TRAIT_BITWISE | TRAIT_CHOOSES) || is_plain(x, e->type) ||
           bits == e->a || bits == e->b;
}

// Whether a product of two such numbers can leave the format's range.
static bool is_extreme(Word bits, ScalarType type)
{
    int range = 1 << (type.width - float_fraction_bits(type) - 3);
    double x = float_decode(bits, type);
    return !isfinite(x) || (x != 0 && abs(ilogb(x)) >= range);
}

// The operands that have the result's type: how many there are, and their bits.
static unsigned float_operands(const Evaluation *e, Word operands[3])
{
    const Word all[] = {e->a, e->b, e->c};
    unsigned count = e->source.kind != e->type.kind   ? 0
                     : e->second.kind != e->type.kind ? 1
                                                      : MIN(e->count, 3);
    memcpy(operands, all, sizeof all);
    return count;
}

// Near the ends of the range, another way to compute a result may overflow or underflow.
static bool is_unbounded(const Operation *operation, const Evaluation *e, Word bits)
{
    Word operands[3];
    unsigned classes = 0;
    bool extreme = is_extreme(bits, e->type);
    for (unsigned i = float_operands(e, operands); i-- > 0;) {
        classes |= float_class(operands[i], e->type);
        extreme |= is_extreme(operands[i], e->type);
    }
    if (e->flags & FLAG_LOOSE)
        return extreme;
    if (is_fused(operation))
        return isfinite(float_a(e)) && isfinite(float_b(e)) &&
               float_class(float_result(e, float_a(e) * float_b(e)), e->type) & CLASS_INFINITY;
    FloatClass class = float_class(bits, e->type);
    bool overflows = class & CLASS_INFINITY && !(classes & (CLASS_INFINITY | CLASS_ZERO));
    return overflows ||
           (!is_sum(operation) && operation->id != OP_FMUL && (classes | class) & CLASS_SUBNORMAL);
}

// How far an approximate function moves, in units of the result's precision, when an operand moves
// by one step. An expansion such as exp2(y * log2(x)) has errors of that size.
static double sensitivity(const Operation *operation, const Evaluation *e, double x)
{
    Word operands[3];
    double most = 0;
    for (unsigned i = MIN(float_operands(e, operands), 2); i-- > 0;) {
        Evaluation moved = *e;
        *(i ? &moved.b : &moved.a) += float_decode(operands[i], e->type) != 0;
        double change = fabs(float_decode(operation->meaning(&moved), e->type) - x);
        most = isfinite(change) ? fmax(most, change) : most;
    }
    return ldexp(most, (int)float_fraction_bits(e->type));
}

// The magnitude whose last place the error of a result is measured in.
static double error_scale(const Operation *operation, const Evaluation *e, double x)
{
    if (is_fused(operation))
        return fmax(fabs(x), fmax(fabs(float_a(e) * float_b(e)),
                                  e->flags & FLAG_LOOSE ? fabs(float_c(e)) : 0));
    if (is_sum(operation))
        return e->flags & FLAG_LOOSE ? fmax(fabs(x), fmax(fabs(float_a(e)), fabs(float_b(e))))
                                     : fabs(x);
    if (operation->id == OP_LIBRARY_RESULT)
        return fabs(x) * (e->type.width < 32      ? 1
                          : e->flags & FLAG_LOOSE ? LOOSE_LIBRARY_ULPS
                                                  : LIBRARY_ULPS);
    return operation->traits & TRAIT_APPROXIMATE && x != 0
               ? fmax(fabs(x), sensitivity(operation, e, x))
               : fabs(x);
}

// A few units in the last place of `scale`.
static Word step_away(const Evaluation *e, double x, double scale)
{
    double widening = !e->perturbation.is_wide ? 1 : e->type.width < 32 ? 6 : 128;
    double steps = (double)(1 + stir(e->perturbation.key, 0) / 2 % MAX_STEPS) * widening;
    double unit = fmax(ldexp(scale, -(int)float_fraction_bits(e->type)), float_decode(1, e->type));
    return float_result(e, x + (chooses(e, CHOICE_STEP) ? steps : -steps) * unit);
}

static Word round_otherwise(const Operation *operation, Evaluation *e, Word bits)
{
    e->marks |= MARK_FLOAT;
    if (!e->perturbation.direction)
        return bits;
    if (is_unbounded(operation, e, bits))
        return unbounded(e, bits);
    double x = float_decode(bits, e->type), scale = isfinite(x) ? error_scale(operation, e, x) : 0;
    return scale == 0 ? bits : step_away(e, x, scale);
}

// No perturbation is likely to make two numbers equal, but another rounding may.
static bool may_become_equal(const Operation *operation, const Evaluation *e)
{
    const double near = 0x1p-10;
    bool tests_equality =
        operation->id == OP_FCMP &&
        compare_floats(e->immediate, 0, 1) == compare_floats(e->immediate, 1, 0) &&
        compare_floats(e->immediate, 0, 1) != compare_floats(e->immediate, 0, 0);
    if (!tests_equality || !((e->in[0].marks | e->in[1].marks) & MARK_FLOAT))
        return false;
    double a = float_a(e), b = float_b(e);
    return a != b && fabs(a - b) < near * (a == 0 || b == 0 ? 1 : fmin(fabs(a), fabs(b)));
}

// A product that was rounded to zero gives its sign to a sum with zero, once they are fused.
static bool adds_underflow(const Operation *operation, const Evaluation *e)
{
    if (operation->id == OP_FMULADD)
        return float_c(e) == 0 && float_a(e) != 0 && float_b(e) != 0 &&
               float_class(float_result(e, float_a(e) * float_b(e)), e->type) & CLASS_ZERO;
    return is_sum(operation) && e->flags & FLAG_RELAXED && float_a(e) == 0 && float_b(e) == 0 &&
           (e->in[0].marks | e->in[1].marks) & MARK_FLOAT;
}

Word float_leave_open(const Operation *operation, Evaluation *e, Word bits, bool is_ambiguous)
{
    if (!is_float(e->type))
        return is_ambiguous || (e->perturbation.is_wide && may_become_equal(operation, e))
                   ? unbounded(e, bits)
                   : bits;
    // It may become a - trunc(a / b) * b, which jumps with the last bit of the quotient.
    if (operation->id == OP_FREM && e->flags & FLAG_LOOSE)
        return unbounded(e, bits);
    // It may become exp2(b * log2(a)), which has no value for a negative base.
    if (operation->id == OP_POWER && e->flags & FLAG_LOOSE && signbit(float_a(e)))
        return unbounded(e, bits);
    FloatClass class = float_class(bits, e->type);
    // A quotient that is refined from a reciprocal loses the sign of a zero.
    if (is_ambiguous || adds_underflow(operation, e) ||
        (operation->id == OP_FDIV && e->flags & FLAG_LOOSE && class & CLASS_ZERO &&
         float_a(e) == 0 && !is_extreme(e->b, e->type)))
        return class & CLASS_ZERO
                   ? with_either_sign(e, e->perturbation.direction ? 0 : bits, e->type, CHOICE_SIGN)
                   : unbounded(e, bits);
    bool is_open = (e->flags & FLAG_RELAXED || operation->traits & TRAIT_APPROXIMATE) &&
                   !(e->flags & FLAG_FIXED);
    if (is_open && !is_exact(operation, e, bits))
        bits = round_otherwise(operation, e, bits);
    bool makes_nan = class & CLASS_NAN &&
                     (!(operation->traits & TRAIT_BITWISE) || operation->id == OP_LIBRARY_RESULT);
    if (!makes_nan)
        return bits;
    // The sign is chosen and not flipped, or two operations in a row would undo each other.
    if (e->perturbation.direction)
        bits &= ~sign_bit(e->type.width);
    return with_either_sign(e, bits, e->type, CHOICE_SIGN) ^
           (e->perturbation.direction
                ? random_bits(e->perturbation.key, float_fraction_bits(e->type) - 1)
                : 0);
}

Lane float_leave_sum_open(Lane sum, ScalarType type, double bound, Perturbation perturbation)
{
    Evaluation e = {.type = type, .perturbation = perturbation, .marks = MARK_FLOAT};
    if (float_class(float_encode(bound, type), type) & (CLASS_NAN | CLASS_INFINITY))
        unbounded(&e, sum.bits);
    else if (perturbation.direction)
        sum.bits = step_away(&e, float_decode(sum.bits, type), bound);
    return with_marks(sum, e.marks, type.width);
}
