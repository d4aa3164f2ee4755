#include "sim/llvm/machine/linear.h"

#include "sim/llvm/machine/handlers.h"

// Lines stay below these, so that sums of two and their last lanes cannot wrap 64 bits.
static const uint64_t value_limit = (uint64_t)1 << 62, stride_limit = (uint64_t)1 << 32;

static __attribute__((noinline)) const Op *run_on_stored_lanes(Wave *wave, const Op *op)
{
    for (unsigned i = 0; i < op->operand_count; i++) {
        Register *source = wave_register(wave, op->operands[i]);
        if (source->form == FORM_LINEAR_ONLY)
            register_store_line(source, op->operands[i].type);
    }
    return op->inner(wave, op);
}

// An operand that is linear, or uniform. One that is uniform has no stride, and may be negative.
static inline bool read_line(const Wave *wave, Reg reg, LaneLine *line)
{
    const Register *source = wave_register(wave, reg);
    unsigned padding = 64 - reg.type.width;
    int64_t bits;
    memcpy(&bits, source->lanes, sizeof bits);
    *line = register_is_linear(source)
                ? source->line
                : (LaneLine){(int64_t)((uint64_t)bits << padding) >> padding};
    return source->form != FORM_LANES;
}

// False unless one of the first two operands is linear, and the other linear or uniform.
static inline bool read_lines(const Wave *wave, const Op *op, LaneLine *a, LaneLine *b)
{
    return read_line(wave, op->operands[0], a) && read_line(wave, op->operands[1], b) &&
           a->stride | b->stride;
}

static inline bool is_negative(LaneLine line)
{
    return (int64_t)line.first < 0;
}

static inline bool can_hold(ScalarType type, LaneLine line)
{
    return line.first < value_limit && line.stride - 1 < stride_limit &&
           !(lane_line_at(line, MAX_LANES - 1) >> (type.width - 1));
}

static inline const Op *finish_line(Wave *wave, const Op *op, LaneLine line)
{
    if (!can_hold(op->result.type, line) || must_keep(wave, op))
        return run_on_stored_lanes(wave, op);
    Register *result = wave_register(wave, op->result);
    result->marked = 0;
    result->form = FORM_LINEAR_ONLY;
    result->line = line;
    if (op->needs_lanes)
        register_store_line(result, op->result.type);
    return op + 1;
}

static inline const Op *finish_truth(Wave *wave, const Op *op, Mask truth)
{
    wave_set_truth(wave, op, truth);
    return op + 1;
}

static const Op *work_item_id(Wave *wave, const Op *op)
{
    const Register *ids = ir_wave(wave)->item_ids[op->immediate];
    return ids && register_is_linear(ids) && !(wave->exec & ~wave->launched)
               ? finish_line(wave, op, ids->line)
               : op->inner(wave, op);
}

// No lane is negative, so that all casts and their flags agree.
static const Op *same(Wave *wave, const Op *op)
{
    const Register *source = wave_register(wave, op->operands[0]);
    return register_is_linear(source) ? finish_line(wave, op, source->line) : op->inner(wave, op);
}

static const Op *poison_unless(Wave *wave, const Op *op)
{
    const Register *holds = wave_register(wave, op->operands[1]);
    return (holds->marked | ~holds->truth) & wave->exec ? run_on_stored_lanes(wave, op)
                                                        : same(wave, op);
}

static inline LaneLine sum_of(LaneLine a, LaneLine b)
{
    return (LaneLine){a.first + b.first, a.stride + b.stride};
}

static const Op *add(Wave *wave, const Op *op)
{
    LaneLine a, b;
    if (!read_lines(wave, op, &a, &b) ||
        (op->flags & FLAG_NO_UNSIGNED_WRAP && (is_negative(a) || is_negative(b))))
        return run_on_stored_lanes(wave, op);
    return finish_line(wave, op, sum_of(a, b));
}

static const Op *subtract(Wave *wave, const Op *op)
{
    LaneLine a, b;
    if (!read_lines(wave, op, &a, &b) || b.stride || is_negative(b))
        return run_on_stored_lanes(wave, op);
    return finish_line(wave, op, (LaneLine){a.first - b.first, a.stride});
}

// A line that no register can hold if the product is too large, or either factor is negative.
static inline LaneLine scaled(LaneLine line, uint64_t factor)
{
    bool is_small = factor < stride_limit / 4 && line.first < stride_limit;
    return is_small ? (LaneLine){line.first * factor, line.stride * factor}
                    : (LaneLine){value_limit};
}

static const Op *multiply(Wave *wave, const Op *op)
{
    LaneLine a, b;
    if (!read_lines(wave, op, &a, &b) || (a.stride && b.stride))
        return run_on_stored_lanes(wave, op);
    return finish_line(wave, op, a.stride ? scaled(a, b.first) : scaled(b, a.first));
}

static const Op *shift_left(Wave *wave, const Op *op)
{
    LaneLine a, b;
    if (!read_lines(wave, op, &a, &b) || b.stride || b.first >= op->result.type.width)
        return run_on_stored_lanes(wave, op);
    return finish_line(wave, op, scaled(a, (uint64_t)1 << b.first));
}

// All bits up to the highest that a lane has.
static inline uint64_t bits_in_use(LaneLine line)
{
    return UINT64_MAX >> __builtin_clzll(lane_line_at(line, MAX_LANES - 1));
}

static const Op *bit_and(Wave *wave, const Op *op)
{
    LaneLine a, b;
    if (!read_lines(wave, op, &a, &b) || b.stride || bits_in_use(a) & ~b.first)
        return run_on_stored_lanes(wave, op);
    return finish_line(wave, op, a);
}

static const Op *bit_or(Wave *wave, const Op *op)
{
    LaneLine a, b;
    if (!read_lines(wave, op, &a, &b) || (a.stride && b.stride) ||
        (a.stride ? bits_in_use(a) & b.first : bits_in_use(b) & a.first))
        return run_on_stored_lanes(wave, op);
    return finish_line(wave, op, sum_of(a, b));
}

// The pointers only rise, so the first before the step and the last after it tell for all.
static inline bool stays_in_bounds(const Wave *wave, unsigned space, LaneLine from, LaneLine to)
{
    uint64_t least = lane_line_at(from, first_lane(wave->exec));
    Address address = address_of(least, space);
    const Object *object = view_find(&wave->memory, address);
    if (!object)
        return false;
    uint64_t offset = address.value - object->base;
    return offset <= object->limit &&
           lane_line_at(to, last_lane(wave->exec)) - least <= object->limit - offset;
}

static const Op *advance(Wave *wave, const Op *op)
{
    LaneLine base, index;
    if (!read_lines(wave, op, &base, &index) || is_negative(base))
        return run_on_stored_lanes(wave, op);
    LaneLine moved = sum_of(base, scaled(index, op->immediate));
    if (op->flags & FLAG_IN_BOUNDS && !stays_in_bounds(wave, op->result.type.space, base, moved))
        return run_on_stored_lanes(wave, op);
    return finish_line(wave, op, moved);
}

static inline Mask lanes_below(LaneLine line, uint64_t bound)
{
    if (bound <= line.first)
        return 0;
    if (bound > lane_line_at(line, MAX_LANES - 1))
        return ~(Mask)0;
    uint64_t distance = bound - 1 - line.first;
    return ~(Mask)0 >> (MAX_LANES - 1 - (line.stride == 1 ? distance : distance / line.stride));
}

static const Op *compare(Wave *wave, const Op *op)
{
    LaneLine a, b;
    if (!read_lines(wave, op, &a, &b) || (a.stride && b.stride) || is_negative(a) || is_negative(b))
        return run_on_stored_lanes(wave, op);
    Mask less = a.stride ? lanes_below(a, b.first) : ~lanes_below(b, a.first + 1),
         greater = a.stride ? ~lanes_below(a, b.first + 1) : lanes_below(b, a.first);
    switch (op->immediate) {
    case INT_EQ: return finish_truth(wave, op, ~(less | greater));
    case INT_NE: return finish_truth(wave, op, less | greater);
    case INT_ULT:
    case INT_SLT: return finish_truth(wave, op, less);
    case INT_UGT:
    case INT_SGT: return finish_truth(wave, op, greater);
    case INT_ULE:
    case INT_SLE: return finish_truth(wave, op, ~greater);
    default: return finish_truth(wave, op, ~less);
    }
}

static const Op *in_range(Wave *wave, const Op *op)
{
    LaneLine value, low, high;
    if (!read_lines(wave, op, &value, &low) || !read_line(wave, op->operands[2], &high) ||
        low.stride || high.stride || low.first >= high.first || is_negative(high))
        return run_on_stored_lanes(wave, op);
    return finish_truth(wave, op, lanes_below(value, high.first) & ~lanes_below(value, low.first));
}

static bool can_be_linear(ScalarType type)
{
    return (type.kind == KIND_INTEGER || type.kind == KIND_POINTER) && type.width > 1 &&
           type.width <= 64;
}

static Handler *for_operation(const Op *op)
{
    const Operation *operation = op->detail;
    bool is_wide = can_be_linear(op->result.type);
    if (operation->id == OP_POISON_UNLESS)
        return poison_unless;
    for (unsigned i = 1; i < op->operand_count; i++)
        if (!can_be_linear(op->operands[i].type))
            return NULL;
    switch (operation->id) {
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC: return is_wide ? same : NULL;
    case OP_ADD: return add;
    case OP_SUB: return subtract;
    case OP_MUL: return multiply;
    case OP_SHL: return shift_left;
    case OP_AND: return bit_and;
    case OP_OR: return bit_or;
    case OP_GETELEMENTPTR: return op->immediate ? advance : NULL;
    case OP_ICMP: return op->operands[0].type.kind == KIND_INTEGER ? compare : NULL;
    case OP_IN_RANGE: return in_range;
    default: return NULL;
    }
}

Handler *linear_handler(const Op *op)
{
    if (op->reference == run_work_item_id)
        return work_item_id;
    if (!can_be_linear(op->operands[0].type))
        return NULL;
    if (op->reference == run_copy || op->reference == run_freeze)
        return same;
    return op->reference == run_lanewise ? for_operation(op) : NULL;
}

bool linear_operand_may_lack_lanes(const Op *op, unsigned operand)
{
    return operand == 0 &&
           (op->reference == run_load || op->reference == run_store ||
            op->reference == run_atomic_update || op->reference == run_require_defined);
}
