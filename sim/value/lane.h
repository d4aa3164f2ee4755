// What one lane holds in one register: bits, and what is known to be wrong with them.
#ifndef SIM_VALUE_LANE_H
#define SIM_VALUE_LANE_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_LANES = 64, NO_LANE = MAX_LANES };

typedef uint64_t Mask; // bit i stands for lane i
typedef unsigned __int128 Word;
typedef __int128 SignedWord;

typedef enum __attribute__((packed)) {
    MARK_POISON = 1 << 0, // exactly the LangRef's poison
    MARK_UNDEF = 1 << 1,  // some bits could be anything; an over-approximation
    // Two reasons for MARK_UNDEF:
    MARK_STALE = 1 << 2,      // a read of an inactive lane
    MARK_UNMODELLED = 1 << 3, // the result of an operation that is not modelled
    // The value is defined, but a correct compiler may change it. Tracked only on request.
    MARK_FLOAT = 1 << 4,      // fast-math, an approximate function or the bits of a NaN
    MARK_ADDRESS = 1 << 5,    // where an object happens to lie
    MARK_CONVENTION = 1 << 6, // a phi with undef, which LLVM may treat as uniform
    MARK_UNWRITTEN = 1 << 7,  // only in memory: never written, so it reads as undef garbage

    MARKS_UNDEFINED = MARK_POISON | MARK_UNDEF,
    MARKS_UNDEF_WITH_REASONS = MARK_UNDEF | MARK_STALE | MARK_UNMODELLED,
    MARKS_NONDETERMINISTIC = MARK_FLOAT | MARK_ADDRESS | MARK_CONVENTION,
} Mark;
typedef uint8_t Marks; // a set of Mark

typedef struct {
    Word bits;      // zero-extended; concrete even where undefined
    Word undefined; // which bits are undef; non-zero exactly if MARK_UNDEF is set
    Marks marks;
} Lane;

typedef enum __attribute__((packed)) {
    KIND_INTEGER,
    KIND_POINTER,
    KIND_HALF,
    KIND_BFLOAT,
    KIND_FLOAT,
    KIND_DOUBLE,
    KIND_OPAQUE, // tokens, and types wider than 128 bits: never defined
} ScalarKind;

// The type of one element of a value, after vectors and aggregates are split.
typedef struct {
    ScalarKind kind;
    uint8_t width; // in bits, 1 to 128
    uint8_t space; // a pointer's AddressSpace
} ScalarType;

// The values from `low` up to but not including `high`, wrapping around.
typedef struct {
    Word low, high;
} Range;

#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (Mask lane##_left = (mask), lane; /* NOLINT(bugprone-macro-parentheses) */                 \
         lane##_left && ((lane) = first_lane(lane##_left), true); lane##_left &= lane##_left - 1)

static inline unsigned first_lane(Mask mask)
{
    return __builtin_ctzll(mask);
}

static inline unsigned last_lane(Mask mask)
{
    return MAX_LANES - 1 - __builtin_clzll(mask);
}

static inline unsigned count_lanes(Mask mask)
{
    return __builtin_popcountll(mask);
}

static inline Mask lane_bit(unsigned lane)
{
    return (Mask)1 << lane;
}

static inline bool has_lane(Mask mask, unsigned lane)
{
    return mask >> lane & 1;
}

static inline Word low_bits(unsigned width)
{
    return width >= 128 ? ~(Word)0 : ((Word)1 << width) - 1;
}

static inline Word sign_bit(unsigned width)
{
    return (Word)1 << (width - 1);
}

static inline SignedWord sign_extend(Word bits, unsigned width)
{
    return (SignedWord)(bits << (128 - width)) >> (128 - width);
}

// Each of the first `groups` groups of `from` bits becomes one of `to` bits, which are set if any
// of them was.
static inline uint64_t regroup_bits(uint64_t bits, unsigned from, unsigned to, unsigned groups)
{
    uint64_t result = 0;
    for (unsigned group = 0; group < groups; group++)
        result |= bits >> group * from & low_bits(from) ? low_bits(to) << group * to : 0;
    return result;
}

// All lanes of each quad that has one.
static inline Mask whole_quads(Mask lanes)
{
    return regroup_bits(lanes, 4, 4, MAX_LANES / 4);
}

static inline ScalarType integer_type(unsigned width)
{
    return (ScalarType){.kind = KIND_INTEGER, .width = width};
}

static inline bool is_float(ScalarType type)
{
    return type.kind == KIND_FLOAT || type.kind == KIND_DOUBLE || type.kind == KIND_HALF ||
           type.kind == KIND_BFLOAT;
}

static inline unsigned size_in_memory(ScalarType type)
{
    return (type.width + 7) / 8;
}

static inline Lane defined_lane(Word bits)
{
    return (Lane){.bits = bits};
}

static inline bool is_defined(Lane lane)
{
    return !(lane.marks & MARKS_UNDEFINED);
}

// For a result that poison makes unknown, but of which LLVM does not promise poison.
static inline Marks poison_as_undef(Marks marks)
{
    return marks & MARK_POISON ? (marks & ~MARK_POISON) | MARK_UNDEF : marks;
}

// Adds marks to a lane as a whole: with MARK_UNDEF, all its bits become undef.
static inline Lane with_marks(Lane lane, Marks marks, unsigned width)
{
    lane.marks |= marks;
    if (marks & MARK_UNDEF)
        lane.undefined = low_bits(width);
    return lane;
}

// Gives a lane its undef bits, and drops MARK_UNDEF and its reasons if there are none.
static inline Lane with_undefined_bits(Lane lane, Word undefined)
{
    lane.undefined = undefined;
    lane.marks = undefined ? lane.marks | MARK_UNDEF : lane.marks & ~MARKS_UNDEF_WITH_REASONS;
    return lane;
}

// Stirs `value` into `state`. All seeded choices come from this, so they depend on what is asked
// and never on the order of asking. The constants are SplitMix64's.
static inline uint64_t stir(uint64_t state, uint64_t value)
{
    uint64_t mixed = (state ^ state >> 29) * 0xd6e8feb86659fd93 + (value + 1) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

static inline Word random_bits(uint64_t key, unsigned width)
{
    return ((Word)stir(key, 1) << 64 | stir(key, 0)) & low_bits(width);
}

// Seeded garbage that carries `marks`.
static inline Lane garbage_lane(uint64_t key, Marks marks, unsigned width)
{
    return with_marks(defined_lane(random_bits(key, width)), marks, width);
}

#endif
