// Records a wave of IR.
#include "viz/record/recorder.h"

static void add_visit(Recorder *recorder, const Wave *wave, const VizInstruction *first, Mask exec,
                      bool resumes)
{
    recorder_add_visit(recorder,
                       (Visit){first->block, first->function,
                               listing_caller(recording_listing(recorder->recording), wave), exec,
                               .call_depth = wave->depth,
                               .starts_call = !resumes && first->block->index == 0,
                               .resumes = resumes},
                       false);
}

static void watch_block(void *context, const Wave *wave, Site start)
{
    Recorder *recorder = context;
    if (!recorder_watches(recorder, wave) || !recorder_has_room(recorder))
        return;
    const VizInstruction *first = listing_find(recording_listing(recorder->recording), start);
    const Visit *last = recorder->visits->len ? recorder_visit(recorder) : NULL;
    if (!last)
        recorder->live = wave->exec;
    // A block that ended without its terminator lost all its lanes to a kill.
    if (last && !last->way_count && !last->call_depth && first->block->index != 0)
        recorder->live &= ~last->exec;
    add_visit(recorder, wave, first, wave->exec, false);
}

static void note_seen(Recording *recording, const Step *step)
{
    const VizFunction *function = step->instruction->function;
    Seen *seen = g_hash_table_lookup(recording->seen, function);
    if (!seen)
        g_hash_table_insert(recording->seen, (void *)function,
                            seen = g_new0(Seen, function->count));
    seen[step->instruction->index] = seen_combine(seen[step->instruction->index], step->seen);
}

static Step step_of(const VizInstruction *instruction, const Sample *sample)
{
    LaneDifference difference = {0};
    Step step = {instruction, sample->exec};
    step.seen = sample->element_count ? compare_lanes(sample, &difference) : SEEN_NEVER;
    if (step.seen == SEEN_DIVERGENT)
        step.signs = SIGN_DIFFERS;
    else if (sample->element_count && find_stale_difference(sample, &difference))
        step.signs = SIGN_STALE;
    step.lanes[0] = difference.lanes[0];
    step.lanes[1] = difference.lanes[1];
    return step;
}

static void watch_value(void *context, const Sample *sample)
{
    Recorder *recorder = context;
    if (!recorder_watches(recorder, sample->wave) || !recorder_has_room(recorder))
        return;
    Step step = step_of(listing_find(recording_listing(recorder->recording), sample->site), sample);
    const IrValue *value = step.instruction->value;
    if (sample->wave->depth != recorder_visit(recorder)->call_depth)
        add_visit(recorder, sample->wave, step.instruction, sample->exec, true);
    recorder_add_step(recorder, step);
    note_seen(recorder->recording, &step);
    if (value->block && value == ir_block_terminator(value->block))
        recorder->live &= ~(recorder_visit(recorder)->exec & ~sample->exec);
    if (value->opcode == LLVMRet && sample->wave->depth == 0)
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
    if (!recorder_watches(recorder, wave))
        return;
    split_log_add(&recorder->recording->partings, wave, branch, lanes, recorder->steps->len - 1);
    const IrBlock *from = site_ir_value(branch)->block, *to = site_ir_value(target)->block;
    Visit *visit = recorder_visit(recorder);
    guint at = recorder->ways->len;
    while (at > visit->first_way &&
           successor_number(from, g_array_index(recorder->ways, Way, at - 1).target) >
               successor_number(from, to))
        at--;
    g_array_insert_vals(recorder->ways, at, &(Way){to, lanes}, 1);
    visit->splits = ++visit->way_count > 1;
}

static void watch_route(void *context, const Wave *wave, G_GNUC_UNUSED Site call,
                        G_GNUC_UNUSED unsigned lane, G_GNUC_UNUSED unsigned source)
{
    Recorder *recorder = context;
    if (recorder_watches(recorder, wave))
        recorder->pending |= SIGN_CROSSES;
}

static void watch_operand(void *context, const Wave *wave,
                          G_GNUC_UNUSED const NonuniformOperand *nonuniform)
{
    Recorder *recorder = context;
    if (recorder_watches(recorder, wave))
        recorder->pending |= SIGN_BAD_OPERAND;
}

void record_ir(Recording *recording)
{
    Recorder recorder = recorder_start(recording);
    Observer observer = {&recorder,
                         .value = watch_value,
                         .block = watch_block,
                         .edge = watch_edge,
                         .route = watch_route,
                         .nonuniform_operand = watch_operand,
                         .has_enough = &recorder.done};
    g_autoptr(Outcome) outcome = recording_replay(recording, &observer);
    recorder_finish(&recorder, &outcome->stop);
}
