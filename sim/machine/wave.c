#include "sim/machine/wave.h"

#include "ir/position.h"

Lane wave_garbage(const Wave *wave, const Op *op, unsigned lane, Marks marks)
{
    uint64_t key = stir(wave->worker->launch->inventor.seed, op->origin->index);
    return garbage_lane(stir(key, wave->place.first_item + lane), marks, op->result.type.width);
}

static const IrValue *innermost_in_main_file(const Wave *wave, const Op *op)
{
    const IrValue *at = op->origin;
    for (const Frame *frame = wave->frame; !ir_is_in_main_file(at); frame = frame->caller) {
        if (!frame || !frame->call)
            return op->origin;
        at = frame->call->origin;
    }
    return at;
}

G_GNUC_PRINTF(5, 0)
static Fault describe(const Wave *wave, const Op *op, unsigned lane, FaultKind kind,
                      const char *format, va_list arguments)
{
    // Only one thread may ask LLVM for positions, and a shared run gives up at a fault anyway.
    if (wave->worker->lock)
        return (Fault){.kind = kind};
    Fault fault = {.kind = kind,
                   .instruction = op->origin,
                   .in_main_file = innermost_in_main_file(wave, op),
                   .place = wave->place,
                   .lane = lane};
    g_vsnprintf(fault.message, sizeof fault.message, format, arguments);
    return fault;
}

const Op *wave_fault(Wave *wave, const Op *op, unsigned lane, FaultKind kind, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    wave->worker->outcome->stop = describe(wave, op, lane, kind, format, arguments);
    va_end(arguments);
    return NULL;
}

void wave_report(Wave *wave, const Op *op, unsigned lane, FaultKind kind, const char *format, ...)
{
    Worker *worker = wave->worker;
    if (worker->options.mode != MODE_DIAGNOSING ||
        !g_hash_table_add(worker->noted, (void *)op->origin))
        return;
    va_list arguments;
    va_start(arguments, format);
    Fault fault = describe(wave, op, lane, kind, format, arguments);
    va_end(arguments);
    g_array_append_val(worker->outcome->reports, fault);
}

bool wave_may_rely_on(Wave *wave, const Op *op, unsigned lane, Marks marks, const char *use)
{
    wave->worker->outcome->control_marks |= marks;
    if (!(marks & MARKS_UNDEFINED))
        return true;
    RunMode mode = wave->worker->options.mode;
    const char *source =
        marks & MARK_STALE ? "a read of an inactive lane" : "an uninitialised value";
    if (marks & MARK_UNMODELLED) {
        wave_fault(wave, op, lane, FAULT_UNMODELLED, "%s rests on something not modelled", use);
    } else if (marks & MARK_POISON) {
        wave_fault(wave, op, lane, FAULT_POISON, "%s rests on poison", use);
    } else if (mode == MODE_JUDGING) {
        wave_fault(wave, op, lane, FAULT_UNINITIALISED, "%s rests on %s", use, source);
    } else {
        wave_report(wave, op, lane, FAULT_UNINITIALISED, "%s rests on %s", use, source);
        return true;
    }
    return false;
}

void wave_note(Wave *wave, const Op *op, GPtrArray *list)
{
    if (g_hash_table_add(wave->worker->noted, (void *)op->origin))
        g_ptr_array_add(list, (void *)op->origin);
}

Lane wave_uniform_operand(Wave *wave, const Op *op, Reg reg, unsigned position)
{
    Lane result = wave_read(wave, reg, first_lane(wave->exec));
    if (register_is_uniform(wave_register(wave, reg), reg.type, wave->exec))
        return result;
    NonuniformOperand found = {op->origin, position, reg.type, .lanes = {NO_LANE, NO_LANE}};
    FOR_EACH_LANE (lane, wave->exec) {
        Lane value = wave_read(wave, reg, lane);
        result = with_marks(result, value.marks, reg.type.width);
        int side = found.lanes[0] != NO_LANE;
        if (is_defined(value) && found.lanes[side] == NO_LANE &&
            (!side || value.bits != found.values[0].bits)) {
            found.lanes[side] = lane;
            found.values[side] = value;
        }
    }
    wave->worker->outcome->control_marks |= result.marks & MARKS_UNDEFINED;
    if (found.lanes[1] == NO_LANE)
        return result;
    const Observer *observer = &wave->worker->observer;
    if (observer->nonuniform_operand)
        observer->nonuniform_operand(observer->context, wave, &found);
    return with_marks(result, MARK_UNDEF, reg.type.width);
}
