#include "viz/line_cost.h"

// Where each column ends, and the meter before the second.
enum {
    TIME_END = 5 * CHARACTER_WIDTH,
    METER_X = TIME_END + CHARACTER_WIDTH,
    METER_WIDTH = 5 * CHARACTER_WIDTH,
    LANES_END = METER_X + METER_WIDTH + 5 * CHARACTER_WIDTH,
    COST_END = LANES_END + 8 * CHARACTER_WIDTH,
};

void line_cost_draw_heading(Canvas *canvas, int x, int y)
{
    canvas_print_right(canvas, x + TIME_END, y, (Pen){INK, true}, "time");
    canvas_print_right(canvas, x + LANES_END, y, (Pen){INK, true}, "lanes");
    canvas_print_right(canvas, x + COST_END, y, (Pen){INK, true}, "costs");
}

void line_cost_draw(Canvas *canvas, int x, int y, const VizProfile *profile, uint32_t line)
{
    LineCost cost = profile_line(profile, line);
    if (!cost.instructions)
        return;
    double time = profile_time_percent(profile, cost), lanes = profile_lanes_percent(profile, cost);
    bool is_busiest = line == profile->busiest;
    canvas->fill(canvas, (Box){x, y, TIME_END + 2, LINE_HEIGHT},
                 blend(PAPER, YELLOW, MIN(time / 30, 1)));
    canvas_print_right(canvas, x + TIME_END, y, (Pen){is_busiest ? INK : FAINT, is_busiest},
                       "%s%.0f%%", time < 1 ? "<" : "", MAX(time, 1));
    canvas_meter(canvas, (Box){x + METER_X, y + 5, METER_WIDTH, LINE_HEIGHT - 9}, lanes, ACTIVE);
    canvas_print_right(canvas, x + LANES_END, y, (Pen){FAINT}, "%.0f%%", lanes);
    if (!cost.idle)
        return;
    bool is_worst = line == profile->idlest;
    int left = canvas_print_right(canvas, x + COST_END, y, (Pen){is_worst ? ALARM : INK, is_worst},
                                  "%.1f%%", profile_percent(profile, cost.idle));
    canvas_triangle(canvas, left - 8, y + 12, 5, POINTS_DOWN, SPLIT);
}
