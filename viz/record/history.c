#include "viz/record/history.h"

enum { STEPS_PER_CHECKPOINT = 64 };

static void add_activity(const Recording *recording, uint32_t first, uint32_t end, Activity *sum)
{
    for (uint32_t next; first < end; first = next) {
        Mask exec = recording->steps[first].exec;
        for (next = first + 1; next < end && recording->steps[next].exec == exec;)
            next++;
        FOR_EACH_LANE (lane, exec)
            sum->steps[lane] += next - first;
    }
}

void history_index(Recording *recording)
{
    Activity sum = {0};
    for (uint32_t step = 0; step <= recording->step_count; step += STEPS_PER_CHECKPOINT) {
        g_array_append_val(recording->activity, sum);
        add_activity(recording, step, MIN(step + STEPS_PER_CHECKPOINT, recording->step_count),
                     &sum);
    }
    for (uint32_t i = 0; i < recording->visit_count; i++) {
        const Visit *visit = &recording->visits[i];
        if (visit->groups > 1 && visit->first_step < recording->step_count)
            g_array_append_val(recording->rejoins, visit->first_step);
        if (visit->splits)
            g_array_append_vals(recording->splits, &(uint32_t){visit_end(recording, visit) - 1}, 1);
    }
}

static Activity activity_before(const Recording *recording, uint32_t end)
{
    Activity sum = g_array_index(recording->activity, Activity, end / STEPS_PER_CHECKPOINT);
    add_activity(recording, end - end % STEPS_PER_CHECKPOINT, end, &sum);
    return sum;
}

Activity history_activity(const Recording *recording, uint32_t first, uint32_t end)
{
    Activity sum = {0};
    if (end - first <= STEPS_PER_CHECKPOINT) {
        add_activity(recording, first, end, &sum);
        return sum;
    }
    Activity before = activity_before(recording, first);
    sum = activity_before(recording, end);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        sum.steps[lane] -= before.steps[lane];
    return sum;
}

static int by_number(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void steps_sort(GArray *steps)
{
    g_array_sort(steps, by_number);
}

static guint count_before(const GArray *steps, uint32_t step)
{
    guint low = 0, high = steps->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(steps, uint32_t, middle) < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t steps_from(const GArray *steps, uint32_t step)
{
    guint count = count_before(steps, step);
    return count < steps->len ? g_array_index(steps, uint32_t, count) : NO_STEP;
}

uint32_t steps_before(const GArray *steps, uint32_t step)
{
    guint count = count_before(steps, step);
    return count ? g_array_index(steps, uint32_t, count - 1) : NO_STEP;
}

const Visit *history_earlier(const Recording *recording, const Visit *visit)
{
    if (visit->starts_call)
        return NULL;
    const Visit *earlier = visit - 1;
    while (earlier > recording->visits && earlier->call_depth != visit->call_depth)
        earlier--;
    return earlier;
}

const Visit *history_of_lane(const Recording *recording, const Visit *visit, unsigned lane)
{
    do
        visit = history_earlier(recording, visit);
    while (visit && !has_lane(visit->exec, lane));
    return visit;
}

void history_writes(const Recording *recording, const IrValue *value, uint32_t step, Mask lanes,
                    uint32_t writes[MAX_LANES])
{
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        writes[lane] = NO_STEP;
    uint32_t last = history_find(
        recording, listing_find(recording_listing(recording), ir_site(value)), SIGN_NONE, step, -1);
    if (last == NO_STEP)
        return;
    // The call that counts: the current one, or else the last of the value's function.
    if (value->function != step_value(recording, step)->function)
        step = last;
    for (const Visit *visit = visit_at(recording, step); visit && lanes;
         visit = history_earlier(recording, visit)) {
        if (visit->block != (value->block ? value->block : value->function->blocks))
            continue;
        uint32_t end = MIN(visit_end(recording, visit), step + 1);
        for (uint32_t at = visit->first_step; at < end; at++) {
            if (step_value(recording, at) != value)
                continue;
            FOR_EACH_LANE (lane, lanes & recording->steps[at].exec)
                writes[lane] = at;
            lanes &= ~recording->steps[at].exec;
        }
    }
}

uint32_t history_find(const Recording *recording, const VizInstruction *instruction, Sign signs,
                      uint32_t step, int direction)
{
    for (; step < recording->step_count; step += direction)
        if ((!instruction || recording->steps[step].instruction == instruction) &&
            (recording->steps[step].signs & signs) == signs)
            return step;
    return NO_STEP;
}

uint32_t history_find_line(const Recording *recording, uint32_t line, uint32_t step)
{
    for (; step < recording->step_count; step++)
        if (step_line(recording, step) == line && (!step || step_line(recording, step - 1) != line))
            return step;
    return NO_STEP;
}

uint32_t history_find_register(const Recording *recording, RegisterRange registers, Mask lanes,
                               uint32_t step, int direction)
{
    for (; step < recording->step_count; step += direction)
        if (statement_writes(recording->steps[step].instruction->statement, registers) &&
            (registers.kind == OPERAND_SGPR || recording->steps[step].exec & lanes))
            return step;
    return NO_STEP;
}

uint32_t history_find_flag(const Recording *recording, const VizFlag *flag)
{
    if (!flag->sign)
        return NO_STEP;
    uint32_t first = history_find(recording, flag->instruction, flag->sign, 0, 1);
    for (uint32_t step = first; step != NO_STEP;
         step = history_find(recording, flag->instruction, flag->sign, step + 1, 1))
        if (recording->steps[step].exec == flag->exec)
            return step;
    return first;
}

const VizFlag *history_flag_at(const Recording *recording, uint32_t step)
{
    const VizSubject *subject = recording->subject;
    for (const VizFlag *flag = subject->flags; flag < subject->flags + subject->flag_count; flag++)
        if ((!flag->instruction || flag->instruction == recording->steps[step].instruction) &&
            flag->sign & recording->steps[step].signs)
            return flag;
    return NULL;
}

void history_waiting(const Recording *recording, uint32_t step, Mask *waiting)
{
    const Visit *visit = visit_at(recording, step);
    Mask left = recording_listing(recording)->code ? 0 : visit->live & ~visit->exec;
    while (left && (visit = history_earlier(recording, visit))) {
        for (uint32_t i = 0; visit->exec & left && i < visit->way_count; i++) {
            const Way *way = &recording->ways[visit->first_way + i];
            waiting[way->target->index] |= way->lanes & left;
        }
        left &= ~visit->exec;
    }
}
