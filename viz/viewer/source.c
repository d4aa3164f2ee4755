// The user's source, with what each line costs in the whole launch.
#include "viz/viewer/state.h"

#include "viz/line_cost.h"
#include "viz/record/history.h"
#include "viz/record/words.h"

enum {
    MARK_WIDTH = 14,
    NUMBER_WIDTH = 6 * CHARACTER_WIDTH,
    TEXT_X = MARK_WIDTH + LINE_COST_WIDTH + NUMBER_WIDTH - CHARACTER_WIDTH
};
enum { HANGING_INDENT = 4 };

static void clear_row(void *row)
{
    g_free(((SourceRow *)row)->text);
}

static int first_row_that_ran(const Viewer *viewer)
{
    for (guint i = 0; i < viewer->source_rows->len; i++)
        if (profile_line(viewer->profile, g_array_index(viewer->source_rows, SourceRow, i).line)
                .instructions)
            return (int)i;
    return 0;
}

void source_wrap(Viewer *viewer, int width)
{
    const SourceText *source = viewer_listing(viewer)->source;
    int columns = (width - TEXT_X - PADDING) / CHARACTER_WIDTH;
    bool is_opening = !viewer->source_rows;
    g_clear_pointer(&viewer->source_rows, g_array_unref);
    viewer->source_rows = g_array_new(false, false, sizeof(SourceRow));
    g_array_set_clear_func(viewer->source_rows, clear_row);
    for (uint32_t line = 1; line <= source->lines->len; line++) {
        const char *whole = source_line(source, line), *text = source_line_trimmed(source, line);
        int indent = MIN((int)(text - whole), columns / 3);
        bool fits = indent + text_length(text) <= columns;
        g_auto(GStrv) parts = words_wrap(text, columns - indent - (fits ? 0 : HANGING_INDENT));
        for (char **part = parts; *part; part++) {
            SourceRow row = {
                line,
                g_strdup_printf("%*s%s", indent + (part == parts ? 0 : HANGING_INDENT), "", *part)};
            g_array_append_val(viewer->source_rows, row);
        }
    }
    if (is_opening)
        viewer->source_top = first_row_that_ran(viewer) - 1;
}

// Below the names of the columns.
static Box rows_of(Box box)
{
    return (Box){box.x, box.y + LINE_HEIGHT + 2, box.width,
                 (box.height - LINE_HEIGHT - 2) / LINE_HEIGHT * LINE_HEIGHT};
}

static const SourceRow *row_at(const Viewer *viewer, int index)
{
    return index >= 0 && (guint)index < viewer->source_rows->len
               ? &g_array_index(viewer->source_rows, SourceRow, index)
               : NULL;
}

static void draw_row(const Viewer *viewer, Canvas *canvas, Box box, int index)
{
    const SourceRow *row = row_at(viewer, index);
    bool is_current = row->line == step_line(viewer->recording, viewer->step);
    if (is_current)
        canvas->fill(canvas, box,
                     history_flag_at(viewer->recording, viewer->step) ? ALARM_PAPER
                                                                      : CURRENT_PAPER);
    bool has_run = profile_line(viewer->profile, row->line).instructions;
    canvas_print(canvas, box.x + TEXT_X, box.y, box.width - TEXT_X,
                 (Pen){has_run || is_current ? INK : FAINT}, "%s", row->text);
    if (index && row[-1].line == row->line)
        return;
    if (is_current)
        canvas_triangle(canvas, box.x + 10, box.y + 9, 6, POINTS_RIGHT, INK);
    line_cost_draw(canvas, box.x + MARK_WIDTH, box.y, viewer->profile, row->line);
    canvas_print_right(canvas, box.x + TEXT_X - CHARACTER_WIDTH, box.y, (Pen){FAINT}, "%u",
                       row->line);
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    int x = draw_title(canvas, box, viewer_listing(viewer)->source->name);
    g_autofree char *costliest = describe_costliest(viewer->profile);
    canvas_print(canvas, x, box.y - TITLE_HEIGHT + 3, box_right(box) - x, (Pen){INK}, "%s",
                 costliest);
    canvas->clip(canvas, box);
    canvas->fill(canvas, (Box){box.x, box.y, box.width, LINE_HEIGHT + 1}, PANEL);
    line_cost_draw_heading(canvas, box.x + MARK_WIDTH, box.y + 1);
    canvas_print(canvas, box.x + TEXT_X, box.y + 1, box.width - TEXT_X, (Pen){FAINT},
                 SHORT_LINE_COST_KEY);
    Box rows = rows_of(box);
    for (int i = 0; i < rows.height / LINE_HEIGHT && row_at(viewer, viewer->source_top + i); i++)
        draw_row(viewer, canvas, (Box){box.x, rows.y + i * LINE_HEIGHT, box.width, LINE_HEIGHT},
                 viewer->source_top + i);
    draw_scroll_bar(canvas, rows, viewer->source_top * LINE_HEIGHT,
                    (int)viewer->source_rows->len * LINE_HEIGHT);
}

static void scroll_to(Viewer *viewer, Box box, int top)
{
    viewer->source_top =
        MAX(MIN(top, (int)viewer->source_rows->len - rows_of(box).height / LINE_HEIGHT), 0);
}

// Goes to the line's next execution, or else to its first.
static void click(Viewer *viewer, Box box, int x, int y)
{
    Box rows = rows_of(box);
    const SourceRow *row = box_contains(rows, x, y)
                               ? row_at(viewer, viewer->source_top + (y - rows.y) / LINE_HEIGHT)
                               : NULL;
    if (!row)
        return;
    uint32_t step = history_find_line(viewer->recording, row->line, viewer->step + 1);
    viewer_go(viewer, step == NO_STEP ? history_find_line(viewer->recording, row->line, 0) : step,
              "execution of that line in this wave");
}

static void turn_wheel(Viewer *viewer, Box box, G_GNUC_UNUSED int x, G_GNUC_UNUSED Wheel wheel,
                       int notches_up)
{
    scroll_to(viewer, box, viewer->source_top - 3 * notches_up);
}

static void reveal_step(Viewer *viewer, Box box)
{
    uint32_t line = step_line(viewer->recording, viewer->step);
    int index = MAX((int)line - 1, 0), shown = rows_of(box).height / LINE_HEIGHT,
        top = viewer->source_top;
    while (row_at(viewer, index) && row_at(viewer, index)->line < line)
        index++;
    scroll_to(viewer, box,
              line && (index <= top || index >= top + shown - 1) ? index - shown / 2 : top);
}

const Pane source_pane = {draw, click, turn_wheel, reveal_step};
