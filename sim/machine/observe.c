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
        if (!register_is_plainly_uniform(wave_register(sample->wave, reg), reg.type, sample->exec))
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

const Op *run_observe(Wave *wave, const Op *op)
{
    const Observer *observer = &wave->worker->observer;
    const IrValue *value = op->origin;
    Interest interest = observer->interest
                            ? observer->interest[value->function->index][value->index]
                            : INTEREST_ALWAYS;
    if (interest == INTEREST_NONE || !observer->value)
        return op + 1;
    Sample sample = {wave, value, wave->exec, op->inputs.count, op->inputs.regs};
    if (interest == INTEREST_ALWAYS || !sample_is_plainly_uniform(&sample))
        observer->value(observer->context, &sample);
    return op + 1;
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
