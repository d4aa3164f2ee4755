#include "programs/server/compiler_checks.h"

#include "analysis/backend/judge.h"
#include "analysis/check/verdict_check.h"
#include "analysis/triage/known_bugs.h"

#include <inttypes.h>

// The launches since the last one that went against a verdict.
typedef struct VerdictRuns {
    Evidence *evidence;
    Trials trials;
} VerdictRuns;

typedef struct {
    LoadedKernel *kernel;
    const LaunchMark *launch;
    const ServerSettings *settings;
    Trials trials;
} CompilerCheck;

static Backend *backend_of(const CompilerCheck *check, GError **error)
{
    LoadedProgram *program = check->kernel->owner;
    if (!program->backend)
        program->backend = backend_new(
            program->code->module, (BackendSettings){check->settings->compiler->llc, true}, error);
    return program->backend;
}

static void keep_best_count(KernelRecord *record, const Report *report)
{
    json_int_t confirmed = json_integer_value(json_object_get(report->facts, "confirmed"));
    if (record->verdicts && confirmed <= record->confirmed)
        return;
    g_free(record->verdicts);
    record->verdicts = g_strdup(report->summary);
    record->claimed = json_integer_value(json_object_get(report->facts, "claimed"));
    record->confirmed = confirmed;
    if (report->inconclusive && !record->claimed)
        record_obstacle(record, "%s", report->summary);
}

// Ends the runs so far, and gives a Report for each function.
static GPtrArray *judge_runs(LoadedKernel *kernel)
{
    g_autofree VerdictRuns *runs = g_steal_pointer(&kernel->verdict_runs);
    g_autoptr(Evidence) evidence = runs->evidence;
    GPtrArray *reports = evidence ? judge_evidence(evidence, false) : report_list_new();
    for (guint i = 0; i < reports->len; i++) {
        const Report *report = reports->pdata[i];
        if (g_str_equal(report->symbol, kernel->function->name)) {
            keep_best_count(kernel->record, report);
            record_notes(kernel->record, report);
        }
    }
    return reports;
}

// Explaining one takes further runs of its launch, so that cannot wait for the end.
static bool report_counterexamples(const CompilerCheck *check, GError **error)
{
    const LoadedProgram *program = check->kernel->owner;
    g_autoptr(GPtrArray) reports = judge_runs(check->kernel);
    note_known_bugs(program->code->module, check->settings->compiler, program->verdicts, reports);
    bool is_judged =
        !check->settings->checks_backend ||
        (backend_of(check, error) &&
         judge_verdicts_in_machine_code(program->backend, reports, &check->trials, error));
    for (guint i = 0; i < reports->len; i++)
        record_findings(check->kernel->record, reports->pdata[i], check->launch, "check");
    return is_judged;
}

static bool check_verdicts(const CompilerCheck *check, GError **error)
{
    LoadedKernel *kernel = check->kernel;
    LoadedProgram *program = kernel->owner;
    if (!program->verdicts && !(program->verdicts = compiler_verdicts(
                                    check->settings->compiler, program->code->module, error)))
        return false;
    if (!kernel->verdict_runs)
        kernel->verdict_runs = g_new0(VerdictRuns, 1);
    VerdictRuns *runs = kernel->verdict_runs;
    runs->trials = check->trials;
    runs->trials.depth = TRIALS_BARE;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_ptr_array_add(entries, (void *)kernel->function);
    if (runs->evidence ? !evidence_extend(runs->evidence, &runs->trials, error)
                       : !(runs->evidence = evidence_gather_from(entries, program->verdicts,
                                                                 &runs->trials, error)))
        return false;
    return !runs->evidence->counterexamples->len || report_counterexamples(check, error);
}

static void count_comparison(KernelRecord *record, const Report *report, const LaunchMark *launch)
{
    record->is_miscompiled |= report->findings->len;
    if (report_status(report) == STATUS_OK) {
        record->compared_launches++;
        record->compared_results += json_integer_value(json_object_get(report->facts, "compared"));
        record_notes(record, report);
    } else if (!report->findings->len && !record->first_uncompared) {
        record->first_uncompared =
            g_strdup_printf("launch %" PRIu64 ": %s%s%s", launch->number, report->summary,
                            report->notes->len ? "; " : "",
                            report->notes->len ? (const char *)report->notes->pdata[0] : "");
    }
}

// Finding the guilty pass takes many calls of llc, so it is done once for a kernel.
static bool check_backend(const CompilerCheck *check, GError **error)
{
    LoadedKernel *kernel = check->kernel;
    Backend *backend = backend_of(check, error);
    Report *report =
        backend ? judge_in_backend(backend, ir_module_find(backend->module, kernel->function->name),
                                   &(BlameQuery){!kernel->record->is_miscompiled}, &check->trials,
                                   error)
                : NULL;
    if (!report)
        return false;
    g_autoptr(GPtrArray) reports = report_list_new();
    g_ptr_array_add(reports, report);
    note_known_bugs(kernel->owner->code->module, check->settings->compiler, NULL, reports);
    count_comparison(kernel->record, report, check->launch);
    record_findings(kernel->record, report, check->launch, "diff");
    return true;
}

void check_compiler(LoadedKernel *kernel, const HostLaunch *snapshot, const LaunchMark *launch,
                    const ServerSettings *settings)
{
    if (!settings->compiler)
        return;
    if (!kernel->function) {
        record_obstacle(kernel->record, "%s needs IR, and the program has only machine code",
                        settings->checks_verdicts ? "--check" : "--backend");
        return;
    }
    CompilerCheck check = {kernel, launch, settings,
                           (Trials){.spec = {.host = snapshot},
                                    .depth = TRIALS_COUNTED,
                                    .is_sized = true,
                                    .is_one_of_many = true,
                                    .runs = 1,
                                    .max_steps = settings->max_steps}};
    g_autoptr(GError) of_verdicts = NULL, of_backend = NULL;
    if (settings->checks_verdicts && !check_verdicts(&check, &of_verdicts))
        record_obstacle(kernel->record, "--check failed: %s", of_verdicts->message);
    if (settings->checks_backend && !check_backend(&check, &of_backend))
        record_obstacle(kernel->record, "--backend failed: %s", of_backend->message);
}

void finish_compiler_checks(LoadedKernel *kernel)
{
    if (kernel->verdict_runs)
        g_ptr_array_unref(judge_runs(kernel));
}
