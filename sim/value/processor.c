#include "sim/value/processor.h"

#include <glib.h>

bool processor_may_use_avx2(void)
{
#ifdef __x86_64__
    const char *portable = g_getenv("WAVESIM_PORTABLE");
    return (!portable || !*portable || g_str_equal(portable, "0")) &&
           __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}
