// Why the selected value is not uniform, or that it is. In machine code, where the operands come
// from.
#include "viz/viewer/state.h"

#include "viz/explain/explain.h"
#include "viz/record/words.h"

enum { BULLET_WIDTH = 2 * CHARACTER_WIDTH, GAP = 5 };

static int room_in(Box box)
{
    return box.width - 2 * PADDING - BULLET_WIDTH;
}

// Where a link starts, before scrolling. The one after the last gives the height of all.
static int offset_of(const Viewer *viewer, Box box, guint link)
{
    int offset = GAP;
    for (guint i = 0; i < link; i++) {
        g_auto(GStrv) lines = words_wrap(g_array_index(viewer->details.answer, Link, i).sentence,
                                         room_in(box) / CHARACTER_WIDTH);
        offset += (int)g_strv_length(lines) * LINE_HEIGHT + GAP;
    }
    return offset;
}

static char *describe_agreement(const Viewer *viewer)
{
    const Details *details = &viewer->details;
    const Step *step = &viewer->recording->steps[details->step];
    if (details->watch.variable)
        return g_strdup("Yes: all lanes in which it is set hold the same value.");
    GString *text = g_string_new(NULL);
    if (step->signs & SIGN_STALE)
        g_string_append(text, "Lanes differ only through reads of inactive lanes.");
    else if (step->seen == SEEN_UNDEFINED)
        g_string_append(text, "No lane is defined, so there is nothing to compare.");
    else if (step->seen == SEEN_ALONE)
        g_string_append(text,
                        "Only one lane is active and defined, so there is nothing to compare.");
    else
        g_string_append(text, "Yes: all active lanes that are defined hold the same value.");
    if (details->holding.group_count > 1)
        g_string_append(text, " The outlined lanes keep what they got earlier, so a use after they "
                              "rejoin can still differ.");
    if (step->signs & SIGN_BAD_OPERAND)
        g_string_append(text, " An operand that must be uniform is not: pin it to see why.");
    return g_string_free(text, false);
}

static void draw(const Viewer *viewer, Canvas *canvas, Box box)
{
    const Details *details = &viewer->details;
    Listing *listing = viewer_listing(viewer);
    if (!details->answer && (listing->code || details->step == NO_STEP)) {
        draw_title(canvas, box,
                   listing->code ? "This instruction reads no register" : "Why is it not uniform?");
        return;
    }
    g_autofree char *name = details->answer
                                ? explain_question(viewer->recording, details->watch,
                                                   listing->code ? viewer->step : details->step)
                                : describe_watch(listing, details->watch, "`");
    g_autofree char *title = details->answer ? g_strdup_printf("%s?", name)
                                             : g_strdup_printf("Is %s uniform here?", name);
    int x = draw_title(canvas, box, title);
    if (details->answer)
        canvas_print(canvas, x, box.y - TITLE_HEIGHT + 3, box_right(box) - x, (Pen){FAINT},
                     "click to go there");
    canvas->clip(canvas, box);
    x = box.x + PADDING;
    int y = box.y + GAP - viewer->why_top;
    if (!details->answer) {
        g_autofree char *agreement = describe_agreement(viewer);
        canvas_paragraph(canvas, x, y, room_in(box), (Pen){INK}, agreement);
        return;
    }
    for (guint i = 0; i < details->answer->len; i++) {
        canvas->text(canvas, x, y, "•", (Pen){BLUE});
        y = GAP + canvas_paragraph(canvas, x + BULLET_WIDTH, y, room_in(box), (Pen){INK},
                                   g_array_index(details->answer, Link, i).sentence);
    }
    draw_scroll_bar(canvas, box, viewer->why_top, y - box.y + viewer->why_top);
}

static void click(Viewer *viewer, Box box, G_GNUC_UNUSED int x, int y)
{
    const GArray *answer = viewer->details.answer;
    for (guint i = 0; answer && i < answer->len; i++) {
        if (y - box.y + viewer->why_top < offset_of(viewer, box, i + 1)) {
            uint32_t step = g_array_index(answer, Link, i).step;
            viewer_pin(viewer, (Watch){0});
            viewer_go(viewer, step, "step");
            return;
        }
    }
}

static void turn_wheel(Viewer *viewer, Box box, G_GNUC_UNUSED int x, G_GNUC_UNUSED Wheel wheel,
                       int notches_up)
{
    const GArray *answer = viewer->details.answer;
    int last = offset_of(viewer, box, answer ? answer->len : 0) - box.height;
    viewer->why_top = MAX(MIN(viewer->why_top - 2 * LINE_HEIGHT * notches_up, last), 0);
}

const Pane why_pane = {draw, click, turn_wheel};
