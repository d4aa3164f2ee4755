// Shows the whole of a shortened text while the pointer is on it.
#include "viz/viewer/state.h"

#include "viz/record/words.h"

enum { WIDEST_TIP = 110 * CHARACTER_WIDTH };

// Passes all on to another canvas, and notes what lies under the pointer.
typedef struct {
    Canvas canvas;
    Canvas *inner;
    const Viewer *viewer;
    Box clip, box;
    char *whole;
} TipFinder;

static Canvas *inner(Canvas *canvas)
{
    return ((TipFinder *)canvas)->inner;
}

static void fill(Canvas *canvas, Box box, Colour colour)
{
    inner(canvas)->fill(inner(canvas), box, colour);
}

static void line(Canvas *canvas, Point from, Point to, Colour colour)
{
    inner(canvas)->line(inner(canvas), from, to, colour);
}

static void text(Canvas *canvas, int x, int y, const char *words, Pen pen)
{
    inner(canvas)->text(inner(canvas), x, y, words, pen);
}

static void clip(Canvas *canvas, Box box)
{
    ((TipFinder *)canvas)->clip = box;
    inner(canvas)->clip(inner(canvas), box);
}

static void shortened(Canvas *canvas, Box box, const char *whole)
{
    TipFinder *finder = (TipFinder *)canvas;
    int x = finder->viewer->pointer_x, y = finder->viewer->pointer_y;
    if (!box_contains(box, x, y) || !box_contains(finder->clip, x, y))
        return;
    g_free(finder->whole);
    finder->whole = g_strdup(whole + strspn(whole, " "));
    finder->box = box;
}

void draw_with_tip(const Viewer *viewer, Canvas *canvas, void (*draw)(const Viewer *, Canvas *))
{
    TipFinder finder = {{fill, line, text, clip, shortened}, canvas, viewer};
    draw(viewer, &finder.canvas);
    g_autofree char *whole = finder.whole;
    if (!whole)
        return;
    int room = MIN(text_length(whole) * CHARACTER_WIDTH, WIDEST_TIP);
    g_auto(GStrv) lines = words_wrap(whole, room / CHARACTER_WIDTH);
    Box tip = {.width = room + PADDING, .height = (int)g_strv_length(lines) * LINE_HEIGHT + 6};
    tip.x = MIN(finder.box.x, viewer->width - tip.width);
    tip.y = box_bottom(finder.box) + tip.height <= viewer->height
                ? box_bottom(finder.box)
                : MAX(finder.box.y - tip.height, 0);
    canvas->clip(canvas, tip);
    canvas->fill(canvas, tip, blend(PAPER, YELLOW, 0.25));
    canvas_outline(canvas, tip, 1, INK);
    canvas_paragraph(canvas, tip.x + PADDING / 2, tip.y + 3, room, (Pen){INK}, whole);
}
