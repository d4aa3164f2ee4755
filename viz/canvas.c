#include "viz/canvas.h"

#include "viz/record/words.h"

void canvas_print_part(Canvas *canvas, int x, int y, Pen pen, const char *part, const char *whole)
{
    if (canvas->shortened && *part && !g_str_equal(part, whole))
        canvas->shortened(canvas, (Box){x, y, text_length(part) * CHARACTER_WIDTH, LINE_HEIGHT},
                          whole);
    canvas->text(canvas, x, y, part, pen);
}

int canvas_print(Canvas *canvas, int x, int y, int room, Pen pen, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *fitted = words_shorten(text, room / CHARACTER_WIDTH, "…");
    canvas_print_part(canvas, x, y, pen, fitted, text);
    return x + text_length(fitted) * CHARACTER_WIDTH;
}

int canvas_print_right(Canvas *canvas, int right, int y, Pen pen, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int x = right - text_length(text) * CHARACTER_WIDTH;
    canvas->text(canvas, x, y, text, pen);
    return x;
}

int canvas_paragraph(Canvas *canvas, int x, int y, int room, Pen pen, const char *text)
{
    g_auto(GStrv) lines = words_wrap(text, room / CHARACTER_WIDTH);
    for (char **line = lines; *line; line++, y += LINE_HEIGHT)
        canvas->text(canvas, x, y, *line, pen);
    return y;
}

void canvas_outline(Canvas *canvas, Box box, int thickness, Colour colour)
{
    canvas->fill(canvas, (Box){box.x, box.y, box.width, thickness}, colour);
    canvas->fill(canvas, (Box){box.x, box_bottom(box) - thickness, box.width, thickness}, colour);
    canvas->fill(canvas, (Box){box.x, box.y, thickness, box.height}, colour);
    canvas->fill(canvas, (Box){box_right(box) - thickness, box.y, thickness, box.height}, colour);
}

void canvas_triangle(Canvas *canvas, int tip_x, int tip_y, int size, Heading heading, Colour colour)
{
    for (int i = 0; i < size; i++) {
        int back = heading == POINTS_UP || heading == POINTS_LEFT ? i : -i;
        canvas->fill(canvas,
                     heading == POINTS_UP || heading == POINTS_DOWN
                         ? (Box){tip_x - i, tip_y + back, 2 * i + 1, 1}
                         : (Box){tip_x + back, tip_y - i, 1, 2 * i + 1},
                     colour);
    }
}

int canvas_key(Canvas *canvas, int x, int y, Colour colour, const char *meaning)
{
    Box swatch = {x, y + 4, 10, 10};
    canvas->fill(canvas, swatch, colour);
    if (colour == PAPER)
        canvas_outline(canvas, swatch, 1, RULE);
    return canvas_print(canvas, x + 14, y, G_MAXINT, (Pen){FAINT}, "%s", meaning) + 14;
}

void canvas_meter(Canvas *canvas, Box box, double percent, Colour colour)
{
    canvas->fill(canvas, box, WAITING);
    box.width = percent > 0 ? MAX((int)(box.width * percent / 100 + 0.5), 1) : 0;
    canvas->fill(canvas, box, colour);
}
