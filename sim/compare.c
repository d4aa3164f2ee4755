#include "sim/compare.h"

static bool counts(Lane lane, bool with_stale)
{
    return is_defined(lane) ||
           (with_stale && lane.marks & MARK_STALE && !(lane.marks & MARK_POISON));
}

static Seen compare_element(const Sample *sample, uint32_t element, bool with_stale,
                            Difference *difference)
{
    Seen seen = SEEN_UNDEFINED;
    difference->element = element;
    difference->type = sample_type(sample, element);
    FOR_EACH_LANE (lane, sample->exec) {
        Lane value = sample_lane(sample, element, lane);
        if (!counts(value, with_stale))
            continue;
        int side = seen != SEEN_UNDEFINED;
        difference->lanes[side] = lane;
        difference->values[side] = value;
        if (value.bits != difference->values[0].bits)
            return SEEN_DIVERGENT;
        seen = side ? SEEN_UNIFORM : SEEN_ALONE;
    }
    return seen;
}

static Seen compare_elements(const Sample *sample, bool with_stale, Difference *difference)
{
    if (sample_is_plainly_uniform(sample))
        return count_lanes(sample->exec) > 1 ? SEEN_UNIFORM : SEEN_ALONE;
    Seen most = SEEN_UNDEFINED;
    for (uint32_t i = 0; i < sample->element_count && most != SEEN_DIVERGENT; i++) {
        Seen seen = compare_element(sample, i, with_stale, difference);
        most = MAX(most, seen);
    }
    return most;
}

Seen compare_lanes(const Sample *sample, Difference *difference)
{
    return compare_elements(sample, false, difference);
}

bool find_stale_difference(const Sample *sample, Difference *difference)
{
    return sample_has_marks(sample) && compare_elements(sample, true, difference) == SEEN_DIVERGENT;
}
