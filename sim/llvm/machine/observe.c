// The ops that exist only for observers.
#include "sim/llvm/machine/handlers.h"

static inline Interest interest_in(Interest *const *interests, const Op *op)
{
    return interests[op->immediate >> 32][(uint32_t)op->immediate];
}

typedef void SampleCallback(void *context, const Sample *sample);

// `callback` is the offset of one in an Observer.
static inline const Op *show(const Wave *wave, const Op *op, size_t callback)
{
    ObserverList observers = wave->worker->options.observers;
    for (size_t i = 0; i < observers.count; i++) {
        const Observer *observer = &observers.items[i];
        SampleCallback *call = *(SampleCallback *const *)((const char *)observer + callback);
        Interest interest = !call                ? INTEREST_NONE
                            : observer->interest ? interest_in(observer->interest, op)
                                                 : INTEREST_ALWAYS;
        if (interest == INTEREST_NONE || !(wave->exec & ~wave->helpers))
            continue;
        Sample sample = op_sample(wave, op, wave->exec);
        if (interest == INTEREST_ALWAYS || !sample_is_plainly_uniform(&sample))
            call(observer->context, &sample);
    }
    return op + 1;
}

const Op *run_observe(Wave *wave, const Op *op)
{
    return show(wave, op, offsetof(Observer, value));
}

const Op *run_observe_decision(Wave *wave, const Op *op)
{
    return show(wave, op, offsetof(Observer, decision));
}

const Op *run_observe_comparison(Wave *wave, const Op *op)
{
    return show(wave, op, offsetof(Observer, comparison));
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

const Op *run_observe_lockstep(Wave *wave, const Op *op)
{
    NOTIFY(wave, lockstep, wave, op_site(op), op->immediate);
    return op + 1;
}

const Op *run_fence(Wave *wave, const Op *op)
{
    NOTIFY(wave, fence, wave, op_site(op), op->order);
    return op + 1;
}
