// Functions of their arguments alone, which host code takes from HIP's library.
#include "programs/hip/api.h"

typedef union {
    _Float16 value;
    uint16_t bits;
} Half;

HIP_API float __gnu_h2f_ieee(uint16_t bits)
{
    return (Half){.bits = bits}.value;
}

HIP_API uint16_t __gnu_f2h_ieee(float value)
{
    return (Half){(_Float16)value}.bits;
}

HIP_API hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w,
                                                  hipChannelFormatKind kind)
{
    return (hipChannelFormatDesc){x, y, z, w, kind};
}
