#include "sim/runtime/wave.h"

G_GNUC_PRINTF(5, 0)
static Fault describe(const Wave *wave, Site site, unsigned lane, FaultKind kind,
                      const char *format, va_list arguments)
{
    // Only one thread may ask about sites, and a shared run gives up at a fault anyway.
    if (wave->worker->lock)
        return (Fault){.kind = kind};
    Fault fault = {.kind = kind,
                   .site = site,
                   .in_main_file = wave_site_in_main_file(wave, site),
                   .place = wave->place,
                   .lane = lane};
    g_vsnprintf(fault.message, sizeof fault.message, format, arguments);
    return fault;
}

void *wave_fault(Wave *wave, Site site, unsigned lane, FaultKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wave->worker->outcome->stop = describe(wave, site, lane, kind, format, arguments);
    va_end(arguments);
    return NULL;
}

G_GNUC_PRINTF(5, 0)
static void report_once(Wave *wave, Site site, unsigned lane, FaultKind kind, const char *format,
                        va_list arguments)
{
    Worker *worker = wave->worker;
    if (worker->options.mode != MODE_DIAGNOSING ||
        !g_hash_table_add(worker->noted, (void *)site.handle))
        return;
    Fault fault = describe(wave, site, lane, kind, format, arguments);
    g_array_append_val(worker->outcome->reports, fault);
}

void wave_report(Wave *wave, Site site, unsigned lane, FaultKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_once(wave, site, lane, kind, format, arguments);
    va_end(arguments);
}

bool wave_survives(Wave *wave, Site site, unsigned lane, FaultKind kind, const char *format, ...)
{
    bool goes_on = wave->worker->options.goes_on_as_gpu;
    va_list arguments;
    va_start(arguments, format);
    if (goes_on)
        report_once(wave, site, lane, kind, format, arguments);
    else
        wave->worker->outcome->stop = describe(wave, site, lane, kind, format, arguments);
    va_end(arguments);
    return goes_on;
}

bool wave_may_rely_on(Wave *wave, Site site, unsigned lane, Marks marks, const char *use)
{
    wave->worker->outcome->control_marks |= marks;
    if (!(marks & MARKS_UNDEFINED))
        return true;
    RunMode mode = wave->worker->options.mode;
    const char *source =
        marks & MARK_STALE ? "a read of an inactive lane" : "an uninitialised value";
    // Garbage may overflow and give poison too; its author should hear of the cause.
    if (marks & MARK_UNMODELLED)
        return wave_fault(wave, site, lane, FAULT_UNMODELLED, "%s rests on something not modelled",
                          use);
    if (marks & MARK_POISON && !(mode == MODE_DIAGNOSING && marks_are_unset(marks)))
        return wave_survives(wave, site, lane, FAULT_POISON, "%s rests on poison", use);
    if (mode == MODE_JUDGING || marks & MARK_POISON)
        return wave_survives(wave, site, lane, FAULT_UNINITIALISED, "%s rests on %s", use, source);
    wave_report(wave, site, lane, FAULT_UNINITIALISED, "%s rests on %s", use, source);
    return true;
}

void wave_note_gap(Wave *wave, Site site, const char *cause)
{
    if (g_hash_table_add(wave->worker->noted, (void *)site.handle))
        g_array_append_vals(wave->worker->outcome->unmodelled, &(Unmodelled){site, cause}, 1);
}

void wave_note_stand_in(Wave *wave, Site site)
{
    if (g_hash_table_add(wave->worker->noted, (void *)site.handle))
        g_array_append_val(wave->worker->outcome->stand_ins, site);
}

void wave_note_write(Wave *wave, Site site, Mask lanes)
{
    Outcome *outcome = wave->worker->outcome;
    if (lanes & wave->alive & ~wave->exec && !outcome->inactive_write.handle)
        outcome->inactive_write = site;
}

Lane wave_uniform_operand(Wave *wave, Site site, unsigned operand, const Register *source,
                          ScalarType type)
{
    Lane result = register_read(source, type, first_lane(wave->exec));
    if (register_is_uniform(source, type, wave->exec))
        return result;
    NonuniformOperand found = {site, operand, type, .lanes = {NO_LANE, NO_LANE}};
    FOR_EACH_LANE (lane, wave->exec) {
        Lane value = register_read(source, type, lane);
        result = with_marks(result, value.marks, type.width);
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
    NOTIFY(wave, nonuniform_operand, wave, &found);
    return with_marks(result, MARK_UNDEF, type.width);
}
