// The timeline as a picture that stands on its own in a bug report.
#include "viz/timeline/timeline.h"

#include "ir/text.h"
#include "viz/record/explain.h"
#include "viz/record/words.h"
#include "viz/svg.h"

enum {
    MARGIN = 20,
    INDENT = 2 * CHARACTER_WIDTH,
    MAX_LABEL_WIDTH = 56 * CHARACTER_WIDTH,
    LANES_WIDTH = 704,
    LEAST_NOTES_WIDTH = 46 * CHARACTER_WIDTH,
    MAX_NOTES_WIDTH = 100 * CHARACTER_WIDTH,
};

typedef struct {
    const Timeline *timeline;
    Canvas *canvas;
    int lanes, lanes_x, notes_x, width, y;
} Painter;

static void paragraph(Painter *painter, int indent, Pen pen, const char *text)
{
    painter->y = canvas_paragraph(painter->canvas, MARGIN + indent, painter->y,
                                  painter->width - 2 * MARGIN - indent, pen, text);
}

static Colour tile_colour(const Line *line, Tile tile)
{
    static const Colour ways[] = {ACTIVE, SPLIT, GREEN, YELLOW, PURPLE, SKY};
    switch (tile.kind) {
    case TILE_WAITING: return WAITING;
    case TILE_WAY: return ways[tile.index % G_N_ELEMENTS(ways)];
    case TILE_PARTLY: return blend(WAITING, ACTIVE, 0.15 + 0.0085 * tile.index);
    case TILE_VALUE: return group_colour(tile.index, line->groups);
    case TILE_UNDEF: return FAINT;
    case TILE_POISON: return INK;
    default: return ACTIVE;
    }
}

static void draw_tiles(const Painter *painter, const Line *line)
{
    Canvas *canvas = painter->canvas;
    int width = LANES_WIDTH / painter->lanes;
    for (int lane = 0; lane < painter->lanes; lane++) {
        Tile tile = line->tiles[lane];
        if (tile.kind == TILE_NOTHING)
            continue;
        Colour colour = tile_colour(line, tile);
        Box box = {painter->lanes_x + lane * width, painter->y + 1, width - 1, LINE_HEIGHT - 2};
        canvas->fill(canvas, box, colour);
        bool dark = colour == ACTIVE || colour == FAINT || colour == INK;
        if (tile.letter)
            canvas->text(canvas, box.x + (box.width - CHARACTER_WIDTH) / 2, painter->y,
                         (char[]){tile.letter, '\0'}, (Pen){dark ? PAPER : INK});
    }
}

static char *describe_split(const Line *line)
{
    GString *text = g_string_new("split:");
    for (unsigned i = 0; i < line->way_count; i++)
        g_string_append_printf(text, "%s %c→%s", i ? "," : "", timeline_way_letter(line->block, i),
                               ir_block_name(line->ways[i].target));
    return g_string_free(text, false);
}

// The count of lanes, then what draw_block_notes draws, with two characters for each triangle.
static int notes_width(const Line *line)
{
    g_autofree char *split = describe_split(line);
    return CHARACTER_WIDTH *
           (4 + (line->flag ? text_length(line->flag->kind) + 1 : 0) +
            (line->rejoins ? 2 + text_length("rejoin ") : 0) + 2 + text_length(split));
}

static void draw_block_notes(const Painter *painter, const Line *line, int x)
{
    Canvas *canvas = painter->canvas;
    int y = painter->y, right = painter->width - MARGIN;
    if (line->flag)
        x = canvas_print(canvas, x, y, right - x, (Pen){ALARM, true}, "%s ", line->flag->kind);
    if (line->rejoins) {
        canvas_triangle(canvas, x + 5, y + 6, 6, POINTS_UP, REJOIN);
        x = canvas_print(canvas, x + 14, y, right - x - 14, (Pen){INK}, "rejoin ");
    }
    if (!line->splits)
        return;
    g_autofree char *split = describe_split(line);
    canvas_triangle(canvas, x + 5, y + 12, 6, POINTS_DOWN, SPLIT);
    canvas_print(canvas, x + 14, y, right - x - 14, (Pen){INK}, "%s", split);
}

static void draw_line(Painter *painter, const Line *line)
{
    Canvas *canvas = painter->canvas;
    int y = painter->y, x = painter->notes_x + 4 * CHARACTER_WIDTH;
    if (line->flag || line->in_focus)
        canvas->fill(canvas, (Box){MARGIN - 6, y, painter->width - 2 * MARGIN + 12, LINE_HEIGHT},
                     line->flag ? ALARM_PAPER : CURRENT_PAPER);
    int indent = MIN((int)line->indent * INDENT, MAX_LABEL_WIDTH / 2);
    for (int bar = 0; bar < indent - (line->kind == LINE_VALUE) * INDENT; bar += INDENT)
        canvas->fill(canvas, (Box){MARGIN + bar + 4, y, 1, LINE_HEIGHT}, RULE);
    g_autofree char *label =
        timeline_label(line, (painter->lanes_x - MARGIN - indent) / CHARACTER_WIDTH - 1, "…");
    canvas->text(canvas, MARGIN + indent, y, label,
                 (Pen){line->kind == LINE_FOLD ? FAINT : INK, line->kind == LINE_VALUE});
    draw_tiles(painter, line);
    canvas_print_right(canvas, x - CHARACTER_WIDTH, y, (Pen){FAINT}, "%u", line->lanes);
    int room = painter->width - MARGIN - x;
    bool inline_legend = line->legend && text_length(line->legend) <= room / CHARACTER_WIDTH;
    if (line->kind == LINE_BLOCK)
        draw_block_notes(painter, line, x);
    else if (line->kind == LINE_FOLD)
        canvas_print(canvas, x, y, room, (Pen){FAINT}, "folded%s%s",
                     line->splits ? ", with splits" : "",
                     line->splits && line->rejoins ? " and rejoins" : "");
    else if (inline_legend)
        canvas->text(canvas, x, y, line->legend, (Pen){INK});
    else
        canvas_print(canvas, x, y, room, (Pen){INK}, "%u defined value%s", line->groups,
                     line->groups == 1 ? "" : "s");
    painter->y += LINE_HEIGHT;
    if (line->legend && !inline_legend)
        paragraph(painter, painter->lanes_x - MARGIN, (Pen){FAINT}, line->legend);
}

static void draw_heading(Painter *painter)
{
    const Recording *recording = painter->timeline->recording;
    paragraph(painter, 0, (Pen){INK, true}, painter->timeline->title);
    g_autofree char *verdicts = g_strconcat("Checked against ", recording->subject->compiler, NULL);
    paragraph(painter, 0, (Pen){FAINT}, verdicts);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < painter->timeline->lines->len; i++) {
        const Line *line = &g_array_index(painter->timeline->lines, Line, i);
        if (!line->flag || !g_hash_table_add(named, (void *)line->flag))
            continue;
        g_autofree char *where = describe_line(line->flag->value);
        g_autofree char *finding =
            g_strdup_printf("%s: %s [%s]", where, line->flag->message, line->flag->kind);
        g_autofree char *instruction = describe_instruction(line->flag->value, G_MAXINT);
        paragraph(painter, 0, (Pen){ALARM, true}, finding);
        paragraph(painter, INDENT, (Pen){INK}, instruction);
    }
    painter->y += LINE_HEIGHT / 2;
    Canvas *canvas = painter->canvas;
    canvas->text(canvas, MARGIN, painter->y, "block #round", (Pen){FAINT});
    for (int lane = 0; lane < painter->lanes; lane += 8)
        canvas_print(canvas, painter->lanes_x + lane * LANES_WIDTH / painter->lanes, painter->y,
                     LANES_WIDTH, (Pen){FAINT}, "%s%d", lane ? "" : "lane ", lane);
    canvas->text(canvas, painter->notes_x + CHARACTER_WIDTH, painter->y, "active", (Pen){FAINT});
    painter->y += LINE_HEIGHT;
}

static void draw_key(Painter *painter)
{
    static const struct {
        TileKind kind;
        Colour colour;
        const char *meaning;
    } keys[] = {{TILE_ACTIVE, ACTIVE, "active"},
                {TILE_WAITING, WAITING, "waiting"},
                {TILE_WAY, SPLIT, "T, F: the way taken"},
                {TILE_PARTLY, 0x7fb0d1, "active in part of a fold"},
                {TILE_VALUE, 0xa2d5f2, "same letter, same value"},
                {TILE_UNDEF, FAINT, "? undef"},
                {TILE_POISON, INK, "! poison"}};
    int x = MARGIN;
    painter->y += LINE_HEIGHT / 2;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (painter->timeline->tile_kinds >> keys[i].kind & 1)
            x = canvas_key(painter->canvas, x, painter->y, keys[i].colour, keys[i].meaning);
    painter->y += 2 * LINE_HEIGHT;
}

static void draw_conclusions(Painter *painter)
{
    const Timeline *timeline = painter->timeline;
    if (timeline->ending) {
        paragraph(painter, 0, (Pen){ALARM, true}, timeline->ending);
        painter->y += LINE_HEIGHT / 2;
    }
    if (timeline->question) {
        paragraph(painter, 0, (Pen){INK, true}, timeline->question);
        for (guint i = 0; timeline->answer && i < timeline->answer->len; i++) {
            painter->canvas->text(painter->canvas, MARGIN, painter->y, "•", (Pen){FAINT});
            paragraph(painter, INDENT, (Pen){INK},
                      g_array_index(timeline->answer, Link, i).sentence);
        }
        painter->y += LINE_HEIGHT / 2;
    }
    paragraph(painter, 0, (Pen){INK, true}, timeline->utilisation);
    const GArray *branches = timeline->profile->branches;
    if (branches->len)
        paragraph(painter, 0, (Pen){FAINT}, "Worst branches, by the utilisation that they cost:");
    for (guint i = 0; i < MIN(branches->len, SHOWN_BRANCHES); i++) {
        g_autofree char *branch =
            timeline_describe_branch(timeline, &g_array_index(branches, BranchCost, i));
        paragraph(painter, 0, (Pen){INK}, branch);
    }
}

GBytes *timeline_svg(const Timeline *timeline)
{
    const Line *lines = (const Line *)timeline->lines->data;
    int label_width = 14 * CHARACTER_WIDTH, notes = LEAST_NOTES_WIDTH;
    for (guint i = 0; i < timeline->lines->len; i++) {
        notes = MAX(notes, notes_width(&lines[i]));
        label_width =
            MAX(label_width, (int)lines[i].indent * INDENT +
                                 (timeline_label_length(&lines[i]) + 2) * CHARACTER_WIDTH);
    }
    Painter painter = {timeline, svg_new(), (int)timeline->recording->wave_size,
                       MARGIN + MIN(label_width, MAX_LABEL_WIDTH), .y = MARGIN};
    painter.notes_x = painter.lanes_x + LANES_WIDTH;
    painter.width = painter.notes_x + MIN(notes, MAX_NOTES_WIDTH) + MARGIN;
    draw_heading(&painter);
    for (guint i = 0; i < timeline->lines->len; i++)
        draw_line(&painter, &lines[i]);
    draw_key(&painter);
    draw_conclusions(&painter);
    return svg_finish(painter.canvas, painter.width, painter.y + MARGIN);
}
