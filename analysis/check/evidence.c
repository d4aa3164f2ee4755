#include "analysis/check/evidence.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/search/search.h"
#include "ir/entries.h"

// The observer's context during the runs of one entry.
typedef struct {
    Evidence *evidence;
    const IrFunction *entry;
    const InputId *input;
    bool one_lane;     // no launch has two lanes, so one is all the proof there can be
    bool *excused;     // by function index: the launch breaks what its verdicts assume
    GHashTable *found; // for each value, a bit for each kind of counterexample that it has
} EvidenceObserver;

static Counterexample *add_counterexample(EvidenceObserver *watch, FindingKind kind,
                                          const IrValue *value, const Wave *wave)
{
    GArray *counterexamples = watch->evidence->counterexamples;
    guint kinds = GPOINTER_TO_UINT(g_hash_table_lookup(watch->found, value));
    if (kinds & 1U << kind)
        return NULL;
    g_hash_table_insert(watch->found, (void *)value, GUINT_TO_POINTER(kinds | 1U << kind));
    Counterexample example = {kind,        value,      watch->entry, *watch->input,
                              wave->place, wave->exec, wave->size};
    g_array_append_val(counterexamples, example);
    return &g_array_index(counterexamples, Counterexample, counterexamples->len - 1);
}

static void watch_value(void *context, const Sample *sample)
{
    EvidenceObserver *watch = context;
    Evidence *evidence = watch->evidence;
    const IrValue *value = site_ir_value(sample->site);
    uint32_t function = value->function->index;
    if (watch->excused[function])
        return;
    LaneDifference difference;
    Seen now = compare_lanes(sample, &difference), *seen = &evidence->seen[function][value->index];
    if (now == SEEN_ALONE && watch->one_lane)
        now = SEEN_UNIFORM;
    *seen = seen_combine(*seen, now);
    evidence->interest[function][value->index] = *seen == SEEN_DIVERGENT ? INTEREST_NONE
                                                 : *seen == SEEN_UNIFORM ? INTEREST_UNLESS_UNIFORM
                                                                         : INTEREST_ALWAYS;
    if (!verdicts_uniform(evidence->verdicts, value) ||
        (now != SEEN_DIVERGENT && !find_stale_difference(sample, &difference)))
        return;
    Counterexample *example = add_counterexample(
        watch, now == SEEN_DIVERGENT ? FINDING_FALSE_UNIFORM : FINDING_STALE_LANE, value,
        sample->wave);
    if (example)
        example->difference = difference;
}

static void watch_operand(void *context, const Wave *wave, const NonuniformOperand *nonuniform)
{
    Counterexample *example = add_counterexample(context, FINDING_NONUNIFORM_OPERAND,
                                                 site_ir_value(nonuniform->site), wave);
    if (example)
        example->nonuniform = *nonuniform;
}

static void prepare_function(Evidence *evidence, const IrFunction *function)
{
    uint32_t index = function->index;
    if (evidence->reports[index])
        return;
    evidence->reports[index] = report_new(ir_kernel_name(function));
    evidence->seen[index] = g_new0(Seen, function->value_count);
    evidence->interest[index] = g_new(Interest, function->value_count);
    for (uint32_t i = 0; i < function->value_count; i++)
        evidence->interest[index][i] =
            verdicts_apply_to(&function->values[i]) ? INTEREST_ALWAYS : INTEREST_NONE;
}

static void record_outcome(Evidence *evidence, const Program *program, const Outcome *outcome)
{
    Report *report = evidence->reports[program_function(program, 0)->index];
    report_note_gaps(report, outcome);
    double earlier = json_real_value(json_object_get(report->facts, "kernel_seconds"));
    json_object_set_new(report->facts, "kernel_seconds", json_real(earlier + outcome->seconds));
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        uint32_t index = program_function(program, i)->index;
        evidence->run_counts[index]++;
        if (outcome->stop.kind != FAULT_NONE && !evidence->stop_counts[index]++)
            evidence->stop_reasons[index] = fault_describe(&outcome->stop);
    }
}

static void excuse_callees(EvidenceObserver *watch, const Program *program, const Launch *launch)
{
    unsigned size = ir_target(watch->entry).wave_size;
    watch->excused[watch->entry->index] = false;
    for (uint32_t i = 1; i < program_function_count(program); i++) {
        GpuTarget target = ir_target(program_function(program, i));
        watch->excused[program_function(program, i)->index] =
            target.wave_size != size || !gpu_target_allows(&target, launch->block);
    }
}

// Many test kernels never end. Once every run so far has shown that, the others need less time.
static uint64_t step_budget(const Trials *trials, uint32_t run, uint32_t endless)
{
    enum { RUNS_TO_BE_SURE = 3, SHORTENING = 10 };
    bool never_ends = run >= RUNS_TO_BE_SURE && endless == run;
    return never_ends && trials->max_steps == DEFAULT_TRIAL_STEPS ? DEFAULT_TRIAL_STEPS / SHORTENING
                                                                  : trials->max_steps;
}

static bool try_inputs(EvidenceObserver *watch, const Program *program,
                       const LaunchRequest *request, GError **error)
{
    Evidence *evidence = watch->evidence;
    const Trials *trials = evidence->trials;
    g_autoptr(Coverage) coverage =
        trials->depth == TRIALS_BARE
            ? NULL
            : coverage_new(program, evidence->verdicts, trials->depth == TRIALS_SEARCHED);
    g_autoptr(Search) search = search_new((SearchSubject){program, request, trials, coverage});
    Observer observer = {watch, watch_value, .interest = evidence->interest,
                         .nonuniform_operand = watch_operand};
    g_autoptr(GError) cause = NULL;
    const Launch *launch;
    for (uint32_t run = 0, endless = 0; (launch = search_next(search, &cause)); run++) {
        watch->input = &launch->id;
        excuse_callees(watch, program, launch);
        RunOptions options = {MODE_JUDGING,
                              step_budget(trials, run, endless),
                              OBSERVERS(observer, coverage_observer(coverage)),
                              .progress = trials->progress,
                              .progress_context = trials->progress_context,
                              .max_work = search_max_work(search),
                              .ignores_outputs = true};
        g_autoptr(Outcome) outcome = run_program(program, launch, options);
        record_outcome(evidence, program, outcome);
        coverage_note_stop(coverage, &outcome->stop);
        endless += outcome->stop.kind == FAULT_STEPS;
        // What a run shows before it stops is evidence too.
        search_learn(search, (Attempt){.counts = true, .work = outcome_work(outcome)});
    }
    evidence->is_out_of_budget[watch->entry->index] |= search_has_skipped_seeds(search);
    if (coverage)
        coverage_collect(coverage, evidence->coverage);
    return !cause || error_fail(error, cause->code, "%s", cause->message);
}

static bool run_entry(EvidenceObserver *watch, const IrFunction *entry, GError **error)
{
    Evidence *evidence = watch->evidence;
    const Trials *trials = evidence->trials;
    g_autoptr(Program) program =
        program_new(entry, (ProgramOptions){EVENT_VALUE | trials_events(trials)}, error);
    g_autoptr(LaunchRequest) request =
        program ? request_new(program_signature(program), &trials->spec, error) : NULL;
    if (!request)
        return false;
    for (uint32_t i = 0; i < program_function_count(program); i++)
        prepare_function(evidence, program_function(program, i));
    GpuTarget target = ir_target(entry);
    note_assumed_gpu_of(evidence->reports[entry->index], program);
    if (volume(target.required_size) > 32)
        note_assumed_gpu(evidence->reports[entry->index], entry,
                         "which ids are uniform under reqd_work_group_size");
    watch->entry = entry;
    watch->one_lane = target.max_workgroup_size == 1 || volume(target.required_size) == 1;
    return try_inputs(watch, program, request, error);
}

bool evidence_extend(Evidence *evidence, const Trials *trials, GError **error)
{
    g_autofree bool *excused = g_new0(bool, evidence->module->function_count);
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    EvidenceObserver watch = {.evidence = evidence, .excused = excused, .found = found};
    evidence->trials = trials;
    bool ran = true;
    for (guint i = 0; ran && i < evidence->entries->len; i++)
        ran = run_entry(&watch, evidence->entries->pdata[i], error);
    return ran;
}

Evidence *evidence_gather_from(const GPtrArray *entries, const Verdicts *verdicts,
                               const Trials *trials, GError **error)
{
    const IrModule *module = ((const IrFunction *)entries->pdata[0])->module;
    uint32_t count = module->function_count;
    g_autoptr(Evidence) evidence = g_new(Evidence, 1);
    *evidence = (Evidence){.module = module,
                           .verdicts = verdicts,
                           .trials = trials,
                           .seen = g_new0(Seen *, count),
                           .counterexamples = g_array_new(false, false, sizeof(Counterexample)),
                           .reports = g_new0(Report *, count),
                           .stop_counts = g_new0(uint32_t, count),
                           .stop_reasons = g_new0(char *, count),
                           .run_counts = g_new0(uint32_t, count),
                           .is_out_of_budget = g_new0(bool, count),
                           .interest = g_new0(Interest *, count),
                           .coverage = g_new0(BlockCoverage *, count),
                           .entries = g_ptr_array_copy((GPtrArray *)entries, NULL, NULL)};
    return evidence_extend(evidence, trials, error) ? g_steal_pointer(&evidence) : NULL;
}

Evidence *evidence_gather(const IrModule *module, const Verdicts *verdicts, const Trials *trials,
                          GError **error)
{
    g_autoptr(GPtrArray) entries = ir_entries(module, trials->kernel, error);
    if (!entries || !ir_check_spec_names(&trials->spec, entries, error))
        return NULL;
    return evidence_gather_from(entries, verdicts, trials, error);
}

void evidence_free(Evidence *evidence)
{
    if (!evidence)
        return;
    for (uint32_t i = 0; i < evidence->module->function_count; i++) {
        g_free(evidence->seen[i]);
        g_free(evidence->interest[i]);
        g_free(evidence->coverage[i]);
        g_free(evidence->stop_reasons[i]);
        report_free(evidence->reports[i]);
    }
    g_free(evidence->seen);
    g_free(evidence->interest);
    g_free(evidence->coverage);
    g_ptr_array_unref(evidence->entries);
    g_free(evidence->stop_reasons);
    g_free(evidence->stop_counts);
    g_free(evidence->run_counts);
    g_free(evidence->is_out_of_budget);
    g_free(evidence->reports);
    g_array_unref(evidence->counterexamples);
    g_free(evidence);
}
