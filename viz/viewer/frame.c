// What surrounds the panes: the header, titles, scroll bars and the list of keys.
#include "viz/viewer/state.h"

#include "viz/record/history.h"
#include "viz/record/words.h"

enum { BAR_HEIGHT = 26 };

static void draw_banner(const Viewer *viewer, Canvas *canvas, Box box)
{
    const Recording *recording = viewer->recording;
    const VizSubject *subject = recording->subject;
    // A finding that no step can show is always there.
    const VizFlag *flag = subject->flag_count && !subject->flags->sign
                              ? subject->flags
                              : history_flag_at(recording, viewer->step);
    g_autofree char *ending = describe_ending(recording);
    g_autoptr(GString) text = g_string_new(viewer->notice);
    if (!viewer->notice && flag)
        g_string_printf(text, "%s %td of %u: %s [%s]. ", flag->is_warning ? "Warning" : "Finding",
                        flag - subject->flags + 1, subject->flag_count, flag->message, flag->kind);
    else if (!viewer->notice && subject->flag_count)
        g_string_printf(text, "%u %s; f goes there. ", subject->flag_count,
                        subject->flag_count > 1      ? "findings or warnings"
                        : subject->flags->is_warning ? "warning"
                                                     : "finding");
    else if (!viewer->notice && !ending)
        g_string_assign(text, subject->summary);
    if (!viewer->notice && ending)
        g_string_append(text, ending);
    bool alarming = !viewer->notice && (flag || ending);
    canvas->fill(canvas, box,
                 alarming         ? ALARM_PAPER
                 : viewer->notice ? blend(PAPER, YELLOW, 0.4)
                                  : PAPER);
    int y = box.y + 4, right = box_right(box) - PADDING;
    int x = canvas_print(canvas, PADDING, y, right - PADDING,
                         (Pen){alarming ? ALARM : INK, alarming}, "%s", text->str);
    g_autofree char *compiler = g_strconcat("Checked against ", subject->compiler, NULL);
    if (subject->compiler && x + (text_length(compiler) + 1) * CHARACTER_WIDTH <= right)
        canvas_print_right(canvas, right, y, (Pen){FAINT}, "%s", compiler);
}

void draw_header(const Viewer *viewer, Canvas *canvas)
{
    canvas->fill(canvas, (Box){0, 0, viewer->width, BAR_HEIGHT}, INK);
    int right = canvas_print_right(canvas, viewer->width - PADDING, 4, (Pen){PAPER},
                                   "step %u of %u    ? keys", viewer->step,
                                   viewer->recording->step_count - 1);
    g_autofree char *wave = describe_wave(viewer->recording);
    canvas_print(canvas, PADDING, 4, right - 3 * PADDING, (Pen){PAPER, true}, "%s", wave);
    draw_banner(viewer, canvas, (Box){0, BAR_HEIGHT, viewer->width, BAR_HEIGHT});
}

int draw_title(Canvas *canvas, Box pane, const char *title)
{
    Box bar = {pane.x, pane.y - TITLE_HEIGHT, pane.width, TITLE_HEIGHT};
    canvas->clip(canvas, bar);
    canvas->fill(canvas, bar, PANEL);
    canvas->fill(canvas, (Box){bar.x, bar.y, bar.width, 1}, RULE);
    return canvas_print(canvas, bar.x + PADDING, bar.y + 3, bar.width - 2 * PADDING,
                        (Pen){INK, true}, "%s", title) +
           2 * CHARACTER_WIDTH;
}

// With source the listing and the graph share a pane, and the title names the other too.
int draw_tab_title(const Viewer *viewer, Canvas *canvas, Box pane, const char *title)
{
    const Listing *listing = viewer_listing(viewer);
    const char *other = viewer->tab == PANE_LISTING ? "Control flow"
                        : listing->code             ? "Assembly"
                                                    : "IR";
    int x = draw_title(canvas, pane, title);
    return !listing->source ? x
                            : canvas_print(canvas, x, pane.y - TITLE_HEIGHT + 3,
                                           box_right(pane) - x, (Pen){BLUE}, "[t: %s]", other) +
                                  2 * CHARACTER_WIDTH;
}

void draw_scroll_bar(Canvas *canvas, Box pane, int top, int total)
{
    if (total <= pane.height)
        return;
    int length = MAX(pane.height * pane.height / total, 16);
    int offset = (int)((double)top / (total - pane.height) * (pane.height - length));
    canvas->fill(canvas, (Box){box_right(pane) - 6, pane.y + offset, 4, length}, RULE);
}

void draw_help(const Viewer *viewer, Canvas *canvas)
{
    static const char *const rows[][2] = {
        {"Move"},
        {"→ ←", "next, previous instruction"},
        {"↓ ↑", "next, previous block"},
        {"PgDn PgUp Home End", "a quarter of the map; the first, the last step"},
        {"s S   r R", "next, previous split; rejoin"},
        {"f F", "next, previous finding"},
        {"b B", "next, previous of the worst branches"},
        {"n N", "next, previous execution of the selected value"},
        {"Pick"},
        {"l L", "next, previous lane; stepping then follows it"},
        {"w W   g G", "next, previous wave; workgroup"},
        {"12 Enter, 12 l, w, g", "step, lane, wave or workgroup number 12"},
        {"p", "pin the current value, or let it go"},
        {"Esc", "let go of the value and the lane"},
        {"Look"},
        {"+ -   z", "zoom the map in, out; show all of it"},
        {"t", "with source: switch between code and control flow"},
        {"point at a text with …", "show all of it"},
        {"wheel", "scroll; with Shift sideways, with Ctrl zoom"},
        {"click or drag the map", "go to a step; on the lane numbers, pick a lane"},
        {"click", "pin a value, pick a lane; go to a line, block or reason"},
        {"q", "quit"},
    };
    enum { WIDTH = 86 * CHARACTER_WIDTH, ROW = LINE_HEIGHT + 4 };
    int height = ((int)G_N_ELEMENTS(rows) + 3) * ROW;
    Box box = {(viewer->width - WIDTH) / 2, (viewer->height - height) / 2, WIDTH, height};
    canvas->fill(canvas, box, PAPER);
    canvas_outline(canvas, box, 2, INK);
    int x = box.x + 2 * PADDING, y = box.y + ROW / 2;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++, y += ROW) {
        canvas->text(canvas, x + (rows[i][1] ? 2 * CHARACTER_WIDTH : 0), y, rows[i][0],
                     (Pen){rows[i][1] ? BLUE : INK, true});
        if (rows[i][1])
            canvas->text(canvas, x + 25 * CHARACTER_WIDTH, y, rows[i][1], (Pen){INK});
    }
    canvas->text(canvas, x, y + ROW / 2, "Any key closes this list.", (Pen){FAINT});
}
