#include "viz/viewer/state.h"

#include "ir/support/quoting.h"
#include "viz/explain/explain.h"
#include "viz/record/history.h"
#include "viz/record/words.h"

enum { GRAPH_ROW_HEIGHT = 34 };

static const Pane *const panes[PANE_COUNT] = {
    [PANE_MAP] = &map_pane,       [PANE_LANES] = &lanes_pane,       [PANE_WHY] = &why_pane,
    [PANE_SOURCE] = &source_pane, [PANE_BRANCHES] = &branches_pane, [PANE_LISTING] = &listing_pane,
    [PANE_GRAPH] = &graph_pane};

static void forget_details(Viewer *viewer)
{
    Details *details = &viewer->details;
    g_clear_pointer(&details->answer, g_array_unref);
    g_clear_pointer(&details->waiting, g_free);
    details->valid = false;
    viewer->why_top = 0;
}

// A register has a value before anything writes it. What is explained there is the instruction.
static void find_details(Viewer *viewer)
{
    Recording *recording = viewer->recording;
    Listing *listing = viewer_listing(viewer);
    Details *details = &viewer->details;
    Watch watch =
        watch_is_set(viewer->pinned) ? viewer->pinned : (Watch){current_step(viewer)->instruction};
    watch = watch.instruction ? watch_of_instruction(listing, watch.instruction) : watch;
    *details = (Details){true, watch, NO_STEP,
                         .waiting = g_new0(Mask, current_function(viewer)->graph->block_count)};
    history_waiting(recording, viewer->step, details->waiting);
    if (watch_is_set(watch)) {
        snapshots_prefetch(recording, watch.registers, &viewer->step, 1);
        watch_held(recording, watch, viewer->step, &details->holding);
        uint32_t last =
            watch.registers.count ? viewer->step : watch_find(recording, watch, viewer->step, -1);
        if (last != NO_STEP &&
            details->holding.lanes & (listing->code ? ~(Mask)0 : recording->steps[last].exec))
            details->step = last;
    }
    uint32_t explained = listing->code ? viewer->step : details->step;
    details->answer =
        explained == NO_STEP ? NULL : explain(recording, watch, explained, viewer->lane);
}

static void reveal_step(Viewer *viewer)
{
    if (!viewer->graph || viewer->graph->function != current_function(viewer)->graph) {
        graph_layout_free(viewer->graph);
        viewer->graph = graph_layout_new(current_function(viewer)->graph);
    }
    for (PaneKind kind = 0; kind < PANE_COUNT; kind++)
        if (panes[kind]->reveal_step && viewer->panes[kind].width)
            panes[kind]->reveal_step(viewer, viewer->panes[kind]);
}

void viewer_say(Viewer *viewer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(viewer->notice);
    viewer->notice = text_on_one_line(text);
}

void viewer_go(Viewer *viewer, uint32_t step, const char *what)
{
    if (step >= viewer->recording->step_count) {
        viewer_say(viewer, "There is no %s.", what);
        return;
    }
    viewer->step = step;
    forget_details(viewer);
    reveal_step(viewer);
}

void viewer_pin(Viewer *viewer, Watch watch)
{
    viewer->pinned = watch;
    forget_details(viewer);
}

void viewer_switch_tab(Viewer *viewer)
{
    viewer->tab = viewer->tab == PANE_GRAPH ? PANE_LISTING : PANE_GRAPH;
    viewer_resize(viewer, viewer->width, viewer->height);
}

void viewer_pick_lane(Viewer *viewer, unsigned lane)
{
    viewer->lane = lane;
    forget_details(viewer);
}

static void show_all_steps(Viewer *viewer)
{
    viewer->map_first = 0;
    viewer->map_span = viewer->recording->step_count;
}

bool viewer_show_wave(Viewer *viewer, WaveChoice choice)
{
    if (same_wave(choice, viewer->recording->choice))
        return true;
    g_autoptr(GError) error = NULL;
    Recording *recording = recording_new(viewer->recording->subject, choice, &error);
    if (!recording) {
        viewer_say(viewer, "%c%s", g_ascii_toupper(error->message[0]), error->message + 1);
        return false;
    }
    // The same instruction in another wave is what one wants to compare.
    const VizInstruction *instruction = current_step(viewer)->instruction;
    uint32_t step = viewer->step;
    if (step >= recording->step_count || recording->steps[step].instruction != instruction)
        step = history_find(recording, instruction, SIGN_NONE, 0, 1);
    if (input_digest(&choice.input) != input_digest(&viewer->recording->choice.input)) {
        profile_free(viewer->profile);
        viewer->profile = profile_new(recording);
        viewer->branches_top = 0;
        lay_out(viewer);
    }
    recording_free(viewer->recording);
    viewer->recording = recording;
    show_all_steps(viewer);
    viewer_go(viewer, step == NO_STEP ? 0 : step, "step");
    return true;
}

void viewer_resize(Viewer *viewer, int width, int height)
{
    viewer->width = MAX(width, LEAST_WIDTH);
    viewer->height = MAX(height, LEAST_HEIGHT);
    lay_out(viewer);
    reveal_step(viewer);
}

Viewer *viewer_new(Recording *recording, VizProfile *profile, Focus focus)
{
    uint32_t step = focus.step == NO_STEP ? steps_from(recording->splits, 0) : focus.step;
    bool is_about_code = recording_listing(recording)->code || recording->subject->flag_count;
    Viewer *viewer = g_new(Viewer, 1);
    *viewer = (Viewer){.recording = recording,
                       .profile = profile,
                       .step = step == NO_STEP ? 0 : step,
                       .pinned = focus.kind == FOCUS_CHOSEN ? focus.watch : (Watch){0},
                       .lane = NO_LANE,
                       .tab = is_about_code ? PANE_LISTING : PANE_GRAPH,
                       .graph_row_height = GRAPH_ROW_HEIGHT,
                       .pointer_x = -1,
                       .branch = focus.kind == FOCUS_COSTLIEST};
    show_all_steps(viewer);
    viewer_resize(viewer, DEFAULT_WIDTH, DEFAULT_HEIGHT);
    return viewer;
}

void viewer_free(Viewer *viewer)
{
    if (!viewer)
        return;
    forget_details(viewer);
    graph_layout_free(viewer->graph);
    recording_free(viewer->recording);
    profile_free(viewer->profile);
    g_clear_pointer(&viewer->source_rows, g_array_unref);
    g_free(viewer->notice);
    g_free(viewer);
}

void viewer_click(Viewer *viewer, int x, int y)
{
    g_clear_pointer(&viewer->notice, g_free);
    viewer->dragging = false;
    if (viewer->helping) {
        viewer->helping = false;
        return;
    }
    if (!viewer->details.valid)
        find_details(viewer);
    for (PaneKind kind = 0; kind < PANE_COUNT; kind++)
        if (box_contains(viewer->panes[kind], x, y) && panes[kind]->click)
            panes[kind]->click(viewer, viewer->panes[kind], x, y);
    Box tab = viewer->panes[viewer->tab];
    if (viewer_listing(viewer)->source &&
        box_contains((Box){tab.x, tab.y - TITLE_HEIGHT, tab.width, TITLE_HEIGHT}, x, y))
        viewer_switch_tab(viewer);
}

void viewer_point(Viewer *viewer, int x, int y)
{
    viewer->pointer_x = x;
    viewer->pointer_y = y;
}

void viewer_drag(Viewer *viewer, int x)
{
    Box map = viewer->panes[PANE_MAP];
    if (viewer->dragging)
        map_pane.click(viewer, map, x, map.y);
}

void viewer_turn_wheel(Viewer *viewer, int x, int y, Wheel wheel, int notches_up)
{
    if (!viewer->details.valid)
        find_details(viewer);
    for (PaneKind kind = 0; kind < PANE_COUNT; kind++)
        if (box_contains(viewer->panes[kind], x, y) && panes[kind]->turn_wheel)
            panes[kind]->turn_wheel(viewer, viewer->panes[kind], x, wheel, notches_up);
}

bool viewer_wants_to_close(const Viewer *viewer)
{
    return viewer->closing;
}

static void draw_all(const Viewer *viewer, Canvas *canvas)
{
    Box all = {0, 0, viewer->width, viewer->height}, map = viewer->panes[PANE_MAP];
    canvas->clip(canvas, all);
    canvas->fill(canvas, all, PAPER);
    draw_header(viewer, canvas);
    for (PaneKind kind = 0; kind < PANE_COUNT; kind++)
        if (viewer->panes[kind].width)
            panes[kind]->draw(viewer, canvas, viewer->panes[kind]);
    canvas->clip(canvas, all);
    canvas->fill(canvas, (Box){map.width, map.y - TITLE_HEIGHT, 1, all.height}, RULE);
}

void viewer_draw(Viewer *viewer, Canvas *canvas)
{
    if (!viewer->details.valid)
        find_details(viewer);
    if (viewer->pointer_x < 0 || viewer->helping)
        draw_all(viewer, canvas);
    else
        draw_with_tip(viewer, canvas, draw_all);
    if (viewer->helping)
        draw_help(viewer, canvas);
}

char *viewer_title(const Viewer *viewer)
{
    g_autofree char *wave = describe_wave(viewer->recording);
    const VizInstruction *instruction = current_step(viewer)->instruction;
    g_autofree char *value =
        instruction->value ? describe_value(instruction->value) : site_label(instruction->site);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "wavesim: %s, step %u: %s", wave, viewer->step, value);
    if (viewer->lane != NO_LANE)
        g_string_append_printf(title, ", lane %u", viewer->lane);
    return g_string_free(title, false);
}
