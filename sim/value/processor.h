// What the host's processor can do.
#ifndef SIM_VALUE_PROCESSOR_H
#define SIM_VALUE_PROCESSOR_H

#include <stdbool.h>

// Whether it has AVX2, and WAVESIM_PORTABLE is not set.
bool processor_may_use_avx2(void);

#endif
