// Something to draw on: an SVG document (svg.h) or pixels (window/surface.h).
#ifndef VIZ_CANVAS_H
#define VIZ_CANVAS_H

#include "viz/palette.h"

#include <glib.h>
#include <stdbool.h>

// All text has one size, in a fixed-width font.
enum { CHARACTER_WIDTH = 8, LINE_HEIGHT = 18 };

typedef struct {
    int x, y, width, height;
} Box;

typedef struct {
    float x, y;
} Point;

typedef struct {
    Colour colour;
    bool bold;
} Pen;

typedef struct Canvas Canvas;
struct Canvas {
    void (*fill)(Canvas *canvas, Box box, Colour colour);
    void (*line)(Canvas *canvas, Point from, Point to, Colour colour);
    // Printable UTF-8, in a line whose top left corner is given.
    void (*text)(Canvas *canvas, int x, int y, const char *text, Pen pen);
    // Confines what is drawn next, in place of the last such box.
    void (*clip)(Canvas *canvas, Box box);
    // Optional. The text that is drawn next stands in `box` for this longer one.
    void (*shortened)(Canvas *canvas, Box box, const char *whole);
};

// Draws text, shortened to `room` pixels. Returns the x at which it ends.
int canvas_print(Canvas *canvas, int x, int y, int room, Pen pen, const char *format, ...)
    G_GNUC_PRINTF(6, 7);

// The same for a text that the caller has shortened.
void canvas_print_part(Canvas *canvas, int x, int y, Pen pen, const char *part, const char *whole);

// Draws text that ends at `right`. Returns the x at which it starts.
int canvas_print_right(Canvas *canvas, int right, int y, Pen pen, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// Draws text in as many lines as it needs. Returns the y below it.
int canvas_paragraph(Canvas *canvas, int x, int y, int room, Pen pen, const char *text);

void canvas_outline(Canvas *canvas, Box box, int thickness, Colour colour);

// A bar that is filled from the left.
void canvas_meter(Canvas *canvas, Box box, double percent, Colour colour);

typedef enum { POINTS_UP, POINTS_DOWN, POINTS_LEFT, POINTS_RIGHT } Heading;
void canvas_triangle(Canvas *canvas, int tip_x, int tip_y, int size, Heading heading,
                     Colour colour);

// A swatch and its meaning. Returns the x for the next one.
int canvas_key(Canvas *canvas, int x, int y, Colour colour, const char *meaning);

static inline int box_right(Box box)
{
    return box.x + box.width;
}

static inline int box_bottom(Box box)
{
    return box.y + box.height;
}

static inline bool box_contains(Box box, int x, int y)
{
    return x >= box.x && x < box_right(box) && y >= box.y && y < box_bottom(box);
}

#endif
