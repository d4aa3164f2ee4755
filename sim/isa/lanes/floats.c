#include "sim/isa/lanes/lane_types.h"

#define SAME_TYPE(function, x) _Generic(x, float: function##f, default: (function))(x)
// A double holds a product of halves plus a half, wherever that could matter to its rounding.
#define FMA(a, b, c) _Generic(a, float: fmaf, default: fma)(a, b, c)

typedef enum { NAN_LOSES, NAN_WINS } NanRule;

// In IEEE mode a signalling NaN always wins.
static uint64_t extreme(const LaneWork *w, uint64_t a, uint64_t b, NanRule rule, bool greatest)
{
    ScalarType type = alu_scalar_type(w->row->in[0]);
    FloatClass first = float_class(a, type), second = float_class(b, type);
    uint64_t quiet = sign_bit(float_fraction_bits(type));
    if ((rule == NAN_WINS || w->mode >> MODE_IEEE & 1) && (first | second) & CLASS_SIGNALLING_NAN)
        return (first == CLASS_SIGNALLING_NAN ? a : b) | quiet;
    if (first & CLASS_NAN && second & CLASS_NAN)
        return w->gfx >= 0x1200 ? a | quiet : a;
    if ((first | second) & CLASS_NAN)
        return (first & CLASS_NAN) == 0 ? (rule == NAN_WINS ? b : a) : (rule == NAN_WINS ? a : b);
    double x = float_decode(a, type), y = float_decode(b, type);
    return (x == y ? signbit(x) != 0 : x < y) != greatest ? a : b;
}

static uint64_t lesser(const LaneWork *w, uint64_t a, uint64_t b, NanRule rule)
{
    return extreme(w, a, b, rule, false);
}

static uint64_t greater(const LaneWork *w, uint64_t a, uint64_t b, NanRule rule)
{
    return extreme(w, a, b, rule, true);
}

static uint64_t median(const LaneWork *w, uint64_t a, uint64_t b, uint64_t c)
{
    AluType type = w->row->in[0];
    if (isnan(decode_bits(a, type)) || isnan(decode_bits(b, type)) || isnan(decode_bits(c, type)))
        return lesser(w, lesser(w, a, b, NAN_LOSES), c, NAN_LOSES);
    double most = decode_bits(greater(w, greater(w, a, b, NAN_LOSES), c, NAN_LOSES), type);
    return most == decode_bits(a, type)   ? greater(w, b, c, NAN_LOSES)
           : most == decode_bits(b, type) ? greater(w, a, c, NAN_LOSES)
                                          : greater(w, a, b, NAN_LOSES);
}

// It is rounded, and flushed if it is subnormal.
static inline float legacy_product(float a, float b)
{
    float product = a == 0 || b == 0 ? 0 : a * b;
    return fpclassify(product) == FP_SUBNORMAL ? copysignf(0, product) : product;
}

// Rounds towards zero and saturates; a NaN gives 0.
static inline int64_t to_integer(double value, AluType type)
{
    double least = (double)saturate(INT64_MIN, type), most = (double)saturate(INT64_MAX, type);
    double fitting = isnan(value) ? 0 : CLAMP(value, least, most);
    return type == ALU_U32 ? (int64_t)fitting : (int32_t)fitting;
}

// `scaled` is the denominator or the numerator. With `flag`, whether the quotient is scaled.
static uint64_t division_scale(const LaneWork *w, uint64_t scaled, uint64_t denominator,
                               uint64_t numerator, bool flag)
{
    ScalarType type = alu_scalar_type(w->row->in[0]);
    Evaluation e = {numerator,    denominator,    scaled == numerator,
                    .type = type, .source = type, .immediate = flag};
    return operation_with_id((const Operation *[]){step_operations, NULL}, OP_DIV_SCALE)
        ->meaning(&e);
}

static uint64_t widen(const LaneWork *w, uint32_t bits, SmallFloat format, unsigned count,
                      AluType to, uint32_t scale)
{
    return small_floats_widen(bits, small_float_on(w->gfx, format), count, alu_scalar_type(to),
                              scale, w->mode >> MODE_HALF_OVERFLOW & 1);
}

static uint32_t narrow(const LaneWork *w, uint64_t pair, AluType from, SmallFloat format,
                       uint32_t scale)
{
    return small_floats_narrow(pair, alu_scalar_type(from), small_float_on(w->gfx, format), scale,
                               w->mode >> MODE_HALF_OVERFLOW & 1);
}

uint32_t OF_KIT(encode_half)(double value, uint32_t mode)
{
    enum { TO_NEAREST, UPWARDS, DOWNWARDS };
    unsigned rounding = mode >> MODE_ROUND_OTHERS & 3;
    uint32_t bits = encode_bits(value, ALU_F16);
    if (rounding != TO_NEAREST && isfinite(value)) {
        double nearest = fabs(decode_bits(bits, ALU_F16));
        bool outwards = rounding == (signbit(value) ? DOWNWARDS : UPWARDS);
        bits += outwards ? nearest < fabs(value) : -(nearest > fabs(value));
    }
    return float_saturate(bits, HALF_TYPE, mode >> MODE_HALF_OVERFLOW & 1 && isfinite(value));
}

#define ROWS "sim/isa/lanes/float_rows.h"
#define TABLE OF_KIT(float_rows)
#include "sim/isa/lanes/lane_function.h"
#include "sim/value/small_floats.h"
