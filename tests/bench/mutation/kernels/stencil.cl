// One step of heat diffusion on a plate whose rim is held fixed. The work-group is TILE by TILE.
#define TILE 16

__kernel void stencil(__global float *next, __global const float *now, int nx, int ny, float rate)
{
    __local float tile[TILE + 2][TILE + 2];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0) + 1, ly = get_local_id(1) + 1;
    int at = y * nx + x;
    if (x < nx && y < ny) {
        tile[ly][lx] = now[at];
        if (lx == 1 && x > 0)
            tile[ly][0] = now[at - 1];
        if (lx == TILE && x < nx - 1)
            tile[ly][TILE + 1] = now[at + 1];
        if (ly == 1 && y > 0)
            tile[0][lx] = now[at - nx];
        if (ly == TILE && y < ny - 1)
            tile[TILE + 1][lx] = now[at + nx];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x > 0 && y > 0 && x < nx - 1 && y < ny - 1) {
        float around = tile[ly][lx - 1] + tile[ly][lx + 1] + tile[ly - 1][lx] + tile[ly + 1][lx];
        next[at] = tile[ly][lx] + rate * (around - 4.0f * tile[ly][lx]);
    }
}
