#include "sim/compare.h"

#include "sim/machine/wave.h"

static bool counts(Marks marks, bool with_stale)
{
    return !(marks & MARKS_UNDEFINED) ||
           (with_stale && marks & MARK_STALE && !(marks & MARK_POISON));
}

// The active lanes that are evidence.
static Mask counted_lanes(const Register *source, Mask exec, bool with_stale)
{
    Mask lanes = exec & ~source->marked;
    const Marks *marks = register_marks(source);
    FOR_EACH_LANE (lane, exec & source->marked)
        lanes |= (Mask)counts(marks[lane], with_stale) << lane;
    return lanes;
}

static Seen compare_element(const Sample *sample, uint32_t element, bool with_stale,
                            LaneDifference *difference)
{
    Reg reg = sample->elements[element];
    const Register *source = wave_register(sample->wave, reg);
    Mask lanes = counted_lanes(source, sample->exec, with_stale);
    if (count_lanes(lanes) < 2)
        return lanes ? SEEN_ALONE : SEEN_UNDEFINED;
    if (register_is_uniform(source, reg.type, lanes))
        return SEEN_UNIFORM;
    Lane first = register_read(source, reg.type, first_lane(lanes));
    FOR_EACH_LANE (lane, lanes) {
        Lane value = register_read(source, reg.type, lane);
        if (value.bits != first.bits) {
            *difference =
                (LaneDifference){element, reg.type, {first_lane(lanes), lane}, {first, value}};
            return SEEN_DIVERGENT;
        }
    }
    return SEEN_UNIFORM;
}

static Seen compare_elements(const Sample *sample, bool with_stale, LaneDifference *difference)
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

Seen compare_lanes(const Sample *sample, LaneDifference *difference)
{
    return compare_elements(sample, false, difference);
}

bool find_stale_difference(const Sample *sample, LaneDifference *difference)
{
    return sample_has_marks(sample) && compare_elements(sample, true, difference) == SEEN_DIVERGENT;
}
