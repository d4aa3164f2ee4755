// Operations on integers of more than 128 bits. Marks are of the whole value.
#include "sim/llvm/machine/handlers.h"

static Marks read_operands(const Wave *wave, const Op *op, unsigned lane, WideEvaluation *e,
                           Marks *of_second)
{
    Marks all = 0;
    for (uint32_t i = 0; i < op->inputs.count / 2; i++) {
        Lane low = wave_read(wave, op->inputs.regs[2 * i], lane),
             high = wave_read(wave, op->inputs.regs[2 * i + 1], lane);
        e->in[i] = (Wide){low.bits, high.bits};
        all |= low.marks | high.marks;
        *of_second = i == 1 ? low.marks | high.marks : *of_second;
    }
    return all;
}

static bool divides(const WideOperation *operation)
{
    return operation->id >= OP_UDIV && operation->id <= OP_SREM;
}

// False if the run has ended.
static bool run_lane(Wave *wave, const Op *op, unsigned lane)
{
    const WideCall *call = op->detail;
    WideEvaluation e = call->start;
    Marks of_divisor = 0, marks = read_operands(wave, op, lane, &e, &of_divisor);
    Wide result = wide_evaluate(call->operation, &e);
    if (is_idle_lane(wave, lane))
        marks |= e.undefined_behaviour ? MARK_UNDEF : 0;
    else if (divides(call->operation) &&
             !wave_may_rely_on(wave, op_site(op), lane, of_divisor, "a divisor"))
        return false;
    else if (e.undefined_behaviour &&
             !wave_survives(wave, op_site(op), lane, FAULT_UNDEFINED_BEHAVIOUR, "%s",
                            e.undefined_behaviour))
        return false;
    const Word parts[] = {result.low, result.high,
                          call->operation->overflow == OVERFLOW_SIGNED ? e.wraps_signed
                                                                       : e.wraps_unsigned};
    for (uint32_t i = 0; i < op->outputs.count && i < G_N_ELEMENTS(parts); i++)
        wave_write(wave, op->outputs.regs[i], lane,
                   with_marks(defined_lane(parts[i]), marks | (e.is_poison ? MARK_POISON : 0),
                              op->outputs.regs[i].type.width));
    return true;
}

const Op *run_wide(Wave *wave, const Op *op)
{
    enum { STEPS_PER_LANE = 8 };
    wave_count_lane_steps(wave, (uint64_t)STEPS_PER_LANE * count_lanes(wave->exec));
    FOR_EACH_LANE (lane, wave->exec)
        if (!run_lane(wave, op, lane))
            return NULL;
    return op + 1;
}
