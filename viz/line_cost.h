// The columns that stand before a source line in pictures: its share of the time, how many of its
// lanes are used, and what its branches cost.
#ifndef VIZ_LINE_COST_H
#define VIZ_LINE_COST_H

#include "viz/canvas.h"
#include "viz/record/profile.h"

enum { LINE_COST_WIDTH = 25 * CHARACTER_WIDTH };

void line_cost_draw_heading(Canvas *canvas, int x, int y);
void line_cost_draw(Canvas *canvas, int x, int y, const VizProfile *profile, uint32_t line);

#endif
