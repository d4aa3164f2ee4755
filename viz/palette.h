// The hues are Okabe and Ito's, which stay apart under the common kinds of colour blindness.
// Nothing rests on hue alone: a letter, a number, a shape or lightness says the same.
#ifndef VIZ_PALETTE_H
#define VIZ_PALETTE_H

#include <stdint.h>

typedef uint32_t Colour; // 0xRRGGBB

enum {
    PAPER = 0xffffff,
    PANEL = 0xf1f3f5,
    RULE = 0xc6ccd3,
    FAINT = 0x5f6975,
    INK = 0x1b2026,

    BLUE = 0x0072b2,
    SKY = 0x56b4e9,
    ORANGE = 0xe69f00,
    GREEN = 0x009e73,
    YELLOW = 0xf0e442,
    PURPLE = 0xcc79a7,
    VERMILION = 0xd55e00,

    ACTIVE = BLUE,
    WAITING = 0xdde2e7,
    SPLIT = ORANGE,
    REJOIN = GREEN,
    ALARM = 0xb84a00, // vermilion, dark enough for text
    ALARM_PAPER = 0xfbe6d7,
    CURRENT_PAPER = 0xdcecf7,
};

// `share` of the way from one colour to another.
static inline Colour blend(Colour from, Colour to, double share)
{
    Colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double a = from >> shift & 0xff, b = to >> shift & 0xff;
        mixed |= (Colour)(a + (b - a) * share) << shift;
    }
    return mixed;
}

// A light colour for one of `count` groups of equal values: a hue each, or a ramp for many.
static inline Colour group_colour(unsigned group, unsigned count)
{
    static const Colour hues[] = {SKY, ORANGE, GREEN, YELLOW, PURPLE, BLUE};
    return count <= sizeof hues / sizeof *hues
               ? blend(PAPER, hues[group], 0.55)
               : blend(blend(PAPER, YELLOW, 0.4), SKY, (double)group / (count - 1));
}

#endif
