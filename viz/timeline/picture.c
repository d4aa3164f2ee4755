// The timeline as a picture that stands on its own in a bug report.
#include "viz/timeline/timeline.h"

#include "viz/explain/explain.h"
#include "viz/line_cost.h"
#include "viz/record/history.h"
#include "viz/record/words.h"
#include "viz/svg.h"

enum {
    MARGIN = 20,
    INDENT = 2 * CHARACTER_WIDTH,
    MAX_LABEL_WIDTH = 72 * CHARACTER_WIDTH,
    LANES_WIDTH = 704,
    LEAST_NOTES_WIDTH = 46 * CHARACTER_WIDTH,
    MAX_NOTES_WIDTH = 130 * CHARACTER_WIDTH,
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

// With the source line, if there is one.
static char *whole_label(const Line *line)
{
    return g_strconcat(line->label, line->suffix, line->text ? "  " : NULL, line->text, NULL);
}

// The count of lanes, then what draw_block_notes draws, with two characters for each triangle.
static int notes_width(const Line *line)
{
    return CHARACTER_WIDTH * (4 + (line->flag ? text_length(line->flag->kind) + 1 : 0) +
                              (line->rejoins ? 2 + text_length("rejoin ") : 0) + 2 +
                              (line->note ? text_length("split: ") + text_length(line->note) : 0));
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
    canvas_triangle(canvas, x + 5, y + 12, 6, POINTS_DOWN, SPLIT);
    canvas_print(canvas, x + 14, y, right - x - 14, (Pen){INK}, "split: %s", line->note);
}

static void draw_line(Painter *painter, const Line *line)
{
    Canvas *canvas = painter->canvas;
    if (line->kind == LINE_VALUE && line->captions)
        paragraph(painter, painter->lanes_x - MARGIN, (Pen){FAINT}, line->captions->pdata[0]);
    int y = painter->y, x = painter->notes_x + 4 * CHARACTER_WIDTH;
    if (line->flag || line->in_focus)
        canvas->fill(canvas, (Box){MARGIN - 6, y, painter->width - 2 * MARGIN + 12, LINE_HEIGHT},
                     line->flag ? ALARM_PAPER : CURRENT_PAPER);
    int indent = MIN((int)line->indent * INDENT, MAX_LABEL_WIDTH / 2);
    for (int bar = 0; bar < indent - (line->kind == LINE_VALUE) * INDENT; bar += INDENT)
        canvas->fill(canvas, (Box){MARGIN + bar + 4, y, 1, LINE_HEIGHT}, RULE);
    int width = (painter->lanes_x - MARGIN - indent) / CHARACTER_WIDTH - 1;
    g_autofree char *whole = whole_label(line), *label = line->text
                                                             ? words_shorten(whole, width, "…")
                                                             : timeline_label(line, width, "…");
    canvas_print_part(canvas, MARGIN + indent, y,
                      (Pen){line->kind == LINE_FOLD ? FAINT : INK, line->kind == LINE_VALUE}, label,
                      whole);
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

// One that only another wave shows is left out.
static void draw_finding(Painter *painter, const VizFlag *flag)
{
    const Recording *recording = painter->timeline->recording;
    uint32_t step = history_find_flag(recording, flag);
    if (step == NO_STEP && flag->sign)
        return;
    const VizInstruction *instruction = step == NO_STEP ? NULL : recording->steps[step].instruction;
    g_autofree char *where = instruction ? describe_line(recording_listing(recording), instruction,
                                                         step_line(recording, step))
                                         : NULL,
                    *text = instruction ? describe_instruction(instruction, G_MAXINT) : NULL;
    g_autofree char *finding = g_strdup_printf("%s%s%s [%s]", where ? where : "", where ? ": " : "",
                                               flag->message, flag->kind);
    paragraph(painter, 0, (Pen){ALARM, true}, finding);
    if (text)
        paragraph(painter, INDENT, (Pen){INK}, text);
}

static void draw_heading(Painter *painter)
{
    const Recording *recording = painter->timeline->recording;
    paragraph(painter, 0, (Pen){INK, true}, painter->timeline->title);
    const VizSubject *subject = recording->subject;
    g_autofree char *compiler = g_strconcat("Checked against ", subject->compiler, NULL);
    if (subject->compiler)
        paragraph(painter, 0, (Pen){FAINT}, compiler);
    for (const VizFlag *flag = subject->flags; flag < subject->flags + subject->flag_count; flag++)
        draw_finding(painter, flag);
    painter->y += LINE_HEIGHT / 2;
    Canvas *canvas = painter->canvas;
    canvas_print(canvas, MARGIN, painter->y, G_MAXINT, (Pen){FAINT}, "%s #round",
                 timeline_label_heading(painter->timeline));
    for (int lane = 0; lane < painter->lanes; lane += 8)
        canvas_print(canvas, painter->lanes_x + lane * LANES_WIDTH / painter->lanes, painter->y,
                     LANES_WIDTH, (Pen){FAINT}, "%d", lane);
    canvas_print_right(canvas, painter->lanes_x - CHARACTER_WIDTH, painter->y, (Pen){FAINT},
                       "lane");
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

static void draw_assembly(Painter *painter)
{
    const GArray *lines = painter->timeline->assembly;
    for (guint i = 0; i < lines->len; i++) {
        const AssemblyLine *line = &g_array_index(lines, AssemblyLine, i);
        if (line->in_focus)
            painter->canvas->fill(
                painter->canvas,
                (Box){MARGIN - 6, painter->y, painter->width - 2 * MARGIN + 12, LINE_HEIGHT},
                CURRENT_PAPER);
        paragraph(painter, 0, (Pen){line->is_source ? FAINT : INK, line->in_focus}, line->text);
    }
    painter->y += lines->len ? LINE_HEIGHT : 0;
}

static void draw_source(Painter *painter)
{
    const Timeline *timeline = painter->timeline;
    const SourceText *source = recording_listing(timeline->recording)->source;
    if (!timeline->source_lines->len)
        return;
    int number_end = MARGIN + LINE_COST_WIDTH + 5 * CHARACTER_WIDTH;
    g_autofree char *costliest = describe_costliest(timeline->profile);
    painter->y += LINE_HEIGHT;
    paragraph(painter, 0, (Pen){INK, true}, costliest);
    line_cost_draw_heading(painter->canvas, MARGIN, painter->y);
    paragraph(painter, number_end + INDENT - MARGIN, (Pen){INK, true}, source->name);
    for (guint i = 0; i < timeline->source_lines->len; i++) {
        uint32_t line = g_array_index(timeline->source_lines, uint32_t, i);
        line_cost_draw(painter->canvas, MARGIN, painter->y, timeline->profile, line);
        canvas_print_right(painter->canvas, number_end, painter->y, (Pen){FAINT}, "%u", line);
        paragraph(painter, number_end + INDENT - MARGIN, (Pen){INK}, source_line(source, line));
    }
    paragraph(painter, 0, (Pen){FAINT}, LINE_COST_KEY);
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
            describe_cost(recording_listing(timeline->recording), timeline->profile,
                          &g_array_index(branches, BranchCost, i));
        paragraph(painter, 0, (Pen){INK}, branch);
    }
}

GBytes *timeline_svg(const Timeline *timeline)
{
    const Line *lines = (const Line *)timeline->lines->data;
    int label_width = 20 * CHARACTER_WIDTH, notes = LEAST_NOTES_WIDTH;
    for (guint i = 0; i < timeline->lines->len; i++) {
        notes = MAX(notes, notes_width(&lines[i]));
        g_autofree char *label = whole_label(&lines[i]);
        label_width = MAX(label_width, (int)lines[i].indent * INDENT +
                                           (text_length(label) + 2) * CHARACTER_WIDTH);
    }
    Painter painter = {timeline, svg_new(), (int)timeline->recording->wave_size,
                       MARGIN + MIN(label_width, MAX_LABEL_WIDTH), .y = MARGIN};
    painter.notes_x = painter.lanes_x + LANES_WIDTH;
    painter.width = painter.notes_x + MIN(notes, MAX_NOTES_WIDTH) + MARGIN;
    draw_heading(&painter);
    for (guint i = 0; i < timeline->lines->len; i++)
        draw_line(&painter, &lines[i]);
    draw_key(&painter);
    draw_assembly(&painter);
    draw_conclusions(&painter);
    draw_source(&painter);
    return svg_finish(painter.canvas, painter.width, painter.y + MARGIN);
}
