#include "viz/timeline/timeline.h"

#include "ir/text.h"
#include "viz/record/explain.h"
#include "viz/record/history.h"
#include "viz/record/snapshots.h"
#include "viz/record/words.h"
#include "viz/timeline/rows.h"

#include <inttypes.h>

enum { PREFETCHED_STEPS = 4096 };

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@$";

char timeline_way_letter(const IrBlock *block, unsigned way)
{
    if (ir_block_terminator(block)->opcode == IR_BRANCH)
        return "TF"[way];
    return way < 9 ? (char)('1' + way) : letters[(way - 9) % 52];
}

static void add_line(Timeline *timeline, const Line *line)
{
    for (unsigned lane = 0; lane < timeline->recording->wave_size; lane++)
        timeline->tile_kinds |= 1U << line->tiles[lane].kind;
    g_array_append_vals(timeline->lines, line, 1);
}

char *timeline_label(const Line *line, int width, const char *ellipsis)
{
    g_autofree char *start =
        words_shorten(line->label, width - text_length(line->suffix), ellipsis);
    g_autofree char *label = g_strconcat(start, line->suffix, NULL);
    return words_shorten(label, width, ellipsis);
}

static void label_block(Line *line, const Visit *visit)
{
    line->label = visit->call_depth && visit_starts_call(visit)
                      ? describe_function(visit->block->function)
                      : g_strdup(ir_block_name(visit->block));
    if (visit->round)
        g_snprintf(line->suffix, sizeof line->suffix, " #%u", visit->round);
    else if (visit->resumes)
        g_strlcpy(line->suffix, " (cont.)", sizeof line->suffix);
}

static void add_block(Timeline *timeline, const Visit *visit, uint32_t focus)
{
    const Recording *recording = timeline->recording;
    Line line = {.kind = LINE_BLOCK,
                 .indent = visit->indent,
                 .block = visit->block,
                 .lanes = count_lanes(visit->exec),
                 .rejoins = visit->groups > 1,
                 .splits = visit->way_count > 1,
                 .in_focus = visit->first_step <= focus && focus < visit_end(recording, visit)};
    label_block(&line, visit);
    FOR_EACH_LANE (lane, visit->live | visit->exec)
        line.tiles[lane].kind = has_lane(visit->exec, lane) ? TILE_ACTIVE : TILE_WAITING;
    line.ways = line.splits ? &recording->ways[visit->first_way] : NULL;
    line.way_count = line.splits ? visit->way_count : 0;
    for (unsigned way = 0; way < line.way_count; way++)
        FOR_EACH_LANE (lane, line.ways[way].lanes)
            line.tiles[lane] = (Tile){TILE_WAY, way, timeline_way_letter(visit->block, way)};
    for (uint32_t step = visit->first_step; step < visit_end(recording, visit) && !line.flag;
         step++)
        line.flag = history_flag_at(recording, step);
    add_line(timeline, &line);
}

static void add_fold(Timeline *timeline, const TimelineRow *row)
{
    const Recording *recording = timeline->recording;
    const Visit *first = &recording->visits[row->first];
    uint32_t end = visit_end(recording, &recording->visits[row->end - 1]);
    uint32_t steps = MAX(end - first->first_step, 1), sum = 0;
    const Visit *last = row->last_round;
    Line line = {LINE_FOLD, .indent = (last ? last : first)->indent};
    line.label = last ? g_strdup(ir_block_name(last->block))
                      : g_strdup_printf("%u blocks", row->end - row->first);
    if (last)
        g_snprintf(line.suffix, sizeof line.suffix, " #%u-%u",
                   first->block == last->block ? first->round : 0, last->round);
    Activity activity = history_activity(recording, first->first_step, end);
    FOR_EACH_LANE (lane, first->live) {
        uint32_t active = activity.steps[lane];
        line.tiles[lane] = (Tile){!active           ? TILE_WAITING
                                  : active == steps ? TILE_ACTIVE
                                                    : TILE_PARTLY,
                                  (active * 100 + steps - 1) / steps};
        sum += active;
    }
    line.lanes = (sum + steps / 2) / steps;
    line.splits = steps_from(recording->splits, first->first_step) < end;
    line.rejoins = steps_from(recording->rejoins, first->first_step) < end;
    add_line(timeline, &line);
}

static void add_value(Timeline *timeline, uint32_t step)
{
    Recording *recording = timeline->recording;
    Holding holding;
    snapshots_result(recording, step, &holding);
    Line line = {LINE_VALUE,
                 ir_value_has_result(recording->steps[step].value)
                     ? g_strdup(ir_value_name(recording->steps[step].value))
                     : g_strdup("condition"),
                 .indent = visit_at(recording, step)->indent + 1,
                 .lanes = count_lanes(holding.lanes), .groups = holding.group_count};
    g_autoptr(GString) legend = g_string_new(NULL);
    unsigned named = 0;
    FOR_EACH_LANE (lane, holding.lanes) {
        const LaneCell *cell = &holding.cells[lane];
        line.tiles[lane] = cell->marks & MARK_POISON ? (Tile){TILE_POISON, 0, '!'}
                           : cell->marks ? (Tile){TILE_UNDEF, 0, '?'}
                                         : (Tile){TILE_VALUE, cell->group, letters[cell->group]};
        if (!cell->marks && cell->group == named)
            g_string_append_printf(legend, "%s%c=%s", named++ ? " " : "", letters[cell->group],
                                   cell->text);
    }
    line.legend = named ? g_strdup(legend->str) : NULL;
    add_line(timeline, &line);
}

// The steps of a value in the rows that are not folded.
static GArray *shown_steps(const Recording *recording, const GArray *rows, const IrValue *value)
{
    GArray *steps = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; value && i < rows->len; i++) {
        const TimelineRow *row = &g_array_index(rows, TimelineRow, i);
        const Visit *visit = &recording->visits[row->first];
        for (uint32_t at = visit->first_step; !row->folded && at < visit_end(recording, visit);
             at++)
            if (recording->steps[at].value == value && recording->steps[at].seen != SEEN_NEVER)
                g_array_append_val(steps, at);
    }
    return steps;
}

static void add_lines(Timeline *timeline, const GArray *rows, Focus focus)
{
    Recording *recording = timeline->recording;
    g_autoptr(GArray) shown = shown_steps(recording, rows, focus.value);
    const uint32_t *steps = (const uint32_t *)shown->data;
    for (guint i = 0, next = 0; i < rows->len; i++) {
        const TimelineRow *row = &g_array_index(rows, TimelineRow, i);
        if (row->folded)
            add_fold(timeline, row);
        else
            add_block(timeline, &recording->visits[row->first], focus.step);
        for (; next < shown->len && recording->steps[steps[next]].visit < row->end; next++) {
            if (next % PREFETCHED_STEPS == 0)
                snapshots_prefetch(recording, steps + next,
                                   MIN(shown->len - next, PREFETCHED_STEPS));
            add_value(timeline, steps[next]);
        }
    }
}

static void answer(Timeline *timeline, Focus focus)
{
    static const char *const plain_answers[] = {
        [SEEN_NEVER] = "never runs in this wave",
        [SEEN_UNDEFINED] = "is never defined in this wave",
        [SEEN_ALONE] = "is never defined in two lanes of this wave at once",
        [SEEN_UNIFORM] = "is uniform each time that this wave runs it"};
    Recording *recording = timeline->recording;
    if (!focus.value || !verdicts_apply_to(focus.value))
        return;
    g_autofree char *name = describe_value(focus.value);
    uint32_t step = history_find(recording, focus.value, SIGN_DIFFERS, focus.step, -1);
    if (step == NO_STEP)
        step = history_find(recording, focus.value, SIGN_DIFFERS, 0, 1);
    if (step == NO_STEP && history_find(recording, focus.value, SIGN_STALE, 0, 1) != NO_STEP) {
        timeline->question =
            g_strdup_printf("%s differs only through reads of inactive lanes.", name);
        return;
    }
    if (step == NO_STEP) {
        const Seen *seen = recording->seen[focus.value->function->index];
        timeline->question = g_strdup_printf(
            "%s %s.", name, plain_answers[seen ? seen[focus.value->index] : SEEN_NEVER]);
        return;
    }
    timeline->question = g_strdup_printf("Why is %s not uniform at step %u?", name, step);
    timeline->answer = explain_difference(recording, step, NO_LANE);
}

// The steps that must not be folded away: the focus, those that explain it, and findings.
static GArray *kept_steps(const Timeline *timeline, Focus focus)
{
    GArray *steps = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(steps, focus.step);
    const VizSubject *subject = timeline->recording->subject;
    for (uint32_t i = 0; i < subject->flag_count; i++) {
        uint32_t step = history_find_flag(timeline->recording, &subject->flags[i]);
        g_array_append_val(steps, step);
    }
    for (guint i = 0; timeline->answer && i < timeline->answer->len; i++)
        g_array_append_val(steps, g_array_index(timeline->answer, Link, i).step);
    steps_sort(steps);
    return steps;
}

static char *describe_utilisation(const VizProfile *profile)
{
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "Lane utilisation: %.1f%% over %s%" PRIu64 " instructions in %" PRIu64 " wave%s",
        profile_percent(profile, profile->used), profile->partial ? "the first " : "",
        profile->instructions, profile->waves, profile->waves == 1 ? "" : "s");
    if (profile->unfilled)
        g_string_append_printf(text, "; partly filled waves cost %.1f%%",
                               profile_percent(profile, profile->unfilled));
    g_string_append(text, profile->branches->len ? "." : ". No branch parted the lanes.");
    return g_string_free(text, false);
}

char *timeline_describe_branch(const Timeline *timeline, const BranchCost *cost)
{
    const IrValue *branch = cost->branch;
    g_autofree char *source = describe_source(branch);
    g_autofree char *text = source ? g_strdup(source) : describe_value(branch);
    g_autofree char *line = describe_line(branch);
    return g_strdup_printf("%5.1f%%  %s  split %" PRIu64 " of %" PRIu64 " time%s: %s",
                           profile_percent(timeline->profile, cost->idle), line, cost->splits,
                           cost->executions, cost->executions == 1 ? "" : "s", text);
}

static void clear_line(void *data)
{
    Line *line = data;
    g_free(line->label);
    g_free(line->legend);
}

Timeline *timeline_new(Recording *recording, Focus focus, bool unfolded)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){.recording = recording,
                           .title = describe_wave(recording),
                           .ending = describe_ending(recording),
                           .lines = g_array_new(false, false, sizeof(Line)),
                           .profile = profile_new(recording)};
    g_array_set_clear_func(timeline->lines, clear_line);
    timeline->utilisation = describe_utilisation(timeline->profile);
    answer(timeline, focus);
    g_autoptr(GArray) kept = kept_steps(timeline, focus);
    g_autoptr(GArray) rows = choose_rows(recording, kept, unfolded);
    add_lines(timeline, rows, focus);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    if (!timeline)
        return;
    g_free(timeline->title);
    g_free(timeline->ending);
    g_free(timeline->question);
    g_free(timeline->utilisation);
    g_array_unref(timeline->lines);
    g_clear_pointer(&timeline->answer, g_array_unref);
    profile_free(timeline->profile);
    g_free(timeline);
}
