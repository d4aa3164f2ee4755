#include "sim/value/operation.h"

#include "sim/value/open_floats.h"

const Operation *const operation_tables[] = {VALUE_OPERATION_TABLES, NULL};

const Operation *operation_find(const Operation *const *tables, const char *intrinsic,
                                size_t length)
{
    for (; *tables; tables++)
        for (const Operation *row = *tables; row->meaning; row++)
            if (is_named(row->intrinsic, intrinsic, length))
                return row;
    return NULL;
}

const Operation *operation_with_id(const Operation *const *tables, OperationId id)
{
    for (; *tables; tables++)
        for (const Operation *row = *tables; row->meaning; row++)
            if (row->id == id)
                return row;
    return NULL;
}

// An infinity that comes from one, or from a zero, is a true one. LLVM's folder knows no such mode.
static Word saturate_half(Evaluation *e, const ScalarType *types, Word result)
{
    bool overflows = true;
    for (unsigned i = 0; i < e->count; i++)
        overflows &= !is_float(types[i]) || !(float_class(e->in[i].bits, types[i]) &
                                              (CLASS_INFINITY | (i < 2 ? CLASS_ZERO : 0)));
    Word saturated = float_saturate(result, e->type, overflows);
    e->marks |= saturated != result ? MARK_FLOAT : 0;
    return saturated;
}

Lane operation_evaluate(const Operation *operation, Evaluation *e, const ScalarType *types)
{
    Word *const bits[] = {&e->a, &e->b, &e->c, &e->d};
    Marks incoming = 0;
    for (unsigned i = 0; i < e->count; i++) {
        *bits[i] = operation->traits & TRAIT_CHOOSES
                       ? e->in[i].bits
                       : float_screen(operation, e, e->in[i].bits, types[i], false);
        incoming |= e->in[i].marks;
    }
    Marks screened = e->marks;
    e->marks = 0;
    Word result = operation->meaning(e) & low_bits(e->type.width);
    if (e->saturates && e->type.kind == KIND_HALF &&
        !(operation->traits & (TRAIT_BITWISE | TRAIT_PACKED)))
        result = saturate_half(e, types, result);
    bool is_ambiguous = e->marks & MARK_FLOAT;
    e->marks |= screened;
    if (e->flags & FLAG_TRACK_NONDETERMINISM)
        result = float_leave_open(operation, e, result, is_ambiguous);
    result = float_screen(operation, e, result, e->type, true);
    if (!(e->flags & FLAG_TRACK_NONDETERMINISM))
        e->marks &= ~MARKS_NONDETERMINISTIC;
    Lane lane = with_marks(defined_lane(result), incoming | e->marks, e->type.width);
    return incoming && operation->rule ? operation->rule(e, lane, e->marks) : lane;
}

Lane operation_combine(const Operation *operation, ScalarType type, OpFlags flags,
                       Perturbation perturbation, Lane a, Lane b)
{
    Evaluation e = {.in = (Lane[]){a, b},
                    .count = 2,
                    .type = type,
                    .source = type,
                    .second = type,
                    .width = type.width,
                    .flags = flags,
                    .perturbation = perturbation};
    return operation_evaluate(operation, &e, (ScalarType[]){type, type});
}

Lane operation_move_undefined(const Evaluation *e, Lane result, Meaning *meaning, unsigned data)
{
    for (unsigned i = data; i < e->count; i++)
        if (e->in[i].undefined)
            return result;
    // With a flag, some choice of the undef bits may give poison.
    if (e->flags & (FLAG_NO_UNSIGNED_WRAP | FLAG_NO_SIGNED_WRAP | FLAG_EXACT | FLAG_NON_NEGATIVE))
        return result;
    Evaluation shadow = *e;
    shadow.a = e->in[0].undefined;
    if (data > 1)
        shadow.b = e->in[1].undefined;
    return with_undefined_bits(result, meaning(&shadow) & low_bits(e->type.width));
}
