// Lays a control-flow graph out with a block in each row, so that nothing can overlap however
// tangled it is. An edge to the next row goes straight down. Other forward edges run in tracks on
// the left, and backward ones in tracks on the right. Edges to one block share a track.
#ifndef VIZ_VIEWER_GRAPH_LAYOUT_H
#define VIZ_VIEWER_GRAPH_LAYOUT_H

#include "ir/cycles.h"

enum { MAX_TRACKS = 64 };

typedef enum { SIDE_FORWARD, SIDE_BACKWARD } Side;

typedef struct {
    const IrFunction *function;
    const IrBlock **blocks; // by row: the reachable ones, each cycle together under its header
    uint32_t row_count;
    uint32_t *rows;       // by block index, or IR_UNREACHABLE
    uint8_t (*tracks)[2]; // by the row of the target, and Side; 0 is nearest to the blocks
    unsigned track_counts[2];
} GraphLayout;

GraphLayout *graph_layout_new(const IrFunction *function);
void graph_layout_free(GraphLayout *layout);

#endif
