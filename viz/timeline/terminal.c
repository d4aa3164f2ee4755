// The timeline as text.
#include "viz/timeline/timeline.h"

#include "viz/explain/explain.h"
#include "viz/record/words.h"

#define PLAIN "\033[0m"
#define BOLD "\033[1m"
#define DIM "\033[38;5;244m"
// The nearest of the 256 colours to those of viz/palette.h.
#define BLUE "\033[38;5;32m"
#define ORANGE "\033[38;5;214m"
#define GREEN "\033[38;5;36m"
#define ALARM "\033[1;38;5;166m"
#define ON(number) "\033[38;5;16;48;5;" #number "m"

enum { COLUMNS = 100, MARK_COLUMNS = 2, NOTE_COLUMNS = 14, LEGEND_LINES = 4 };

typedef struct {
    const Timeline *timeline;
    TerminalStyle style;
    GString *text;
    int label_width, lanes;
} TerminalPrinter;

static const char *either(const TerminalPrinter *printer, const char *unicode, const char *ascii)
{
    return printer->style.unicode ? unicode : ascii;
}

static void put(TerminalPrinter *printer, const char *style, const char *text)
{
    bool styled = printer->style.colour && *style && *text;
    g_string_append_printf(printer->text, "%s%s%s", styled ? style : "", text, styled ? PLAIN : "");
}

static void pad(TerminalPrinter *printer, int count)
{
    g_string_append_printf(printer->text, "%*s", MAX(count, 0), "");
}

static void end_line(TerminalPrinter *printer)
{
    while (printer->text->len && printer->text->str[printer->text->len - 1] == ' ')
        g_string_truncate(printer->text, printer->text->len - 1);
    g_string_append_c(printer->text, '\n');
}

// `lead` stands before the first line, and as many spaces before the others.
static void put_paragraph(TerminalPrinter *printer, const char *lead, const char *style,
                          const char *text)
{
    g_auto(GStrv) lines = words_wrap(text, COLUMNS - text_length(lead));
    for (char **line = lines; *line; line++) {
        g_string_append_printf(printer->text, "%*s", text_length(lead), line == lines ? lead : "");
        put(printer, style, *line);
        end_line(printer);
    }
}

static const char *tile_style(Tile tile)
{
    static const char *const hues[] = {ON(117), ON(214), ON(79), ON(227), ON(175), ON(252)};
    switch (tile.kind) {
    case TILE_NOTHING: return "";
    case TILE_WAITING: return DIM;
    case TILE_WAY:
    case TILE_VALUE: return hues[tile.index % G_N_ELEMENTS(hues)];
    case TILE_UNDEF:
    case TILE_POISON: return ALARM;
    default: return BLUE;
    }
}

static void append_tile(const TerminalPrinter *printer, GString *run, Tile tile)
{
    if (tile.letter)
        g_string_append_c(run, tile.letter);
    else if (tile.kind == TILE_PARTLY)
        g_string_append(run,
                        tile.index > 50 ? either(printer, "▓", "+") : either(printer, "░", "-"));
    else
        g_string_append(run, tile.kind == TILE_ACTIVE    ? either(printer, "█", "#")
                             : tile.kind == TILE_WAITING ? either(printer, "·", ".")
                                                         : " ");
}

static void put_tiles(TerminalPrinter *printer, const Tile *tiles)
{
    g_autoptr(GString) run = g_string_new(NULL);
    for (int lane = 0; lane < printer->lanes; lane++) {
        append_tile(printer, run, tiles[lane]);
        if (lane + 1 == printer->lanes || tile_style(tiles[lane + 1]) != tile_style(tiles[lane])) {
            put(printer, tile_style(tiles[lane]), run->str);
            g_string_truncate(run, 0);
        }
    }
}

static int indent_of(const TerminalPrinter *printer, const Line *line)
{
    return MIN(2 * (int)line->indent, printer->label_width / 3);
}

static void put_label(TerminalPrinter *printer, const Line *line)
{
    put(printer, line->flag ? ALARM : BOLD, line->flag ? "* " : line->in_focus ? "> " : "  ");
    int indent = indent_of(printer, line);
    g_autofree char *label =
        timeline_label(line, printer->label_width - indent, either(printer, "…", "~"));
    pad(printer, indent);
    put(printer, line->kind == LINE_FOLD ? DIM : line->kind == LINE_VALUE ? BOLD : "", label);
    pad(printer, printer->label_width - indent - text_length(label) + 1);
}

static void put_legend(TerminalPrinter *printer, const char *legend)
{
    int margin = MARK_COLUMNS + printer->label_width + 1;
    g_auto(GStrv) lines = words_wrap(legend, COLUMNS - margin);
    int last = printer->timeline->unfolded ? G_MAXINT : LEGEND_LINES;
    for (int i = 0; lines[i] && i <= last; i++) {
        pad(printer, margin);
        put(printer, DIM, i == last && lines[i + 1] ? "and more, which --unfold lists" : lines[i]);
        end_line(printer);
    }
}

static void put_value_note(TerminalPrinter *printer, const Line *line)
{
    bool inline_legend = line->groups == 1 && strlen(line->legend) <= NOTE_COLUMNS - 4;
    g_autofree char *count = g_strdup_printf("%u values", line->groups);
    put(printer, "",
        inline_legend       ? line->legend
        : line->groups == 1 ? "uniform"
        : line->groups      ? count
                            : "undefined");
    end_line(printer);
    if (line->legend && !inline_legend)
        put_legend(printer, line->legend);
}

static void put_line(TerminalPrinter *printer, const Line *line)
{
    g_autofree char *margin = g_strnfill(MARK_COLUMNS + printer->label_width + 1, ' ');
    for (guint i = 0; line->captions && i < line->captions->len; i++)
        put_paragraph(printer, margin, DIM, line->captions->pdata[i]);
    put_label(printer, line);
    put_tiles(printer, line->tiles);
    g_string_append_printf(printer->text, " %2u ", line->lanes);
    if (line->kind == LINE_VALUE) {
        put_value_note(printer, line);
        return;
    }
    if (line->kind == LINE_FOLD) {
        put(printer, DIM, "folded");
    } else {
        put(printer, GREEN, !line->rejoins ? "" : line->splits ? "join," : "rejoin");
        put(printer, ORANGE, line->splits ? "split" : "");
    }
    end_line(printer);
}

static void put_ruler(TerminalPrinter *printer)
{
    g_autoptr(GString) ruler = g_string_new(NULL);
    g_string_printf(ruler, "%*s%-*s ", MARK_COLUMNS, "", printer->label_width,
                    timeline_label_heading(printer->timeline));
    for (int lane = 0; lane < printer->lanes; lane += 8)
        g_string_append_printf(ruler, "%-8d", lane);
    put(printer, DIM, g_string_append(ruler, " active")->str);
    end_line(printer);
}

static void put_key(TerminalPrinter *printer)
{
    uint32_t kinds = printer->timeline->tile_kinds;
    bool flagged = false, focused = false;
    for (guint i = 0; i < printer->timeline->lines->len; i++) {
        const Line *line = &g_array_index(printer->timeline->lines, Line, i);
        flagged |= line->flag != NULL;
        focused |= line->in_focus && !line->flag;
    }
    const struct {
        bool used;
        const char *text;
    } keys[] = {
        {kinds >> TILE_ACTIVE & 1, either(printer, "█ active", "# active")},
        {kinds >> TILE_WAITING & 1, either(printer, "· waiting", ". waiting")},
        {kinds >> TILE_WAY & 1, "T F or 1 2: the way taken"},
        {kinds >> TILE_PARTLY & 1,
         either(printer, "▓ ░ active mostly, at times", "+ - active mostly, at times")},
        {kinds >> TILE_VALUE & 1, "a b: same letter, same value"},
        {kinds >> TILE_UNDEF & 1, "? undef"},
        {kinds >> TILE_POISON & 1, "! poison"},
        {flagged, "* finding"},
        {focused, "> the step in question"},
    };
    int column = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!keys[i].used)
            continue;
        if (column + 3 + text_length(keys[i].text) > COLUMNS) {
            end_line(printer);
            column = 0;
        }
        pad(printer, column ? 3 : MARK_COLUMNS);
        put(printer, DIM, keys[i].text);
        column += 3 + text_length(keys[i].text);
    }
    end_line(printer);
}

static void put_assembly(TerminalPrinter *printer)
{
    const GArray *lines = printer->timeline->assembly;
    for (guint i = 0; i < lines->len; i++) {
        const AssemblyLine *line = &g_array_index(lines, AssemblyLine, i);
        put_paragraph(printer, line->in_focus ? "> " : "  ",
                      line->in_focus    ? BOLD
                      : line->is_source ? DIM
                                        : "",
                      line->text);
    }
    if (lines->len)
        end_line(printer);
}

static void put_source(TerminalPrinter *printer)
{
    const Timeline *timeline = printer->timeline;
    const VizProfile *profile = timeline->profile;
    if (!timeline->source_lines->len)
        return;
    end_line(printer);
    g_autofree char *costliest = describe_costliest(profile);
    put_paragraph(printer, "", BOLD, costliest);
    put_paragraph(printer, "", DIM, "  time   lanes   costs   line");
    for (guint i = 0; i < timeline->source_lines->len; i++) {
        uint32_t line = g_array_index(timeline->source_lines, uint32_t, i);
        LineCost cost = profile_line(profile, line);
        g_autofree char *idle = cost.idle
                                    ? g_strdup_printf("%.1f%%", profile_percent(profile, cost.idle))
                                    : g_strdup("");
        g_autofree char *lead =
            g_strdup_printf("%5.1f%% %6.1f%% %7s %6u  ", profile_time_percent(profile, cost),
                            profile_lanes_percent(profile, cost), idle, line);
        const char *text = source_line(recording_listing(timeline->recording)->source, line);
        put_paragraph(printer, lead, line == profile->busiest ? BOLD : "", text);
    }
    put_paragraph(printer, "  ", DIM, LINE_COST_KEY);
}

static void put_conclusions(TerminalPrinter *printer)
{
    const Timeline *timeline = printer->timeline;
    if (timeline->question) {
        put_paragraph(printer, "", BOLD, timeline->question);
        for (guint i = 0; timeline->answer && i < timeline->answer->len; i++)
            put_paragraph(printer, "  - ", "", g_array_index(timeline->answer, Link, i).sentence);
        end_line(printer);
    }
    put_paragraph(printer, "", BOLD, timeline->utilisation);
    const GArray *branches = timeline->profile->branches;
    if (branches->len)
        put_paragraph(printer, "", "", "Worst branches, by the utilisation that they cost:");
    for (guint i = 0; i < MIN(branches->len, SHOWN_BRANCHES); i++) {
        g_autofree char *branch =
            describe_cost(recording_listing(timeline->recording), timeline->profile,
                          &g_array_index(branches, BranchCost, i));
        g_autofree char *share = g_strndup(branch, strchr(branch, '%') + 3 - branch);
        put_paragraph(printer, share, "", branch + strlen(share));
    }
    put_source(printer);
}

char *timeline_text(const Timeline *timeline, TerminalStyle style)
{
    TerminalPrinter printer = {timeline, style, g_string_new(NULL), 8,
                               (int)timeline->recording->wave_size};
    const Line *lines = (const Line *)timeline->lines->data;
    for (guint i = 0; i < timeline->lines->len; i++)
        printer.label_width = MAX(printer.label_width,
                                  MAX(2 * (int)lines[i].indent + timeline_label_length(&lines[i]),
                                      6 * (int)lines[i].indent));
    printer.label_width =
        MIN(printer.label_width, COLUMNS - MARK_COLUMNS - 1 - printer.lanes - NOTE_COLUMNS);
    put_paragraph(&printer, "", BOLD, timeline->title);
    put_ruler(&printer);
    for (guint i = 0; i < timeline->lines->len; i++)
        put_line(&printer, &lines[i]);
    put_key(&printer);
    end_line(&printer);
    if (timeline->ending) {
        put_paragraph(&printer, "", ALARM, timeline->ending);
        end_line(&printer);
    }
    put_assembly(&printer);
    put_conclusions(&printer);
    return g_string_free(printer.text, false);
}
