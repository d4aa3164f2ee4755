#include "viz/timeline/lines.h"

#include "viz/record/history.h"
#include "viz/record/watch.h"
#include "viz/record/words.h"
#include "viz/timeline/rows.h"

enum { PREFETCHED_STEPS = 4096, MOST_CAPTIONS = 8 };

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@$";

typedef struct {
    Timeline *timeline;
    Recording *recording;
    Listing *listing;
    GHashTable *told;   // source lines by number, and instructions, that have had a caption
    uint32_t last_told; // the latest of those lines
    Holding shown;      // of a variable, as the lines so far have it
} LineMaker;

static void add_line(LineMaker *maker, const Line *line)
{
    for (unsigned lane = 0; lane < maker->recording->wave_size; lane++)
        maker->timeline->tile_kinds |= 1U << line->tiles[lane].kind;
    g_array_append_vals(maker->timeline->lines, line, 1);
}

// Takes the text.
static void add_caption(Line *line, char *text)
{
    if (!line->captions)
        line->captions = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(line->captions, text);
}

static void caption_source(LineMaker *maker, Line *line, uint32_t number)
{
    g_hash_table_add(maker->told, GUINT_TO_POINTER(number));
    maker->last_told = number;
    add_caption(line, g_strdup_printf("%u  %s", number,
                                      source_line_trimmed(maker->listing->source, number)));
}

static bool says_something(const LineMaker *maker, uint32_t number)
{
    const char *text = source_line(maker->listing->source, number);
    return text[strspn(text, " {};")];
}

// The lines that a row runs, uint32_t and in that order, but for those that hold only braces.
static GArray *lines_in(const LineMaker *maker, uint32_t first, uint32_t end)
{
    GArray *numbers = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (uint32_t step = first; step < end; step++) {
        uint32_t number = step_line(maker->recording, step);
        if (number && g_hash_table_add(met, GUINT_TO_POINTER(number)) &&
            says_something(maker, number))
            g_array_append_val(numbers, number);
    }
    if (!numbers->len && first < end)
        g_array_append_vals(numbers, &(uint32_t){step_line(maker->recording, end - 1)}, 1);
    return numbers;
}

// False if the steps have no source.
static bool label_by_source(LineMaker *maker, Line *line, uint32_t first, uint32_t end)
{
    g_autoptr(GArray) lines = maker->listing->source ? lines_in(maker, first, end) : NULL;
    const uint32_t *numbers = lines ? (const uint32_t *)lines->data : NULL;
    if (!lines || !lines->len || !numbers[0])
        return false;
    LineSpan span = {0};
    for (guint i = 0; i < lines->len; i++)
        line_span_add(&span, numbers[i]);
    uint32_t key = line->splits && line->kind == LINE_BLOCK ? step_line(maker->recording, end - 1)
                                                            : numbers[0];
    line->label = describe_span(span, key);
    line->text = source_line_trimmed(maker->listing->source, key);
    for (guint i = 0, told = 0; line->kind == LINE_BLOCK && i < lines->len; i++)
        if (!g_hash_table_contains(maker->told, GUINT_TO_POINTER(numbers[i])) &&
            (++told < MOST_CAPTIONS || i + 1 == lines->len))
            caption_source(maker, line, numbers[i]);
    return true;
}

static void label_visit(LineMaker *maker, Line *line, const Visit *visit, uint32_t end)
{
    bool has_source = label_by_source(maker, line, visit->first_step, end);
    if (!has_source)
        line->label = visit->call_depth && visit->starts_call
                          ? describe_function(maker->listing, visit->function)
                          : g_strdup(visit_block(visit)->name);
    if (visit->round)
        g_snprintf(line->suffix, sizeof line->suffix, " #%u", visit->round);
    else if (visit->resumes && !has_source)
        g_strlcpy(line->suffix, " (cont.)", sizeof line->suffix);
}

// The number of the way that comes first, as the true one does.
static unsigned first_way(const Visit *visit)
{
    return visit_block(visit)->sense.is_inverted;
}

static char way_letter(const Visit *visit, unsigned way)
{
    if (visit_block(visit)->sense.is_known)
        return "TF"[way ^ first_way(visit)];
    return way < 9 ? (char)('1' + way) : letters[(way - 9) % 52];
}

// The optimizer sinks code from above a branch into its targets, so a line below it says more.
static char *describe_target(const Visit *visit, const IrBlock *target)
{
    const VizBlock *block = &visit->function->blocks[target->index];
    uint32_t below = target->phi_count;
    while (below < block->count &&
           block->instructions[below].line < block_last(visit_block(visit))->line)
        below++;
    uint32_t line = block->instructions[below < block->count ? below : target->phi_count].line;
    return line ? g_strdup_printf("line %u", line) : g_strdup(block->name);
}

// A condition that is all of its line's needs no word.
static bool is_whole_condition(const char *text, const char *condition)
{
    const char *at = strstr(text, condition), *end = at ? at + strlen(condition) : NULL;
    return at && at > text && (at[-1] == '(' || *end == ';') && (*end == ')' || *end == ';');
}

// Whether the line has a branch on something that is no part of this one's condition.
static bool shares_line(const VizInstruction *branch, const char *condition)
{
    const VizFunction *function = branch->function;
    for (uint32_t i = 0; i < function->graph->block_count; i++) {
        const VizBlock *other = &function->blocks[i];
        if (other->sense.condition && block_last(other)->line == branch->line &&
            !strstr(condition, other->sense.condition))
            return true;
    }
    return false;
}

static void caption_branch(LineMaker *maker, Line *line, uint32_t step)
{
    const VizInstruction *branch = maker->recording->steps[step].instruction;
    uint32_t number = step_line(maker->recording, step);
    if (!g_hash_table_add(maker->told, (void *)branch))
        return;
    if (number && number != maker->last_told)
        caption_source(maker, line, number);
    const char *condition = listing_block(branch)->sense.condition;
    bool is_evident = condition ? listing_is_users(maker->listing, instruction_position(branch)) &&
                                      is_whole_condition(line->text ? line->text : "", condition) &&
                                      !shares_line(branch, condition)
                                : !number || listing_block(branch)->sense.is_known;
    if (branch->statement || !is_evident)
        add_caption(line, g_strdup(line->note));
}

static void add_ways(const LineMaker *maker, Line *line, const Visit *visit)
{
    const Way *ways = &maker->recording->ways[visit->first_way];
    const char *condition = visit_block(visit)->sense.condition;
    GString *note = g_string_new(NULL);
    for (unsigned i = 0; i < visit->way_count; i++) {
        unsigned way = i ^ first_way(visit);
        FOR_EACH_LANE (lane, ways[way].lanes)
            line->tiles[lane] = (Tile){TILE_WAY, i, way_letter(visit, way)};
        g_autofree char *target = describe_target(visit, ways[way].target);
        g_string_append_printf(note, "%s%c to %s", i ? ", " : "", way_letter(visit, way), target);
    }
    if (condition)
        g_string_printf(note, "T where %s", condition);
    const VizInstruction *branch = block_last(visit_block(visit));
    if (condition && !listing_is_users(maker->listing, instruction_position(branch))) {
        g_autofree char *place = describe_place(maker->listing, branch, branch->line);
        g_string_append_printf(note, ", in %s", place);
    }
    line->note = g_string_free(note, false);
}

static void add_block(LineMaker *maker, const TimelineRow *row, uint32_t focus)
{
    const Recording *recording = maker->recording;
    const Visit *first = &recording->visits[row->first], *last = &recording->visits[row->end - 1];
    uint32_t end = visit_end(recording, last);
    Line line = {.kind = LINE_BLOCK,
                 .indent = first->indent,
                 .lanes = count_lanes(first->exec),
                 .rejoins = first->groups > 1,
                 .splits = last->splits,
                 .in_focus = first->first_step <= focus && focus < end};
    label_visit(maker, &line, first, end);
    FOR_EACH_LANE (lane, first->live | first->exec)
        line.tiles[lane].kind = has_lane(first->exec, lane) ? TILE_ACTIVE : TILE_WAITING;
    if (line.splits && maker->listing->code)
        line.note = describe_instruction(recording->steps[end - 1].instruction, G_MAXINT);
    else if (line.splits)
        add_ways(maker, &line, last);
    if (line.splits)
        caption_branch(maker, &line, end - 1);
    for (uint32_t step = first->first_step; step < end && !line.flag; step++)
        if ((line.flag = history_flag_at(recording, step)) && line.text)
            line.text = source_line_trimmed(maker->listing->source, step_line(recording, step));
    add_line(maker, &line);
}

static void add_fold(LineMaker *maker, const TimelineRow *row)
{
    const Recording *recording = maker->recording;
    const Visit *first = &recording->visits[row->first];
    uint32_t end = visit_end(recording, &recording->visits[row->end - 1]);
    uint32_t steps = MAX(end - first->first_step, 1), sum = 0;
    const Visit *last = row->last_round;
    Line line = {LINE_FOLD, .indent = (last ? last : first)->indent};
    if (!last || !label_by_source(maker, &line, first->first_step, end))
        line.label = last ? g_strdup(visit_block(last)->name)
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
    add_line(maker, &line);
}

// Takes the label. The letters start after so many others.
static Line line_of_values(const LineMaker *maker, uint32_t step, char *label,
                           const Holding *holding, unsigned skipped)
{
    Line line = {LINE_VALUE, label, .indent = visit_at(maker->recording, step)->indent + 1,
                 .lanes = count_lanes(holding->lanes), .groups = holding->group_count};
    g_autoptr(GString) legend = g_string_new(NULL);
    unsigned named = 0;
    FOR_EACH_LANE (lane, holding->lanes) {
        const LaneCell *cell = &holding->cells[lane];
        char letter = letters[(skipped + cell->group) % MAX_LANES];
        line.tiles[lane] = cell->marks & MARK_POISON ? (Tile){TILE_POISON, 0, '!'}
                           : cell->marks             ? (Tile){TILE_UNDEF, 0, '?'}
                                                     : (Tile){TILE_VALUE, cell->group, letter};
        if (!cell->marks && cell->group == named)
            g_string_append_printf(legend, "%s%c=%s", named++ ? " " : "", letter, cell->text);
    }
    line.legend = named ? g_strdup(legend->str) : NULL;
    return line;
}

static void caption_instruction(LineMaker *maker, Line *line, uint32_t step)
{
    const VizInstruction *instruction = maker->recording->steps[step].instruction;
    if (instruction->statement)
        add_caption(line, describe_instruction(instruction, G_MAXINT));
}

// The optimizer leaves records that only repeat a variable's value.
static bool is_news(LineMaker *maker, const Holding *holding)
{
    bool is_new = false;
    FOR_EACH_LANE (lane, holding->lanes) {
        is_new |= !g_str_equal(maker->shown.cells[lane].text, holding->cells[lane].text);
        maker->shown.cells[lane] = holding->cells[lane];
    }
    return is_new;
}

static void add_value(LineMaker *maker, Watch watch, uint32_t step)
{
    Holding holding;
    watch_result(maker->recording, watch, step, &holding);
    if (watch.variable && !is_news(maker, &holding))
        return;
    const IrValue *value = watch.instruction ? watch.instruction->value : NULL;
    Line line = line_of_values(maker, step,
                               value && !ir_value_has_result(value)
                                   ? g_strdup("condition")
                                   : describe_watch(maker->listing, watch, ""),
                               &holding, 0);
    caption_instruction(maker, &line, step);
    add_line(maker, &line);
}

// Only the wrong lanes are shown, first as they are and then as they should be.
static void add_wrong_write(LineMaker *maker, uint32_t step)
{
    for (unsigned expected = 0, letters_used = 0; expected < 2; expected++) {
        Holding holding;
        holding_of_wrong_write(maker->recording, step, expected, &holding);
        Line line = line_of_values(maker, step, g_strdup(expected ? "the IR" : "written"), &holding,
                                   letters_used);
        letters_used = holding.group_count;
        if (!expected)
            caption_instruction(maker, &line, step);
        add_line(maker, &line);
    }
}

// The steps with something to show in the rows that are not folded. A variable is shown as each row
// leaves it.
static GArray *shown_steps(const Recording *recording, const GArray *rows, Watch watch)
{
    GArray *steps = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < rows->len; i++) {
        const TimelineRow *row = &g_array_index(rows, TimelineRow, i);
        uint32_t end = row->folded ? 0 : visit_end(recording, &recording->visits[row->end - 1]);
        guint before = steps->len;
        for (uint32_t at = recording->visits[row->first].first_step; at < end; at++) {
            const Step *step = &recording->steps[at];
            bool lacks_value =
                watch.instruction && step->instruction->value && step->seen == SEEN_NEVER;
            if (step->signs & SIGN_WRONG_WRITE ||
                (watch_changes_at(recording, watch, at) && !lacks_value))
                g_array_append_val(steps, at);
        }
        if (watch.variable && steps->len > before + 1)
            g_array_remove_range(steps, before, steps->len - before - 1);
    }
    return steps;
}

void timeline_add_lines(Timeline *timeline, const GArray *rows, Focus focus)
{
    Recording *recording = timeline->recording;
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    LineMaker maker = {timeline, recording, recording_listing(recording), told};
    bool has_values =
        focus.kind == FOCUS_CHOSEN || (focus.kind == FOCUS_STEP && !maker.listing->code);
    Watch watch = has_values ? focus.watch : (Watch){0};
    g_autoptr(GArray) shown = shown_steps(recording, rows, watch);
    const uint32_t *steps = (const uint32_t *)shown->data;
    for (guint i = 0, next = 0; i < rows->len; i++) {
        const TimelineRow *row = &g_array_index(rows, TimelineRow, i);
        if (row->folded)
            add_fold(&maker, row);
        else
            add_block(&maker, row, focus.step);
        for (; next < shown->len && recording->steps[steps[next]].visit < row->end; next++) {
            if (next % PREFETCHED_STEPS == 0)
                snapshots_prefetch(recording, watch.registers, steps + next,
                                   MIN(shown->len - next, PREFETCHED_STEPS));
            if (recording->steps[steps[next]].signs & SIGN_WRONG_WRITE)
                add_wrong_write(&maker, steps[next]);
            else
                add_value(&maker, watch, steps[next]);
        }
    }
}

void line_clear(void *data)
{
    Line *line = data;
    g_free(line->label);
    g_free(line->legend);
    g_free(line->note);
    g_clear_pointer(&line->captions, g_ptr_array_unref);
}
