#include "programs/wavesim/scene_checks.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/check/conservative.h"
#include "analysis/check/verdict_check.h"
#include "analysis/uniformity/uniformity.h"
#include "ir/entries.h"
#include "ir/names.h"

static const char *source_reason(const IrValue *value)
{
    g_autoptr(UniformityInfo) uniformity = uniformity_new(value->function);
    Explanation explanation = uniformity_explain(uniformity, value);
    return explanation.cause ? NULL : explanation.reason;
}

static VizFlag flag_of(Listing *listing, const Finding *finding, const Counterexample *example,
                       bool is_warning)
{
    static const Sign signs[] = {[FINDING_FALSE_UNIFORM] = SIGN_DIFFERS,
                                 [FINDING_STALE_LANE] = SIGN_STALE,
                                 [FINDING_NONUNIFORM_OPERAND] = SIGN_BAD_OPERAND};
    const IrValue *value = example->value,
                  *operand = example->kind == FINDING_NONUNIFORM_OPERAND
                                 ? ir_function_value(
                                       value->function,
                                       LLVMGetOperand(value->llvm, example->nonuniform.operand))
                                 : NULL;
    return (VizFlag){finding_kind_name(finding->kind),
                     finding_message(finding),
                     is_warning,
                     listing_find(listing, ir_site(value)),
                     signs[example->kind],
                     wave_choice_at(example->input, example->place),
                     example->exec,
                     listing_find(listing, ir_site(operand))};
}

static void add_flags(Scene *scene, const GPtrArray *findings, bool are_warnings,
                      const Evidence *evidence)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        for (guint j = 0; j < evidence->counterexamples->len; j++) {
            const Counterexample *example =
                &g_array_index(evidence->counterexamples, Counterexample, j);
            const IrValue *value = example->value;
            if (example->entry != program_function(scene->program, 0) ||
                value->function->index != finding->site.function ||
                value->index != finding->site.instruction || example->kind != finding->kind)
                continue;
            VizFlag flag = flag_of(scene->subject.listing, finding, example, are_warnings);
            g_array_append_val(scene->flags, flag);
        }
    }
}

// Among several kernels, the one with a finding needs no --kernel.
static const IrFunction *entry_with_finding(const Evidence *evidence)
{
    for (guint i = 0; i < evidence->counterexamples->len; i++)
        if (g_array_index(evidence->counterexamples, Counterexample, i).kind ==
            FINDING_FALSE_UNIFORM)
            return g_array_index(evidence->counterexamples, Counterexample, i).entry;
    return NULL;
}

static void add_reports(Scene *scene, Evidence *evidence, const IrFunction *entry,
                        const Options *options)
{
    note_conservative_verdicts(evidence);
    scene->reports = judge_evidence(evidence, options->json);
    for (int warnings = 0; warnings < 2; warnings++) {
        for (guint i = 0; i < scene->reports->len; i++) {
            Report *report = scene->reports->pdata[i];
            add_flags(scene, warnings ? report->warnings : report->findings,
                      warnings && !options->strict, evidence);
            if (g_str_equal(report->symbol, entry->name))
                scene->report = report;
        }
    }
    note_assumed_gpu(scene->report, entry, "which lanes make a wave");
}

bool scene_check_verdicts(Scene *scene, const IrModule *module, Compiler *compiler,
                          const Trials *trials, const Options *options, GError **error)
{
    g_autoptr(GPtrArray) entries = ir_entries(module, trials->kernel, error);
    scene->verdicts = entries ? compiler_verdicts(compiler, module, error) : NULL;
    g_autoptr(Evidence) evidence =
        scene->verdicts ? evidence_gather(module, scene->verdicts, trials, error) : NULL;
    if (!evidence)
        return false;
    const IrFunction *entry = entry_with_finding(evidence);
    if ((!entry && !(entry = ir_single_entry(module, options->kernel, error))) ||
        !(scene->program =
              program_new(entry, (ProgramOptions){.events = EVENT_VALUE | EVENT_BLOCK}, error)) ||
        !(scene->request = request_new(program_signature(scene->program), &options->spec, error)))
        return false;
    scene->subject.listing = listing_of_ir(scene->program);
    scene->subject.verdicts = scene->verdicts;
    scene->subject.source_reason = source_reason;
    add_reports(scene, evidence, entry, options);
    // On invented inputs an error would mean little.
    return !options->captured || scene_add_errors(scene, options, error);
}
