#include "viz/record/recorder.h"

#include "ir/cycles.h"

// One call in progress.
typedef struct {
    const IrBlock *last_block;
    uint16_t indent, last_indent;
    GArray *rounds; // uint32_t, by cycle depth
} ActiveCall;

static void clear_call(void *call)
{
    g_array_unref(((ActiveCall *)call)->rounds);
}

Recorder recorder_start(Recording *recording)
{
    Recorder recorder = {recording, .steps = g_array_new(false, false, sizeof(Step)),
                         .visits = g_array_new(false, false, sizeof(Visit)),
                         .ways = g_array_new(false, false, sizeof(Way)),
                         .calls = g_array_new(false, false, sizeof(ActiveCall))};
    g_array_set_clear_func(recorder.calls, clear_call);
    return recorder;
}

// Calls that come first in their blocks add visits without steps.
bool recorder_has_room(Recorder *recorder)
{
    if (MAX(recorder->steps->len, recorder->visits->len) >= MAX_RECORDED_STEPS)
        recorder->done = recorder->recording->cut = true;
    return !recorder->done;
}

static uint8_t gather_groups(Recorder *recorder, Mask exec)
{
    if (exec && recorder->company[first_lane(exec)] == exec && recorder->visits->len &&
        recorder_visit(recorder)->exec == exec)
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
static uint32_t count_round(ActiveCall *call, const IrBlock *block)
{
    const IrCycles *cycles = ir_cycles(block->function);
    const IrCycle *innermost = cycles->innermost[block->index];
    if (!innermost)
        return 0;
    if (call->rounds->len <= innermost->depth)
        g_array_set_size(call->rounds, innermost->depth + 1);
    uint32_t *rounds = (uint32_t *)call->rounds->data;
    const IrBlock *before = call->last_block;
    for (const IrCycle *cycle = innermost;
         cycle && !(before && before->function == block->function &&
                    ir_cycle_contains(cycles, cycle, before));
         cycle = cycle->parent)
        rounds[cycle->depth] = 0;
    return innermost->header == block ? ++rounds[innermost->depth] : 0;
}

// With source, library code is shown as part of the line that calls it.
static bool is_shown_apart(const Recorder *recorder, const VizFunction *function)
{
    return function->is_users || !recording_listing(recorder->recording)->source;
}

static void start_call(Recorder *recorder, const Visit *visit)
{
    g_array_set_size(recorder->calls, visit->call_depth);
    ActiveCall call = {.rounds = g_array_new(false, true, sizeof(uint32_t))};
    if (visit->call_depth)
        call.indent =
            g_array_index(recorder->calls, ActiveCall, visit->call_depth - 1).last_indent +
            is_shown_apart(recorder, visit->function);
    g_array_append_val(recorder->calls, call);
}

void recorder_add_visit(Recorder *recorder, Visit visit, bool in_whole_wave)
{
    if (visit.starts_call)
        start_call(recorder, &visit);
    ActiveCall *call = &g_array_index(recorder->calls, ActiveCall, visit.call_depth);
    const IrCycle *cycle = ir_cycles(visit.block->function)->innermost[visit.block->index];
    unsigned cycles = cycle && is_shown_apart(recorder, visit.function) ? cycle->depth : 0;
    visit.live = recorder->live;
    visit.first_step = recorder->steps->len;
    visit.first_way = recorder->ways->len;
    visit.round = visit.resumes ? 0 : count_round(call, visit.block);
    visit.indent = call->last_indent = MIN(call->indent + cycles, UINT16_MAX - 1);
    visit.groups = in_whole_wave ? 1 : gather_groups(recorder, visit.exec);
    call->last_block = visit.block;
    g_array_append_val(recorder->visits, visit);
}

void recorder_add_step(Recorder *recorder, Step step)
{
    step.visit = recorder->visits->len - 1;
    step.signs |= recorder->pending;
    recorder->pending = SIGN_NONE;
    g_array_append_val(recorder->steps, step);
}

// An instruction of IR is observed after it ran, so the one that stopped the run may have no step.
static void record_stop(Recorder *recorder, const Fault *stop)
{
    Recording *recording = recorder->recording;
    recording->stop = *stop;
    WaveChoice where = wave_choice_at(recording->choice.input, stop->place);
    if (stop->kind == FAULT_NONE || stop->kind == FAULT_STEPS || !recorder->visits->len ||
        !same_wave(where, recording->choice))
        return;
    const VizInstruction *instruction = listing_find(recording_listing(recording), stop->site);
    if (!instruction || instruction->block != recorder_visit(recorder)->block)
        return;
    GArray *steps = recorder->steps;
    if (!steps->len || g_array_index(steps, Step, steps->len - 1).instruction != instruction)
        recorder_add_step(recorder, (Step){instruction, recorder_visit(recorder)->exec});
    g_array_index(steps, Step, steps->len - 1).signs |= SIGN_STOPS;
}

void recorder_finish(Recorder *recorder, const Fault *stop)
{
    Recording *recording = recorder->recording;
    // `unreachable` and the like stop a wave that has not ended; nothing stops one that has.
    if (!recorder->done)
        record_stop(recorder, stop);
    recording->step_count = recorder->steps->len;
    recording->visit_count = recorder->visits->len;
    recording->steps = (Step *)g_array_free(recorder->steps, false);
    recording->visits = (Visit *)g_array_free(recorder->visits, false);
    recording->ways = (Way *)g_array_free(recorder->ways, false);
    g_array_unref(recorder->calls);
}
