#include "analysis/triage/baseline.h"

#include "analysis/backend/judge.h"
#include "analysis/compiler/pipeline.h"
#include "analysis/compiler/transform.h"
#include "analysis/diff/pair.h"
#include "analysis/triage/symptom.h"
#include "ir/text.h"
#include "ir/variant.h"

struct Baseline {
    const IrModule *module;
    BaselineQuery query;
    Trials trials;
    Backend *backend;
    // What the passes made of a module, which is not always `module`:
    GBytes *source;
    Transformed after;
    Verdicts *verdicts;
    GError *error; // why they made nothing
};

static void forget_passes(Baseline *baseline)
{
    g_clear_pointer(&baseline->source, g_bytes_unref);
    g_clear_pointer(&baseline->verdicts, verdicts_free);
    g_clear_error(&baseline->error);
    transformed_clear(&baseline->after);
}

static void run_passes(Baseline *baseline, const IrModule *module)
{
    const BaselineQuery *query = &baseline->query;
    forget_passes(baseline);
    baseline->source = g_bytes_ref(module->source);
    g_auto(GStrv) passes = query->passes ? pipeline_split(query->passes) : NULL;
    if (passes && !transform_module(module, query->compiler, passes, g_strv_length(passes),
                                    NO_STEP_LIMIT, &baseline->after, &baseline->error))
        return;
    if (query->scalarize && !baseline->after.failure)
        baseline->verdicts = compiler_verdicts(
            query->compiler, passes ? baseline->after.module : module, &baseline->error);
}

static Report *judge_passes(Baseline *baseline, const IrFunction *entry, const Trials *trials,
                            GError **error)
{
    if (baseline->source != entry->module->source)
        run_passes(baseline, entry->module);
    if (baseline->error) {
        g_propagate_error(error, g_error_copy(baseline->error));
        return NULL;
    }
    if (!baseline->after.failure)
        return judge_pair(entry,
                          module_change(entry->module, baseline->query.passes
                                                           ? baseline->after.module
                                                           : entry->module),
                          baseline->verdicts, trials, error);
    Report *report = report_new(ir_kernel_name(entry));
    finding_add(report->findings, FINDING_CRASH, NO_SITE, "%s", baseline->after.message);
    return report;
}

static Report *judge(Baseline *baseline, const IrFunction *entry, const Trials *trials,
                     GError **error)
{
    const BaselineQuery *query = &baseline->query;
    if (query->compiler->kind != COMPILER_LLC)
        return judge_passes(baseline, entry, trials, error);
    if (!baseline->backend)
        baseline->backend =
            backend_new(baseline->module,
                        (BackendSettings){query->compiler->llc, query->keeps_gpu, true}, error);
    return baseline->backend
               ? judge_in_backend(baseline->backend,
                                  ir_module_find(baseline->backend->module, entry->name),
                                  &(BlameQuery){0}, trials, error)
               : NULL;
}

// A signal alone gives no reason, and nor does the finding of a module's second function.
static bool fail_alike(const Finding *one, const Finding *other)
{
    const char *first = finding_message(one), *second = finding_message(other);
    if (!strchr(first, '\n') || !strchr(second, '\n'))
        return true;
    g_autofree char *left = symptom_of_failure(first), *right = symptom_of_failure(second);
    return g_str_equal(left, right);
}

// Garbage differs from build to build, so wrong values need not be equal. But a store that the
// baseline gets right must stay right, and a run that it ends must still end.
static bool is_covered(const Finding *finding, const Finding *other)
{
    if (finding_gives_no_code(finding->kind) || finding_gives_no_code(other->kind))
        return finding_gives_no_code(finding->kind) && finding_gives_no_code(other->kind) &&
               fail_alike(finding, other);
    return !other->wrong_stores ||
           (finding->wrong_stores && !(finding->wrong_stores & ~other->wrong_stores));
}

static void note_unjudged(Finding *finding, const char *reason)
{
    finding_remark(finding, NO_SITE, "the baseline cannot be judged: %.*s",
                   (int)strcspn(reason, "\n"), reason);
}

static bool is_known(void *context, const IrFunction *entry, Finding *finding)
{
    Baseline *baseline = context;
    Trials trials = baseline->trials;
    trials.first = finding->input;
    trials.depth = MIN(trials.depth, TRIALS_COUNTED);
    trials.runs = 1;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Report) report = judge(baseline, entry, &trials, &cause);
    const Finding *other = report && report->findings->len ? report->findings->pdata[0] : NULL;
    if ((other && is_covered(finding, other)) ||
        (report && finding->kind == FINDING_CONVERGENCE_OPEN && report->warnings->len))
        return true;
    if (finding->is_new)
        return false;
    finding->is_new = true;
    finding->baseline_failed = !finding_gives_no_code(finding->kind) &&
                               (!report || (other && finding_gives_no_code(other->kind)));
    if (!report || finding->baseline_failed || (!other && report->inconclusive))
        note_unjudged(finding, !report ? cause->message
                               : other ? finding_message(other)
                                       : report->summary);
    else
        finding_remark(finding, NO_SITE,
                       other ? "the baseline goes wrong here too, but not in all these ways"
                             : "the baseline gets this right");
    return false;
}

Baseline *baseline_new(const IrModule *module, BaselineQuery query, Trials *trials)
{
    if (!query.compiler)
        return NULL;
    Baseline *baseline = g_memdup2(&(Baseline){module, query, *trials}, sizeof(Baseline));
    trials->is_known = is_known;
    trials->known_context = baseline;
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    if (!baseline)
        return;
    forget_passes(baseline);
    backend_free(baseline->backend);
    g_free(baseline);
}

// What the baseline compiles, the user's llc must not refuse.
static void weigh_gap(Baseline *baseline, const IrFunction *entry, Report *report)
{
    g_autoptr(Report) other = judge(baseline, entry, &baseline->trials, NULL);
    report->was_inconclusive = other && report_status(other) != STATUS_OK;
    if (!report->is_refused || !other || report->was_inconclusive)
        return;
    Finding *finding = finding_add(report->findings, FINDING_CRASH, NO_SITE, "%s", report->summary);
    finding_locate(finding, ir_kernel_name(entry), &(InputId){0}, NULL, NULL);
    finding_remark(finding, NO_SITE, "the baseline gets this right");
    report_conclude(report, false, "llc refuses it");
}

void baseline_sift(Baseline *baseline, const GPtrArray *reports, bool weighs_gaps)
{
    for (guint i = 0; baseline && i < reports->len; i++) {
        Report *report = reports->pdata[i];
        const IrFunction *entry = ir_module_find(baseline->module, report->symbol);
        for (guint j = report->findings->len; j-- > 0;) {
            Finding *finding = report->findings->pdata[j];
            if (!finding->is_new && is_known(baseline, entry, finding))
                report_make_known(report, j);
        }
        if (report_status(report) == STATUS_INCONCLUSIVE && (weighs_gaps || report->is_refused))
            weigh_gap(baseline, entry, report);
    }
}

// `derived` holds labels, and may be NULL.
static bool calls_all_uniform(const Verdicts *verdicts, const IrValue *value, const json_t *derived)
{
    const IrFunction *function = value->function;
    bool all = verdicts_uniform(verdicts, value);
    for (uint32_t i = 0; all && derived && i < function->value_count; i++) {
        if (!verdicts_apply_to(&function->values[i]) ||
            verdicts_uniform(verdicts, &function->values[i]))
            continue;
        g_autofree char *label = ir_value_label(&function->values[i]);
        for (size_t j = 0; j < json_array_size(derived); j++)
            all &= g_strcmp0(label, json_string_value(json_array_get(derived, j))) != 0;
    }
    return all;
}

static const IrValue *find_in_variant(const IrModule *variant, const IrValue *original)
{
    const IrValue *value = &variant->functions[original->function->index]->values[original->index];
    while (ir_is_random_condition(value) ||
           ir_variant_original(original->function->module, value) != original)
        value++;
    return value;
}

// The runs do not depend on the compiler, so a verdict that it shares is as false.
static bool shares_verdict(Compiler *baseline, const IrModule *module, const Verdicts *verdicts,
                           const Finding *finding)
{
    if (finding->kind == FINDING_NONUNIFORM_OPERAND)
        return true;
    const IrValue *value =
        &module->functions[finding->site.function]->values[finding->site.instruction];
    const json_t *derived = json_object_get(finding->facts, "derived");
    if (!finding->randomized)
        return calls_all_uniform(verdicts, value, derived);
    g_autoptr(IrModule) variant = ir_variant_new(module, finding->randomized, NULL);
    g_autoptr(Verdicts) varied = variant ? compiler_verdicts(baseline, variant, NULL) : NULL;
    return varied && calls_all_uniform(varied, find_in_variant(variant, value), derived);
}

static bool have_same_claims(const Verdicts *old, const Verdicts *new, const IrFunction *function)
{
    bool same = !verdicts_withheld(old, function) == !verdicts_withheld(new, function);
    for (uint32_t i = 0; i < function->value_count; i++)
        same &= verdicts_uniform(old, &function->values[i]) ==
                verdicts_uniform(new, &function->values[i]);
    return same;
}

static void sift_verdicts(Compiler *baseline, const IrModule *module, const Verdicts *old,
                          const GError *cause, Report *report)
{
    for (guint i = report->findings->len; i-- > 0;) {
        Finding *finding = report->findings->pdata[i];
        if ((finding->baseline_failed = !old))
            note_unjudged(finding, cause->message);
        else if (shares_verdict(baseline, module, old, finding))
            report_make_known(report, i);
        else
            finding_remark(finding, NO_SITE, "the baseline does not call %s uniform",
                           json_object_get(finding->facts, "derived") ? "all of these" : "it");
    }
}

void baseline_sift_verdicts(Compiler *baseline, const IrModule *module, const Verdicts *verdicts,
                            const GPtrArray *reports)
{
    g_autoptr(Verdicts) old = NULL;
    g_autoptr(GError) cause = NULL;
    for (guint i = 0; baseline && i < reports->len; i++) {
        Report *report = reports->pdata[i];
        if (report_status(report) == STATUS_OK)
            continue;
        if (!old && !cause)
            old = compiler_verdicts(baseline, module, &cause);
        sift_verdicts(baseline, module, old, cause, report);
        report->was_inconclusive =
            old && have_same_claims(old, verdicts, ir_module_find(module, report->symbol));
    }
}
