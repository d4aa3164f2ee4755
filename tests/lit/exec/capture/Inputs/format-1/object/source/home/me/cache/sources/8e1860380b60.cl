#include "scale.h"

kernel void mirror(global int *out, global const int *in, local int *tile, int n, global int *none)
{
    int i = get_global_id(0), t = get_local_id(0);
    tile[t] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t % 2)
        out[i] = SCALE(tile[63 - t]) + MORE;
}
