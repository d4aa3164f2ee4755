#include "analysis/check/variants.h"

#include "analysis/check/verdict_check.h"
#include "ir/libraries.h"
#include "ir/variant.h"

enum { CHANGES_SHOWN = 4 };

// What a variant is made for.
typedef struct {
    Evidence *evidence;
    GPtrArray *branches; // all of the module's
    bool *chosen;        // by position among those
    bool *is_changed;    // by function index
} VariantPlan;

static bool has_false_verdict(const Evidence *evidence, const IrFunction *function)
{
    for (guint i = 0; i < evidence->counterexamples->len; i++) {
        const Counterexample *example =
            &g_array_index(evidence->counterexamples, Counterexample, i);
        if (example->kind == FINDING_FALSE_UNIFORM && example->value->function == function)
            return true;
    }
    return false;
}

static bool choose_branches(VariantPlan *plan)
{
    const Evidence *evidence = plan->evidence;
    bool any = false;
    for (guint i = 0; i < plan->branches->len; i++) {
        const IrValue *branch = plan->branches->pdata[i];
        const IrFunction *function = branch->function;
        const BlockCoverage *block =
            evidence->coverage[function->index]
                ? &evidence->coverage[function->index][branch->block->index]
                : NULL;
        plan->chosen[i] = block && block->is_divergent && !block->is_split &&
                          ir_can_randomize(branch) &&
                          !verdicts_withheld(evidence->verdicts, function) &&
                          !has_false_verdict(evidence, function);
        any |= plan->is_changed[function->index] |= plan->chosen[i];
    }
    return any;
}

// The functions that an entry can run, by index. Free with g_free.
static bool *functions_of(const IrFunction *entry)
{
    bool *runs = g_new0(bool, entry->module->function_count);
    g_autoptr(Program) program = program_new(entry, (ProgramOptions){0}, NULL);
    for (uint32_t i = 0; i < program_function_count(program); i++)
        runs[program_function(program, i)->index] = true;
    return runs;
}

// The chosen branches that lie in `functions`, or all if that is NULL. Free with g_free.
static char *list_numbers(const VariantPlan *plan, const bool *functions)
{
    GString *numbers = g_string_new(NULL);
    for (guint i = 0; i < plan->branches->len; i++)
        if (plan->chosen[i] &&
            (!functions || functions[((const IrValue *)plan->branches->pdata[i])->function->index]))
            g_string_append_printf(numbers, "%s%u", numbers->len ? "," : "", i + 1);
    return g_string_free(numbers, false);
}

static GPtrArray *affected_entries(const VariantPlan *plan, const IrModule *variant)
{
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < plan->evidence->entries->len; i++) {
        const IrFunction *entry = plan->evidence->entries->pdata[i];
        g_autofree bool *functions = functions_of(entry);
        g_autofree char *numbers = list_numbers(plan, functions);
        if (*numbers && !ir_is_linked_in(entry))
            g_ptr_array_add(entries, variant->functions[entry->index]);
    }
    return entries;
}

static void adopt_finding(const VariantPlan *plan, const IrModule *variant, Finding *finding)
{
    const IrModule *module = plan->evidence->module;
    const IrValue *value = ir_variant_original(
        module, &variant->functions[finding->site.function]->values[finding->site.instruction]);
    g_autofree bool *functions = functions_of(ir_module_find(module, finding->entry));
    finding->site.instruction = value->index;
    finding->randomized = list_numbers(plan, functions);
    json_object_set_new(finding->facts, "randomized", json_string(finding->randomized));
    for (guint i = 0, shown = 0; i < plan->branches->len && shown < CHANGES_SHOWN; i++) {
        const IrValue *branch = plan->branches->pdata[i];
        if (plan->chosen[i] && branch->function == value->function && ++shown)
            finding_remark(finding, ir_site(branch),
                           "no input splits this divergent branch, so its condition was made "
                           "random in each lane");
    }
    g_ptr_array_add(plan->evidence->reports[value->function->index]->findings, finding);
}

static void adopt_coverage(const VariantPlan *plan, const Evidence *varied,
                           const IrFunction *function)
{
    BlockCoverage *own = plan->evidence->coverage[function->index];
    const BlockCoverage *other = varied->coverage[function->index];
    for (uint32_t i = 0; other && i < function->block_count; i++) {
        own[i].needed_variant = own[i].is_divergent && !own[i].is_split && other[i].is_split;
        own[i].is_split |= own[i].needed_variant;
        own[i].is_reached |= other[i].is_reached;
    }
}

static bool run_variant(const VariantPlan *plan, Compiler *compiler, GError **error)
{
    const IrModule *module = plan->evidence->module;
    g_autofree char *numbers = list_numbers(plan, NULL);
    g_autoptr(IrModule) variant = ir_variant_new(module, numbers, error);
    g_autoptr(Verdicts) verdicts = variant && ir_link_libraries(variant, error)
                                       ? compiler_verdicts(compiler, variant, error)
                                       : NULL;
    g_autoptr(GPtrArray) entries = verdicts ? affected_entries(plan, variant) : NULL;
    Trials trials = *plan->evidence->trials;
    trials.is_second = true;
    g_autoptr(Evidence) varied =
        entries && entries->len ? evidence_gather_from(entries, verdicts, &trials, error) : NULL;
    if (!varied)
        return !*error;
    g_autoptr(GPtrArray) reports = judge_evidence(varied, false);
    for (guint i = 0; i < reports->len; i++) {
        GPtrArray *findings = ((Report *)reports->pdata[i])->findings;
        while (findings->len && plan->is_changed[((Finding *)findings->pdata[0])->site.function])
            adopt_finding(plan, variant, g_ptr_array_steal_index(findings, 0));
    }
    for (uint32_t i = 0; i < module->function_count; i++)
        if (plan->is_changed[i])
            adopt_coverage(plan, varied, module->functions[i]);
    return true;
}

void test_variant(Evidence *evidence, Compiler *compiler)
{
    const IrModule *module = evidence->module;
    g_autoptr(GPtrArray) branches = ir_list_branches(module);
    g_autofree bool *chosen = g_new0(bool, branches->len),
                    *is_changed = g_new0(bool, module->function_count);
    VariantPlan plan = {evidence, branches, chosen, is_changed};
    g_autoptr(GError) error = NULL;
    if (evidence->trials->depth != TRIALS_SEARCHED || !choose_branches(&plan))
        return;
    if (compiler->kind == COMPILER_SAVED)
        error_fail(&error, ERROR_TOOL, "saved verdicts say nothing of one");
    else if (run_variant(&plan, compiler, &error))
        return;
    for (uint32_t i = 0; i < module->function_count; i++)
        if (is_changed[i])
            report_note(evidence->reports[i],
                        "the branches that never split were not tested on a variant: %.*s",
                        (int)strcspn(error->message, "\n"), error->message);
}
