// Changes to what a seed invents. The search for inputs makes them, and `--input` repeats them
// (docs/inputs.md). What the user gave is never changed.
#ifndef SIM_LAUNCH_TWEAKS_H
#define SIM_LAUNCH_TWEAKS_H

#include "ir/support/error.h"
#include "sim/memory/invent.h"

enum { MAX_TWEAKS = 24 };

// How much memory lies around an invented pointer.
typedef enum __attribute__((packed)) {
    ROOM_PLAIN, // it points at the start of 1 MiB or so
    ROOM_WIDE,  // some KiB before it, and 256 MiB after
    ROOM_HUGE,  // enough for any 32-bit index, signed or not
} Room;

typedef enum __attribute__((packed)) {
    TWEAK_VALUES, // the argument, or its buffer, follows a pattern
    TWEAK_SEED,   // it is invented from another seed
    TWEAK_SHARES, // it points to the buffer of an earlier argument
    TWEAK_OFFSET, // it points this many bytes into its buffer
    TWEAK_SPACE,  // it is a flat pointer to a buffer in this address space
    TWEAK_NULL,   // it is a null pointer
    TWEAK_POISON, // it is poison
} TweakKind;

typedef struct {
    TweakKind kind;
    ValuePattern pattern;
    uint32_t argument;
    Number number;
} Tweak;

typedef struct {
    uint32_t grid[3], block[3]; // zeros to leave them
    Room room;
    uint8_t count;
    Tweak items[MAX_TWEAKS];
} Tweaks;

// All that decides the invented part of a launch.
typedef struct {
    uint64_t seed;
    Tweaks tweaks;
} InputId;

// The tweak of this kind for an argument, or NULL.
const Tweak *tweaks_find(const Tweaks *tweaks, uint32_t argument, TweakKind kind);

// Whether they make a launch that the code's author may never have meant: shared, far, null or
// misaligned pointers, or poison.
bool tweaks_are_unusual(const Tweaks *tweaks);

// Adds a tweak, in the place of one that tweaks_find would give. Does nothing if there is no room.
void tweaks_set(Tweaks *tweaks, Tweak tweak);
void tweaks_remove(Tweaks *tweaks, unsigned index);

// "block=16x16x1,3:all=48"; empty for none. Free with g_free.
char *tweaks_print(const Tweaks *tweaks);
bool tweaks_parse(const char *text, Tweaks *tweaks, GError **error);

// "--seed 3", and after it any tweaks as "--input ...". Free with g_free.
char *input_options(const InputId *input);

// Equal for equal inputs.
uint64_t input_digest(const InputId *input);

#endif
