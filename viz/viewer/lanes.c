// The selected value in every lane, and for a cross-lane operation where each lane read from.
#include "viz/viewer/state.h"

#include "viz/record/words.h"

enum {
    COLUMNS = 8,
    NUMBER_WIDTH = 2 * CHARACTER_WIDTH + 4,
    CAPTION_WIDTH = 5 * CHARACTER_WIDTH,
    STRIP_HEIGHT = 9,
    ROUTES_HEIGHT = 68,
};

static bool shows_routes(const Viewer *viewer)
{
    uint32_t step = viewer->details.step;
    return step != NO_STEP && viewer->recording->steps[step].signs & SIGN_CROSSES;
}

static Box cell_of(const Viewer *viewer, Box box, unsigned lane)
{
    int top = box.y + LINE_HEIGHT + 6 + (shows_routes(viewer) ? ROUTES_HEIGHT : 0);
    int rows = (int)viewer->recording->wave_size / COLUMNS;
    int width = (box.width - PADDING) / COLUMNS;
    int height = MIN((box_bottom(box) - 2 - top) / rows, 2 * LINE_HEIGHT);
    return (Box){box.x + PADDING / 2 + (int)lane % COLUMNS * width,
                 top + (int)lane / COLUMNS * height, width - 2, height - 1};
}

static bool shows_wrong_write(const Viewer *viewer)
{
    return current_step(viewer)->signs & SIGN_WRONG_WRITE && !watch_is_set(viewer->pinned);
}

static const WrongValue *wrong_in(const Viewer *viewer, unsigned lane)
{
    return shows_wrong_write(viewer) ? viewer->recording->wrong[lane] : NULL;
}

static char *text_of(const Viewer *viewer, unsigned lane)
{
    const WrongValue *wrong = wrong_in(viewer, lane);
    return wrong ? g_strconcat(wrong->found, "≠", wrong->expected, NULL)
                 : g_strdup(viewer->details.holding.cells[lane].text);
}

static Colour colour_of(const Viewer *viewer, unsigned lane)
{
    const Holding *holding = &viewer->details.holding;
    const LaneCell *cell = &holding->cells[lane];
    if (!has_lane(holding->lanes, lane))
        return PANEL;
    if (shows_wrong_write(viewer))
        return wrong_in(viewer, lane) ? blend(PAPER, VERMILION, 0.45) : WAITING;
    return cell->marks & MARK_POISON ? INK
           : cell->marks             ? FAINT
           : cell->way               ? group_colour(cell->way - 1, 2)
                                     : group_colour(cell->group, holding->group_count);
}

static bool is_address(const char *text)
{
    return g_str_has_prefix(text, "0x") && !strstr(text, "≠");
}

// Addresses differ at their end, so that is the part to keep.
static char *fit_value(const char *text, int width)
{
    int length = text_length(text);
    return length > width && width > 1 && is_address(text)
               ? g_strconcat("…", text + length - width + 1, NULL)
               : words_shorten(text, width, "…");
}

// Where values are long, only the first lane of each row has its number beside it.
static bool numbers_every_lane(const Viewer *viewer, Box box)
{
    int room = (cell_of(viewer, box, 0).width - NUMBER_WIDTH - 4) / CHARACTER_WIDTH;
    FOR_EACH_LANE (lane, viewer->details.holding.lanes) {
        g_autofree char *text = text_of(viewer, lane);
        if (text_length(text) > room && !is_address(text))
            return false;
    }
    return true;
}

static void draw_cell(const Viewer *viewer, Canvas *canvas, Box box, unsigned lane, bool numbered)
{
    const LaneCell *cell = &viewer->details.holding.cells[lane];
    bool holds = cell->step != NO_STEP, earlier = holds && cell->step != viewer->details.step;
    bool dark = holds && cell->marks && !earlier, picked = lane == viewer->lane;
    int y = box.y + (box.height - LINE_HEIGHT + 1) / 2;
    int column = (int)lane % COLUMNS, given_up = numbered ? NUMBER_WIDTH : NUMBER_WIDTH / COLUMNS;
    box.x += numbered ? NUMBER_WIDTH : NUMBER_WIDTH - column * given_up;
    box.width -= given_up;
    if (numbered || column == 0)
        canvas_print_right(canvas, box.x - 2, y, (Pen){picked ? INK : FAINT, picked}, "%u", lane);
    if (earlier)
        canvas_outline(canvas, box, 2, colour_of(viewer, lane));
    else
        canvas->fill(canvas, box, colour_of(viewer, lane));
    g_autofree char *whole = text_of(viewer, lane),
                    *text = fit_value(whole, (box.width - (numbered ? 4 : 2)) / CHARACTER_WIDTH);
    canvas_print_part(canvas, box.x + (numbered ? 4 : 2), y, (Pen){dark ? PAPER : INK, !earlier},
                      text, whole);
    if (picked)
        canvas_outline(canvas, (Box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, 2, INK);
}

// Where a lane's routes start or end.
static Box port_of(const Viewer *viewer, Box box, unsigned lane, bool receiver)
{
    int room = box.width - 2 * PADDING - CAPTION_WIDTH, lanes = (int)viewer->recording->wave_size;
    int left = (int)lane * room / lanes, right = ((int)lane + 1) * room / lanes;
    int top = box.y + LINE_HEIGHT + 10 + (receiver ? ROUTES_HEIGHT - STRIP_HEIGHT - 10 : 0);
    return (Box){box.x + PADDING + CAPTION_WIDTH + left, top, right - left - 1, STRIP_HEIGHT};
}

static void draw_routes_to(const Viewer *viewer, Canvas *canvas, Box box, unsigned lane,
                           Colour colour)
{
    const LaneCell *cell = &viewer->details.holding.cells[lane];
    Box to = port_of(viewer, box, lane, true);
    FOR_EACH_LANE (source, cell->step == viewer->details.step ? cell->sources : 0) {
        Box from = port_of(viewer, box, source, false);
        canvas->line(canvas,
                     (Point){(float)from.x + (float)from.width / 2, (float)box_bottom(from)},
                     (Point){(float)to.x + (float)to.width / 2, (float)to.y}, colour);
    }
}

static void draw_routes(const Viewer *viewer, Canvas *canvas, Box box)
{
    Mask exec = viewer->recording->steps[viewer->details.step].exec;
    for (unsigned lane = 0; lane < viewer->recording->wave_size; lane++) {
        canvas->fill(canvas, port_of(viewer, box, lane, false),
                     has_lane(exec, lane) ? ACTIVE : WAITING);
        canvas->fill(canvas, port_of(viewer, box, lane, true),
                     has_lane(exec, lane) ? colour_of(viewer, lane) : WAITING);
        draw_routes_to(viewer, canvas, box, lane, viewer->lane == NO_LANE ? BLUE : RULE);
    }
    if (viewer->lane != NO_LANE) {
        draw_routes_to(viewer, canvas, box, viewer->lane, INK);
        canvas_outline(canvas, port_of(viewer, box, viewer->lane, true), 2, INK);
    }
    for (int receiver = 0; receiver < 2; receiver++)
        canvas->text(canvas, box.x + PADDING, port_of(viewer, box, 0, receiver).y - 5,
                     receiver ? "to" : "from", (Pen){FAINT});
}

static bool has_earlier_lanes(const Details *details)
{
    FOR_EACH_LANE (lane, details->holding.lanes)
        if (details->holding.cells[lane].step != details->step)
            return true;
    return false;
}

static void draw_subtitle(const Viewer *viewer, Canvas *canvas, Box box, int x)
{
    const Details *details = &viewer->details;
    int y = box.y - TITLE_HEIGHT + 3, right = box_right(box) - PADDING;
    if (shows_wrong_write(viewer)) {
        canvas_print(canvas, x, y, right - x, (Pen){ALARM, true}, "written ≠ what the IR gives");
    } else if (viewer->lane != NO_LANE && has_lane(details->holding.lanes, viewer->lane)) {
        const LaneCell *cell = &details->holding.cells[viewer->lane];
        g_autofree char *sources = describe_lanes(cell->sources);
        canvas_print(canvas, x, y, right - x, (Pen){INK}, "lane %u holds %s%s%s", viewer->lane,
                     cell->text, *sources ? ", from lane " : "", sources);
    } else if (has_earlier_lanes(details)) {
        canvas_print(canvas, x, y, right - x, (Pen){FAINT}, "outlined: kept from an earlier step");
    }
}

static char *make_title(const Viewer *viewer)
{
    const Details *details = &viewer->details;
    g_autofree char *name = watch_is_set(details->watch)
                                ? describe_watch(viewer_listing(viewer), details->watch, "`")
                                : g_strdup("Value");
    GString *title = g_string_new(name);
    if (g_str_has_prefix(name, "the "))
        title->str[0] = 'T';
    if (details->step != NO_STEP)
        g_string_append_printf(title, " in each lane, step %u", details->step);
    return g_string_free(g_string_append(title, watch_is_set(viewer->pinned) ? " (pinned)" : ""),
                         false);
}

// What gave the value: its line of source if the source has a name for it, or else its instruction.
static char *describe_origin(const Viewer *viewer, int width)
{
    const Details *details = &viewer->details;
    Listing *listing = viewer_listing(viewer);
    uint32_t step = details->step == NO_STEP ? viewer->step : details->step,
             line = step_line(viewer->recording, step);
    const DebugVariable *variable = details->watch.variable;
    if (variable && variable->is_users)
        line =
            listing_line_of_variable(listing, variable, viewer->recording->steps[step].instruction);
    const VizInstruction *shown = details->watch.instruction ? details->watch.instruction
                                  : viewer->pinned.instruction
                                      ? viewer->pinned.instruction
                                      : viewer->recording->steps[step].instruction;
    g_autofree char *term = listing->code ? NULL : describe_in_source(listing, shown);
    return line && details->step != NO_STEP && (term || details->watch.variable)
               ? g_strdup_printf("%u  %s", line, source_line_trimmed(listing->source, line))
               : describe_instruction(shown, width);
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    const Details *details = &viewer->details;
    g_autofree char *title = make_title(viewer);
    int x = draw_title(canvas, box, title), room = box.width - 2 * PADDING;
    if (details->step != NO_STEP)
        draw_subtitle(viewer, canvas, box, x);
    canvas->clip(canvas, box);
    g_autofree char *origin = describe_origin(viewer, room / CHARACTER_WIDTH);
    canvas_print(canvas, box.x + PADDING, box.y + 3, room, (Pen){INK}, "%s", origin);
    if (details->step == NO_STEP) {
        canvas_paragraph(canvas, box.x + PADDING, box.y + 2 * LINE_HEIGHT, room, (Pen){FAINT},
                         !watch_is_set(details->watch)
                             ? "This has no value to show. Click an instruction to pin one."
                         : details->watch.instruction == current_step(viewer)->instruction
                             ? "The run stopped before this had a result."
                             : "This has no value here. Press n to go to where it next gets one.");
        return;
    }
    if (shows_routes(viewer))
        draw_routes(viewer, canvas, box);
    bool numbered = numbers_every_lane(viewer, box);
    for (unsigned lane = 0; lane < viewer->recording->wave_size; lane++)
        draw_cell(viewer, canvas, cell_of(viewer, box, lane), lane, numbered);
}

static void click(Viewer *viewer, Box box, int x, int y)
{
    for (unsigned lane = 0; lane < viewer->recording->wave_size; lane++) {
        if (box_contains(cell_of(viewer, box, lane), x, y) ||
            (shows_routes(viewer) && box_contains(port_of(viewer, box, lane, true), x, y))) {
            viewer_pick_lane(viewer, lane == viewer->lane ? NO_LANE : lane);
            return;
        }
    }
}

const Pane lanes_pane = {draw, click};
