#include "programs/wavesim/scene_checks.h"

#include "ir/entries.h"
#include "ir/support/quoting.h"
#include "viz/explain/explain.h"
#include "viz/record/history.h"
#include "viz/record/words.h"

#include <inttypes.h>

enum { LARGE_GRID = 64 }; // workgroups

// The run must get as far as the recorded wave, whatever those before it take.
enum { DEFAULT_SCENE_STEPS = 100 * 1000 * 1000 };

static Trials choose_trials(const IrModule *module, const Options *options)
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
    return trials;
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

static void focus_on_finding(Scene *scene)
{
    Focus *focus = &scene->focus;
    bool is_chosen = focus->kind == FOCUS_CHOSEN;
    for (uint32_t i = 0; i < scene->subject.flag_count && focus->step == NO_STEP; i++) {
        const VizFlag *flag = &scene->subject.flags[i];
        if (!is_chosen || !flag->instruction || focus->watch.instruction == flag->instruction)
            focus->step = history_find_flag(scene->recording, flag);
        // An instruction of IR that stops the run has no result to show.
        bool has_no_result = flag->sign == SIGN_STOPS && scene->verdicts;
        if (focus->step != NO_STEP && !is_chosen && !has_no_result)
            *focus = (Focus){
                {flag->operand ? flag->operand : scene->recording->steps[focus->step].instruction},
                focus->step,
                flag->operand ? FOCUS_CHOSEN : FOCUS_STEP};
    }
}

// The worst branch, in another wave if it does not split this one; or else the busiest line.
static void focus_on_cost(Scene *scene, bool may_change_wave)
{
    const GArray *branches = scene->profile->branches;
    const BranchCost *worst = branches->len ? &g_array_index(branches, BranchCost, 0) : NULL;
    uint32_t step = worst ? profile_find_split(scene->recording, worst) : NO_STEP;
    Recording *other =
        worst && step == NO_STEP && may_change_wave
            ? recording_new(&scene->subject,
                            wave_choice_at(scene->recording->choice.input, worst->place), NULL)
            : NULL;
    if (other) {
        recording_free(scene->recording);
        scene->recording = other;
        step = profile_find_split(other, worst);
    }
    if (!worst && scene->profile->busiest)
        step = history_find_line(scene->recording, scene->profile->busiest, 0);
    if (step != NO_STEP)
        scene->focus = (Focus){{worst ? worst->branch : NULL}, step, FOCUS_COSTLIEST};
}

static bool choose_focus(Scene *scene, const Options *options, GError **error)
{
    Focus *focus = &scene->focus;
    if (options_given(options, "step")) {
        const Recording *recording = scene->recording;
        if (options->step >= recording->step_count)
            return error_fail(error, ERROR_USAGE, "there is no step %u: the last is %u",
                              (unsigned)options->step, recording->step_count - 1);
        focus->step = options->step;
        const VizInstruction *instruction = recording->steps[focus->step].instruction;
        if (focus->kind != FOCUS_CHOSEN &&
            (!instruction->value || verdicts_apply_to(instruction->value)))
            focus->watch = (Watch){instruction};
        return true;
    }
    focus_on_finding(scene);
    if (focus->step == NO_STEP && focus->kind == FOCUS_CHOSEN)
        focus->step = explain_find_difference(scene->recording, focus->watch, 0, 1);
    if (focus->step == NO_STEP && focus->kind == FOCUS_CHOSEN)
        focus->step = watch_find(scene->recording, focus->watch, 0, 1);
    if (focus->step == NO_STEP && focus->kind != FOCUS_CHOSEN)
        focus_on_cost(scene,
                      !scene->flags->len && !options->workgroup && !options_given(options, "wave"));
    return true;
}

static char *summarise(const Report *report)
{
    g_autofree char *text = g_strdup_printf(
        "%s: %s.", report->inconclusive ? "Inconclusive" : "No finding", report->summary);
    return text_on_one_line(text);
}

static Scene *scene_start(const Options *options)
{
    Scene *scene = g_new(Scene, 1);
    *scene =
        (Scene){.focus = {.step = NO_STEP, .kind = options->value ? FOCUS_CHOSEN : FOCUS_STEP},
                .subject.max_steps = options->max_steps ? options->max_steps : DEFAULT_SCENE_STEPS,
                .flags = g_array_new(false, false, sizeof(VizFlag)),
                .wrong = g_array_new(false, false, sizeof(WrongValue))};
    return scene;
}

static bool record(Scene *scene, const Options *options, GError **error)
{
    VizSubject *subject = &scene->subject;
    subject->request = scene->request;
    subject->compiler = scene->compiler;
    subject->summary = scene->summary = summarise(scene->report);
    subject->flags = (const VizFlag *)scene->flags->data;
    subject->flag_count = scene->flags->len;
    if (subject->listing->why_no_source)
        report_note(scene->report, "no source is shown, because %s",
                    subject->listing->why_no_source);
    if (options->value && !watch_parse(subject->listing, scene->program, options->value,
                                       &scene->focus.watch, error)) {
        g_prefix_error(error, "--value %s: ", options->value);
        return false;
    }
    WaveChoice choice;
    if (!choose_wave(subject, options, &choice, error) ||
        !(scene->recording = recording_new(subject, choice, error)))
        return false;
    scene->profile = profile_new(scene->recording);
    return choose_focus(scene, options, error);
}

Scene *scene_new(const IrModule *module, Compiler *compiler, const Options *options, GError **error)
{
    g_autoptr(Scene) scene = scene_start(options);
    Trials trials = choose_trials(module, options);
    if (!(options->backend ? scene_check_backend : scene_check_verdicts)(scene, module, compiler,
                                                                         &trials, options, error))
        return NULL;
    g_autofree char *described = compiler_describe(compiler);
    scene->compiler = text_on_one_line(described);
    return !scene->subject.listing || record(scene, options, error) ? g_steal_pointer(&scene)
                                                                    : NULL;
}

Scene *scene_of_code(const MachineModule *module, const Options *options, GError **error)
{
    g_autoptr(Scene) scene = scene_start(options);
    return scene_check_code(scene, module, options, error) && record(scene, options, error)
               ? g_steal_pointer(&scene)
               : NULL;
}

void scene_free(Scene *scene)
{
    if (!scene)
        return;
    profile_free(scene->profile);
    recording_free(scene->recording);
    g_clear_pointer(&scene->subject.listing, listing_free);
    g_clear_pointer(&scene->request, request_free);
    g_clear_pointer(&scene->code, machine_code_free);
    g_clear_pointer(&scene->program, program_free);
    g_clear_pointer(&scene->compilation, compilation_unref);
    g_clear_pointer(&scene->backend, backend_free);
    g_clear_pointer(&scene->verdicts, verdicts_free);
    g_clear_pointer(&scene->reports, g_ptr_array_unref);
    g_array_unref(scene->flags);
    g_array_unref(scene->wrong);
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

static void print_reports(const Scene *scene, Output *output, bool aloud)
{
    for (guint i = 0; i < scene->reports->len; i++)
        (aloud ? output_report : output_count)(output, scene->reports->pdata[i]);
    if (aloud && !output->json && scene->compiler)
        printf("Checked against %s\n", scene->compiler);
}

void scene_report(const Scene *scene, Output *output, json_t *more, bool aloud)
{
    json_t *trace = trace_json(scene);
    g_autofree char *tweaks = tweaks_print(&scene->recording->choice.input.tweaks);
    if (*tweaks)
        json_object_set_new(trace, "input", json_string(tweaks));
    if (more)
        json_object_update_new(trace, more);
    json_object_set_new(scene->report->facts, "trace", trace);
    print_reports(scene, output, aloud);
}

bool scene_show(Scene *scene, bool (*show)(Scene *, Output *, GError **), Output *output,
                GError **error)
{
    g_autoptr(Scene) owned = scene;
    if (!owned || owned->recording)
        return owned && show(owned, output, error);
    report_note(owned->report, "there is no machine code to show");
    print_reports(owned, output, true);
    return true;
}

ExitStatus scene_command(const Options *options, const char *picture, FileJob job)
{
    g_autoptr(GError) error = NULL;
    if (options->json && file_is_standard_output(picture))
        error_fail(&error, ERROR_USAGE, "the picture and --json cannot both go to standard output");
    else if (options->randomize && (options->backend || is_machine_code_file(options->files[0])))
        error_fail(&error, ERROR_USAGE, "--randomize does not go with machine code");
    if (error)
        return output_failure(options, error);
    job.needs_compiler = job.needs_version =
        options->backend || !is_machine_code_file(options->files[0]);
    // Debug records must not change the code that diff judges.
    job.needs_variables = !options->backend;
    job.has_own_format = !options->json;
    return for_each_file(options, job);
}
