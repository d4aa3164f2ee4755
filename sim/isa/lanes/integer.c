#include "sim/isa/lanes/lane_types.h"

static inline int64_t unsigned24(uint32_t bits)
{
    return bits & 0xffffff;
}

static inline int64_t signed24(uint32_t bits)
{
    return (int32_t)(bits << 8) >> 8;
}

static inline WordPair shift_left(WordPair x, uint32_t count)
{
    uint32_t by = count & 31, is_far = -(count >> 5 & 1), low = x.low << by;
    return (WordPair){low & ~is_far,
                      choose_bits(is_far, low, x.high << by | x.low >> 1 >> (31 - by))};
}

static inline WordPair shift_right(WordPair x, uint32_t count)
{
    uint32_t by = count & 31, is_far = -(count >> 5 & 1), high = x.high >> by;
    return (WordPair){choose_bits(is_far, high, x.low >> by | x.high << 1 << (31 - by)),
                      high & ~is_far};
}

static inline bool is_below(WordPair a, WordPair b)
{
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

#define ROWS "sim/isa/lanes/integer_rows.h"
#define TABLE OF_KIT(integer_rows)
#include "sim/isa/lanes/lane_function.h"
