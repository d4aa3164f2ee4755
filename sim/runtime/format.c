#include "sim/runtime/format.h"

#include "sim/value/lane.h"

#include <stdlib.h>

enum { MAX_FIELD = 4096, MAX_VECTOR = 16 };

typedef struct {
    char flags[8];
    int width, precision; // the precision is negative if there is none
    int count;            // of a vector's elements
    unsigned bits;        // of an integer
    char letter;
} Conversion;

static bool take(const char **at, char wanted)
{
    bool found = **at == wanted;
    *at += found;
    return found;
}

static int read_amount(const char **at, const FormatArguments *arguments)
{
    uint64_t bits = 0;
    long amount = 0;
    if (take(at, '*')) {
        arguments->next_number(arguments->context, (WantedNumber){.count = 1}, &bits);
        amount = (int32_t)bits;
    } else if (g_ascii_isdigit(**at)) {
        amount = strtol(*at, (char **)at, 10);
    }
    return (int)CLAMP(amount, -MAX_FIELD, MAX_FIELD);
}

// Reads what follows a "%".
static Conversion read_conversion(const char **at, const FormatArguments *arguments)
{
    static const struct {
        const char *text;
        unsigned bits;
    } lengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64},
                   {"z", 64}, {"j", 64},  {"t", 64}, {"", 32}};
    Conversion conversion = {.precision = -1, .count = 1};
    size_t length = strspn(*at, "-+ #0");
    memcpy(conversion.flags, *at, MIN(length, sizeof conversion.flags - 1));
    *at += length;
    conversion.width = read_amount(at, arguments);
    if (take(at, '.'))
        conversion.precision = read_amount(at, arguments);
    if (take(at, 'v'))
        conversion.count = read_amount(at, arguments);
    size_t row = 0;
    while (!g_str_has_prefix(*at, lengths[row].text))
        row++;
    conversion.bits = lengths[row].bits;
    *at += strlen(lengths[row].text);
    conversion.letter = **at;
    *at += **at != '\0';
    return conversion;
}

// The host formats one value. Its format is rebuilt from checked parts, never the kernel's text.
static void append_value(GString *text, const Conversion *conversion, const char *length, ...)
{
    g_autofree char *format =
        g_strdup_printf("%%%s*.*%s%c", conversion->flags, length, conversion->letter);
    va_list values;
    va_start(values, length);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    g_string_append_vprintf(text, format, values);
#pragma GCC diagnostic pop
    va_end(values);
}

static void append_character(GString *text, const Conversion *conversion, char character)
{
    bool pads_right = conversion->width < 0 || strchr(conversion->flags, '-');
    size_t start = text->len;
    g_string_append_printf(text, "%*s", MAX(abs(conversion->width) - 1, 0), "");
    g_string_insert_c(text, (gssize)(pads_right ? start : text->len), character);
}

static bool append_number(GString *text, const Conversion *conversion,
                          const FormatArguments *arguments)
{
    uint64_t bits;
    WantedNumber wanted = {strchr("fFeEgGaA", conversion->letter) != NULL, conversion->count};
    if (!arguments->next_number(arguments->context, wanted, &bits))
        return false;
    double real;
    memcpy(&real, &bits, sizeof real);
    int width = conversion->width, precision = conversion->precision;
    if (strchr("di", conversion->letter))
        append_value(text, conversion, "ll", width, precision,
                     (long long)sign_extend(bits, conversion->bits));
    else if (strchr("ouxX", conversion->letter))
        append_value(text, conversion, "ll", width, precision,
                     (unsigned long long)(bits & low_bits(conversion->bits)));
    else if (conversion->letter == 'p')
        append_value(text, &(Conversion){"#", .letter = 'x'}, "ll", width, -1,
                     (unsigned long long)bits);
    else if (conversion->letter == 'c')
        append_character(text, conversion, (char)bits);
    else
        append_value(text, conversion, "", width, precision, real);
    return true;
}

static bool append_conversion(GString *text, const Conversion *conversion,
                              const FormatArguments *arguments)
{
    if (conversion->letter == '%') {
        g_string_append_c(text, '%');
        return true;
    }
    if (conversion->letter == 's') {
        g_autofree char *string = arguments->next_string(arguments->context);
        if (string)
            append_value(text, conversion, "", conversion->width, conversion->precision, string);
        return string != NULL;
    }
    bool valid = conversion->letter && strchr("diouxXpcfFeEgGaA", conversion->letter) &&
                 conversion->count >= 1 && conversion->count <= MAX_VECTOR;
    for (int i = 0; valid && i < conversion->count; i++)
        valid = append_number(g_string_append(text, i ? "," : ""), conversion, arguments);
    return valid;
}

GString *format_message(const char *format, const FormatArguments *arguments)
{
    GString *text = g_string_new(NULL);
    for (const char *at = format; *at;) {
        const char *start = at++;
        Conversion conversion = *start == '%' ? read_conversion(&at, arguments) : (Conversion){0};
        if (!append_conversion(text, &conversion, arguments))
            g_string_append_len(text, start, at - start);
    }
    return text;
}
