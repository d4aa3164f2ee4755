// Where the panes lie: the run on the left, and the code on the right.
#include "viz/viewer/state.h"

enum { HEADER_HEIGHT = 52, LANES_HEIGHT = 262, MAP_TRIMMINGS = 84 };

// Takes a pane off the top of a column.
static Box take_pane(Box *column, int height)
{
    Box pane = {column->x, column->y + TITLE_HEIGHT, column->width, height - TITLE_HEIGHT};
    column->y += height;
    column->height -= height;
    return pane;
}

static void lay_out_code(Viewer *viewer, Box column)
{
    const Listing *listing = viewer_listing(viewer);
    Box *panes = viewer->panes;
    if (listing->source) {
        source_wrap(viewer, column.width);
        int whole = TITLE_HEIGHT + ((int)viewer->source_rows->len + 1) * LINE_HEIGHT + 6;
        panes[PANE_SOURCE] =
            take_pane(&column, MIN(whole, column.height * (listing->code ? 40 : 54) / 100));
    }
    panes[PANE_BRANCHES] = take_pane(&column, TITLE_HEIGHT + branches_height(viewer, column.width));
    panes[PANE_LISTING] = panes[PANE_GRAPH] = (Box){0};
    if (!listing->source)
        panes[PANE_LISTING] = take_pane(&column, column.height * 58 / 100);
    panes[listing->source ? viewer->tab : PANE_GRAPH] = take_pane(&column, column.height);
}

void lay_out(Viewer *viewer)
{
    int share = viewer_listing(viewer)->source ? 45 : 53;
    Box left = {0, HEADER_HEIGHT, viewer->width * share / 100, viewer->height - HEADER_HEIGHT};
    lay_out_code(viewer,
                 (Box){left.width + 1, left.y, viewer->width - left.width - 1, left.height});
    int lane_height = MAX((left.height - LANES_HEIGHT - MAP_TRIMMINGS) * 55 / 100 / MAX_LANES, 2);
    viewer->panes[PANE_MAP] = take_pane(&left, MAP_TRIMMINGS + lane_height * MAX_LANES);
    viewer->panes[PANE_LANES] = take_pane(&left, LANES_HEIGHT);
    viewer->panes[PANE_WHY] = take_pane(&left, left.height);
}
