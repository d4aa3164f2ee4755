// The current function: its IR, with each value's verdict and what this wave showed of it, or its
// assembly beside the source lines.
#include "viz/viewer/state.h"

#include "viz/record/history.h"
#include "viz/record/words.h"

enum {
    VERDICT_X = 22,
    SEEN_X = VERDICT_X + 10 * CHARACTER_WIDTH,
    IR_X = SEEN_X + 10 * CHARACTER_WIDTH,
    SOURCE_PERCENT = 40,
};

// The arguments come first, then each block's label and instructions.
static int row_of(const VizInstruction *instruction)
{
    return (int)(instruction->index + (instruction->block ? instruction->block->index + 1 : 0));
}

static int total_height(const Viewer *viewer)
{
    const VizFunction *function = current_function(viewer);
    return (int)(function->count + function->graph->block_count) * LINE_HEIGHT;
}

// Below the names of the columns, which assembly does without.
static Box rows_of(const Viewer *viewer, Box box)
{
    int top = 2 + (viewer_listing(viewer)->code ? 0 : LINE_HEIGHT);
    return (Box){box.x, box.y + top, box.width, (box.height - top) / LINE_HEIGHT * LINE_HEIGHT};
}

static int text_x(const Viewer *viewer, Box box)
{
    return !viewer_listing(viewer)->code    ? IR_X
           : viewer_listing(viewer)->source ? box.width * SOURCE_PERCENT / 100
                                            : VERDICT_X;
}

static bool is_flagged(const Viewer *viewer, const VizInstruction *instruction)
{
    const VizSubject *subject = viewer->recording->subject;
    for (uint32_t i = 0; i < subject->flag_count; i++)
        if (subject->flags[i].instruction == instruction)
            return true;
    return instruction == current_step(viewer)->instruction &&
           history_flag_at(viewer->recording, viewer->step);
}

static void draw_verdict(const Viewer *viewer, Canvas *canvas, const VizInstruction *instruction,
                         int x, int y)
{
    static const char *const words[] = {[SEEN_NEVER] = "not run",
                                        [SEEN_UNDEFINED] = "undefined",
                                        [SEEN_ALONE] = "one lane",
                                        [SEEN_UNIFORM] = "uniform",
                                        [SEEN_DIVERGENT] = "divergent"};
    const Verdicts *verdicts = viewer->recording->subject->verdicts;
    const IrValue *value = instruction->value;
    Seen seen = recording_seen(viewer->recording, instruction);
    bool uniform = verdicts_uniform(verdicts, value), flagged = is_flagged(viewer, instruction);
    canvas->text(canvas, x + VERDICT_X, y,
                 verdicts_withheld(verdicts, value->function) ? "none"
                 : uniform                                    ? "uniform"
                                                              : "divergent",
                 (Pen){flagged   ? ALARM
                       : uniform ? FAINT
                                 : BLUE,
                       flagged});
    canvas->text(canvas, x + SEEN_X, y, words[seen],
                 (Pen){flagged                  ? ALARM
                       : seen == SEEN_DIVERGENT ? BLUE
                                                : FAINT,
                       flagged || (uniform && seen == SEEN_DIVERGENT)});
}

static void draw_text(const Viewer *viewer, Canvas *canvas, Box row, Pen pen, const char *text)
{
    int skipped = MIN(viewer->listing_left, text_length(text)), x = text_x(viewer, row);
    canvas_print(canvas, row.x + x, row.y, row.width - x - PADDING, pen, "%s",
                 g_utf8_offset_to_pointer(text, skipped));
}

// A line of source stands beside the first of its instructions that is in sight.
static void draw_source(const Viewer *viewer, Canvas *canvas, const VizInstruction *instruction,
                        Box row, bool is_top)
{
    g_autofree char *text = describe_line_beside(viewer_listing(viewer), instruction, is_top);
    if (text)
        canvas_print(canvas, row.x + VERDICT_X, row.y, text_x(viewer, row) - VERDICT_X, (Pen){BLUE},
                     "%s", text);
}

static void draw_instruction(const Viewer *viewer, Canvas *canvas,
                             const VizInstruction *instruction, Box row, bool is_top)
{
    bool current = instruction == current_step(viewer)->instruction,
         flagged = is_flagged(viewer, instruction);
    if (current || flagged)
        canvas->fill(canvas, row, flagged ? ALARM_PAPER : CURRENT_PAPER);
    if (current)
        canvas_triangle(canvas, row.x + 14, row.y + 9, 6, POINTS_RIGHT, INK);
    else if (flagged)
        canvas->text(canvas, row.x + 8, row.y, "!", (Pen){ALARM, true});
    if (instruction == viewer->pinned.instruction)
        canvas_outline(canvas, row, 1, INK);
    if (!instruction->value)
        draw_source(viewer, canvas, instruction, row, is_top);
    else if (verdicts_apply_to(instruction->value))
        draw_verdict(viewer, canvas, instruction, row.x, row.y);
    g_autofree char *words = describe_instruction(
        instruction, (row.width - text_x(viewer, row) - PADDING) / CHARACTER_WIDTH - 2);
    g_autofree char *text = g_strconcat(instruction->block ? "  " : "argument ", words, NULL);
    draw_text(viewer, canvas, row, (Pen){INK}, text);
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    const Listing *listing = viewer_listing(viewer);
    const VizFunction *function = current_function(viewer);
    g_autofree char *name = describe_function(listing, function),
                    *brief = words_shorten(name, 30, "…"),
                    *title = g_strconcat(listing->code ? "Assembly of " : "IR of ",
                                         listing->source ? brief : name, NULL);
    draw_tab_title(viewer, canvas, box, title);
    canvas->clip(canvas, box);
    if (!listing->code) {
        canvas->text(canvas, box.x + VERDICT_X, box.y + 1, "verdict", (Pen){INK, true});
        canvas->text(canvas, box.x + SEEN_X, box.y + 1, "observed", (Pen){INK, true});
        canvas->text(canvas, box.x + IR_X, box.y + 1, "(in this wave)", (Pen){FAINT});
    }
    Box rows = rows_of(viewer, box);
    bool is_top = true;
    for (uint32_t i = 0; i < function->count; i++) {
        const VizInstruction *instruction = &function->instructions[i];
        Box row = {box.x, rows.y + row_of(instruction) * LINE_HEIGHT - viewer->listing_top,
                   box.width, LINE_HEIGHT};
        if (box_contains(rows, row.x, row.y)) {
            draw_instruction(viewer, canvas, instruction, row, is_top);
            is_top = false;
        }
        row.y -= LINE_HEIGHT;
        if (instruction == listing_block(instruction)->instructions &&
            box_contains(rows, row.x, row.y)) {
            g_autofree char *label = g_strconcat(listing_block(instruction)->name, ":", NULL);
            draw_text(viewer, canvas, row, (Pen){INK, true}, label);
        }
    }
    draw_scroll_bar(canvas, rows, viewer->listing_top, total_height(viewer));
}

static void scroll_to(Viewer *viewer, Box rows, int top)
{
    top = MAX(MIN(top, total_height(viewer) - rows.height), 0);
    viewer->listing_top = top - top % LINE_HEIGHT;
}

static void click(Viewer *viewer, Box box, int x, int y)
{
    const VizFunction *function = current_function(viewer);
    Box rows = rows_of(viewer, box);
    for (uint32_t i = 0; box_contains(rows, x, y) && i < function->count; i++) {
        const VizInstruction *instruction = &function->instructions[i];
        if (row_of(instruction) != (y - rows.y + viewer->listing_top) / LINE_HEIGHT)
            continue;
        Watch watch = instruction->value ? (Watch){instruction}
                                         : watch_to_keep(viewer_listing(viewer), instruction);
        viewer_pin(viewer, same_watch(watch, viewer->pinned) ? (Watch){0} : watch);
    }
}

static void turn_wheel(Viewer *viewer, Box box, G_GNUC_UNUSED int x, Wheel wheel, int notches_up)
{
    if (wheel == WHEEL_SCROLLS_SIDEWAYS)
        viewer->listing_left = MAX(viewer->listing_left - 8 * notches_up, 0);
    else
        scroll_to(viewer, rows_of(viewer, box), viewer->listing_top - 3 * LINE_HEIGHT * notches_up);
}

static void reveal_step(Viewer *viewer, Box box)
{
    Box rows = rows_of(viewer, box);
    int y = row_of(current_step(viewer)->instruction) * LINE_HEIGHT, top = viewer->listing_top;
    bool hidden = y < top + LINE_HEIGHT || y >= top + rows.height - LINE_HEIGHT;
    scroll_to(viewer, rows, hidden ? y - rows.height / 2 : top);
}

const Pane listing_pane = {draw, click, turn_wheel, reveal_step};
