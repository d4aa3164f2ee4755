// Work-items sum rows of different lengths, so those with short rows wait for the others.
kernel void sum_rows(global float *sums, global const float *rows)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int i = 0; i <= row % 4; i++)
        sum += rows[4 * row + i];
    sums[row] = sum;
}
