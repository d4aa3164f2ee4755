// The IR of the current function, with each value's verdict and what this wave showed of it.
#include "viz/viewer/state.h"

#include "ir/text.h"
#include "viz/record/words.h"

#include <llvm-c/DebugInfo.h>

enum {
    VERDICT_X = 22,
    SEEN_X = VERDICT_X + 10 * CHARACTER_WIDTH,
    TEXT_X = SEEN_X + 10 * CHARACTER_WIDTH,
};

// The arguments come first, then each block's label and instructions.
static int row_of(const IrValue *value)
{
    return (int)(value->index + (value->block ? value->block->index + 1 : 0));
}

static int total_height(const Viewer *viewer)
{
    const IrFunction *function = current_function(viewer);
    return (int)(function->value_count + function->block_count) * LINE_HEIGHT;
}

// Below the names of the columns, and above the source line if there is debug info.
static Box rows_of(const Viewer *viewer, Box box)
{
    bool has_source = LLVMGetSubprogram(current_function(viewer)->llvm);
    int room = box.height - LINE_HEIGHT - 2 - (has_source ? TITLE_HEIGHT : 0);
    return (Box){box.x, box.y + LINE_HEIGHT + 2, box.width, room / LINE_HEIGHT * LINE_HEIGHT};
}

static bool is_flagged(const Viewer *viewer, const IrValue *value)
{
    const VizSubject *subject = viewer->recording->subject;
    for (uint32_t i = 0; i < subject->flag_count; i++)
        if (subject->flags[i].value == value)
            return true;
    return false;
}

static void draw_verdict(const Viewer *viewer, Canvas *canvas, const IrValue *value, int x, int y)
{
    static const char *const words[] = {[SEEN_NEVER] = "not run",
                                        [SEEN_UNDEFINED] = "undefined",
                                        [SEEN_ALONE] = "one lane",
                                        [SEEN_UNIFORM] = "uniform",
                                        [SEEN_DIVERGENT] = "divergent"};
    const Verdicts *verdicts = viewer->recording->subject->verdicts;
    Seen seen = viewer->recording->seen[value->function->index][value->index];
    bool uniform = verdicts_uniform(verdicts, value), flagged = is_flagged(viewer, value);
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
    int skipped = MIN(viewer->listing_left, text_length(text));
    canvas_print(canvas, row.x + TEXT_X, row.y, row.width - TEXT_X - PADDING, pen, "%s",
                 g_utf8_offset_to_pointer(text, skipped));
}

static void draw_value(const Viewer *viewer, Canvas *canvas, const IrValue *value, Box row)
{
    bool current = value == current_step(viewer)->value, flagged = is_flagged(viewer, value);
    if (current || flagged)
        canvas->fill(canvas, row, flagged ? ALARM_PAPER : CURRENT_PAPER);
    if (current)
        canvas_triangle(canvas, row.x + 14, row.y + 9, 6, POINTS_RIGHT, INK);
    else if (flagged)
        canvas->text(canvas, row.x + 8, row.y, "!", (Pen){ALARM, true});
    if (value == viewer->pinned)
        canvas_outline(canvas, row, 1, INK);
    if (verdicts_apply_to(value))
        draw_verdict(viewer, canvas, value, row.x, row.y);
    g_autofree char *instruction =
        describe_instruction(value, (row.width - TEXT_X - PADDING) / CHARACTER_WIDTH - 2);
    g_autofree char *text = g_strconcat(value->block ? "  " : "argument ", instruction, NULL);
    draw_text(viewer, canvas, row, (Pen){INK}, text);
}

static void draw_source(const Viewer *viewer, Canvas *canvas, Box box)
{
    if (!viewer->details.source)
        return;
    Box bar = {box.x, box_bottom(box) - TITLE_HEIGHT, box.width, TITLE_HEIGHT};
    canvas->fill(canvas, bar, CURRENT_PAPER);
    g_autofree char *line = describe_line(current_step(viewer)->value);
    int x =
        canvas_print(canvas, box.x + PADDING, bar.y + 3, box.width / 3, (Pen){FAINT}, "%s ", line);
    canvas_print(canvas, x, bar.y + 3, box_right(box) - PADDING - x, (Pen){INK}, "%s",
                 viewer->details.source);
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    const IrFunction *function = current_function(viewer);
    g_autofree char *name = describe_function(function), *title = g_strconcat("IR of ", name, NULL);
    draw_title(canvas, box, title);
    canvas->clip(canvas, box);
    canvas->text(canvas, box.x + VERDICT_X, box.y + 1, "verdict", (Pen){INK, true});
    canvas->text(canvas, box.x + SEEN_X, box.y + 1, "observed", (Pen){INK, true});
    canvas->text(canvas, box.x + TEXT_X, box.y + 1, "(in this wave)", (Pen){FAINT});
    draw_source(viewer, canvas, box);
    Box rows = rows_of(viewer, box);
    for (uint32_t i = 0; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        Box row = {box.x, rows.y + row_of(value) * LINE_HEIGHT - viewer->listing_top, box.width,
                   LINE_HEIGHT};
        if (box_contains(rows, row.x, row.y))
            draw_value(viewer, canvas, value, row);
        row.y -= LINE_HEIGHT;
        if (value->block && value == value->block->instructions &&
            box_contains(rows, row.x, row.y)) {
            g_autofree char *label = g_strconcat(ir_block_name(value->block), ":", NULL);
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
    const IrFunction *function = current_function(viewer);
    Box rows = rows_of(viewer, box);
    for (uint32_t i = 0; box_contains(rows, x, y) && i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        if (row_of(value) == (y - rows.y + viewer->listing_top) / LINE_HEIGHT)
            viewer_pin(viewer, value == viewer->pinned ? NULL : value);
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
    int y = row_of(current_step(viewer)->value) * LINE_HEIGHT, top = viewer->listing_top;
    bool hidden = y < top + LINE_HEIGHT || y >= top + rows.height - LINE_HEIGHT;
    scroll_to(viewer, rows, hidden ? y - rows.height / 2 : top);
}

const Pane listing_pane = {draw, click, turn_wheel, reveal_step};
