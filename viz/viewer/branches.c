// The branches that cost the launch the most lanes.
#include "viz/viewer/state.h"

#include "viz/record/words.h"

enum { TOP = 3, HANGING_INDENT = 8, LISTED_BRANCHES = 4, MOST_ROWS = 7 };

static const BranchCost *cost_at(const Viewer *viewer, guint rank)
{
    return &g_array_index(viewer->profile->branches, BranchCost, rank);
}

// A long text takes several rows.
static char **rows_of_branch(const Viewer *viewer, guint rank, int width)
{
    g_autofree char *text = describe_splits(viewer_listing(viewer), cost_at(viewer, rank));
    // A brace is not worth a row.
    if (g_str_has_suffix(text, " {"))
        text[strlen(text) - 2] = '\0';
    return words_wrap(text, (width - 2 * PADDING) / CHARACTER_WIDTH - HANGING_INDENT);
}

static int height_of(const Viewer *viewer, guint rank, int width)
{
    g_auto(GStrv) rows = rows_of_branch(viewer, rank, width);
    return (int)g_strv_length(rows) * LINE_HEIGHT;
}

int branches_height(const Viewer *viewer, int width)
{
    int height = 0;
    for (guint rank = 0; rank < MIN(viewer->profile->branches->len, LISTED_BRANCHES); rank++)
        height += height_of(viewer, rank, width);
    return height ? MIN(height, MOST_ROWS * LINE_HEIGHT) + 2 * TOP : 0;
}

// The rank of the branch at this height in the pane, or that after the last.
static guint rank_at(const Viewer *viewer, Box box, int y)
{
    guint rank = viewer->branches_top;
    for (y -= box.y + TOP;
         rank < viewer->profile->branches->len && (y -= height_of(viewer, rank, box.width)) >= 0;)
        rank++;
    return rank;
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

// Returns the y below it.
static int draw_branch(const Viewer *viewer, Canvas *canvas, Box box, int y, guint rank)
{
    const BranchCost *cost = cost_at(viewer, rank);
    bool is_current = cost->branch == current_step(viewer)->instruction &&
                      cost->line == step_line(viewer->recording, viewer->step);
    g_auto(GStrv) rows = rows_of_branch(viewer, rank, box.width);
    int x = box.x + PADDING + HANGING_INDENT * CHARACTER_WIDTH;
    for (char **row = rows; *row && y < box_bottom(box) - TOP; row++, y += LINE_HEIGHT) {
        if (is_current)
            canvas->fill(canvas, (Box){box.x, y, box.width, LINE_HEIGHT}, CURRENT_PAPER);
        if (row == rows)
            canvas_print_right(canvas, x - 2 * CHARACTER_WIDTH, y, (Pen){INK}, "%.1f%%",
                               profile_percent(viewer->profile, cost->idle));
        canvas->text(canvas, x, y, *row, (Pen){INK});
    }
    return y;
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
    int y = box.y + TOP;
    for (guint rank = viewer->branches_top; rank < branches->len && y < box_bottom(box) - TOP;
         rank++)
        y = draw_branch(viewer, canvas, box, y, rank);
    int shown = (int)rank_at(viewer, box, box_bottom(box)) - viewer->branches_top;
    if (shown)
        draw_scroll_bar(canvas, box, viewer->branches_top * box.height / shown,
                        (int)branches->len * box.height / shown);
}

static void click(Viewer *viewer, Box box, G_GNUC_UNUSED int x, int y)
{
    go_to_branch(viewer, rank_at(viewer, box, MIN(y, box_bottom(box) - TOP - 1)));
}

static void turn_wheel(Viewer *viewer, Box box, G_GNUC_UNUSED int x, G_GNUC_UNUSED Wheel wheel,
                       int notches_up)
{
    int last = (int)viewer->profile->branches->len - 1;
    for (int room = box.height - (last > 0 ? height_of(viewer, last, box.width) : 0);
         last > 0 && (room -= height_of(viewer, last - 1, box.width)) >= 0;)
        last--;
    viewer->branches_top = MAX(MIN(viewer->branches_top - notches_up, last), 0);
}

const Pane branches_pane = {draw, click, turn_wheel};
