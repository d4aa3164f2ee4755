// What the parts of the viewer share.
#ifndef VIZ_VIEWER_STATE_H
#define VIZ_VIEWER_STATE_H

#include "viz/record/watch.h"
#include "viz/viewer/graph_layout.h"
#include "viz/viewer/viewer.h"

enum { PADDING = 10, TITLE_HEIGHT = 24 };

typedef enum {
    PANE_MAP,
    PANE_LANES,
    PANE_WHY,
    PANE_SOURCE,
    PANE_BRANCHES,
    PANE_LISTING,
    PANE_GRAPH,
    PANE_COUNT
} PaneKind;

// What follows from the step, the selection and the lane. Finding it may take a run.
typedef struct {
    bool valid;
    Watch watch;   // whose lanes are shown; may be empty
    uint32_t step; // that last gave it a value, or NO_STEP
    Holding holding;
    GArray *answer; // Link; NULL if there is nothing to explain
    Mask *waiting;  // by block index
} Details;

// A long line of source takes several rows.
typedef struct {
    uint32_t line;
    char *text;
} SourceRow;

struct Viewer {
    Recording *recording;
    VizProfile *profile; // of its launch
    uint32_t step;
    Watch pinned;  // empty to follow the current instruction
    unsigned lane; // or NO_LANE
    uint32_t flag; // the finding that was shown last
    Details details;

    int width, height;
    Box panes[PANE_COUNT];      // below their titles; one that is hidden has no width
    PaneKind tab;               // with source, the listing or the graph is shown
    double map_first, map_span; // in steps
    int listing_top, listing_left, graph_top, graph_row_height, why_top;
    int source_top, branches_top; // in rows
    GArray *source_rows;          // SourceRow
    int pointer_x, pointer_y;
    GraphLayout *graph; // of the current function

    char number[24]; // typed so far
    char *notice;    // about the last input
    guint branch;    // the rank after that of the worst branch that was shown last
    bool helping, dragging, closing;
};

// A pane has a file. All but `draw` are optional.
typedef struct {
    void (*draw)(const Viewer *viewer, Canvas *canvas, Box box);
    void (*click)(Viewer *viewer, Box box, int x, int y);
    void (*turn_wheel)(Viewer *viewer, Box box, int x, Wheel wheel, int notches_up);
    void (*reveal_step)(Viewer *viewer, Box box);
} Pane;

extern const Pane map_pane, lanes_pane, why_pane, source_pane, branches_pane, listing_pane,
    graph_pane;

static inline const Step *current_step(const Viewer *viewer)
{
    return &viewer->recording->steps[viewer->step];
}

static inline const VizFunction *current_function(const Viewer *viewer)
{
    return current_step(viewer)->instruction->function;
}

static inline Listing *viewer_listing(const Viewer *viewer)
{
    return recording_listing(viewer->recording);
}

// viewer.c. Going to NO_STEP stays, and says that there is no `what`.
void viewer_go(Viewer *viewer, uint32_t step, const char *what);
void viewer_pin(Viewer *viewer, Watch watch);
void viewer_switch_tab(Viewer *viewer);
void viewer_pick_lane(Viewer *viewer, unsigned lane);
bool viewer_show_wave(Viewer *viewer, WaveChoice choice);
void viewer_say(Viewer *viewer, const char *format, ...) G_GNUC_PRINTF(2, 3);

// layout.c: places the panes.
void lay_out(Viewer *viewer);

// source.c: breaks the source into rows for a pane of this width.
void source_wrap(Viewer *viewer, int width);

// branches.c: goes to a split of the branch with this rank, in another wave if this has none.
void go_to_branch(Viewer *viewer, guint rank);
// The height that its pane asks for.
int branches_height(const Viewer *viewer, int width);

// tip.c: draws with `draw`, and over that the whole of a shortened text under the pointer.
void draw_with_tip(const Viewer *viewer, Canvas *canvas, void (*draw)(const Viewer *, Canvas *));

// map.c: multiplies the scale, keeping `step` in its place.
void map_zoom(Viewer *viewer, double factor, double step);

// frame.c. A title's function returns where its text ends, and leaves the canvas on the title bar.
void draw_header(const Viewer *viewer, Canvas *canvas);
void draw_help(const Viewer *viewer, Canvas *canvas);
int draw_title(Canvas *canvas, Box pane, const char *title);
int draw_tab_title(const Viewer *viewer, Canvas *canvas, Box pane, const char *title);
void draw_scroll_bar(Canvas *canvas, Box pane, int top, int total);

#endif
