// y = alpha * A * x + beta * y for a matrix in CSR form, with a work-item for each row.
__kernel void spmv(__global float *y, __global const int *starts, __global const int *columns,
                   __global const float *values, __global const float *x, int rows, float alpha,
                   float beta)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int i = starts[row]; i < starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = alpha * sum + beta * y[row];
}
