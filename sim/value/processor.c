#include "sim/value/processor.h"

#include <glib.h>
#include <stdbool.h>

G_GNUC_UNUSED static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value && !g_str_equal(value, "0");
}

VectorExtension processor_vectors(void)
{
#ifdef __x86_64__
    if (is_set("WAVESIM_PORTABLE") || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return VECTORS_PORTABLE;
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return has_avx512 && !is_set("WAVESIM_NO_AVX512") ? VECTORS_AVX512 : VECTORS_AVX2;
#else
    return VECTORS_PORTABLE;
#endif
}
