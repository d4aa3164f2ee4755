#include "sim/isa/lanes/kit.h"

#include "sim/value/processor.h"

const LaneKit *lane_kit(void)
{
#ifdef __x86_64__
    if (processor_vectors() >= VECTORS_AVX2)
        return &avx2_kit;
#endif
    return &portable_kit;
}
