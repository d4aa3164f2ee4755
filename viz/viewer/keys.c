// What the keys do. frame.c lists them for the user.
#include "viz/viewer/state.h"

#include "viz/record/history.h"

#include <inttypes.h>

// With a lane picked, steps that it sits out are passed over.
static void step_by(Viewer *viewer, int direction, bool whole_block)
{
    const Recording *recording = viewer->recording;
    uint32_t step = viewer->step + direction;
    for (; step < recording->step_count; step += direction)
        if ((viewer->lane == NO_LANE || has_lane(recording->steps[step].exec, viewer->lane)) &&
            (!whole_block || visit_at(recording, step)->first_step == step))
            break;
    viewer_go(viewer, step, direction > 0 ? "later step" : "earlier step");
}

static void go_among(Viewer *viewer, const GArray *steps, int direction, const char *what)
{
    g_autofree char *missing = g_strconcat(direction > 0 ? "later " : "earlier ", what, NULL);
    viewer_go(viewer,
              direction > 0 ? steps_from(steps, viewer->step + 1)
                            : steps_before(steps, viewer->step),
              missing);
}

static void go_to_execution(Viewer *viewer, int direction)
{
    Watch watch =
        watch_is_set(viewer->pinned) ? viewer->pinned : (Watch){current_step(viewer)->instruction};
    viewer_go(viewer, watch_find(viewer->recording, watch, viewer->step + direction, direction),
              direction > 0 ? "later execution of this instruction"
                            : "earlier execution of this instruction");
}

// From anywhere but a finding, this first returns to the one that was shown last.
static void go_to_finding(Viewer *viewer, int direction)
{
    const VizSubject *subject = viewer->recording->subject;
    if (!subject->flag_count) {
        viewer_say(viewer, "There is no finding.");
        return;
    }
    const VizFlag *flag = &subject->flags[viewer->flag];
    if (same_wave(flag->wave, viewer->recording->choice)) {
        uint32_t step = history_find_flag(viewer->recording, flag);
        if (step == viewer->step || step == NO_STEP)
            viewer->flag = (viewer->flag + subject->flag_count + direction) % subject->flag_count;
    }
    flag = &subject->flags[viewer->flag];
    if (!viewer_show_wave(viewer, flag->wave))
        return;
    viewer_pin(viewer, (Watch){flag->operand});
    viewer_go(viewer, history_find_flag(viewer->recording, flag),
              "step in the recording that shows the finding");
}

static void go_to_worst(Viewer *viewer, int direction)
{
    guint count = MAX(viewer->profile->branches->len, 1);
    go_to_branch(viewer,
                 (direction > 0 ? viewer->branch : MAX(viewer->branch, 1) + 2 * count - 2) % count);
}

// What stays is the register or the variable, if the instruction has one.
static void toggle_pin(Viewer *viewer)
{
    viewer_pin(viewer,
               watch_is_set(viewer->pinned)
                   ? (Watch){0}
                   : watch_to_keep(viewer_listing(viewer), current_step(viewer)->instruction));
}

static uint64_t workgroup_number(const Recording *recording)
{
    const uint32_t *grid = recording->launch->grid, *group = recording->choice.workgroup;
    return group[0] + (uint64_t)grid[0] * (group[1] + (uint64_t)grid[1] * group[2]);
}

static void show_workgroup(Viewer *viewer, uint64_t number)
{
    const uint32_t *grid = viewer->recording->launch->grid;
    WaveChoice choice = {viewer->recording->choice.input,
                         {number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]},
                         viewer->recording->choice.wave};
    if (number < volume(grid))
        viewer_show_wave(viewer, choice);
    else
        viewer_say(viewer, "The workgroups are numbered 0 to %" PRIu64 " (see --grid).",
                   volume(grid) - 1);
}

static void show_wave(Viewer *viewer, uint64_t number)
{
    WaveChoice choice = viewer->recording->choice;
    choice.wave = number;
    if (number < viewer->recording->wave_count)
        viewer_show_wave(viewer, choice);
    else
        viewer_say(viewer, "The waves are numbered 0 to %u (see --block).",
                   viewer->recording->wave_count - 1);
}

static void pick_lane(Viewer *viewer, uint64_t number)
{
    if (number < viewer->recording->wave_size)
        viewer_pick_lane(viewer, number);
    else
        viewer_say(viewer, "The lanes are numbered 0 to %u.", viewer->recording->wave_size - 1);
}

// False if the key takes no number.
static bool press_with_number(Viewer *viewer, int key, uint64_t number)
{
    switch (key) {
    case KEY_ENTER: viewer_go(viewer, MIN(number, NO_STEP), "such step"); break;
    case 'l': pick_lane(viewer, number); break;
    case 'w': show_wave(viewer, number); break;
    case 'g': show_workgroup(viewer, number); break;
    default: return false;
    }
    return true;
}

static void press_to_move(Viewer *viewer, int key)
{
    const Recording *recording = viewer->recording;
    uint32_t last = recording->step_count - 1, page = MAX(viewer->map_span / 4, 1);
    switch (key) {
    case KEY_RIGHT: step_by(viewer, 1, false); break;
    case KEY_LEFT: step_by(viewer, -1, false); break;
    case KEY_DOWN: step_by(viewer, 1, true); break;
    case KEY_UP: step_by(viewer, -1, true); break;
    case KEY_PAGE_DOWN: viewer_go(viewer, MIN(viewer->step + page, last), "step"); break;
    case KEY_PAGE_UP: viewer_go(viewer, viewer->step - MIN(viewer->step, page), "step"); break;
    case KEY_HOME: viewer_go(viewer, 0, "step"); break;
    case KEY_END: viewer_go(viewer, last, "step"); break;
    case '+':
    case '=': map_zoom(viewer, 2, viewer->step + 0.5); break;
    case '-': map_zoom(viewer, 0.5, viewer->step + 0.5); break;
    case 'z': map_zoom(viewer, 1.0 / MAX_RECORDED_STEPS, 0); break;
    case 'p': toggle_pin(viewer); break;
    case 't': viewer_switch_tab(viewer); break;
    case '?': viewer->helping = true; break;
    case KEY_ESCAPE:
        viewer_pin(viewer, (Watch){0});
        viewer_pick_lane(viewer, NO_LANE);
        break;
    default: break;
    }
}

// A letter goes forward, and its capital back. False if the key is no such letter.
static bool press_letter(Viewer *viewer, char letter)
{
    const Recording *recording = viewer->recording;
    int direction = g_ascii_isupper(letter) ? -1 : 1;
    unsigned size = recording->wave_size;
    switch (g_ascii_tolower(letter)) {
    case 's': go_among(viewer, recording->splits, direction, "split"); break;
    case 'r': go_among(viewer, recording->rejoins, direction, "rejoin"); break;
    case 'b': go_to_worst(viewer, direction); break;
    case 'n': go_to_execution(viewer, direction); break;
    case 'f': go_to_finding(viewer, direction); break;
    case 'w': show_wave(viewer, (uint64_t)recording->choice.wave + direction); break;
    case 'g': show_workgroup(viewer, workgroup_number(recording) + direction); break;
    case 'l':
        pick_lane(viewer, viewer->lane != NO_LANE ? (viewer->lane + size + direction) % size
                          : direction > 0         ? 0
                                                  : size - 1);
        break;
    default: return false;
    }
    return true;
}

void viewer_press(Viewer *viewer, int key)
{
    g_clear_pointer(&viewer->notice, g_free);
    viewer->closing |= key == 'q';
    if (viewer->helping) {
        viewer->helping = false;
        return;
    }
    if (key >= '0' && key <= '9') {
        g_strlcat(viewer->number, (char[]){(char)key, '\0'}, sizeof viewer->number);
        viewer_say(viewer,
                   "%s, then Enter for that step, l for the lane, w the wave, g the workgroup",
                   viewer->number);
        return;
    }
    bool has_number = *viewer->number;
    uint64_t number = g_ascii_strtoull(viewer->number, NULL, 10);
    *viewer->number = '\0';
    if (has_number && press_with_number(viewer, key, number))
        return;
    if (key > UCHAR_MAX || !press_letter(viewer, (char)key))
        press_to_move(viewer, key);
}
