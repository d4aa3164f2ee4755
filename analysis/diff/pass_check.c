#include "analysis/diff/pass_check.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/compiler/pipeline.h"
#include "analysis/diff/bisect.h"
#include "analysis/diff/pair.h"
#include "ir/attributes.h"
#include "ir/entries.h"
#include "ir/undef_pointers.h"

// What all functions of the module are judged with.
typedef struct {
    PassBisection *bisection;
    const IrModule *after; // NULL if the compiler failed
    ModuleChange change;
    const Transformed *failed;
    const Verdicts *known;     // withheld where the opt does not know an intrinsic; NULL if nowhere
    const Verdicts *scalarize; // on `after`
    const Finding *first_failure;
} ModuleComparison;

static Report *inconclusive(const IrFunction *function, const char *reason)
{
    Report *report = report_new(ir_kernel_name(function));
    report_conclude(report, true, "%s", reason);
    return report;
}

static bool withholds_any(const Verdicts *known, const IrModule *module)
{
    for (uint32_t i = 0; known && i < module->function_count; i++)
        if (verdicts_withheld(known, module->functions[i]))
            return true;
    return false;
}

static const char *unknown_intrinsic(const IrFunction *entry, const Verdicts *known)
{
    g_autoptr(Program) program = known ? program_new(entry, (ProgramOptions){0}, NULL) : NULL;
    for (uint32_t i = 0; program && i < program_function_count(program); i++)
        if (verdicts_withheld(known, program_function(program, i)))
            return verdicts_withheld(known, program_function(program, i));
    return NULL;
}

static Report *report_failure(ModuleComparison *comparison, const IrFunction *function,
                              GError **error)
{
    g_autoptr(Report) report = report_new(ir_kernel_name(function));
    const Transformed *failed = comparison->failed;
    bool crashed = failed->failure == FAILURE_CRASH;
    report_conclude(report, false,
                    crashed ? "the compiler crashed on this module"
                            : "the compiler's output is not valid IR");
    Finding *finding =
        finding_add(report->findings, crashed ? FINDING_CRASH : FINDING_INVALID_IR, NO_SITE, "%s",
                    comparison->first_failure ? report->summary : failed->message);
    if (comparison->first_failure)
        json_object_update(finding->facts, comparison->first_failure->facts);
    else if (comparison->bisection->query->find_guilty &&
             !name_guilty_pass(comparison->bisection, NULL, finding, error))
        return NULL;
    comparison->first_failure = finding;
    return g_steal_pointer(&report);
}

static Report *judge_function(ModuleComparison *comparison, const IrFunction *function,
                              GError **error)
{
    PassBisection *bisection = comparison->bisection;
    unsigned count = g_strv_length(bisection->passes);
    const char *unknown = comparison->after ? unknown_intrinsic(function, comparison->known) : NULL;
    // The first pass's input is at hand. The others' is made only if something went wrong.
    g_autofree char *broken = find_broken_precondition(
        bisection, comparison->after ? function : NULL, comparison->after ? MIN(count, 1) : count);
    if (unknown || broken)
        return inconclusive(function, unknown ? unknown : broken);
    if (!comparison->after)
        return report_failure(comparison, function, error);
    g_autoptr(Report) report =
        judge_pair(function, comparison->change, comparison->scalarize, bisection->trials, error);
    if (report && count && ir_attribute(function->llvm, LLVMAttributeFunctionIndex, "optnone") &&
        bisection->compiler->opt)
        report_note(report, "the function is optnone, so opt skips most passes");
    if (!report || !count || !(report->findings->len + report->warnings->len))
        return g_steal_pointer(&report);
    if ((broken = find_broken_precondition(bisection, function, count)))
        return inconclusive(function, broken);
    Finding *finding = (report->findings->len ? report->findings : report->warnings)->pdata[0];
    return !bisection->query->find_guilty || name_guilty_pass(bisection, function, finding, error)
               ? g_steal_pointer(&report)
               : NULL;
}

static GPtrArray *judge_entries(PassBisection *bisection, const GPtrArray *entries, GError **error)
{
    const PassQuery *query = bisection->query;
    ModuleComparison comparison = {bisection,
                                   .after = query->after ? query->after : bisection->before};
    g_autoptr(Verdicts) known = NULL;
    if (query->passes) {
        if (bisection->compiler->opt &&
            !(known = opt_known_functions(bisection->compiler->opt, bisection->before, error)))
            return NULL;
        comparison.failed = bisection_prefix(bisection, g_strv_length(bisection->passes), error);
        if (!comparison.failed)
            return NULL;
        comparison.after = comparison.failed->module;
    }
    g_autoptr(Verdicts) scalarize = NULL;
    if (query->scalarize && comparison.after &&
        !(scalarize = compiler_verdicts(bisection->compiler, comparison.after, error)))
        return NULL;
    if (comparison.after)
        comparison.change = module_change(bisection->before, comparison.after);
    comparison.known = withholds_any(known, bisection->before) ? known : NULL;
    comparison.scalarize = scalarize;
    g_autoptr(GPtrArray) reports = report_list_new();
    for (guint i = 0; i < entries->len; i++) {
        Report *report = judge_function(&comparison, entries->pdata[i], error);
        if (!report)
            return NULL;
        if (query->passes && pipeline_depends_on_gpu(query->passes))
            note_assumed_gpu(report, entries->pdata[i], "what these passes do");
        g_ptr_array_add(reports, report);
    }
    return g_steal_pointer(&reports);
}

static GPtrArray *check_entries(const IrModule *before, const GPtrArray *entries,
                                Compiler *compiler, const PassQuery *query, const Trials *trials,
                                GError **error)
{
    g_auto(GStrv) passes = query->passes ? pipeline_split(query->passes) : g_new0(char *, 1);
    if (g_strv_contains((const char *const *)passes, "")) {
        error_fail(error, ERROR_USAGE, "--passes '%s': a pass has no name", query->passes);
        return NULL;
    }
    g_autofree Transformed *prefixes = g_new0(Transformed, g_strv_length(passes) + 1);
    g_autofree GPtrArray **steps = g_new0(GPtrArray *, g_strv_length(passes) + 1);
    PassBisection bisection = {before, compiler, query, trials, passes, prefixes, steps};
    GPtrArray *reports = judge_entries(&bisection, entries, error);
    for (guint i = 0; passes[i]; i++) {
        transformed_clear(&prefixes[i]);
        g_clear_pointer(&steps[i], g_ptr_array_unref);
    }
    g_free(bisection.last_guilty);
    verdicts_free(bisection.verdicts);
    return reports;
}

static bool uses_undef_pointer(const IrFunction *entry)
{
    g_autoptr(Program) program = program_new(entry, (ProgramOptions){0}, NULL);
    const GPtrArray *variables = program ? program_executable(program)->variables : NULL;
    bool uses = false;
    for (guint i = 0; variables && i < variables->len; i++)
        uses |= g_str_has_prefix(((const Variable *)variables->pdata[i])->name, IR_UNDEF_POINTER);
    return uses;
}

// The same module with variables for its undef pointers, or NULL.
static IrModule *without_undef_pointers(const IrModule *module)
{
    g_autoptr(GBytes) text = module->is_bitcode || module->is_compiled
                                 ? NULL
                                 : ir_replace_undef_pointers(module->source, true);
    return text
               ? ir_module_parse(module->path, text,
                                 *module->cpu && !module->cpu_is_implied ? module->cpu : NULL, NULL)
               : NULL;
}

// A function that such pointers leave without a verdict gets a second try.
static void retry_inconclusive(const IrModule *before, const GPtrArray *entries, Compiler *compiler,
                               const PassQuery *query, const Trials *trials, GPtrArray *reports)
{
    bool any = false;
    for (guint i = 0; i < reports->len; i++)
        any |= report_status(reports->pdata[i]) == STATUS_INCONCLUSIVE;
    g_autoptr(IrModule) edited = any ? without_undef_pointers(before) : NULL;
    g_autoptr(GPtrArray) again = g_ptr_array_new(), places = g_ptr_array_new();
    for (guint i = 0; edited && i < reports->len; i++) {
        IrFunction *entry = edited->functions[((const IrFunction *)entries->pdata[i])->index];
        if (report_status(reports->pdata[i]) == STATUS_INCONCLUSIVE && uses_undef_pointer(entry)) {
            g_ptr_array_add(again, entry);
            g_ptr_array_add(places, &reports->pdata[i]);
        }
    }
    g_autoptr(GPtrArray) second =
        again->len ? check_entries(edited, again, compiler, query, trials, NULL) : NULL;
    for (guint i = 0; second && i < second->len; i++) {
        Report *report = second->pdata[i], **place = places->pdata[i];
        if (report_status(report) == STATUS_INCONCLUSIVE)
            continue;
        report_note(report, IR_UNDEF_POINTER_NOTE);
        second->pdata[i] = *place;
        *place = report;
    }
}

GPtrArray *check_passes(const IrModule *before, Compiler *compiler, const PassQuery *query,
                        const Trials *trials, GError **error)
{
    g_autoptr(GPtrArray) entries = ir_entries(before, trials->kernel, error);
    if (!entries || !ir_check_spec_names(&trials->spec, entries, error))
        return NULL;
    GPtrArray *reports = check_entries(before, entries, compiler, query, trials, error);
    if (reports && query->passes)
        retry_inconclusive(before, entries, compiler, query, trials, reports);
    return reports;
}
