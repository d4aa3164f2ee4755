#include "sim/lanewise/operation.h"

#include "ir/libraries.h"
#include "sim/machine/handlers.h"
#include "sim/machine/wave.h"

const Operation *const operation_tables[] = {
    integer_operations,  cast_operations,     pointer_operations,
    floating_operations, amdgcn_operations,   packed_operations,
    step_operations,     resource_operations, NULL};

const Operation *operation_find(const char *name, size_t length)
{
    for (size_t i = 0; operation_tables[i]; i++)
        for (const Operation *row = operation_tables[i]; row->name; row++)
            if (*row->name == *name && strncmp(row->name, name, length) == 0 && !row->name[length])
                return row;
    return NULL;
}

const Operation *operation_named(const char *name)
{
    const Operation *operation = operation_find(name, strlen(name));
    g_assert(operation);
    return operation;
}

bool gives_what_the_gpu_does(const Evaluation *e)
{
    return e->wave && e->wave->worker->options.mode == MODE_DIAGNOSING &&
           ir_uses_libraries(e->program->module);
}

// Applies what flags and the denormal mode say about a float that enters or leaves an operation.
static Word screen_float(const Operation *operation, Evaluation *e, Word bits, ScalarType type)
{
    if (!is_float(type) || !e->flags)
        return bits;
    FloatClass class = float_class(bits, type);
    if ((e->flags & FLAG_NO_NANS && class & CLASS_NAN) ||
        (e->flags & FLAG_NO_INFINITIES && class & CLASS_INFINITY))
        e->marks |= MARK_POISON;
    if (operation->traits & TRAIT_BITWISE)
        return bits;
    bool flushes = e->flags & (type.kind == KIND_FLOAT ? FLAG_FLUSH_SINGLE : FLAG_FLUSH_OTHERS);
    if (flushes && class & CLASS_SUBNORMAL) {
        e->marks |= MARK_FLOAT;
        return float_flush(bits, type);
    }
    if (class == CLASS_SIGNALLING_NAN)
        e->marks |= MARK_FLOAT;
    return bits;
}

static Lane evaluate(const Operation *operation, Evaluation *e, const ScalarType *types)
{
    Word *const bits[] = {&e->a, &e->b, &e->c, &e->d};
    Marks incoming = 0;
    for (unsigned i = 0; i < e->count; i++) {
        *bits[i] = operation->traits & TRAIT_CHOOSES
                       ? e->in[i].bits
                       : screen_float(operation, e, e->in[i].bits, types[i]);
        incoming |= e->in[i].marks;
    }
    Word result =
        screen_float(operation, e, operation->meaning(e) & low_bits(e->type.width), e->type);
    if (!(e->flags & FLAG_TRACK_NONDETERMINISM))
        e->marks &= ~MARKS_NONDETERMINISTIC;
    else if (e->flags & FLAG_RELAXED || operation->traits & TRAIT_APPROXIMATE ||
             (is_float(e->type) && !(operation->traits & TRAIT_BITWISE) &&
              float_class(result, e->type) & CLASS_NAN))
        e->marks |= MARK_FLOAT;
    Lane lane = with_marks(defined_lane(result), incoming | e->marks, e->type.width);
    return incoming && operation->rule ? operation->rule(e, lane, e->marks) : lane;
}

Evaluation operation_prepare(const Op *op, const Lane *operands, const Wave *wave,
                             const Program *program)
{
    return (Evaluation){.in = operands,
                        .count = op->operand_count,
                        .type = op->result.type,
                        .source = op->operands[0].type,
                        .second = op->operands[1].type,
                        .width = op->operands[0].type.width,
                        .flags = op->flags,
                        .immediate = op->immediate,
                        .wave = wave,
                        .program = program};
}

Lane operation_evaluate(const Op *op, const Lane *operands, const Wave *wave,
                        const Program *program, const char **undefined_behaviour)
{
    ScalarType types[MAX_LANEWISE_OPERANDS] = {0};
    for (unsigned i = 0; i < op->operand_count; i++)
        types[i] = op->operands[i].type;
    Evaluation e = operation_prepare(op, operands, wave, program);
    Lane result = evaluate(op->detail, &e, types);
    *undefined_behaviour = e.undefined_behaviour;
    return result;
}

Lane operation_combine(const Operation *operation, ScalarType type, uint16_t flags, Lane a, Lane b)
{
    Evaluation e = {.in = (Lane[]){a, b},
                    .count = 2,
                    .type = type,
                    .source = type,
                    .second = type,
                    .width = type.width,
                    .flags = flags};
    return evaluate(operation, &e, (ScalarType[]){type, type});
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

// Evaluates one lane. False if that ends the run.
static bool run_lane(Wave *wave, const Op *op, unsigned lane, Lane *result)
{
    const Operation *operation = op->detail;
    Lane operands[MAX_LANEWISE_OPERANDS] = {0};
    for (unsigned i = 0; i < op->operand_count; i++)
        operands[i] = wave_read(wave, op->operands[i], lane);
    const char *undefined_behaviour;
    *result = operation_evaluate(op, operands, wave, wave->worker->program, &undefined_behaviour);
    if (is_idle_lane(wave, lane)) {
        *result = with_marks(*result, undefined_behaviour ? MARK_UNDEF : 0, op->result.type.width);
        return true;
    }
    if (operation->traits & TRAIT_DIVIDES && !is_defined(operands[1]) &&
        !wave_may_rely_on(wave, op, lane, operands[1].marks, "a divisor"))
        return false;
    if (undefined_behaviour)
        wave_fault(wave, op, lane, FAULT_UNDEFINED_BEHAVIOUR, "%s", undefined_behaviour);
    return !undefined_behaviour;
}

const Op *run_lanewise_in(Wave *wave, const Op *op, Mask lanes)
{
    FOR_EACH_LANE (lane, lanes) {
        Lane result;
        if (!run_lane(wave, op, lane, &result))
            return NULL;
        wave_write(wave, op->result, lane, result);
    }
    return op + 1;
}

const Op *run_lanewise(Wave *wave, const Op *op)
{
    bool uniform = !wave->outer_exec;
    for (unsigned i = 0; i < op->operand_count && uniform; i++)
        uniform = register_is_plainly_uniform(wave_register(wave, op->operands[i]),
                                              op->operands[i].type, wave->exec);
    if (!uniform)
        return run_lanewise_in(wave, op, wave->exec);
    Lane result;
    if (!run_lane(wave, op, first_lane(wave->exec), &result))
        return NULL;
    wave_fill(wave, op, result);
    return op + 1;
}
