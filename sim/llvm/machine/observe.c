// The ops that exist only for observers.
#include "sim/llvm/machine/handlers.h"

static inline Interest interest_in(Interest *const *interests, const Op *op)
{
    return interests[op->immediate >> 32][(uint32_t)op->immediate];
}

const Op *run_observe(Wave *wave, const Op *op)
{
    ObserverList observers = wave->worker->options.observers;
    Sample sample = {
        wave, op_site(op), wave->exec, op->inputs.count, op->inputs.regs, ir_wave(wave)->registers};
    for (size_t i = 0; i < observers.count; i++) {
        const Observer *observer = &observers.items[i];
        Interest interest =
            observer->interest ? interest_in(observer->interest, op) : INTEREST_ALWAYS;
        if (observer->value && interest != INTEREST_NONE &&
            (interest == INTEREST_ALWAYS || !sample_is_plainly_uniform(&sample)))
            observer->value(observer->context, &sample);
    }
    return op + 1;
}

static inline bool needs_no_look(const Wave *wave, const Op *op, Interest interest)
{
    if (interest != INTEREST_UNLESS_UNIFORM || op->inputs.count != 1)
        return interest == INTEREST_NONE;
    Reg shown = op->inputs.regs[0];
    return register_is_plainly_uniform(wave_register(wave, shown), shown.type, wave->exec);
}

void run_sparing_observer(Wave *wave, const Op *op, Interest *const *interests)
{
    while (op) {
        op = op->run(wave, op);
        while (op && op->run == run_observe && needs_no_look(wave, op, interest_in(interests, op)))
            op++;
    }
}

const Op *run_observe_block(Wave *wave, const Op *op)
{
    NOTIFY(wave, block, wave, op_site(op));
    return op + 1;
}

const Op *run_fence(Wave *wave, const Op *op)
{
    if (wave->events & EVENT_FENCE)
        NOTIFY(wave, fence, wave, op_site(op), op->order);
    return op + 1;
}
