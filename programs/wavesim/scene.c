#include "programs/wavesim/scene.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/check/conservative.h"
#include "analysis/check/verdict_check.h"
#include "analysis/uniformity/uniformity.h"
#include "ir/entries.h"
#include "ir/names.h"
#include "ir/text.h"
#include "viz/record/history.h"
#include "viz/record/words.h"

#include <inttypes.h>

enum { LARGE_GRID = 64 }; // workgroups

// The run must get as far as the recorded wave, whatever those before it take.
enum { DEFAULT_SCENE_STEPS = 100 * 1000 * 1000 };

static const char *source_reason(const IrValue *value)
{
    g_autoptr(UniformityInfo) uniformity = uniformity_new(value->function);
    Explanation explanation = uniformity_explain(uniformity, value);
    return explanation.cause ? NULL : explanation.reason;
}

static void add_flags(GArray *flags, const GPtrArray *findings, bool are_warnings,
                      const Evidence *evidence, const IrFunction *entry)
{
    static const Sign signs[] = {[FINDING_FALSE_UNIFORM] = SIGN_DIFFERS,
                                 [FINDING_STALE_LANE] = SIGN_STALE,
                                 [FINDING_NONUNIFORM_OPERAND] = SIGN_BAD_OPERAND};
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        for (guint j = 0; j < evidence->counterexamples->len; j++) {
            const Counterexample *example =
                &g_array_index(evidence->counterexamples, Counterexample, j);
            const IrValue *value = example->value;
            if (example->entry != entry || value->function->index != finding->site.function ||
                value->index != finding->site.instruction || example->kind != finding->kind)
                continue;
            const uint32_t *group = example->place.workgroup;
            VizFlag flag = {finding_kind_name(finding->kind),
                            finding_message(finding),
                            are_warnings,
                            value,
                            signs[example->kind],
                            {example->input, {group[0], group[1], group[2]}, example->place.wave},
                            example->exec};
            if (example->kind == FINDING_NONUNIFORM_OPERAND)
                flag.operand = ir_function_value(
                    value->function, LLVMGetOperand(value->llvm, example->nonuniform.operand));
            g_array_append_val(flags, flag);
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

// Fills the scene's verdicts, reports and flags, and returns the function to launch.
static const IrFunction *check_first(Scene *scene, const IrModule *module, Compiler *compiler,
                                     const Options *options, GError **error)
{
    Trials trials = options_trials(options);
    // The user has one run in mind, or many would take long.
    if (!options->runs &&
        (options_given(options, "seed") || volume(options->spec.grid) > LARGE_GRID)) {
        trials.runs = 1;
        trials.depth = TRIALS_COUNTED;
    }
    const IrFunction *entry = ir_single_entry(module, options->kernel, NULL);
    trials.kernel = entry ? entry->name : options->kernel;
    g_autoptr(GPtrArray) entries = ir_entries(module, trials.kernel, error);
    scene->verdicts = entries ? compiler_verdicts(compiler, module, error) : NULL;
    g_autoptr(Evidence) evidence =
        scene->verdicts ? evidence_gather(module, scene->verdicts, &trials, error) : NULL;
    if (!evidence)
        return NULL;
    if (!entry && !(entry = entry_with_finding(evidence)))
        return ir_single_entry(module, options->kernel, error);
    note_conservative_verdicts(evidence);
    scene->reports = judge_evidence(evidence, options->json);
    for (int warnings = 0; warnings < 2; warnings++) {
        for (guint i = 0; i < scene->reports->len; i++) {
            const Report *report = scene->reports->pdata[i];
            add_flags(scene->flags, warnings ? report->warnings : report->findings,
                      warnings && !options->strict, evidence, entry);
        }
    }
    return entry;
}

static bool parse_workgroup(const char *text, uint32_t workgroup[3], GError **error)
{
    return options_parse_triple(text, 0, workgroup) ||
           error_fail(error, ERROR_USAGE,
                      "--workgroup %s: expected one to three numbers, such as 0 or 2,1", text);
}

static bool choose_wave(const VizSubject *subject, const Options *options, WaveChoice *choice,
                        GError **error)
{
    *choice = (WaveChoice){{options->seed, options->tweaks}};
    for (uint32_t i = subject->flag_count; i-- > 0;)
        if (!options_given(options, "seed") || subject->flags[i].wave.input.seed == options->seed)
            *choice = subject->flags[i].wave;
    if (options_given(options, "wave"))
        choice->wave = options->wave;
    return !options->workgroup || parse_workgroup(options->workgroup, choice->workgroup, error);
}

// In the entry, or else in the first function it calls that has one of that name.
static const IrValue *find_value(const Program *program, const char *name, GError **error)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrValue *value = ir_function_find(program_function(program, i), name);
        if (value && ir_value_has_result(value))
            return value;
    }
    error_fail(
        error, ERROR_USAGE,
        "--value %s: @%s and what it calls have no such value; 'wavesim analyze' lists the names",
        name, program_function(program, 0)->name);
    return NULL;
}

static bool choose_focus(Scene *scene, const Options *options, GError **error)
{
    const Recording *recording = scene->recording;
    Focus *focus = &scene->focus;
    focus->step = NO_STEP;
    focus->chosen = focus->value != NULL;
    for (uint32_t i = 0; i < scene->subject.flag_count && focus->step == NO_STEP; i++) {
        const VizFlag *flag = &scene->subject.flags[i];
        if (!focus->value || focus->value == flag->value)
            focus->step = history_find_flag(recording, flag);
        if (focus->step != NO_STEP && !focus->chosen) {
            focus->value = flag->operand ? flag->operand : flag->value;
            focus->chosen = flag->operand != NULL;
        }
    }
    if (focus->value && focus->step == NO_STEP)
        focus->step = history_find(recording, focus->value, SIGN_DIFFERS, 0, 1);
    if (focus->value && focus->step == NO_STEP)
        focus->step = history_find(recording, focus->value, SIGN_NONE, 0, 1);
    if (!options_given(options, "step"))
        return true;
    if (options->step >= recording->step_count)
        return error_fail(error, ERROR_USAGE, "there is no step %u: the last is %u",
                          (unsigned)options->step, recording->step_count - 1);
    focus->step = options->step;
    focus->chosen = options->value != NULL;
    if (!focus->chosen)
        focus->value = recording->steps[focus->step].value;
    return true;
}

static Report *entry_report(const Scene *scene)
{
    Report **report = (Report **)scene->reports->pdata;
    while (!g_str_equal((*report)->name, ir_function_label(program_function(scene->program, 0))))
        report++;
    return *report;
}

static char *summarise(const Report *report)
{
    g_autofree char *text = g_strdup_printf(
        "%s: %s.", report->inconclusive ? "Inconclusive" : "No finding", report->summary);
    return words_on_one_line(text);
}

Scene *scene_new(const IrModule *module, Compiler *compiler, const Options *options, GError **error)
{
    g_autoptr(Scene) scene = g_new0(Scene, 1);
    scene->flags = g_array_new(false, false, sizeof(VizFlag));
    const IrFunction *entry = check_first(scene, module, compiler, options, error);
    if (!entry ||
        !(scene->program =
              program_new(entry, (ProgramOptions){.events = EVENT_VALUE | EVENT_BLOCK}, error)) ||
        !(scene->request = request_new(program_signature(scene->program), &options->spec, error)) ||
        (options->value &&
         !(scene->focus.value = find_value(scene->program, options->value, error))))
        return NULL;
    g_autofree char *described = compiler_describe(compiler);
    scene->compiler = words_on_one_line(described);
    note_assumed_gpu(entry_report(scene), entry, "which lanes make a wave");
    scene->summary = summarise(entry_report(scene));
    scene->subject =
        (VizSubject){.program = scene->program,
                     .request = scene->request,
                     .max_steps = options->max_steps ? options->max_steps : DEFAULT_SCENE_STEPS,
                     .verdicts = scene->verdicts,
                     .compiler = scene->compiler,
                     .summary = scene->summary,
                     .flags = (const VizFlag *)scene->flags->data,
                     .flag_count = scene->flags->len,
                     .source_reason = source_reason};
    WaveChoice choice;
    if (!choose_wave(&scene->subject, options, &choice, error) ||
        !(scene->recording = recording_new(&scene->subject, choice, error)) ||
        !choose_focus(scene, options, error))
        return NULL;
    return g_steal_pointer(&scene);
}

void scene_free(Scene *scene)
{
    if (!scene)
        return;
    recording_free(scene->recording);
    g_clear_pointer(&scene->program, program_free);
    g_clear_pointer(&scene->request, request_free);
    g_clear_pointer(&scene->verdicts, verdicts_free);
    g_clear_pointer(&scene->reports, g_ptr_array_unref);
    g_array_unref(scene->flags);
    g_free(scene->compiler);
    g_free(scene->summary);
    g_free(scene);
}

static json_t *trace_json(const Scene *scene)
{
    const Recording *recording = scene->recording;
    const uint32_t *group = recording->choice.workgroup;
    // Jansson's integers are signed.
    uint64_t number = recording->choice.input.seed;
    json_t *seed =
        number <= INT64_MAX ? json_integer((json_int_t)number) : json_sprintf("%" PRIu64, number);
    g_autofree char *ending = describe_ending(recording);
    return json_pack("{so s[III] si si sb so* so*}", "seed", seed, "workgroup",
                     (json_int_t)group[0], (json_int_t)group[1], (json_int_t)group[2], "wave",
                     recording->choice.wave, "steps", recording->step_count, "cut", recording->cut,
                     "ending", ending ? json_text(ending) : NULL, "step",
                     scene->focus.step == NO_STEP ? NULL : json_integer(scene->focus.step));
}

void scene_report(const Scene *scene, Output *output, json_t *more, bool aloud)
{
    json_t *trace = trace_json(scene);
    g_autofree char *tweaks = tweaks_print(&scene->recording->choice.input.tweaks);
    if (*tweaks)
        json_object_set_new(trace, "input", json_string(tweaks));
    if (more)
        json_object_update_new(trace, more);
    json_object_set_new(entry_report(scene)->facts, "trace", trace);
    for (guint i = 0; i < scene->reports->len; i++)
        (aloud ? output_report : output_count)(output, scene->reports->pdata[i]);
    if (aloud && !output->json)
        printf("Checked against %s\n", scene->compiler);
}

ExitStatus scene_command(const Options *options, const char *picture,
                         bool (*work)(IrModule *, Compiler *, Output *, GError **))
{
    g_autoptr(GError) error = NULL;
    if (options->json && file_is_standard_output(picture)) {
        error_fail(&error, ERROR_USAGE, "the picture and --json cannot both go to standard output");
        return output_failure(options, error);
    }
    return for_each_file(options, (FileJob){work, .needs_compiler = true, .needs_version = true,
                                            .has_own_format = !options->json});
}
