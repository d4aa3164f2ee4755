#include "analysis/reduce/goal.h"

#include "analysis/backend/judge.h"
#include "analysis/check/variants.h"
#include "analysis/check/verdict_check.h"
#include "analysis/diff/pass_check.h"
#include "analysis/triage/baseline.h"
#include "analysis/triage/symptom.h"
#include "ir/libraries.h"
#include "sim/memory/slots.h"

static bool runs_passes(const ReduceQuery *query)
{
    return query->passes || query->scalarize || query->compiler->llc;
}

static GPtrArray *judge_code(const ReduceQuery *query, const IrModule *module, const Trials *trials,
                             GError **error)
{
    if (!query->compiler->llc)
        return check_passes(module, query->compiler, &(PassQuery){query->passes, query->scalarize},
                            trials, error);
    g_autoptr(Backend) backend =
        backend_new(module, (BackendSettings){query->compiler->llc, query->keeps_gpu, true}, error);
    return backend ? judge_backend(backend, (BlameQuery){0}, trials, error) : NULL;
}

static GPtrArray *judge_verdicts(const ReduceQuery *query, const IrModule *module,
                                 Verdicts **verdicts, GError **error)
{
    *verdicts = compiler_verdicts(query->compiler, module, error);
    g_autoptr(Evidence) evidence =
        *verdicts ? evidence_gather(module, *verdicts, &query->trials, error) : NULL;
    if (evidence)
        test_variant(evidence, query->compiler);
    return evidence ? judge_evidence(evidence, false) : NULL;
}

static GPtrArray *judge(const ReduceQuery *query, const IrModule *module, Verdicts **verdicts,
                        GError **error)
{
    Trials trials = query->trials;
    g_autoptr(Baseline) baseline = baseline_new(
        module, (BaselineQuery){query->baseline, query->passes, query->scalarize, query->keeps_gpu},
        &trials);
    g_autoptr(GPtrArray) reports = runs_passes(query)
                                       ? judge_code(query, module, &trials, error)
                                       : judge_verdicts(query, module, verdicts, error);
    if (!reports)
        return NULL;
    if (query->strict)
        reports_make_strict(reports);
    if (runs_passes(query))
        baseline_sift(baseline, reports, false);
    else
        baseline_sift_verdicts(query->baseline, module, *verdicts, reports);
    return g_steal_pointer(&reports);
}

// llvm-reduce likes to make a pointer null, and such a reproducer would fault on a GPU.
static bool is_at_null(const Finding *finding)
{
    return g_strcmp0(json_string_value(json_object_get(finding->facts, "buffer")),
                     NULL_MEMORY_NAME) == 0;
}

static void add_label(GPtrArray *labels, FindingKind kind, const char *symptom, bool at_null)
{
    g_autofree char *label = g_strconcat(finding_kind_name(kind), at_null ? " at null" : "",
                                         *symptom ? ": " : "", symptom, NULL);
    g_ptr_array_add(labels, g_strndup(label, sizeof((Goal){0}).finding - 1));
}

// A module's findings, each as Goal.finding has it.
static GPtrArray *list_findings(const ReduceQuery *query, const IrModule *module, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Verdicts) verdicts = NULL;
    g_autoptr(GPtrArray) reports = judge(query, module, &verdicts, &cause);
    if (cause && cause->code != ERROR_TOOL_HANG && cause->code != ERROR_TOOL_CRASH) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    if (cause)
        add_label(labels, cause->code == ERROR_TOOL_HANG ? FINDING_HANG : FINDING_CRASH, "", false);
    for (guint i = 0; reports && i < reports->len; i++) {
        Report *report = reports->pdata[i];
        for (guint j = 0; j < report->findings->len; j++) {
            const Finding *finding = report->findings->pdata[j];
            g_autofree char *symptom = symptom_of(module, verdicts, finding);
            add_label(labels, finding->kind, symptom, query->compiler->llc && is_at_null(finding));
        }
    }
    return labels;
}

bool goal_test(const ReduceQuery *query, const IrModule *module, const char *finding, bool *shown,
               GError **error)
{
    g_autoptr(GPtrArray) labels = list_findings(query, module, error);
    *shown = false;
    for (guint i = 0; labels && i < labels->len; i++) {
        const char *label = labels->pdata[i];
        *shown |= g_str_has_prefix(label, finding) && strchr(":", label[strlen(finding)]);
    }
    return labels;
}

unsigned goal_count_instructions(const IrModule *module)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < module->function_count; i++)
        if (!ir_is_linked_in(module->functions[i]))
            count += module->functions[i]->value_count - module->functions[i]->argument_count;
    return count;
}

// It keeps the GPU with the file.
static void write_run_line(Goal *goal, const IrModule *module, const Tool *llc)
{
    const char *cpu = module->cpu_is_implied ? "" : module->cpu;
    if (*cpu || *module->features)
        g_snprintf(goal->run_line, sizeof goal->run_line, "; RUN: %s%s%s%s%s %s %%s\n",
                   llc ? "llc" : "opt", *cpu ? " -mcpu=" : "", cpu,
                   *module->features ? " -mattr=" : "", module->features,
                   llc ? "<" : "-disable-output");
}

bool goal_choose(const ReduceQuery *query, const IrModule *module, Goal *goal, GError **error)
{
    g_autoptr(GPtrArray) labels = list_findings(query, module, error);
    if (!labels)
        return false;
    if (!labels->len)
        return error_fail(error, ERROR_INPUT,
                          "%s: there is nothing to reduce: 'wavesim %s' has no finding "
                          "in this file with these options",
                          module->path, runs_passes(query) ? "diff" : "check");
    *goal =
        (Goal){.is_bitcode = module->is_bitcode, .instructions = goal_count_instructions(module)};
    g_strlcpy(goal->finding, labels->pdata[0], sizeof goal->finding);
    if (!module->is_bitcode)
        write_run_line(goal, module, query->compiler->llc);
    return true;
}
