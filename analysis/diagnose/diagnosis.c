#include "analysis/diagnose/diagnosis.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/diagnose/follow_up.h"
#include "analysis/diagnose/invention.h"
#include "analysis/diagnose/local_memory.h"
#include "ir/libraries.h"
#include "sim/launch/host.h"

#include <inttypes.h>

enum { MAX_PRINTED_BYTES = 16 << 20 };

typedef struct {
    Report *report;
    KernelName entry;
    const InputId *input;
    GHashTable *warned;
    GString *printed;
} DiagnosisObserver;

static void watch_operand(void *context, const Wave *wave, const NonuniformOperand *nonuniform)
{
    DiagnosisObserver *watch = context;
    if (g_hash_table_add(watch->warned, (void *)nonuniform->site.handle))
        finding_add_nonuniform_operand(watch->report->warnings, nonuniform, watch->entry,
                                       watch->input, &wave->place);
}

static void watch_print(void *context, G_GNUC_UNUSED const Wave *wave, const Printed *printed)
{
    DiagnosisObserver *watch = context;
    if (watch->printed->len < MAX_PRINTED_BYTES)
        g_string_append_len(watch->printed, printed->text->str, (gssize)printed->text->len);
    else
        report_note(watch->report, "what the kernel printed after %d MiB is dropped",
                    MAX_PRINTED_BYTES >> 20);
}

static AtomicsSight sight_of_atomics(const Executable *executable, const Program *program)
{
    return program && executable == program_executable(program) ? ATOMICS_SHOWN
           : program && program_has_ordered_access(program)     ? ATOMICS_HIDDEN
                                                                : ATOMICS_PARTLY_SHOWN;
}

static Outcome *run_watched(const Executable *executable, const Program *program,
                            const Launch *launch, RunOptions options, const GPtrArray *checkers,
                            Diagnosis *diagnosis)
{
    CheckedRun run = {executable->signature, launch, diagnosis->report,
                      sight_of_atomics(executable, program)};
    g_autoptr(GHashTable) warned = g_hash_table_new(NULL, NULL);
    DiagnosisObserver watch = {diagnosis->report, run.signature->name, &launch->id, warned,
                               diagnosis->printed};
    g_autofree Observer *observers = g_new(Observer, checkers->len + 1 + options.observers.count);
    for (guint i = 0; i < checkers->len; i++)
        observers[i] = ((const Checker *)checkers->pdata[i])->start(&run);
    observers[checkers->len] =
        (Observer){&watch, .nonuniform_operand = watch_operand, .print = watch_print};
    for (size_t i = 0; i < options.observers.count; i++)
        observers[checkers->len + 1 + i] = options.observers.items[i];
    options.observers = (ObserverList){observers, checkers->len + 1 + options.observers.count};
    Outcome *outcome = run_kernel(executable, launch, options);
    for (guint i = 0; i < checkers->len; i++)
        ((const Checker *)checkers->pdata[i])->finish(observers[i].context, &run);
    return outcome;
}

static void warn_of_inactive_write(Report *report, Site site, KernelName entry,
                                   const Launch *launch)
{
    g_autofree char *label = site_label(site);
    Finding *finding =
        finding_add(report->warnings, FINDING_STALE_LANE, site,
                    "%s a lane that is not active; in machine code that may overwrite whatever the "
                    "lane keeps in the same register",
                    strstr(label, "writelane") ? "writelane names"
                                               : "a matrix instruction ignores EXEC, and writes");
    finding_locate(finding, entry, &launch->id, NULL, NULL);
}

static void conclude(Report *report, const Launch *launch, const Outcome *outcome, bool invented)
{
    const uint32_t *block = launch->block;
    uint64_t groups = volume(launch->grid);
    g_autofree char *stop = outcome->stop.kind ? fault_describe(&outcome->stop) : NULL;
    if (invented)
        report_conclude(report, true,
                        "an invented input ended the run, so give the inputs with --arg: %s", stop);
    else if (stop && !fault_is_in_kernel(outcome->stop.kind))
        report_conclude(report, true, "%s%s", stop,
                        outcome->stop.kind == FAULT_STEPS ? "; --max-steps allows more" : "");
    else if (!stop && outcome->unmodelled->len)
        report_conclude(report, true, "the run met something that is not modelled");
    else
        report_conclude(report, false,
                        "%s %" PRIu64 " wave instructions, with %" PRIu64
                        " workgroup%s of %u,%u,%u",
                        stop ? "stopped after" : "ran", outcome->steps, groups, plural(groups),
                        block[0], block[1], block[2]);
}

bool diagnose(const Executable *executable, const Program *program, const Launch *launch,
              RunOptions options, GPtrArray *checkers, Diagnosis *diagnosis, GError **error)
{
    KernelName entry = executable->signature->name;
    Report *report = diagnosis->report = report_new(entry);
    diagnosis->printed = g_string_new(NULL);
    options.mode = MODE_DIAGNOSING;
    const Outcome *outcome = diagnosis->outcome =
        run_watched(executable, program, launch, options, checkers, diagnosis);
    const Fault *stop = &outcome->stop;
    if (stop->kind == FAULT_EXTERNAL) {
        g_autofree char *text = fault_describe(stop);
        return error_fail(error, ERROR_INPUT, "%s: %s; %s", entry.file, text,
                          may_lack_library(stop->site) ? "install " IR_LIBRARY_PACKAGE
                          : !program                   ? "link its definition in"
                          : program_function(program, 0)->module->is_compiled
                              ? "define it in this file"
                              : "link its definition in with llvm-link");
    }
    for (guint i = 0; i < outcome->reports->len; i++) {
        const Fault *fault = &g_array_index(outcome->reports, Fault, i);
        if (!same_site(fault->site, stop->site) || fault->kind != stop->kind)
            finding_add_fault(report->findings, finding_kind_of_fault(fault->kind), fault, entry,
                              &launch->id);
    }
    bool invented =
        fault_is_in_kernel(stop->kind) && is_due_to_invention(executable, launch, options, stop);
    if (fault_is_in_kernel(stop->kind) && !invented)
        finding_add_fault(report->findings, finding_kind_of_fault(stop->kind), stop, entry,
                          &launch->id);
    if (program && !(launch->host && launch->host->is_live))
        follow_up(&(FirstRun){program, launch, options,
                              executable == program_executable(program) ? outcome : NULL,
                              g_ptr_array_find(checkers, &restrict_checker, NULL)},
                  report);
    check_local_memory(executable, program, launch, report);
    report_note_gaps(report, outcome);
    if (outcome->inactive_write.handle)
        warn_of_inactive_write(report, outcome->inactive_write, entry, launch);
    if (program)
        note_assumed_gpu_of(report, program);
    if (program && g_ptr_array_find(checkers, &race_checker, NULL) && volume(launch->block) > 32)
        note_assumed_gpu(report, program_function(program, 0), "which work-items can race");
    conclude(report, launch, outcome, invented);
    json_object_set_new(report->facts, "printed",
                        json_bytes(diagnosis->printed->str, diagnosis->printed->len));
    json_object_set_new(report->facts, "kernel_seconds", json_real(outcome->seconds));
    json_object_set_new(report->facts, "steps", json_integer((json_int_t)outcome->steps));
    return true;
}

void diagnosis_clear(Diagnosis *diagnosis)
{
    g_clear_pointer(&diagnosis->outcome, outcome_free);
    g_clear_pointer(&diagnosis->report, report_free);
    if (diagnosis->printed)
        g_string_free(g_steal_pointer(&diagnosis->printed), true);
}
