#include "sim/launch/tweaks.h"

#include "ir/gpu/target.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

static const char *const room_names[] = {
    [ROOM_PLAIN] = "plain", [ROOM_WIDE] = "wide", [ROOM_HUGE] = "huge"};

static const struct {
    const char *name;
    TweakKind kind;
    ValuePattern pattern;
    int64_t least, most; // both 0 for any number
} forms[] = {
    {"all", TWEAK_VALUES, VALUES_ALL},
    {"some", TWEAK_VALUES, VALUES_SOME},
    {"below", TWEAK_VALUES, VALUES_BELOW, 1, INT64_MAX},
    {"rising", TWEAK_VALUES, VALUES_RISING},
    {"seed", TWEAK_SEED},
    {"shares", TWEAK_SHARES},
    {"offset", TWEAK_OFFSET, .least = -4096, 4096},
    {"space", TWEAK_SPACE, .least = SPACE_LOCAL, SPACE_PRIVATE},
    {"null", TWEAK_NULL, .least = 1, 1},
    {"poison", TWEAK_POISON, .least = 1, 1},
};

const Tweak *tweaks_find(const Tweaks *tweaks, uint32_t argument, TweakKind kind)
{
    for (const Tweak *tweak = tweaks->items; tweak < tweaks->items + tweaks->count; tweak++)
        if (tweak->argument == argument && tweak->kind == kind)
            return tweak;
    return NULL;
}

bool tweaks_are_unusual(const Tweaks *tweaks)
{
    for (const Tweak *tweak = tweaks->items; tweak < tweaks->items + tweaks->count; tweak++)
        if (tweak->kind != TWEAK_VALUES && tweak->kind != TWEAK_SEED)
            return true;
    return tweaks->room == ROOM_HUGE;
}

void tweaks_set(Tweaks *tweaks, Tweak tweak)
{
    const Tweak *old = tweaks_find(tweaks, tweak.argument, tweak.kind);
    if (old)
        tweaks->items[old - tweaks->items] = tweak;
    else if (tweaks->count < MAX_TWEAKS)
        tweaks->items[tweaks->count++] = tweak;
}

void tweaks_remove(Tweaks *tweaks, unsigned index)
{
    memmove(&tweaks->items[index], &tweaks->items[index + 1],
            (--tweaks->count - index) * sizeof(Tweak));
}

static void print_size(GString *text, const char *name, const uint32_t size[3])
{
    if (size[0])
        g_string_append_printf(text, ",%s=%ux%ux%u", name, size[0], size[1], size[2]);
}

// A float ends in "f".
static void print_tweak(GString *text, const Tweak *tweak)
{
    size_t form = 0;
    while (forms[form].kind != tweak->kind || forms[form].pattern != tweak->pattern)
        form++;
    g_string_append_printf(text, ",%u:%s=", tweak->argument, forms[form].name);
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    if (tweak->number.is_float)
        g_string_append_printf(text, "%sf", g_ascii_dtostr(real, sizeof real, tweak->number.real));
    else
        g_string_append_printf(text, "%" PRId64, tweak->number.integer);
}

char *tweaks_print(const Tweaks *tweaks)
{
    g_autoptr(GString) text = g_string_new(NULL);
    print_size(text, "block", tweaks->block);
    print_size(text, "grid", tweaks->grid);
    if (tweaks->room != ROOM_PLAIN)
        g_string_append_printf(text, ",room=%s", room_names[tweaks->room]);
    for (unsigned i = 0; i < tweaks->count; i++)
        print_tweak(text, &tweaks->items[i]);
    return g_strdup(text->str + (text->len > 0));
}

static bool parse_size(const char *text, uint32_t size[3])
{
    g_auto(GStrv) parts = g_strsplit(text, "x", -1);
    guint count = g_strv_length(parts);
    bool valid = count >= 1 && count <= 3;
    for (guint i = 0; valid && i < 3; i++) {
        guint64 number = 1;
        valid =
            i >= count || g_ascii_string_to_unsigned(parts[i], 10, 1, UINT32_MAX, &number, NULL);
        size[i] = number;
    }
    return valid;
}

static bool parse_room(const char *text, Room *room)
{
    for (size_t i = 0; i < G_N_ELEMENTS(room_names); i++) {
        if (g_str_equal(text, room_names[i])) {
            *room = (Room)i;
            return true;
        }
    }
    return false;
}

static bool parse_number(const char *text, Number *number)
{
    number->is_float = g_str_has_suffix(text, "f");
    if (!number->is_float)
        return g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &number->integer, NULL);
    char *end;
    number->real = g_ascii_strtod(text, &end);
    bool overflows = errno == ERANGE && isinf(number->real);
    return end > text && g_str_equal(end, "f") && !overflows;
}

static bool parse_tweak(const char *name, const char *value, Tweaks *tweaks)
{
    g_auto(GStrv) parts = g_strsplit(name, ":", 2);
    guint64 argument;
    Number number;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, UINT32_MAX, &argument, NULL) ||
        !parse_number(value, &number) || tweaks->count == MAX_TWEAKS)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        bool fits =
            !forms[i].most || (number.integer >= forms[i].least && number.integer <= forms[i].most);
        if (g_str_equal(parts[1], forms[i].name) && fits &&
            (!number.is_float || forms[i].pattern == VALUES_ALL ||
             forms[i].pattern == VALUES_SOME)) {
            tweaks_set(tweaks, (Tweak){forms[i].kind, forms[i].pattern, argument, number});
            return true;
        }
    }
    return false;
}

static bool parse_item(const char *item, Tweaks *tweaks)
{
    g_auto(GStrv) sides = g_strsplit(item, "=", 2);
    if (g_strv_length(sides) != 2)
        return false;
    if (g_str_equal(sides[0], "block") || g_str_equal(sides[0], "grid"))
        return parse_size(sides[1], *sides[0] == 'b' ? tweaks->block : tweaks->grid);
    return g_str_equal(sides[0], "room") ? parse_room(sides[1], &tweaks->room)
                                         : parse_tweak(sides[0], sides[1], tweaks);
}

bool tweaks_parse(const char *text, Tweaks *tweaks, GError **error)
{
    *tweaks = (Tweaks){0};
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++)
        if (!parse_item(*item, tweaks))
            return error_fail(error, ERROR_USAGE,
                              "--input: cannot read '%s'; expected up to %d items such as "
                              "block=16x16x1, room=wide or 2:all=7",
                              *item, MAX_TWEAKS);
    return true;
}

char *input_options(const InputId *input)
{
    g_autofree char *tweaks = tweaks_print(&input->tweaks);
    return g_strdup_printf("--seed %" PRIu64 "%s%s", input->seed, *tweaks ? " --input " : "",
                           tweaks);
}

uint64_t input_digest(const InputId *input)
{
    const Tweaks *tweaks = &input->tweaks;
    uint64_t digest = stir(input->seed, tweaks->room);
    for (int i = 0; i < 3; i++)
        digest = stir(stir(digest, tweaks->grid[i]), tweaks->block[i]);
    for (const Tweak *tweak = tweaks->items; tweak < tweaks->items + tweaks->count; tweak++)
        digest += stir(
            stir(stir(stir(tweak->kind, tweak->pattern), tweak->argument), tweak->number.is_float),
            tweak->number.integer);
    return digest;
}
