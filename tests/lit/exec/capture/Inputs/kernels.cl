#define ARGUMENTS global int *out, global const int *in, local int *tile, int n, global int *none

kernel void mirror(ARGUMENTS)
{
    int i = get_global_id(0), t = get_local_id(0);
    tile[t] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    int value = tile[63 - t];
    for (int round = 0; round < t % 4; round++)
        value = value * n + in[round];
    out[i] += none ? -1 : value;
}

kernel void overrun(ARGUMENTS)
{
    int i = get_global_id(0);
    int value = in[i + n];
    out[i + n] = value;
}

kernel void collide(ARGUMENTS)
{
    out[get_local_id(0)] = get_global_id(0);
}
