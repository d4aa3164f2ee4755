// The machine's side of sim/observer.h.
#include "sim/machine/handlers.h"

const Place *wave_place(const Wave *wave)
{
    return &wave->place;
}

unsigned wave_size(const Wave *wave)
{
    return wave->size;
}

Mask wave_exec(const Wave *wave)
{
    return wave->exec;
}

unsigned wave_call_depth(const Wave *wave)
{
    return wave->depth;
}

const IrValue *wave_caller(const Wave *wave, unsigned up)
{
    const Frame *frame = wave->frame;
    while (up--)
        frame = frame->caller;
    return frame->call->origin;
}

ScalarType sample_type(const Sample *sample, uint32_t element)
{
    return sample->elements[element].type;
}

Lane sample_lane(const Sample *sample, uint32_t element, unsigned lane)
{
    return wave_read(sample->wave, sample->elements[element], lane);
}

bool sample_is_plainly_uniform(const Sample *sample)
{
    for (uint32_t i = 0; i < sample->element_count; i++) {
        Reg reg = sample->elements[i];
        if (!register_is_uniform(wave_register(sample->wave, reg), reg.type, sample->exec))
            return false;
    }
    return true;
}

bool sample_has_marks(const Sample *sample)
{
    for (uint32_t i = 0; i < sample->element_count; i++)
        if (wave_register(sample->wave, sample->elements[i])->marked & sample->exec)
            return true;
    return false;
}

static inline Interest interest_in(Interest *const *interests, const Op *op)
{
    return interests[op->immediate >> 32][(uint32_t)op->immediate];
}

const Op *run_observe(Wave *wave, const Op *op)
{
    const Observer *observer = &wave->worker->observer;
    Interest interest = observer->interest ? interest_in(observer->interest, op) : INTEREST_ALWAYS;
    if (interest == INTEREST_NONE || !observer->value)
        return op + 1;
    Sample sample = {wave, op->origin, wave->exec, op->inputs.count, op->inputs.regs};
    if (interest == INTEREST_ALWAYS || !sample_is_plainly_uniform(&sample))
        observer->value(observer->context, &sample);
    return op + 1;
}

static inline bool needs_no_look(const Wave *wave, const Op *op, Interest interest)
{
    if (interest != INTEREST_UNLESS_UNIFORM || op->inputs.count != 1)
        return interest == INTEREST_NONE;
    Reg shown = op->inputs.regs[0];
    return register_is_plainly_uniform(wave_register(wave, shown), shown.type, wave->exec);
}

void run_sparing_observer(Wave *wave, const Op *op)
{
    Interest *const *interests = wave->worker->observer.interest;
    while (op) {
        op = op->run(wave, op);
        while (op && op->run == run_observe && needs_no_look(wave, op, interest_in(interests, op)))
            op++;
    }
}

const Op *run_observe_block(Wave *wave, const Op *op)
{
    const Observer *observer = &wave->worker->observer;
    if (observer->block)
        observer->block(observer->context, wave, op->detail);
    return op + 1;
}

const Op *run_fence(Wave *wave, const Op *op)
{
    const Observer *observer = &wave->worker->observer;
    if (observer->fence)
        observer->fence(observer->context, wave, op->origin);
    return op + 1;
}
