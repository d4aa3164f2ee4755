#include "sim/llvm/machine/lanewise.h"

#include "sim/llvm/machine/handlers.h"

const Operation *const lanewise_tables[] = {VALUE_OPERATION_TABLES, pointer_operations,
                                            resource_operations, NULL};

const Operation *lanewise_operation(OperationId id)
{
    const Operation *operation = operation_with_id(lanewise_tables, id);
    g_assert(operation);
    return operation;
}

Evaluation lanewise_prepare(const Op *op, const Lane *operands, const EvaluationContext *context)
{
    return (Evaluation){.in = operands,
                        .count = op->operand_count,
                        .type = op->result.type,
                        .source = op->operands[0].type,
                        .second = op->operands[1].type,
                        .width = op->operands[0].type.width,
                        .flags = op->flags,
                        .immediate = op->immediate,
                        .gfx = context->program->target.gfx,
                        .as_on_gpu = context->program->uses_libraries && context->wave &&
                                     context->wave->worker->options.mode == MODE_DIAGNOSING,
                        .saturates = context->wave && ir_wave(context->wave)->saturates,
                        .perturbation =
                            context->wave ? op_perturbation(context->wave, op) : (Perturbation){0},
                        .context = context};
}

Lane lanewise_evaluate(const Op *op, const Lane *operands, const EvaluationContext *context,
                       Evaluation *e)
{
    ScalarType types[MAX_LANEWISE_OPERANDS] = {0};
    for (unsigned i = 0; i < op->operand_count; i++)
        types[i] = op->operands[i].type;
    *e = lanewise_prepare(op, operands, context);
    return operation_evaluate(op->detail, e, types);
}

// Evaluates one lane. False if that ends the run.
static bool run_lane(Wave *wave, const Op *op, unsigned lane, Lane *result)
{
    const Operation *operation = op->detail;
    Lane operands[MAX_LANEWISE_OPERANDS] = {0};
    for (unsigned i = 0; i < op->operand_count; i++)
        operands[i] = wave_read(wave, op->operands[i], lane);
    Evaluation e;
    *result = lanewise_evaluate(op, operands, &(EvaluationContext){wave_program(wave), wave}, &e);
    const char *undefined_behaviour = e.undefined_behaviour;
    if (e.unmodelled)
        wave_note_gap(wave, op_site(op), e.unmodelled);
    if (is_idle_lane(wave, lane)) {
        *result = with_marks(*result, undefined_behaviour ? MARK_UNDEF : 0, op->result.type.width);
        return true;
    }
    if (operation->traits & TRAIT_DIVIDES && !is_defined(operands[1]) &&
        !wave_may_rely_on(wave, op_site(op), lane, operands[1].marks, "a divisor"))
        return false;
    return !undefined_behaviour || wave_survives(wave, op_site(op), lane, FAULT_UNDEFINED_BEHAVIOUR,
                                                 "%s", undefined_behaviour);
}

const Op *run_lanewise_in(Wave *wave, const Op *op, Mask lanes)
{
    wave_count_lane_steps(wave, count_lanes(lanes));
    if (op->flags & FLAG_TRACK_NONDETERMINISM)
        wave_count_overhead_steps(wave, count_lanes(lanes));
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
    bool uniform = !wave->outer_exec && !wave->helpers;
    for (unsigned i = 0; i < op->operand_count && uniform; i++)
        uniform = register_is_plainly_uniform(wave_register(wave, op->operands[i]),
                                              op->operands[i].type, wave->exec);
    if (!uniform)
        return run_lanewise_in(wave, op, wave->exec);
    wave_count_overhead_steps(wave, 1);
    Lane result;
    if (!run_lane(wave, op, first_lane(wave->exec), &result))
        return NULL;
    wave_fill(wave, op, result);
    return op + 1;
}
