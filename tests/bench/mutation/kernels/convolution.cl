// A 5-by-5 convolution with clamped edges. The work-group is TILE by TILE.
#define TILE 16
#define RADIUS 2
#define TAPS (2 * RADIUS + 1)
#define SPAN (TILE + 2 * RADIUS)

__kernel void convolution(__global float *out, __global const float *image,
                          __constant float *weights, int width, int height)
{
    __local float tile[SPAN][SPAN];
    int lx = get_local_id(0), ly = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int i = ly * TILE + lx; i < SPAN * SPAN; i += TILE * TILE) {
        int x = clamp(left + i % SPAN - RADIUS, 0, width - 1);
        int y = clamp(top + i / SPAN - RADIUS, 0, height - 1);
        tile[i / SPAN][i % SPAN] = image[y * width + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + lx >= width || top + ly >= height)
        return;
    float sum = 0.0f;
    for (int j = 0; j < TAPS; j++)
        for (int i = 0; i < TAPS; i++)
            sum += weights[j * TAPS + i] * tile[ly + j][lx + i];
    out[(top + ly) * width + left + lx] = sum;
}
