#include "sim/runtime/sample.h"
#include "sim/runtime/wave.h"

static const Register *element_register(const Sample *sample, uint32_t element)
{
    return register_at(sample->frame, sample->elements[element]);
}

ScalarType sample_type(const Sample *sample, uint32_t element)
{
    return sample->elements[element].type;
}

Lane sample_lane(const Sample *sample, uint32_t element, unsigned lane)
{
    return register_read(element_register(sample, element), sample_type(sample, element), lane);
}

bool sample_is_plainly_uniform(const Sample *sample)
{
    for (uint32_t i = 0; i < sample->element_count; i++)
        if (!register_is_uniform(element_register(sample, i), sample_type(sample, i), sample->exec))
            return false;
    return true;
}

static bool sample_has_marks(const Sample *sample)
{
    for (uint32_t i = 0; i < sample->element_count; i++)
        if (element_register(sample, i)->marked & sample->exec)
            return true;
    return false;
}

Seen seen_combine(Seen a, Seen b)
{
    static const uint8_t weights[] = {[SEEN_NEVER] = 0,
                                      [SEEN_UNDEFINED] = 1,
                                      [SEEN_ALONE] = 2,
                                      [SEEN_UNIFORM] = 3,
                                      [SEEN_DIVERGENT] = 4};
    return weights[a] < weights[b] ? b : a;
}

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
    const Register *source = element_register(sample, element);
    wave_count_overhead_steps(sample->wave, source->marked ? 2 : 0);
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
    wave_count_overhead_steps(sample->wave, sample->element_count / 2);
    if (sample_is_plainly_uniform(sample))
        return count_lanes(sample->exec) > 1 ? SEEN_UNIFORM : SEEN_ALONE;
    Seen most = SEEN_UNDEFINED;
    for (uint32_t i = 0; i < sample->element_count && most != SEEN_DIVERGENT; i++)
        most = seen_combine(most, compare_element(sample, i, with_stale, difference));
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
