// The edges of an 8-bit image; those below a threshold are dropped.
__kernel void sobel(__global uchar *edges, __global const uchar *image, int width, int height,
                    int threshold)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    __global const uchar *row = image + y * width + x, *up = row - width, *down = row + width;
    int gx = up[1] + 2 * row[1] + down[1] - up[-1] - 2 * row[-1] - down[-1];
    int gy = down[-1] + 2 * down[0] + down[1] - up[-1] - 2 * up[0] - up[1];
    int strength = (abs(gx) + abs(gy)) / 2;
    edges[y * width + x] = strength < threshold ? 0 : min(strength, 255);
}
