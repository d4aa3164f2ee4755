// The branches that cost the launch the most lanes.
#include "viz/viewer/state.h"

#include "viz/record/words.h"

enum { TOP = 3 };

static const BranchCost *cost_at(const Viewer *viewer, guint rank)
{
    return &g_array_index(viewer->profile->branches, BranchCost, rank);
}

void go_to_branch(Viewer *viewer, guint rank)
{
    if (rank >= viewer->profile->branches->len) {
        viewer_say(viewer, "No branch parted the lanes.");
        return;
    }
    const BranchCost *cost = cost_at(viewer, rank);
    viewer->branch = rank + 1;
    if (profile_find_split(viewer->recording, cost) == NO_STEP &&
        !viewer_show_wave(viewer, wave_choice_at(viewer->recording->choice.input, cost->place)))
        return;
    viewer_pin(viewer, (Watch){0});
    viewer_go(viewer, profile_find_split(viewer->recording, cost), "split of it in the recording");
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    const GArray *branches = viewer->profile->branches;
    g_autofree char *utilisation = describe_utilisation(viewer->profile);
    int x = draw_title(canvas, box, branches->len ? "Worst branches" : utilisation);
    if (branches->len)
        canvas_print(canvas, x, box.y - TITLE_HEIGHT + 3, box_right(box) - x, (Pen){FAINT}, "%s",
                     utilisation);
    canvas->clip(canvas, box);
    for (guint rank = viewer->branches_top;
         rank < MIN(branches->len, (guint)(viewer->branches_top + box.height / LINE_HEIGHT));
         rank++) {
        const BranchCost *cost = cost_at(viewer, rank);
        Box row = {box.x, box.y + TOP + ((int)rank - viewer->branches_top) * LINE_HEIGHT, box.width,
                   LINE_HEIGHT};
        if (cost->branch == current_step(viewer)->instruction &&
            cost->line == step_line(viewer->recording, viewer->step))
            canvas->fill(canvas, row, CURRENT_PAPER);
        g_autofree char *text = describe_cost(viewer_listing(viewer), viewer->profile, cost);
        canvas_print(canvas, row.x + PADDING, row.y, row.width - 2 * PADDING, (Pen){INK}, "%s",
                     text);
    }
    draw_scroll_bar(canvas, box, viewer->branches_top * LINE_HEIGHT,
                    (int)branches->len * LINE_HEIGHT + box.height % LINE_HEIGHT);
}

static void click(Viewer *viewer, Box box, G_GNUC_UNUSED int x, int y)
{
    go_to_branch(viewer, viewer->branches_top +
                             MIN((y - box.y - TOP) / LINE_HEIGHT, box.height / LINE_HEIGHT - 1));
}

static void turn_wheel(Viewer *viewer, Box box, G_GNUC_UNUSED int x, G_GNUC_UNUSED Wheel wheel,
                       int notches_up)
{
    int last = (int)viewer->profile->branches->len - box.height / LINE_HEIGHT;
    viewer->branches_top = MAX(MIN(viewer->branches_top - notches_up, last), 0);
}

const Pane branches_pane = {draw, click, turn_wheel};
