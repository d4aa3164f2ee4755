#include "analysis/check/pass_check.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/check/diff/guilt.h"
#include "analysis/check/diff/pair.h"
#include "analysis/check/pipeline.h"
#include "ir/attributes.h"
#include "ir/entries.h"

// What all functions of the module are judged with.
typedef struct {
    Inquiry *inquiry;
    const IrModule *after; // NULL if the compiler failed
    const Transformed *failed;
    const Verdicts *known;     // withheld where the opt does not know an intrinsic
    const Verdicts *scalarize; // on `after`
    const Finding *first_failure;
} Grounds;

static Report *inconclusive(const IrFunction *function, const char *reason)
{
    Report *report = report_new(function);
    report_conclude(report, true, "%s", reason);
    return report;
}

static const char *unknown_intrinsic(const IrFunction *entry, const Verdicts *known)
{
    bool any = false;
    for (uint32_t i = 0; known && i < entry->module->function_count; i++)
        any |= verdicts_withheld(known, entry->module->functions[i]) != NULL;
    g_autoptr(Program) program = any ? program_new(entry, (ProgramOptions){0}, NULL) : NULL;
    for (uint32_t i = 0; program && i < program_function_count(program); i++)
        if (verdicts_withheld(known, program_function(program, i)))
            return verdicts_withheld(known, program_function(program, i));
    return NULL;
}

static Report *report_failure(Grounds *grounds, const IrFunction *function, GError **error)
{
    g_autoptr(Report) report = report_new(function);
    const Transformed *failed = grounds->failed;
    bool crashed = g_str_equal(failed->failure, "crash");
    report_conclude(report, false,
                    crashed ? "the compiler crashed on this module"
                            : "the compiler's output is not valid IR");
    Finding *finding = finding_add(report->findings, failed->failure, NULL, "%s",
                                   grounds->first_failure ? report->summary : failed->message);
    if (grounds->first_failure)
        json_object_update(finding->facts, grounds->first_failure->facts);
    else if (grounds->inquiry->query->find_guilty &&
             !name_guilty_pass(grounds->inquiry, NULL, finding, error))
        return NULL;
    grounds->first_failure = finding;
    return g_steal_pointer(&report);
}

static Report *judge_function(Grounds *grounds, const IrFunction *function, GError **error)
{
    Inquiry *inquiry = grounds->inquiry;
    unsigned count = g_strv_length(inquiry->passes);
    const char *unknown = grounds->after ? unknown_intrinsic(function, grounds->known) : NULL;
    // The first pass's input is at hand. The others' is made only if something went wrong.
    g_autofree char *broken = find_broken_precondition(inquiry, grounds->after ? function : NULL,
                                                       grounds->after ? MIN(count, 1) : count);
    if (unknown || broken)
        return inconclusive(function, unknown ? unknown : broken);
    if (!grounds->after)
        return report_failure(grounds, function, error);
    g_autoptr(Report) report =
        judge_pair(function, grounds->after, grounds->scalarize, inquiry->trials, error);
    if (report && count && ir_attribute(function->llvm, LLVMAttributeFunctionIndex, "optnone") &&
        inquiry->compiler->opt)
        report_note(report, "the function is optnone, so opt skips most passes");
    if (!report || !count || !(report->findings->len + report->warnings->len))
        return g_steal_pointer(&report);
    if ((broken = find_broken_precondition(inquiry, function, count)))
        return inconclusive(function, broken);
    Finding *finding = (report->findings->len ? report->findings : report->warnings)->pdata[0];
    return !inquiry->query->find_guilty || name_guilty_pass(inquiry, function, finding, error)
               ? g_steal_pointer(&report)
               : NULL;
}

static GPtrArray *judge_entries(Inquiry *inquiry, const GPtrArray *entries, GError **error)
{
    const PassQuery *query = inquiry->query;
    Grounds grounds = {inquiry, .after = query->after ? query->after : inquiry->before};
    g_autoptr(Verdicts) known = NULL;
    if (query->passes) {
        if (inquiry->compiler->opt &&
            !(known = opt_known_functions(inquiry->compiler->opt, inquiry->before, error)))
            return NULL;
        grounds.failed = inquiry_prefix(inquiry, g_strv_length(inquiry->passes), error);
        if (!grounds.failed)
            return NULL;
        grounds.after = grounds.failed->module;
    }
    g_autoptr(Verdicts) scalarize = NULL;
    if (query->scalarize && grounds.after &&
        !(scalarize = compiler_verdicts(inquiry->compiler, grounds.after, error)))
        return NULL;
    grounds.known = known;
    grounds.scalarize = scalarize;
    g_autoptr(GPtrArray) reports = report_list_new();
    for (guint i = 0; i < entries->len; i++) {
        Report *report = judge_function(&grounds, entries->pdata[i], error);
        if (!report)
            return NULL;
        if (query->passes && pipeline_depends_on_gpu(query->passes))
            note_assumed_gpu(report, entries->pdata[i], "what these passes do");
        g_ptr_array_add(reports, report);
    }
    return g_steal_pointer(&reports);
}

GPtrArray *check_passes(const IrModule *before, Compiler *compiler, const PassQuery *query,
                        const Trials *trials, GError **error)
{
    g_autoptr(GPtrArray) entries = ir_entries(before, trials->kernel, error);
    if (!entries || !wishes_check_names(&trials->wishes, entries, error))
        return NULL;
    g_auto(GStrv) passes = query->passes ? pipeline_split(query->passes) : g_new0(char *, 1);
    if (g_strv_contains((const char *const *)passes, "")) {
        fail(error, ERROR_USAGE, "--passes '%s': a pass has no name", query->passes);
        return NULL;
    }
    g_autofree Transformed *prefixes = g_new0(Transformed, g_strv_length(passes) + 1);
    Inquiry inquiry = {before, compiler, query, trials, passes, prefixes};
    GPtrArray *reports = judge_entries(&inquiry, entries, error);
    for (guint i = 0; passes[i]; i++)
        transformed_clear(&prefixes[i]);
    verdicts_free(inquiry.verdicts);
    return reports;
}
