#include "viz/record/recording.h"

#include "ir/cycles.h"
#include "viz/record/history.h"
#include "viz/record/words.h"

// One call in progress.
typedef struct {
    uint32_t last_visit;
    uint16_t indent;
    GArray *rounds; // uint32_t, by cycle depth
} ActiveCall;

typedef struct {
    Recording *recording;
    GArray *steps, *visits, *ways, *calls;
    Mask live;
    Mask company[MAX_LANES]; // the lanes that each last ran with
    Sign pending;            // of the instruction that is running
    bool done;
} Recorder;

bool recording_follows(const Recording *recording, const Wave *wave)
{
    const Place *place = &wave->place;
    return place->wave == recording->choice.wave &&
           memcmp(place->workgroup, recording->choice.workgroup, sizeof place->workgroup) == 0;
}

static bool is_watching(const Recorder *recorder, const Wave *wave)
{
    return !recorder->done && recording_follows(recorder->recording, wave);
}

static Visit *last_visit(const Recorder *recorder)
{
    return &g_array_index(recorder->visits, Visit, recorder->visits->len - 1);
}

static uint8_t gather_groups(Recorder *recorder, Mask exec)
{
    if (recorder->visits->len && last_visit(recorder)->exec == exec)
        return 1;
    uint8_t groups = 0;
    for (Mask left = exec; left; groups++) {
        Mask company = recorder->company[first_lane(left)];
        FOR_EACH_LANE (lane, left)
            left &= ~((Mask)(recorder->company[lane] == company) << lane);
    }
    FOR_EACH_LANE (lane, exec)
        recorder->company[lane] = exec;
    return groups;
}

// Counts from 1 again in each cycle that the last block of this call was not in.
static uint32_t count_round(const Recorder *recorder, ActiveCall *call, const IrBlock *block)
{
    const IrCycles *cycles = ir_cycles(block->function);
    const IrCycle *innermost = cycles->innermost[block->index];
    if (!innermost)
        return 0;
    if (call->rounds->len <= innermost->depth)
        g_array_set_size(call->rounds, innermost->depth + 1);
    uint32_t *rounds = (uint32_t *)call->rounds->data;
    const IrBlock *before = g_array_index(recorder->visits, Visit, call->last_visit).block;
    for (const IrCycle *cycle = innermost; cycle && !ir_cycle_contains(cycles, cycle, before);
         cycle = cycle->parent)
        rounds[cycle->depth] = 0;
    return innermost->header == block ? ++rounds[innermost->depth] : 0;
}

static void add_visit(Recorder *recorder, const IrBlock *block, Mask exec, unsigned depth,
                      bool resumes)
{
    if (block->index == 0 && !resumes) {
        g_array_set_size(recorder->calls, depth);
        const ActiveCall *caller =
            depth ? &g_array_index(recorder->calls, ActiveCall, depth - 1) : NULL;
        ActiveCall call = {.rounds = g_array_new(false, true, sizeof(uint32_t))};
        if (caller)
            call.indent = g_array_index(recorder->visits, Visit, caller->last_visit).indent + 1;
        g_array_append_val(recorder->calls, call);
    }
    ActiveCall *call = &g_array_index(recorder->calls, ActiveCall, depth);
    const IrCycle *cycle = ir_cycles(block->function)->innermost[block->index];
    Visit visit = {.block = block,
                   .exec = exec,
                   .live = recorder->live,
                   .first_step = recorder->steps->len,
                   .first_way = recorder->ways->len,
                   .round = resumes ? 0 : count_round(recorder, call, block),
                   .call_depth = depth,
                   .indent = MIN(call->indent + (cycle ? cycle->depth : 0), UINT16_MAX - 1),
                   .groups = gather_groups(recorder, exec),
                   .resumes = resumes};
    call->last_visit = recorder->visits->len;
    g_array_append_val(recorder->visits, visit);
}

static void watch_block(void *context, const Wave *wave, Site start)
{
    const IrBlock *block = site_ir_value(start)->block;
    Recorder *recorder = context;
    if (!is_watching(recorder, wave))
        return;
    if (!recorder->visits->len)
        recorder->live = wave->exec;
    // Calls that come first in their blocks add visits without steps.
    if (MAX(recorder->steps->len, recorder->visits->len) >= MAX_RECORDED_STEPS) {
        recorder->done = recorder->recording->cut = true;
        return;
    }
    // A block that ended without its terminator lost all its lanes to a kill.
    const Visit *last = recorder->visits->len ? last_visit(recorder) : NULL;
    if (last && !last->way_count && !last->call_depth && block->index != 0)
        recorder->live &= ~last->exec;
    add_visit(recorder, block, wave->exec, wave->depth, false);
}

static void add_step(Recorder *recorder, Step step)
{
    const IrFunction *function = step.value->function;
    Seen **seen = &recorder->recording->seen[function->index];
    if (!*seen)
        *seen = g_new0(Seen, function->value_count);
    (*seen)[step.value->index] = seen_combine((*seen)[step.value->index], step.seen);
    step.visit = recorder->visits->len - 1;
    g_array_append_val(recorder->steps, step);
}

static void watch_value(void *context, const Sample *sample)
{
    Recorder *recorder = context;
    if (!is_watching(recorder, sample->wave))
        return;
    if (recorder->steps->len >= MAX_RECORDED_STEPS) {
        recorder->done = recorder->recording->cut = true;
        return;
    }
    const IrValue *value = site_ir_value(sample->site);
    unsigned depth = sample->wave->depth;
    if (depth != last_visit(recorder)->call_depth)
        add_visit(recorder, value->block, sample->exec, depth, true);
    LaneDifference difference = {0};
    Step step = {.value = value, .exec = sample->exec, .signs = recorder->pending};
    step.seen = sample->element_count ? compare_lanes(sample, &difference) : SEEN_NEVER;
    if (step.seen == SEEN_DIVERGENT)
        step.signs |= SIGN_DIFFERS;
    else if (sample->element_count && find_stale_difference(sample, &difference))
        step.signs |= SIGN_STALE;
    step.lanes[0] = difference.lanes[0];
    step.lanes[1] = difference.lanes[1];
    add_step(recorder, step);
    recorder->pending = SIGN_NONE;
    if (value->block && value == ir_block_terminator(value->block))
        recorder->live &= ~(last_visit(recorder)->exec & ~sample->exec);
    if (value->opcode == LLVMRet && depth == 0)
        recorder->done = !(recorder->live &= ~sample->exec);
}

static uint32_t successor_number(const IrBlock *from, const IrBlock *to)
{
    uint32_t number = 0;
    while (from->successors[number] != to)
        number++;
    return number;
}

static void watch_edge(void *context, const Wave *wave, Site branch, Site target, Mask lanes)
{
    Recorder *recorder = context;
    if (!is_watching(recorder, wave))
        return;
    split_log_add(&recorder->recording->partings, wave, branch, lanes, recorder->steps->len - 1);
    const IrBlock *from = site_ir_value(branch)->block, *to = site_ir_value(target)->block;
    Visit *visit = last_visit(recorder);
    guint at = recorder->ways->len;
    while (at > visit->first_way &&
           successor_number(from, g_array_index(recorder->ways, Way, at - 1).target) >
               successor_number(from, to))
        at--;
    g_array_insert_vals(recorder->ways, at, &(Way){to, lanes}, 1);
    visit->way_count++;
}

static void watch_route(void *context, const Wave *wave, G_GNUC_UNUSED Site call,
                        G_GNUC_UNUSED unsigned lane, G_GNUC_UNUSED unsigned source)
{
    Recorder *recorder = context;
    if (is_watching(recorder, wave))
        recorder->pending |= SIGN_CROSSES;
}

static void watch_operand(void *context, const Wave *wave,
                          G_GNUC_UNUSED const NonuniformOperand *nonuniform)
{
    Recorder *recorder = context;
    if (is_watching(recorder, wave))
        recorder->pending |= SIGN_BAD_OPERAND;
}

// An instruction is observed after it ran, so the one that stopped the run may have no step yet.
static void record_stop(Recorder *recorder, const Fault *stop)
{
    Recording *recording = recorder->recording;
    recording->stop = *stop;
    const IrValue *instruction = site_ir_value(stop->site);
    WaveChoice where = {recording->choice.input, .wave = stop->place.wave};
    memcpy(where.workgroup, stop->place.workgroup, sizeof where.workgroup);
    if (stop->kind == FAULT_NONE || stop->kind == FAULT_STEPS || !recorder->visits->len ||
        !same_wave(where, recording->choice) || instruction->block != last_visit(recorder)->block)
        return;
    GArray *steps = recorder->steps;
    if (!steps->len || g_array_index(steps, Step, steps->len - 1).value != instruction)
        add_step(recorder, (Step){instruction, last_visit(recorder)->exec});
    g_array_index(steps, Step, steps->len - 1).signs |= SIGN_STOPS;
}

Outcome *recording_replay(const Recording *recording, const Observer *observer)
{
    const VizSubject *subject = recording->subject;
    return run_program(subject->program, recording->launch,
                       (RunOptions){MODE_EXECUTING, subject->max_steps, {observer, 1}});
}

static void clear_call(void *call)
{
    g_array_unref(((ActiveCall *)call)->rounds);
}

static void record(Recording *recording)
{
    Recorder recorder = {recording, .steps = g_array_new(false, false, sizeof(Step)),
                         .visits = g_array_new(false, false, sizeof(Visit)),
                         .ways = g_array_new(false, false, sizeof(Way)),
                         .calls = g_array_new(false, false, sizeof(ActiveCall))};
    g_array_set_clear_func(recorder.calls, clear_call);
    Observer observer = {&recorder,
                         .value = watch_value,
                         .block = watch_block,
                         .edge = watch_edge,
                         .route = watch_route,
                         .nonuniform_operand = watch_operand,
                         .has_enough = &recorder.done};
    g_autoptr(Outcome) outcome = recording_replay(recording, &observer);
    // `unreachable` and the like stop a wave that has not ended; nothing stops one that has.
    if (!recorder.done)
        record_stop(&recorder, &outcome->stop);
    recording->step_count = recorder.steps->len;
    recording->visit_count = recorder.visits->len;
    recording->steps = (Step *)g_array_free(recorder.steps, false);
    recording->visits = (Visit *)g_array_free(recorder.visits, false);
    recording->ways = (Way *)g_array_free(recorder.ways, false);
    g_array_unref(recorder.calls);
}

static bool check_choice(const Recording *recording, GError **error)
{
    const uint32_t *grid = recording->launch->grid, *group = recording->choice.workgroup;
    if (group[0] >= grid[0] || group[1] >= grid[1] || group[2] >= grid[2])
        return error_fail(error, ERROR_USAGE,
                          "there is no workgroup %u,%u,%u: the last is %u,%u,%u (see --grid)",
                          group[0], group[1], group[2], grid[0] - 1, grid[1] - 1, grid[2] - 1);
    return recording->choice.wave < recording->wave_count ||
           error_fail(error, ERROR_USAGE, "there is no wave %u: the last is %u (see --block)",
                      recording->choice.wave, recording->wave_count - 1);
}

Recording *recording_new(const VizSubject *subject, WaveChoice choice, GError **error)
{
    const IrFunction *entry = program_function(subject->program, 0);
    g_autoptr(Recording) recording = g_new(Recording, 1);
    *recording = (Recording){.subject = subject,
                             .choice = choice,
                             .launch = launch_new(program_signature(subject->program),
                                                  subject->request, &choice.input, error),
                             .wave_size = ir_target(entry).wave_size,
                             .seen = g_new0(Seen *, entry->module->function_count),
                             .splits = g_array_new(false, false, sizeof(uint32_t)),
                             .partings = split_log_new(0),
                             .rejoins = g_array_new(false, false, sizeof(uint32_t)),
                             .activity = g_array_new(false, false, sizeof(Activity)),
                             .snapshots = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (!recording->launch)
        return NULL;
    recording->wave_count = (volume(recording->launch->block) - 1) / recording->wave_size + 1;
    if (!check_choice(recording, error))
        return NULL;
    record(recording);
    if (!recording->step_count) {
        g_autofree char *ending = describe_ending(recording);
        error_fail(error, ERROR_INPUT, "%s: this wave executed nothing. %s", entry->module->path,
                   ending ? ending : "");
        return NULL;
    }
    history_index(recording);
    return g_steal_pointer(&recording);
}

void recording_free(Recording *recording)
{
    if (!recording)
        return;
    const IrModule *module = program_function(recording->subject->program, 0)->module;
    for (uint32_t i = 0; i < module->function_count; i++)
        g_free(recording->seen[i]);
    g_free(recording->seen);
    g_free(recording->steps);
    g_free(recording->visits);
    g_free(recording->ways);
    g_array_unref(recording->splits);
    split_log_clear(&recording->partings);
    g_array_unref(recording->rejoins);
    g_array_unref(recording->activity);
    g_hash_table_unref(recording->snapshots);
    launch_free(recording->launch);
    g_free(recording);
}
