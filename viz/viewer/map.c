// The map: lanes from top to bottom, time from left to right.
#include "viz/viewer/state.h"

#include "viz/record/history.h"

#include <math.h>

enum { GUTTER = 58, MARKS_HEIGHT = 14, NAMES_HEIGHT = 22, LEAST_SPAN = 8, SHADES = 8 };

// Where the lanes are.
static Box field_of(const Viewer *viewer, Box box)
{
    int lanes = (int)viewer->recording->wave_size, top = NAMES_HEIGHT + MARKS_HEIGHT;
    return (Box){box.x + GUTTER, box.y + top, box.width - GUTTER - PADDING,
                 (box.height - top - LINE_HEIGHT) / lanes * lanes};
}

static int x_of(const Viewer *viewer, Box field, double step)
{
    double x = ceil((step - viewer->map_first) / viewer->map_span * field.width - 1e-6);
    return field.x + (int)CLAMP(x, -1, field.width + 1);
}

static uint32_t step_at(const Viewer *viewer, Box field, int x)
{
    double step = viewer->map_first + (x - field.x) * viewer->map_span / field.width + 1e-9;
    return (uint32_t)CLAMP(step, 0, viewer->recording->step_count);
}

static Colour shade_of(uint32_t active, uint32_t steps, bool live)
{
    if (!active)
        return live ? WAITING : PAPER;
    uint32_t shade = 1 + active * SHADES / steps;
    return blend(WAITING, ACTIVE, shade / (SHADES + 1.0));
}

static void draw_column(const Viewer *viewer, Canvas *canvas, Box column, uint32_t first,
                        uint32_t end)
{
    const Recording *recording = viewer->recording;
    Activity activity = history_activity(recording, first, end);
    Mask live = visit_at(recording, first)->live;
    int lanes = (int)recording->wave_size, height = column.height / lanes;
    Colour colours[MAX_LANES];
    for (int lane = 0; lane < lanes; lane++)
        colours[lane] = shade_of(activity.steps[lane], end - first, has_lane(live, lane));
    for (int lane = 0, next; lane < lanes; lane = next) {
        for (next = lane + 1; next < lanes && colours[next] == colours[lane];)
            next++;
        canvas->fill(
            canvas, (Box){column.x, column.y + lane * height, column.width, (next - lane) * height},
            colours[lane]);
    }
}

// Faint lines between every eight lanes, and after a step that is wide enough.
static void draw_grid(const Viewer *viewer, Canvas *canvas, Box column, uint32_t step)
{
    const Step *shown = &viewer->recording->steps[step];
    int lanes = (int)viewer->recording->wave_size, height = column.height / lanes;
    Colour colour = blend(ACTIVE, PAPER, 0.25);
    FOR_EACH_LANE (lane, shown->exec) {
        int y = column.y + (int)lane * height;
        canvas->fill(canvas, (Box){box_right(column) - 1, y, 1, height}, colour);
        if (lane && lane % 8 == 0)
            canvas->fill(canvas, (Box){column.x, y, column.width, 1}, colour);
    }
}

// Marks that would touch merge into a band: splits above, rejoins below.
static void draw_marks(const Viewer *viewer, Canvas *canvas, Box field, bool splits)
{
    const GArray *steps = splits ? viewer->recording->splits : viewer->recording->rejoins;
    for (uint32_t step = steps_from(steps, (uint32_t)viewer->map_first); step != NO_STEP;) {
        int x = x_of(viewer, field, step + splits);
        if (x > box_right(field))
            break;
        canvas_triangle(canvas, x, field.y - (splits ? 9 : 6), 5, splits ? POINTS_DOWN : POINTS_UP,
                        splits ? SPLIT : REJOIN);
        step = steps_from(steps, MAX(step + 1, step_at(viewer, field, x + 3)));
    }
}

// The end of the stretch around a step that has one name: its source line, or else its visit. Steps
// past `limit` are out of sight, and `stride` of them are one pixel.
static uint32_t stretch_end(const Recording *recording, uint32_t step, uint32_t limit,
                            uint32_t stride)
{
    uint32_t line = step_line(recording, step);
    if (!line)
        return visit_end(recording, visit_at(recording, step));
    while (step < limit && step_line(recording, step) == line)
        step += stride;
    return MIN(step, recording->step_count);
}

// Names the lines or blocks that are wide enough, and rules blocks off from each other.
static void draw_names(const Viewer *viewer, Canvas *canvas, Box field)
{
    const Recording *recording = viewer->recording;
    int y = field.y - MARKS_HEIGHT - NAMES_HEIGHT + 3;
    canvas_print_right(canvas, field.x - 6, y, (Pen){FAINT}, "%s",
                       viewer_listing(viewer)->source ? "line" : "block");
    uint32_t limit = MIN(step_at(viewer, field, box_right(field)) + 1, recording->step_count),
             stride = MAX(viewer->map_span / field.width, 1);
    for (int x = field.x, end; x < box_right(field); x = end) {
        uint32_t first = MIN(step_at(viewer, field, x), recording->step_count - 1),
                 last = stretch_end(recording, first, limit, stride),
                 line = step_line(recording, first);
        end = CLAMP(x_of(viewer, field, last), x + 1, box_right(field));
        bool current = first <= viewer->step && viewer->step < last;
        if (end - x < 6)
            continue;
        canvas->fill(canvas, (Box){x, y, end - x - 1, LINE_HEIGHT},
                     current ? CURRENT_PAPER : PANEL);
        if (!line)
            canvas->fill(canvas, (Box){end - 1, field.y, 1, field.height}, PAPER);
        g_autofree char *name = line ? g_strdup_printf("%u", line)
                                     : g_strdup(visit_block(visit_at(recording, first))->name);
        if (end - x >= (int)(line ? strlen(name) : MIN(strlen(name), 3)) * CHARACTER_WIDTH + 6)
            canvas_print(canvas, x + 2, y, end - x - 6, (Pen){current ? INK : FAINT, current}, "%s",
                         name);
    }
}

static void draw_axes(const Viewer *viewer, Canvas *canvas, Box field)
{
    int lanes = (int)viewer->recording->wave_size, height = field.height / lanes;
    int picked_y = field.y + (int)viewer->lane * height + (height - LINE_HEIGHT) / 2;
    for (int lane = 0; lane < lanes; lane += 8) {
        int y = field.y + lane * height + (height - LINE_HEIGHT) / 2;
        if (viewer->lane == NO_LANE || abs(y - picked_y) >= LINE_HEIGHT - 4)
            canvas_print_right(canvas, field.x - 6, y, (Pen){FAINT}, "%s%d", lane ? "" : "lane ",
                               lane);
    }
    if (viewer->lane != NO_LANE) {
        canvas_print_right(canvas, field.x - 6, picked_y, (Pen){INK, true}, "%u", viewer->lane);
        Box row = {field.x - 3, field.y + (int)viewer->lane * height - 1, field.width + 6,
                   height + 2};
        canvas_outline(canvas, row, 1, YELLOW);
        canvas_outline(canvas, (Box){row.x - 1, row.y - 1, row.width + 2, row.height + 2}, 1, INK);
    }
    uint32_t interval = 1;
    for (int i = 0; interval * field.width / viewer->map_span < 10 * CHARACTER_WIDTH; i++)
        interval = i % 3 == 1 ? interval / 2 * 5 : interval * 2;
    for (uint32_t step = (uint32_t)ceil(viewer->map_first / interval) * interval;;
         step += interval) {
        int x = x_of(viewer, field, step);
        if (x > box_right(field) - 7 * CHARACTER_WIDTH)
            break;
        canvas->fill(canvas, (Box){x, box_bottom(field), 1, 6}, FAINT);
        canvas_print(canvas, x + 3, box_bottom(field) + 2, G_MAXINT, (Pen){FAINT}, "%s%u",
                     step ? "" : "step ", step);
    }
}

static void draw_cursor(const Viewer *viewer, Canvas *canvas, Box field, uint32_t step,
                        Colour colour)
{
    int x = x_of(viewer, field, step), end = x_of(viewer, field, step + 1.0);
    if (end < field.x || x > box_right(field))
        return;
    Box box = {x - 2, field.y - 2, MAX(end - x, 1) + 4, field.height + 4};
    canvas_outline(canvas, (Box){box.x - 1, field.y, box.width + 2, field.height}, 1, PAPER);
    canvas_outline(canvas, box, 2, colour);
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    int x = draw_title(canvas, box,
                       viewer_listing(viewer)->code ? "EXEC over time" : "Lanes over time"),
        y = box.y - TITLE_HEIGHT + 3;
    x = canvas_key(canvas, x, y, ACTIVE, "active");
    x = canvas_key(canvas, x, y, WAITING, "waiting");
    canvas_triangle(canvas, x + 5, y + 12, 6, POINTS_DOWN, SPLIT);
    x = canvas_print(canvas, x + 14, y, G_MAXINT, (Pen){FAINT}, "split") + 14;
    canvas_triangle(canvas, x + 5, y + 6, 6, POINTS_UP, REJOIN);
    canvas->text(canvas, x + 14, y, "rejoin", (Pen){FAINT});
    canvas->clip(canvas, box);
    Box field = field_of(viewer, box);
    uint32_t count = viewer->recording->step_count;
    for (int left = field.x, right; left < box_right(field); left = right) {
        uint32_t first = MIN(step_at(viewer, field, left), count - 1);
        right = CLAMP(x_of(viewer, field, first + 1.0), left + 1, box_right(field));
        Box column = {left, field.y, right - left, field.height};
        draw_column(viewer, canvas, column, first, MAX(step_at(viewer, field, right), first + 1));
        if (viewer->map_span * 8 <= field.width)
            draw_grid(viewer, canvas, column, first);
    }
    draw_names(viewer, canvas, field);
    draw_marks(viewer, canvas, field, true);
    draw_marks(viewer, canvas, field, false);
    draw_axes(viewer, canvas, field);
    draw_cursor(viewer, canvas, field, viewer->step,
                history_flag_at(viewer->recording, viewer->step) ? VERMILION : INK);
}

static void scroll_to(Viewer *viewer, double first)
{
    viewer->map_first = CLAMP(first, 0, viewer->recording->step_count - viewer->map_span);
}

void map_zoom(Viewer *viewer, double factor, double step)
{
    double share = CLAMP((step - viewer->map_first) / viewer->map_span, 0, 1);
    viewer->map_span =
        MIN(MAX(viewer->map_span / factor, LEAST_SPAN), viewer->recording->step_count);
    scroll_to(viewer, step - share * viewer->map_span);
}

static void click(Viewer *viewer, Box box, int x, int y)
{
    Box field = field_of(viewer, box);
    if (x < field.x && y >= field.y && y < box_bottom(field)) {
        viewer_pick_lane(viewer, (y - field.y) * viewer->recording->wave_size / field.height);
        return;
    }
    viewer->dragging = true;
    uint32_t step = step_at(viewer, field, CLAMP(x, field.x, box_right(field) - 1));
    viewer_go(viewer, MIN(step, viewer->recording->step_count - 1), "step");
}

static void turn_wheel(Viewer *viewer, Box box, int x, Wheel wheel, int notches_up)
{
    Box field = field_of(viewer, box);
    if (wheel == WHEEL_ZOOMS)
        map_zoom(viewer, pow(1.5, notches_up),
                 viewer->map_first + (x - field.x) * viewer->map_span / field.width);
    else
        scroll_to(viewer, viewer->map_first - notches_up * viewer->map_span / 8);
}

static void reveal_step(Viewer *viewer, G_GNUC_UNUSED Box box)
{
    if (viewer->step + 1 <= viewer->map_first ||
        viewer->step >= viewer->map_first + viewer->map_span)
        scroll_to(viewer, viewer->step - viewer->map_span / 2);
}

const Pane map_pane = {draw, click, turn_wheel, reveal_step};
