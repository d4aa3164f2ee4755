#include "viz/viewer/state.h"

#include "viz/record/explain.h"
#include "viz/record/history.h"
#include "viz/record/words.h"

enum { HEADER_HEIGHT = 52, LANES_HEIGHT = 262, MAP_TRIMMINGS = 84, GRAPH_ROW_HEIGHT = 34 };

static const Pane *const panes[PANE_COUNT] = {[PANE_MAP] = &map_pane,
                                              [PANE_LANES] = &lanes_pane,
                                              [PANE_WHY] = &why_pane,
                                              [PANE_LISTING] = &listing_pane,
                                              [PANE_GRAPH] = &graph_pane};

static void forget_details(Viewer *viewer)
{
    Details *details = &viewer->details;
    g_clear_pointer(&details->answer, g_array_unref);
    g_clear_pointer(&details->waiting, g_free);
    g_clear_pointer(&details->source, g_free);
    details->valid = false;
    viewer->why_top = 0;
}

// A store or a return shows what it gives away.
static const IrValue *value_to_show(const Viewer *viewer)
{
    const IrValue *value = viewer->pinned ? viewer->pinned : current_step(viewer)->value;
    if (verdicts_apply_to(value))
        return value;
    bool gives =
        value->opcode == LLVMStore || (value->opcode == LLVMRet && LLVMGetNumOperands(value->llvm));
    return gives ? ir_function_value(value->function, LLVMGetOperand(value->llvm, 0)) : NULL;
}

static void find_details(Viewer *viewer)
{
    Recording *recording = viewer->recording;
    Details *details = &viewer->details;
    const IrValue *value = details->value = value_to_show(viewer);
    details->valid = true;
    details->waiting = g_new0(Mask, current_function(viewer)->block_count);
    history_waiting(recording, viewer->step, details->waiting);
    details->source = describe_source(current_step(viewer)->value);
    details->step = NO_STEP;
    if (!value)
        return;
    snapshots_prefetch(recording, &viewer->step, 1);
    uint32_t last = history_find(recording, value, SIGN_NONE, viewer->step, -1);
    Mask lanes = last == NO_STEP              ? 0
                 : ir_value_has_result(value) ? (Mask)low_bits(recording->wave_size)
                                              : recording->steps[last].exec;
    snapshots_held(recording, value, viewer->step, lanes, &details->holding);
    if (last != NO_STEP &&
        has_lane(details->holding.lanes, first_lane(recording->steps[last].exec)))
        details->step = last;
    if (details->step != NO_STEP && recording->steps[last].signs & SIGN_DIFFERS)
        details->answer = explain_difference(recording, last, viewer->lane);
}

static void reveal_step(Viewer *viewer)
{
    if (!viewer->graph || viewer->graph->function != current_function(viewer)) {
        graph_layout_free(viewer->graph);
        viewer->graph = graph_layout_new(current_function(viewer));
    }
    for (PaneKind kind = 0; kind < PANE_COUNT; kind++)
        if (panes[kind]->reveal_step)
            panes[kind]->reveal_step(viewer, viewer->panes[kind]);
}

void viewer_say(Viewer *viewer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(viewer->notice);
    viewer->notice = words_on_one_line(text);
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

void viewer_pin(Viewer *viewer, const IrValue *value)
{
    viewer->pinned = value;
    forget_details(viewer);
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
    const IrValue *value = current_step(viewer)->value;
    uint32_t step = viewer->step;
    if (step >= recording->step_count || recording->steps[step].value != value)
        step = history_find(recording, value, SIGN_NONE, 0, 1);
    recording_free(viewer->recording);
    viewer->recording = recording;
    show_all_steps(viewer);
    viewer_go(viewer, step == NO_STEP ? 0 : step, "step");
    return true;
}

// Takes a pane off the top of a column.
static Box take_pane(Box *column, int height)
{
    Box pane = {column->x, column->y + TITLE_HEIGHT, column->width, height - TITLE_HEIGHT};
    column->y += height;
    column->height -= height;
    return pane;
}

void viewer_resize(Viewer *viewer, int width, int height)
{
    viewer->width = width = MAX(width, LEAST_WIDTH);
    viewer->height = height = MAX(height, LEAST_HEIGHT);
    Box left = {0, HEADER_HEIGHT, width * 53 / 100, height - HEADER_HEIGHT};
    Box right = {left.width + 1, left.y, width - left.width - 1, left.height};
    int lane_height = MAX((left.height - LANES_HEIGHT - MAP_TRIMMINGS) * 55 / 100 / MAX_LANES, 2);
    viewer->panes[PANE_MAP] = take_pane(&left, MAP_TRIMMINGS + lane_height * MAX_LANES);
    viewer->panes[PANE_LANES] = take_pane(&left, LANES_HEIGHT);
    viewer->panes[PANE_WHY] = take_pane(&left, left.height);
    viewer->panes[PANE_LISTING] = take_pane(&right, right.height * 55 / 100);
    viewer->panes[PANE_GRAPH] = take_pane(&right, right.height);
    reveal_step(viewer);
}

Viewer *viewer_new(Recording *recording, Focus focus)
{
    uint32_t step = focus.step == NO_STEP ? steps_from(recording->splits, 0) : focus.step;
    Viewer *viewer = g_new(Viewer, 1);
    *viewer = (Viewer){.recording = recording,
                       .step = step == NO_STEP ? 0 : step,
                       .lane = NO_LANE,
                       .graph_row_height = GRAPH_ROW_HEIGHT};
    viewer->pinned = focus.chosen ? focus.value : NULL;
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

void viewer_draw(Viewer *viewer, Canvas *canvas)
{
    if (!viewer->details.valid)
        find_details(viewer);
    Box all = {0, 0, viewer->width, viewer->height};
    canvas->clip(canvas, all);
    canvas->fill(canvas, all, PAPER);
    draw_header(viewer, canvas);
    for (PaneKind kind = 0; kind < PANE_COUNT; kind++)
        panes[kind]->draw(viewer, canvas, viewer->panes[kind]);
    canvas->clip(canvas, all);
    canvas->fill(canvas, (Box){viewer->panes[PANE_MAP].width, HEADER_HEIGHT, 1, all.height}, RULE);
    if (viewer->helping)
        draw_help(viewer, canvas);
}

char *viewer_title(const Viewer *viewer)
{
    g_autofree char *wave = describe_wave(viewer->recording);
    g_autofree char *value = describe_value(current_step(viewer)->value);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "wavesim: %s, step %u: %s", wave, viewer->step, value);
    if (viewer->lane != NO_LANE)
        g_string_append_printf(title, ", lane %u", viewer->lane);
    return g_string_free(title, false);
}
