#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#ifdef __IMAGE_SUPPORT__
#error the device has no images
#endif

typedef struct {
    char small;
    long large;
} Pair;

kernel void arguments(global int *restrict out, char c, float3 v, Pair pair, constant int *table,
                      local volatile int *shared, global int *absent)
{
    shared[get_local_id(0)] = table[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int i = get_local_id(0);
    out[i] = c + (int)v.z + pair.small + (pair.large >> 32) + shared[1 - i] + (absent != 0);
}

kernel void shape(global int *out)
{
    atomic_inc(&out[0]);
    atomic_min(&out[1], -(int)get_global_id(1));
    atomic_max(&out[2], get_work_dim() * 100 + get_num_groups(0) * get_local_size(0));
}

kernel __attribute__((reqd_work_group_size(32, 16, 1))) void large(global int *out)
{
    local int count;
    bool is_first = get_local_id(0) + get_local_id(1) == 0;
    if (is_first)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_first)
        *out = count;
}

kernel void extensions(global int *out, int three)
{
    out[0] = (half)2048 + (half)three;
    out[1] = (0x1p40 + three) - 0x1p40;
    atom_add((global long *)out + 1, (long)three << 32);
    atom_max((global long *)out + 2, (long)three << 33);
    printf("three is %d, %.1f and %v2d\n", three, (float)three, (int2)three);
}

kernel void stop(void)
{
    __builtin_trap();
}
