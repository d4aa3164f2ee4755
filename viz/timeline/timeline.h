// The story of one wave, as lines that terminal.c prints and picture.c draws.
#ifndef VIZ_TIMELINE_TIMELINE_H
#define VIZ_TIMELINE_TIMELINE_H

#include "viz/record/profile.h"

typedef enum __attribute__((packed)) {
    TILE_NOTHING, // the lane has ended or never started, or does not execute the value
    TILE_WAITING,
    TILE_ACTIVE,
    TILE_WAY,    // active, and takes way number `index` of a split
    TILE_PARTLY, // active in `index` percent of a folded stretch, rounded up
    TILE_VALUE,  // holds a value of group `index`
    TILE_UNDEF,
    TILE_POISON,
} TileKind;

typedef struct {
    TileKind kind;
    uint8_t index;
    char letter; // of a way, a group or a mark
} Tile;

typedef enum { LINE_BLOCK, LINE_FOLD, LINE_VALUE } LineKind;

typedef struct {
    LineKind kind;
    char *label;     // source lines such as "8-9", or the name of a block or a value
    char suffix[24]; // of the label: " #3", " #4-60" or " (cont.)"
    unsigned indent;
    Tile tiles[MAX_LANES];
    unsigned lanes; // how many are active; in a fold, on average
    bool rejoins, splits;
    const char *text; // the source line that says most about it, or NULL
    GPtrArray
        *captions;   // what to read first: source lines not shown before, an instruction; or NULL
    char *note;      // where a split's ways lead, or the instruction that changes EXEC; or NULL
    unsigned groups; // of equal values
    char *legend;    // what the letters of a value stand for, or NULL
    const VizFlag *flag; // the finding that this line shows, or NULL
    bool in_focus;
} Line;

enum { SHOWN_BRANCHES = 5 };

typedef struct {
    Recording *recording;
    char *title, *ending; // the last may be NULL
    GArray *lines;        // Line
    char *question;       // about the value in focus, or the plain answer; NULL without one
    GArray *answer;       // Link; may be NULL
    const VizProfile *profile;
    char *utilisation;
    GArray *source_lines; // uint32_t, rising: those that take the most time
    GArray *assembly;     // AssemblyLine: machine code around the focus
    bool unfolded;
    uint32_t tile_kinds; // a bit for each TileKind in use
} Timeline;

typedef struct {
    char *text;
    bool is_source, in_focus;
} AssemblyLine;

// The profile must outlive it.
Timeline *timeline_new(Recording *recording, const VizProfile *profile, Focus focus, bool unfolded);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

// A line's label in so many characters. Its suffix is the last thing to go. Free with g_free.
char *timeline_label(const Line *line, int width, const char *ellipsis);

static inline int timeline_label_length(const Line *line)
{
    return (int)(g_utf8_strlen(line->label, -1) + strlen(line->suffix));
}

// The heading of the labels.
const char *timeline_label_heading(const Timeline *timeline);

typedef struct {
    bool colour, unicode;
} TerminalStyle;

// terminal.c: at most 100 columns wide. Free with g_free.
char *timeline_text(const Timeline *timeline, TerminalStyle style);

// picture.c
GBytes *timeline_svg(const Timeline *timeline);

#endif
