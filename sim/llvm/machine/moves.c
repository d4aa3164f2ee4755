// Ops that move values, or change their marks, without computing.
#include "sim/llvm/machine/handlers.h"
#include "sim/llvm/machine/schedule.h"

const Op *run_copy(Wave *wave, const Op *op)
{
    register_copy(wave_register(wave, op->result), wave_register(wave, op->operands[0]),
                  op->result.type, wave->exec, must_keep(wave, op));
    return op + 1;
}

const Op *run_first_lane(Wave *wave, const Op *op)
{
    Lane value = wave_read(wave, op->operands[0], first_lane(wave->exec));
    if (op->immediate)
        register_fill(wave_register(wave, op->result), op->result.type, wave->all, false, value);
    else
        wave_fill(wave, op, value);
    return op + 1;
}

const Op *run_freeze(Wave *wave, const Op *op)
{
    run_copy(wave, op);
    bool judging = wave->worker->options.mode == MODE_JUDGING;
    FOR_EACH_LANE (lane, wave_register(wave, op->result)->marked & wave->exec) {
        Lane value = wave_read(wave, op->result, lane);
        if (value.marks & MARK_POISON)
            value = with_marks(value, MARK_UNDEF, op->result.type.width);
        value.marks &= ~MARK_POISON;
        if (!judging && !(value.marks & MARK_UNMODELLED))
            value = with_undefined_bits(value, 0);
        wave_write(wave, op->result, lane, value);
    }
    return op + 1;
}

const Op *run_require_defined(Wave *wave, const Op *op)
{
    // Undef is an over-approximation, so only a judging run may stop for it.
    Marks stopping = wave->worker->options.mode == MODE_JUDGING ? MARKS_UNDEFINED : MARK_POISON;
    // clang puts noundef on nearly every call, and libraries hand poison round only to drop it. A
    // kernel's author hears of the poison that is used.
    if (wave->worker->options.mode == MODE_DIAGNOSING && op->immediate)
        return op + 1;
    FOR_EACH_LANE (lane, wave_register(wave, op->operands[0])->marked & wave->exec) {
        Marks marks = wave_read(wave, op->operands[0], lane).marks;
        // Libraries pass on what they read from other lanes, and then select the valid ones.
        bool is_merely_stale = marks & MARK_STALE && !(marks & MARK_POISON);
        if (marks & stopping && !(marks & MARK_UNMODELLED) && !is_merely_stale &&
            !is_idle_lane(wave, lane) &&
            !wave_may_rely_on(wave, op_site(op), lane, marks, "a noundef value"))
            return NULL;
    }
    return op + 1;
}

const Op *run_assume(Wave *wave, const Op *op)
{
    const Register *condition = wave_register(wave, op->operands[0]);
    FOR_EACH_LANE (lane, wave->exec & ~wave->helpers & (condition->marked | ~condition->truth)) {
        Lane value = wave_read(wave, op->operands[0], lane);
        if (!wave_may_rely_on(wave, op_site(op), lane, value.marks, "an assumption"))
            return NULL;
        if (!value.bits && !wave_survives(wave, op_site(op), lane, FAULT_UNDEFINED_BEHAVIOUR,
                                          "an assumption is false"))
            return NULL;
    }
    return op + 1;
}

const Op *run_scalar_argument(Wave *wave, const Op *op)
{
    wave_fill(wave, op, wave_read_uniform(wave, op, op->operands[0], op->immediate));
    return op + 1;
}

const Op *run_enter_whole_wave(Wave *wave, const Op *op)
{
    wave->outer_exec = wave->exec;
    wave->exec = op->immediate ? whole_quads(wave->exec) : wave->all;
    ir_wave(wave)->keep = 0;
    return op + 1;
}

const Op *run_leave_whole_wave(Wave *wave, const Op *op)
{
    wave_set_exec(wave, wave->outer_exec);
    wave->outer_exec = 0;
    return op + 1;
}

const Op *run_widen(Wave *wave, const Op *op)
{
    // An idle lane most likely sees a scalar register, so it gets those bits, but IR promises none.
    Lane idle = with_marks(wave_read(wave, op->operands[0], first_lane(wave->outer_exec)),
                           op->immediate ? 0 : MARK_UNDEF | MARK_STALE, op->result.type.width);
    FOR_EACH_LANE (lane, wave->all)
        wave_write(wave, op->result, lane,
                   is_idle_lane(wave, lane) ? idle : wave_read(wave, op->operands[0], lane));
    return op + 1;
}

const Op *run_set_saturation(Wave *wave, const Op *op)
{
    Lane value = wave_read_uniform(wave, op, op->operands[0], 1);
    ir_wave(wave)->saturates = value.bits & 1;
    return wave_may_rely_on(wave, op_site(op), first_lane(wave->exec), value.marks,
                            "the MODE register")
               ? op + 1
               : NULL;
}

void wave_leave_unmodelled(Wave *wave, const Op *op, const char *cause, bool has_effect)
{
    wave_note_gap(wave, op_site(op), cause);
    wave->worker->outcome->skipped_effect |= has_effect;
    for (uint32_t i = 0; i < op->outputs.count; i++) {
        Reg result = op->outputs.regs[i];
        FOR_EACH_LANE (lane, wave->exec)
            wave_write(
                wave, result, lane,
                with_marks(defined_lane(0), MARK_UNDEF | MARK_UNMODELLED, result.type.width));
    }
}

const Op *run_unmodelled(Wave *wave, const Op *op)
{
    wave_leave_unmodelled(wave, op, op->detail, op->immediate);
    return op + 1;
}

const Op *run_skip_idiom(Wave *wave, const Op *op)
{
    wave->worker->outcome->skipped_effect = true;
    return op + 1;
}

const Op *run_discard(Wave *wave, const Op *op)
{
    Sample sample = op_sample(wave, op, wave->exec);
    NOTIFY(wave, discarded_store, &sample);
    return op + 1;
}

const Op *run_stop(Wave *wave, const Op *op)
{
    Mask lanes = wave->exec & ~wave->helpers;
    if (!lanes)
        return schedule_end_lanes(wave, op, wave->exec);
    unsigned lane = fault_is_in_kernel(op->immediate) ? first_lane(lanes) : NO_LANE;
    return wave_fault(wave, op_site(op), lane, op->immediate, "%s", (const char *)op->detail);
}
