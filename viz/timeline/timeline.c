#include "viz/timeline/timeline.h"

#include "viz/explain/explain.h"
#include "viz/record/history.h"
#include "viz/record/words.h"
#include "viz/timeline/lines.h"
#include "viz/timeline/rows.h"

enum { SHOWN_SOURCE_LINES = 30, ASSEMBLY_BEFORE = 30, ASSEMBLY_AFTER = 10 };

char *timeline_label(const Line *line, int width, const char *ellipsis)
{
    g_autofree char *start =
        words_shorten(line->label, width - text_length(line->suffix), ellipsis);
    g_autofree char *label = g_strconcat(start, line->suffix, NULL);
    return words_shorten(label, width, ellipsis);
}

const char *timeline_label_heading(const Timeline *timeline)
{
    return recording_listing(timeline->recording)->source ? "line" : "block";
}

static const char *plain_answer(const Recording *recording, Watch watch)
{
    static const char *const answers[] = {
        [SEEN_NEVER] = "never runs in this wave",
        [SEEN_UNDEFINED] = "is never defined in this wave",
        [SEEN_ALONE] = "is never defined in two lanes of this wave at once",
        [SEEN_UNIFORM] = "is uniform each time that this wave runs it"};
    if (!watch.instruction)
        return watch_find(recording, watch, 0, 1) == NO_STEP ? "is never set in this wave" : NULL;
    return history_find(recording, watch.instruction, SIGN_STALE, 0, 1) != NO_STEP
               ? "differs only through reads of inactive lanes"
               : answers[recording_seen(recording, watch.instruction)];
}

// The step to explain. In machine code that is the one in focus, and otherwise one that differs.
static uint32_t step_in_question(Recording *recording, Focus focus)
{
    if (recording_listing(recording)->code)
        return focus.step;
    if (!watch_is_set(focus.watch))
        return NO_STEP;
    uint32_t step = explain_find_difference(recording, focus.watch, focus.step, -1);
    return step == NO_STEP ? explain_find_difference(recording, focus.watch, 0, 1) : step;
}

static void answer(Timeline *timeline, Focus focus)
{
    Recording *recording = timeline->recording;
    Listing *listing = recording_listing(recording);
    uint32_t step = step_in_question(recording, focus);
    if (step != NO_STEP && (timeline->answer = explain(recording, focus.watch, step, NO_LANE))) {
        g_autofree char *question = explain_question(recording, focus.watch, step);
        timeline->question = g_strdup_printf(
            listing->source || listing->code ? "%s? (step %u)" : "%s at step %u?", question, step);
    } else if (step == NO_STEP && watch_is_set(focus.watch) && focus.kind != FOCUS_COSTLIEST) {
        g_autofree char *name = describe_watch(listing, focus.watch, "`");
        const char *plain = plain_answer(recording, focus.watch);
        timeline->question = plain ? g_strdup_printf("%s %s.", name, plain) : NULL;
    }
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

static int by_falling_time(const void *left, const void *right, void *profile)
{
    uint64_t a = profile_line(profile, *(const uint32_t *)left).instructions,
             b = profile_line(profile, *(const uint32_t *)right).instructions;
    return (a < b) - (a > b);
}

// The lines of the worst branches stay, however little time they take themselves.
static GArray *choose_source_lines(const VizProfile *profile, bool unfolded)
{
    GArray *lines = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t line = 1; line < profile->lines->len; line++)
        if (profile_line(profile, line).instructions)
            g_array_append_val(lines, line);
    g_array_sort_with_data(lines, by_falling_time, (void *)profile);
    for (guint i = lines->len; !unfolded && i-- > SHOWN_SOURCE_LINES;) {
        bool stays = false;
        for (guint j = 0; j < MIN(profile->branches->len, SHOWN_BRANCHES); j++)
            stays |= g_array_index(profile->branches, BranchCost, j).line ==
                     g_array_index(lines, uint32_t, i);
        if (!stays)
            g_array_remove_index(lines, i);
    }
    steps_sort(lines);
    return lines;
}

static void clear_assembly_line(void *line)
{
    g_free(((AssemblyLine *)line)->text);
}

static GArray *list_assembly(const Recording *recording, uint32_t step, bool unfolded)
{
    GArray *lines = g_array_new(false, false, sizeof(AssemblyLine));
    g_array_set_clear_func(lines, clear_assembly_line);
    const Listing *listing = recording_listing(recording);
    const VizInstruction *focus = recording->steps[step == NO_STEP ? 0 : step].instruction;
    uint32_t first = unfolded ? 0 : focus->index - MIN(focus->index, ASSEMBLY_BEFORE),
             end = MIN(unfolded ? UINT32_MAX : first + ASSEMBLY_BEFORE + ASSEMBLY_AFTER,
                       focus->function->count);
    for (uint32_t i = first; listing->code && i < end; i++) {
        const VizInstruction *instruction = &focus->function->instructions[i];
        AssemblyLine source = {describe_line_beside(listing, instruction, i == first), true};
        if (source.text)
            g_array_append_val(lines, source);
        g_autofree char *text = describe_instruction(instruction, G_MAXINT),
                        *offset = g_strdup_printf("+0x%x", instruction->statement->offset);
        AssemblyLine own = {g_strdup_printf("%7s  %s", offset, text), false,
                            step != NO_STEP && instruction == focus};
        g_array_append_val(lines, own);
    }
    return lines;
}

Timeline *timeline_new(Recording *recording, const VizProfile *profile, Focus focus, bool unfolded)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){.recording = recording,
                           .title = describe_wave(recording),
                           .ending = describe_ending(recording),
                           .lines = g_array_new(false, false, sizeof(Line)),
                           .profile = profile,
                           .unfolded = unfolded,
                           .utilisation = describe_utilisation(profile),
                           .source_lines = choose_source_lines(profile, unfolded),
                           .assembly = list_assembly(recording, focus.step, unfolded)};
    g_array_set_clear_func(timeline->lines, line_clear);
    answer(timeline, focus);
    g_autoptr(GArray) kept = kept_steps(timeline, focus);
    g_autoptr(GArray) rows = choose_rows(recording, kept, unfolded);
    timeline_add_lines(timeline, rows, focus);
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
    g_array_unref(timeline->source_lines);
    g_array_unref(timeline->assembly);
    g_free(timeline);
}
