#include "viz/svg.h"

enum { BASELINE = 14 };

typedef struct {
    Canvas canvas;
    GString *body;
    unsigned clips;
    char *title; // of the next text
} Svg;

static void fill(Canvas *canvas, Box box, Colour colour)
{
    if (box.width > 0 && box.height > 0)
        g_string_append_printf(((Svg *)canvas)->body,
                               "<path d='M%d %dh%dv%dh-%dz' fill='#%06x'/>\n", box.x, box.y,
                               box.width, box.height, box.width, colour);
}

static void line(Canvas *canvas, Point from, Point to, Colour colour)
{
    g_string_append_printf(
        ((Svg *)canvas)->body,
        "<path d='M%.1f %.1fL%.1f %.1f' stroke='#%06x' shape-rendering='auto'/>\n", from.x, from.y,
        to.x, to.y, colour);
}

static char *escape(const char *words)
{
    // XML has no way to write these two characters.
    g_autoptr(GString) valid = g_string_new(words);
    g_string_replace(valid, "\xef\xbf\xbe", "?", 0);
    g_string_replace(valid, "\xef\xbf\xbf", "?", 0);
    return g_markup_escape_text(valid->str, -1);
}

static void text(Canvas *canvas, int x, int y, const char *words, Pen pen)
{
    Svg *svg = (Svg *)canvas;
    g_autofree char *escaped = escape(words), *title = g_steal_pointer(&svg->title);
    if (*escaped)
        g_string_append_printf(svg->body, "<text x='%d' y='%d' fill='#%06x'%s>%s%s</text>\n", x,
                               y + BASELINE, pen.colour, pen.bold ? " font-weight='bold'" : "",
                               title ? title : "", escaped);
}

// A browser shows it under the pointer.
static void shortened(Canvas *canvas, G_GNUC_UNUSED Box box, const char *whole)
{
    g_autofree char *escaped = escape(whole);
    ((Svg *)canvas)->title = g_strconcat("<title>", escaped, "</title>", NULL);
}

static void clip(Canvas *canvas, Box box)
{
    Svg *svg = (Svg *)canvas;
    svg->clips++;
    g_string_append_printf(svg->body,
                           "</g><clipPath id='c%u'><rect x='%d' y='%d' width='%d' height='%d'/>"
                           "</clipPath><g clip-path='url(#c%u)'>\n",
                           svg->clips, box.x, box.y, MAX(box.width, 0), MAX(box.height, 0),
                           svg->clips);
}

Canvas *svg_new(void)
{
    Svg *svg = g_new(Svg, 1);
    *svg = (Svg){{fill, line, text, clip, shortened}, g_string_new(NULL)};
    return &svg->canvas;
}

GBytes *svg_finish(Canvas *canvas, int width, int height)
{
    g_autofree Svg *svg = (Svg *)canvas;
    g_autofree char *head = g_strdup_printf(
        "<?xml version='1.0' encoding='UTF-8'?>\n"
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
        "font-family='DejaVu Sans Mono, Menlo, Consolas, monospace' font-size='13.28' "
        "xml:space='preserve' shape-rendering='crispEdges'>\n"
        "<rect width='100%%' height='100%%' fill='#%06x'/><g>\n",
        width, height, width, height, PAPER);
    g_string_prepend(svg->body, head);
    return g_string_free_to_bytes(g_string_append(svg->body, "</g></svg>\n"));
}
