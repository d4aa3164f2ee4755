#include "fixture.h"

#include "sim/value/registers.h"

// A wrong "uniform" here would hide a finding, and the engines share this code.
Test(registers, one_active_lane_that_differs_in_any_bit_is_seen)
{
    static const Mask masks[] = {UINT64_MAX, UINT32_MAX, 0xaaaaaaaaaaaaaaaa, 0x8000000100000105};
    for (unsigned width = 32; width <= 128; width *= 2) {
        ScalarType type = integer_type(width);
        Register *subject = register_new(type);
        for (unsigned lane = 0; lane < MAX_LANES; lane++) {
            for (unsigned bit = 0; bit < width; bit += 31) {
                Word common = random_bits(lane, width);
                register_broadcast(subject, type, common);
                register_write(subject, type, lane, defined_lane(common ^ (Word)1 << bit));
                for (size_t i = 0; i < G_N_ELEMENTS(masks); i++)
                    cr_assert_eq(register_is_uniform(subject, type, masks[i]),
                                 !has_lane(masks[i], lane));
            }
        }
        g_aligned_free(subject);
    }
}
