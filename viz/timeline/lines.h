// Makes the lines of a timeline from its rows.
#ifndef VIZ_TIMELINE_LINES_H
#define VIZ_TIMELINE_LINES_H

#include "viz/timeline/timeline.h"

// `rows` are TimelineRows. The watch in focus gets a line after each row that changes it.
void timeline_add_lines(Timeline *timeline, const GArray *rows, Focus focus);
void line_clear(void *data);

#endif
