#include "analysis/check/verdict_check.h"

#include "analysis/check/assumed_gpu.h"
#include "ir/names.h"
#include "ir/text.h"
#include "sim/llvm/describe/types.h"

#include <inttypes.h>

enum { NAMES_SHOWN = 8 };

static bool is_branch(const IrValue *value)
{
    return value->block && ir_branch_condition(value);
}

static Finding *add_finding(Evidence *evidence, const Counterexample *example,
                            const IrValue *parting)
{
    Report *report = evidence->reports[example->value->function->index];
    g_autofree char *label = ir_value_label(example->value);
    bool stale = example->kind == FINDING_STALE_LANE;
    Finding *finding =
        finding_add(stale ? report->warnings : report->findings, example->kind,
                    ir_site(example->value), "%s is called uniform, but lanes differ%s", label,
                    stale ? " through reads of inactive lanes" : "");
    g_autofree char *exec =
        g_strdup_printf("0x%0*" PRIx64, (int)example->wave_size / 4, example->exec);
    g_autoptr(GString) more = g_string_new(NULL);
    g_string_printf(more, ", exec %s", exec);
    if (!is_branch(example->value) && has_members(LLVMTypeOf(example->value->llvm)))
        g_string_append_printf(more, ", element %u", example->difference.element);
    finding_locate(finding, ir_kernel_name(example->entry), &example->input, &example->place,
                   more->str);
    json_object_set_new(finding->facts, "exec", json_string(exec));
    const LaneDifference *difference = &example->difference;
    finding_show_lanes(finding, difference->type, difference->lanes, difference->values);
    if (difference->lanes[0] / 32 != difference->lanes[1] / 32)
        note_assumed_gpu(report, example->entry, "whether these lanes are in one wave");
    if (parting) {
        finding_remark(finding, ir_site(parting), "lanes %u and %u parted here",
                       difference->lanes[0], difference->lanes[1]);
        json_object_set_new(finding->facts, "parted_in", json_text(ir_block_name(parting->block)));
    } else if (!stale) {
        finding_remark(finding, NO_SITE, "no branch parted these lanes: they differ from here on");
    }
    return finding;
}

// `leaders` maps each value that was wrong earlier to the finding that it is counted under.
static Finding *leader_among_operands(GHashTable *leaders, const IrValue *value)
{
    for (int i = 0; value->block && i < LLVMGetNumOperands(value->llvm); i++) {
        Finding *leader = g_hash_table_lookup(leaders, LLVMGetOperand(value->llvm, i));
        if (leader)
            return leader;
    }
    return NULL;
}

static void count_under(Finding *leader, const IrValue *value)
{
    if (!json_object_get(leader->facts, "derived"))
        json_object_set_new(leader->facts, "derived", json_array());
    g_autofree char *label = ir_value_label(value);
    json_array_append_new(json_object_get(leader->facts, "derived"), json_text(label));
}

static void add_findings(Evidence *evidence, FindingKind kind)
{
    g_autoptr(GHashTable) leaders = g_hash_table_new(NULL, NULL),
                          partings = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < evidence->counterexamples->len; i++) {
        const Counterexample *example =
            &g_array_index(evidence->counterexamples, Counterexample, i);
        const IrValue *value = example->value;
        bool wrong = evidence->seen[value->function->index][value->index] == SEEN_DIVERGENT;
        if (example->kind != kind || (kind == FINDING_STALE_LANE && wrong))
            continue;
        Finding *leader = leader_among_operands(leaders, value);
        if (!leader && wrong && !g_hash_table_contains(partings, example))
            find_parting_branches(example, evidence->counterexamples->len - i, evidence->trials,
                                  partings);
        const IrValue *parting = leader ? NULL : g_hash_table_lookup(partings, example);
        if (parting)
            leader = g_hash_table_lookup(leaders, parting->llvm);
        if (leader)
            count_under(leader, value);
        g_hash_table_insert(leaders, value->llvm,
                            leader ? leader : add_finding(evidence, example, parting));
    }
}

static void remark_on_derived(GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        const json_t *derived = json_object_get(finding->facts, "derived");
        size_t count = json_array_size(derived);
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t j = 0; j < MIN(count, NAMES_SHOWN); j++)
            g_string_append_printf(names, "%s%s", j ? ", " : "",
                                   json_string_value(json_array_get(derived, j)));
        if (count)
            finding_remark(finding, NO_SITE, "%zu more verdict%s wrong because of it: %s%s", count,
                           count == 1 ? " is" : "s are", names->str,
                           count > NAMES_SHOWN ? ", ..." : "");
    }
}

static void list_values_of(const Evidence *evidence, const IrFunction *function, Report *report)
{
    static const char *const words[] = {[SEEN_NEVER] = "unreached",
                                        [SEEN_UNDEFINED] = "undefined",
                                        [SEEN_ALONE] = "uniform",
                                        [SEEN_UNIFORM] = "uniform",
                                        [SEEN_DIVERGENT] = "divergent"};
    json_t *values = json_array(), *branches = json_array();
    for (uint32_t i = 0; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        if (!verdicts_apply_to(value))
            continue;
        bool branch = is_branch(value);
        json_t *object =
            json_pack("{ss ss ss}", branch ? "block" : "name",
                      branch ? ir_block_name(value->block) : ir_value_name(value), "verdict",
                      verdicts_uniform(evidence->verdicts, value) ? "uniform" : "divergent",
                      "observed", words[evidence->seen[function->index][i]]);
        if (!value->block)
            json_object_set_new(object, "argument", json_true());
        json_array_append_new(branch ? branches : values, object);
    }
    json_object_set_new(report->facts, "values", values);
    json_object_set_new(report->facts, "branches", branches);
}

// How many results and branches that are called uniform were seen as `seen`.
static uint32_t count_claims(const Evidence *evidence, const IrFunction *function, Seen seen)
{
    uint32_t count = 0;
    for (uint32_t i = function->argument_count; i < function->value_count; i++)
        count += evidence->seen[function->index][i] == seen &&
                 verdicts_uniform(evidence->verdicts, &function->values[i]) &&
                 verdicts_apply_to(&function->values[i]);
    return count;
}

// Appends how many claims fell short in each way, and returns their number.
static uint32_t list_shortfalls(const Evidence *evidence, const IrFunction *function, GString *text)
{
    static const struct {
        Seen seen;
        const char *words;
    } shortfalls[] = {{SEEN_NEVER, "never reached"},
                      {SEEN_UNDEFINED, "only ever undefined"},
                      {SEEN_ALONE, "seen in one lane only"},
                      {SEEN_DIVERGENT, "wrong"}};
    uint32_t total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shortfalls); i++) {
        uint32_t count = count_claims(evidence, function, shortfalls[i].seen);
        if (count)
            g_string_append_printf(text, ", %u %s", count, shortfalls[i].words);
        total += count;
    }
    return total;
}

static void conclude(const Evidence *evidence, const IrFunction *function, Report *report)
{
    g_autoptr(GString) shortfalls = g_string_new(NULL);
    uint32_t index = function->index, confirmed = count_claims(evidence, function, SEEN_UNIFORM);
    uint32_t claimed = confirmed + list_shortfalls(evidence, function, shortfalls);
    uint32_t in_variants = 0;
    for (guint i = 0; i < report->findings->len; i++)
        in_variants += ((const Finding *)report->findings->pdata[i])->randomized != NULL;
    if (in_variants)
        g_string_append_printf(shortfalls, " as written, but %u wrong in a variant", in_variants);
    bool is_cut_short = evidence->is_out_of_budget[index] && confirmed < claimed;
    g_autofree char *text = g_strdup_printf(
        "%u of %u uniform verdict%s confirmed%s%s", confirmed, claimed, plural(claimed),
        shortfalls->str,
        is_cut_short ? "; its time budget is used up, and --runs N makes N runs in full" : "");
    const char *withheld = verdicts_withheld(evidence->verdicts, function);
    report_conclude(report, withheld || is_cut_short || (claimed && !confirmed), "%s",
                    withheld  ? withheld
                    : claimed ? text
                              : "no result or branch is called uniform");
    if (evidence->stop_counts[index] && (confirmed < claimed || evidence->trials->spec.host))
        report_note(report, "%u of %u run%s ended early, the first because %s",
                    evidence->stop_counts[index], evidence->run_counts[index],
                    plural(evidence->run_counts[index]), evidence->stop_reasons[index]);
    if (evidence->coverage[index])
        report_add_coverage(report, &function, 1, evidence->coverage);
    json_object_set_new(report->facts, "claimed", json_integer(claimed));
    json_object_set_new(report->facts, "confirmed", json_integer(confirmed));
}

// A library's function is reported only if something is wrong with it, or it was asked for.
static bool is_beside_the_point(const Evidence *evidence, const IrFunction *function)
{
    const char *asked = evidence->trials->kernel;
    return ir_function_is_incidental(function) &&
           !(asked && g_str_equal(asked + (*asked == '@'), function->name));
}

GPtrArray *judge_evidence(Evidence *evidence, bool list_values)
{
    add_findings(evidence, FINDING_FALSE_UNIFORM);
    add_findings(evidence, FINDING_STALE_LANE);
    for (guint i = 0; i < evidence->counterexamples->len; i++) {
        const Counterexample *example =
            &g_array_index(evidence->counterexamples, Counterexample, i);
        if (example->kind == FINDING_NONUNIFORM_OPERAND)
            finding_add_nonuniform_operand(
                evidence->reports[example->value->function->index]->warnings, &example->nonuniform,
                ir_kernel_name(example->entry), &example->input, &example->place);
    }
    GPtrArray *reports = report_list_new();
    for (uint32_t i = 0; i < evidence->module->function_count; i++) {
        Report *report = g_steal_pointer(&evidence->reports[i]);
        if (!report)
            continue;
        if (!report->findings->len && !report->warnings->len &&
            is_beside_the_point(evidence, evidence->module->functions[i])) {
            report_free(report);
            continue;
        }
        remark_on_derived(report->findings);
        remark_on_derived(report->warnings);
        conclude(evidence, evidence->module->functions[i], report);
        if (list_values)
            list_values_of(evidence, evidence->module->functions[i], report);
        g_ptr_array_add(reports, report);
    }
    return reports;
}
