// The control-flow graph, with the lanes that run or wait at each block.
#include "viz/viewer/state.h"

#include "viz/record/history.h"
#include "viz/record/words.h"

enum {
    MARGIN = 8,
    INDENT = 12,
    MAX_INDENTS = 4,
    TRACK_SPACING = 10,
    LEAST_ROW_HEIGHT = LINE_HEIGHT + 4,
    MOST_ROW_HEIGHT = 3 * LINE_HEIGHT,
    COUNT_WIDTH = 11 * CHARACTER_WIDTH,
};

static int total_height(const Viewer *viewer)
{
    return (int)viewer->graph->row_count * viewer->graph_row_height + MARGIN;
}

static int tracks_width(const Viewer *viewer, Box box, Side side)
{
    return MIN((int)viewer->graph->track_counts[side] * TRACK_SPACING, box.width / 7);
}

// Between the tracks.
static Box column_of(const Viewer *viewer, Box box)
{
    int left = 2 * PADDING + tracks_width(viewer, box, SIDE_FORWARD);
    int right = 2 * PADDING + tracks_width(viewer, box, SIDE_BACKWARD);
    return (Box){box.x + left, box.y, box.width - left - right, box.height};
}

static Box node_of(const Viewer *viewer, Box box, const IrBlock *block)
{
    const IrCycle *cycle = ir_cycles(block->function)->innermost[block->index];
    int indent = (cycle ? (int)MIN(cycle->depth, MAX_INDENTS) : 0) * INDENT;
    int pitch = viewer->graph_row_height, row = (int)viewer->graph->rows[block->index];
    Box column = column_of(viewer, box);
    return (Box){column.x + indent, box.y + MARGIN + row * pitch - viewer->graph_top,
                 column.width - indent, MAX(pitch - 12, LINE_HEIGHT)};
}

static void draw_edge(const Viewer *viewer, Canvas *canvas, Box box, const IrBlock *from,
                      const IrBlock *to, Colour colour)
{
    const GraphLayout *layout = viewer->graph;
    Box source = node_of(viewer, box, from), target = node_of(viewer, box, to);
    Box column = column_of(viewer, box);
    int thickness = colour == FAINT ? 1 : 2;
    if (MAX(box_bottom(source), box_bottom(target)) < box.y ||
        MIN(source.y, target.y) > box_bottom(box))
        return;
    if (layout->rows[to->index] == layout->rows[from->index] + 1) {
        int x = column.x + (MAX_INDENTS + 1) * INDENT;
        canvas->fill(canvas,
                     (Box){x, box_bottom(source), thickness, target.y - box_bottom(source) - 2},
                     colour);
        canvas_triangle(canvas, x, target.y - 1, 4, POINTS_DOWN, colour);
        return;
    }
    Side side = target.y > source.y ? SIDE_FORWARD : SIDE_BACKWARD;
    int offset = PADDING + layout->tracks[layout->rows[to->index]][side] *
                               tracks_width(viewer, box, side) / (int)layout->track_counts[side];
    bool forward = side == SIDE_FORWARD;
    int x = forward ? column.x - offset : box_right(column) + offset;
    int ends[2][2] = {{forward ? source.x : box_right(source), box_bottom(source) - 6},
                      {forward ? target.x - 3 : box_right(target) + 3, target.y + 5}};
    for (int i = 0; i < 2; i++)
        canvas->fill(canvas,
                     (Box){MIN(x, ends[i][0]), ends[i][1], abs(x - ends[i][0]) + 1, thickness},
                     colour);
    canvas->fill(
        canvas,
        (Box){x, MIN(ends[0][1], ends[1][1]), thickness, abs(ends[0][1] - ends[1][1]) + thickness},
        colour);
    canvas_triangle(canvas, forward ? target.x - 1 : box_right(target), ends[1][1], 5,
                    forward ? POINTS_RIGHT : POINTS_LEFT, colour);
}

static void draw_strip(const Viewer *viewer, Canvas *canvas, Box strip, Mask running, Mask waiting)
{
    int width = strip.width / (int)viewer->recording->wave_size;
    canvas->fill(canvas, strip, PAPER);
    FOR_EACH_LANE (lane, running | waiting) {
        // Waiting lanes are lower as well as grey.
        int lowered = has_lane(running, lane) ? 0 : strip.height / 3;
        canvas->fill(
            canvas,
            (Box){strip.x + (int)lane * width, strip.y + lowered, width, strip.height - lowered},
            lane == viewer->lane ? INK
            : lowered            ? FAINT
                                 : ACTIVE);
    }
    canvas_outline(canvas, (Box){strip.x - 1, strip.y - 1, strip.width + 2, strip.height + 2}, 1,
                   RULE);
}

// With source, its lines and the text of its branch, or else of its first line.
static char *label_of(const Viewer *viewer, const IrBlock *block)
{
    Listing *listing = viewer_listing(viewer);
    const VizBlock *listed = &current_function(viewer)->blocks[block->index];
    const VizInstruction *key =
        block->successor_count > 1 ? block_last(listed) : &listed->instructions[block->phi_count];
    char *in_header = listing->source && !key->line
                          ? describe_source_line(listing, instruction_position(key))
                          : NULL;
    if (in_header)
        return in_header;
    if (!key->line)
        return g_strdup(listed->name);
    g_autofree char *span = describe_span(block_lines(listed), key->line);
    const char *condition = listed->sense.condition;
    return condition
               ? g_strdup_printf("%s  %s ?", span, condition)
               : g_strdup_printf("%s  %s", span, source_line_trimmed(listing->source, key->line));
}

static void draw_node(const Viewer *viewer, Canvas *canvas, Box box, const IrBlock *block)
{
    const Visit *visit = visit_at(viewer->recording, viewer->step);
    Mask running = visit->block == block ? visit->exec : 0;
    Mask waiting = viewer->details.waiting[block->index];
    Box node = node_of(viewer, box, block);
    if (box_bottom(node) < box.y || node.y > box_bottom(box))
        return;
    canvas->fill(canvas, node, running ? CURRENT_PAPER : waiting ? WAITING : PAPER);
    canvas_outline(canvas, node, running ? 2 : 1, running ? ACTIVE : waiting ? FAINT : RULE);
    int y = node.y + (node.height - LINE_HEIGHT) / 2, right = box_right(node) - 6;
    if (running | waiting) {
        canvas_print_right(canvas, right, y, (Pen){INK}, "%u %s",
                           count_lanes(running ? running : waiting),
                           running ? "active " : "waiting");
        int width = MAX_LANES * (viewer_listing(viewer)->source ? 2 : CLAMP(box.width / 200, 2, 4));
        right -= COUNT_WIDTH + width;
        draw_strip(viewer, canvas, (Box){right, y + 4, width, LINE_HEIGHT - 8}, running, waiting);
    }
    const IrCycle *cycle = ir_cycles(block->function)->innermost[block->index];
    g_autofree char *label = label_of(viewer, block);
    int x = canvas_print(canvas, node.x + 8, y, right - node.x - 12, (Pen){INK, running != 0}, "%s",
                         label);
    const char *role = !cycle || cycle->header != block ? ""
                       : cycle->reducible               ? " (loop header)"
                                                        : " (irreducible header)";
    if (x + (int)strlen(role) * CHARACTER_WIDTH < right)
        canvas->text(canvas, x, y, role, (Pen){FAINT});
}

// Says how many lanes wait at blocks that are scrolled out of sight.
static void draw_hidden_lanes(const Viewer *viewer, Canvas *canvas, Box box, int x)
{
    unsigned above = 0, below = 0;
    for (uint32_t row = 0; row < viewer->graph->row_count; row++) {
        const IrBlock *block = viewer->graph->blocks[row];
        unsigned count = count_lanes(viewer->details.waiting[block->index]);
        int middle = count ? node_of(viewer, box, block).y + LINE_HEIGHT / 2 : box.y;
        above += middle < box.y ? count : 0;
        below += middle > box_bottom(box) ? count : 0;
    }
    int y = box.y - TITLE_HEIGHT + 3;
    if (above)
        x = canvas_print(canvas, x, y, box_right(box) - x, (Pen){INK}, "↑ %u waiting  ", above);
    if (below)
        canvas_print(canvas, x, y, box_right(box) - x, (Pen){INK}, "↓ %u waiting", below);
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    int x = draw_tab_title(viewer, canvas, box, "Control flow"), y = box.y - TITLE_HEIGHT + 3;
    x = canvas_key(canvas, x, y, ACTIVE, "active");
    draw_hidden_lanes(viewer, canvas, box, canvas_key(canvas, x, y, FAINT, "waiting"));
    canvas->clip(canvas, box);
    for (uint32_t row = 0; row < viewer->graph->row_count; row++) {
        const IrBlock *block = viewer->graph->blocks[row];
        for (uint32_t i = 0; i < block->successor_count; i++)
            draw_edge(viewer, canvas, box, block, block->successors[i], FAINT);
        draw_node(viewer, canvas, box, block);
    }
    const Visit *visit = visit_at(viewer->recording, viewer->step);
    for (uint32_t i = 0; i < visit->way_count; i++)
        draw_edge(viewer, canvas, box, visit->block,
                  viewer->recording->ways[visit->first_way + i].target, ACTIVE);
    draw_scroll_bar(canvas, box, viewer->graph_top, total_height(viewer));
}

static void scroll_to(Viewer *viewer, Box box, int top)
{
    viewer->graph_top = MAX(MIN(top, total_height(viewer) - box.height), 0);
}

// Goes to the block's next execution, or else to its first.
static void click(Viewer *viewer, Box box, int x, int y)
{
    for (uint32_t row = 0; row < viewer->graph->row_count; row++) {
        const IrBlock *block = viewer->graph->blocks[row];
        if (!box_contains(node_of(viewer, box, block), x, y))
            continue;
        const VizInstruction *first = current_function(viewer)->blocks[block->index].instructions;
        uint32_t step = history_find(viewer->recording, first, SIGN_NONE, viewer->step + 1, 1);
        if (step == NO_STEP)
            step = history_find(viewer->recording, first, SIGN_NONE, 0, 1);
        viewer_go(viewer, step, "execution of that block in this wave");
        return;
    }
}

static void turn_wheel(Viewer *viewer, Box box, G_GNUC_UNUSED int x, Wheel wheel, int notches_up)
{
    int pitch = viewer->graph_row_height;
    if (wheel == WHEEL_ZOOMS)
        viewer->graph_row_height = CLAMP(pitch + 4 * notches_up, LEAST_ROW_HEIGHT, MOST_ROW_HEIGHT);
    scroll_to(viewer, box,
              wheel == WHEEL_ZOOMS ? viewer->graph_top * viewer->graph_row_height / pitch
                                   : viewer->graph_top - 2 * pitch * notches_up);
}

static void reveal_step(Viewer *viewer, Box box)
{
    Box node = node_of(viewer, box, visit_at(viewer->recording, viewer->step)->block);
    bool hidden = node.y < box.y || box_bottom(node) + viewer->graph_row_height > box_bottom(box);
    scroll_to(viewer, box, viewer->graph_top + (hidden ? node.y - box.y - box.height / 3 : 0));
}

const Pane graph_pane = {draw, click, turn_wheel, reveal_step};
