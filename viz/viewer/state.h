// What the parts of the viewer share.
#ifndef VIZ_VIEWER_STATE_H
#define VIZ_VIEWER_STATE_H

#include "viz/record/snapshots.h"
#include "viz/viewer/graph_layout.h"
#include "viz/viewer/viewer.h"

enum { PADDING = 10, TITLE_HEIGHT = 24 };

typedef enum { PANE_MAP, PANE_LANES, PANE_WHY, PANE_LISTING, PANE_GRAPH, PANE_COUNT } PaneKind;

// What follows from the step, the selection and the lane. Finding it may take a run.
typedef struct {
    bool valid;
    const IrValue *value; // whose lanes are shown; may be NULL
    uint32_t step;        // its latest execution, or NO_STEP
    Holding holding;
    GArray *answer; // Link; NULL if the lanes do not differ
    Mask *waiting;  // by block index
    char *source;   // the current line of the source program, or NULL
} Details;

struct Viewer {
    Recording *recording;
    uint32_t step;
    const IrValue *pinned; // NULL to follow the current instruction
    unsigned lane;         // or NO_LANE
    uint32_t flag;         // the finding that was shown last
    Details details;

    int width, height;
    Box panes[PANE_COUNT];      // below their titles
    double map_first, map_span; // in steps
    int listing_top, listing_left, graph_top, graph_row_height, why_top;
    GraphLayout *graph; // of the current function

    char number[24]; // typed so far
    char *notice;    // about the last input
    bool helping, dragging, closing;
};

// A pane has a file. All but `draw` are optional.
typedef struct {
    void (*draw)(const Viewer *viewer, Canvas *canvas, Box box);
    void (*click)(Viewer *viewer, Box box, int x, int y);
    void (*turn_wheel)(Viewer *viewer, Box box, int x, Wheel wheel, int notches_up);
    void (*reveal_step)(Viewer *viewer, Box box);
} Pane;

extern const Pane map_pane, lanes_pane, why_pane, listing_pane, graph_pane;

static inline const Step *current_step(const Viewer *viewer)
{
    return &viewer->recording->steps[viewer->step];
}

static inline const IrFunction *current_function(const Viewer *viewer)
{
    return current_step(viewer)->value->function;
}

// viewer.c. Going to NO_STEP stays, and says that there is no `what`.
void viewer_go(Viewer *viewer, uint32_t step, const char *what);
void viewer_pin(Viewer *viewer, const IrValue *value);
void viewer_pick_lane(Viewer *viewer, unsigned lane);
bool viewer_show_wave(Viewer *viewer, WaveChoice choice);
void viewer_say(Viewer *viewer, const char *format, ...) G_GNUC_PRINTF(2, 3);

// map.c: multiplies the scale, keeping `step` in its place.
void map_zoom(Viewer *viewer, double factor, double step);

// frame.c. A title's function returns where its text ends, and leaves the canvas on the title bar.
void draw_header(const Viewer *viewer, Canvas *canvas);
void draw_help(const Viewer *viewer, Canvas *canvas);
int draw_title(Canvas *canvas, Box pane, const char *title);
void draw_scroll_bar(Canvas *canvas, Box pane, int top, int total);

#endif
