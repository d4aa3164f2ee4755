#include "viz/viewer/graph_layout.h"

// The rows that the edges to one block pass on one side. Each row counts twice, since edges arrive
// in its upper half and leave from its lower half.
typedef struct {
    uint32_t target, first, last;
} LayoutSpan;

// The schedule's order, but with each header before its cycle and not after it.
static void order_rows(GraphLayout *layout)
{
    const IrCycles *cycles = ir_cycles(layout->function);
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    for (uint32_t i = 0; i < cycles->order_count; i++) {
        const IrBlock *block = cycles->order[i];
        const IrCycle *innermost = cycles->innermost[block->index];
        for (const IrCycle *cycle = innermost; cycle && cycle->first == i; cycle = cycle->parent)
            g_ptr_array_add(headers, cycle->header);
        while (headers->len)
            layout->blocks[layout->row_count++] =
                g_ptr_array_steal_index(headers, headers->len - 1);
        if (!innermost || innermost->header != block)
            layout->blocks[layout->row_count++] = block;
    }
    for (uint32_t i = 0; i < layout->function->block_count; i++)
        layout->rows[i] = IR_UNREACHABLE;
    for (uint32_t row = 0; row < layout->row_count; row++)
        layout->rows[layout->blocks[row]->index] = row;
}

static LayoutSpan span_to(const GraphLayout *layout, uint32_t target, Side side)
{
    const IrBlock *block = layout->blocks[target];
    LayoutSpan span = {target, 2 * target, 2 * target};
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        uint32_t row = layout->rows[block->predecessors[i]->index];
        if (row != IR_UNREACHABLE && side == SIDE_BACKWARD && row >= target)
            span.last = MAX(span.last, 2 * row + 1);
        else if (row != IR_UNREACHABLE && side == SIDE_FORWARD && row + 1 < target)
            span.first = MIN(span.first, 2 * row + 1);
    }
    return span;
}

static int by_length(const void *left, const void *right)
{
    const LayoutSpan *a = left, *b = right;
    return (int)(a->last - a->first) - (int)(b->last - b->first);
}

// Short spans get the inner tracks, so that nested ones do not cross.
static void assign_tracks(GraphLayout *layout, Side side)
{
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(LayoutSpan));
    for (uint32_t row = 0; row < layout->row_count; row++) {
        LayoutSpan span = span_to(layout, row, side);
        if (span.first != span.last)
            g_array_append_val(spans, span);
    }
    g_array_sort(spans, by_length);
    g_autofree uint64_t *taken = g_new0(uint64_t, 2 * (size_t)layout->row_count);
    for (guint i = 0; i < spans->len; i++) {
        LayoutSpan span = g_array_index(spans, LayoutSpan, i);
        uint64_t busy = 0;
        for (uint32_t at = span.first; at <= span.last; at++)
            busy |= taken[at];
        unsigned track = ~busy ? __builtin_ctzll(~busy) : MAX_TRACKS - 1;
        for (uint32_t at = span.first; at <= span.last; at++)
            taken[at] |= (uint64_t)1 << track;
        layout->tracks[span.target][side] = track;
        layout->track_counts[side] = MAX(layout->track_counts[side], track + 1);
    }
}

GraphLayout *graph_layout_new(const IrFunction *function)
{
    GraphLayout *layout = g_new(GraphLayout, 1);
    *layout = (GraphLayout){.function = function,
                            .blocks = g_new(const IrBlock *, function->block_count),
                            .rows = g_new(uint32_t, function->block_count),
                            .tracks = g_malloc0_n(function->block_count, sizeof *layout->tracks)};
    order_rows(layout);
    assign_tracks(layout, SIDE_FORWARD);
    assign_tracks(layout, SIDE_BACKWARD);
    return layout;
}

void graph_layout_free(GraphLayout *layout)
{
    if (!layout)
        return;
    g_free(layout->blocks);
    g_free(layout->rows);
    g_free(layout->tracks);
    g_free(layout);
}
