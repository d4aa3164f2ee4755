#include "sim/value/text.h"

#include "sim/value/floats.h"

#include <glib.h>
#include <inttypes.h>

const char *lane_parse_integer(const char *text, unsigned width, Word *bits)
{
    bool negative = *text == '-';
    text += negative;
    int base = g_ascii_strncasecmp(text, "0x", 2) == 0 ? 16 : 10;
    const char *start = text += base == 16 ? 2 : 0;
    Word limit = negative ? sign_bit(width) : low_bits(width), magnitude = 0;
    for (int digit; (digit = g_ascii_xdigit_value(*text)) >= 0 && digit < base; text++) {
        if ((Word)digit > limit || magnitude > (limit - digit) / base)
            return NULL;
        magnitude = magnitude * base + digit;
    }
    *bits = (negative ? -magnitude : magnitude) & low_bits(width);
    return text == start ? NULL : text;
}

static LaneText decimal(bool negative, Word magnitude)
{
    LaneText result = {0};
    char *at = result.text;
    do
        *at++ = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    *at = negative ? '-' : '\0';
    g_strreverse(result.text);
    return result;
}

// The fewest digits that read back as the same value.
static LaneText shortest_float(Word bits, ScalarType type)
{
    LaneText result;
    double value = float_decode(bits, type);
    for (int digits = 1; digits <= 17; digits++) {
        g_snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        bool needless_exponent = strstr(result.text, "e+0") && digits < 10;
        if (float_encode(g_ascii_strtod(result.text, NULL), type) == bits && !needless_exponent)
            break;
    }
    return result;
}

LaneText lane_text(Lane lane, ScalarType type, bool as_unsigned)
{
    LaneText result;
    if (!is_defined(lane))
        g_strlcpy(result.text, lane.marks & MARK_POISON ? "poison" : "undef", sizeof result.text);
    else if (is_float(type))
        result = shortest_float(lane.bits, type);
    else if (type.width == 1)
        g_strlcpy(result.text, lane.bits ? "true" : "false", sizeof result.text);
    else if (type.kind == KIND_POINTER && type.width <= 64)
        g_snprintf(result.text, sizeof result.text, "0x%" PRIx64, (uint64_t)lane.bits);
    else if (!as_unsigned && lane.bits & sign_bit(type.width))
        result = decimal(true, -lane.bits & low_bits(type.width));
    else
        result = decimal(false, lane.bits);
    return result;
}
