// Blelloch's exclusive scan of two elements for each work-item, and the total of each work-group.
#define GROUP 128

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan(__global uint *out, __global uint *totals, __global const uint *in, uint count)
{
    __local uint tree[2 * GROUP];
    uint lid = get_local_id(0), first = 2 * get_global_id(0);
    tree[2 * lid] = first < count ? in[first] : 0;
    tree[2 * lid + 1] = first + 1 < count ? in[first + 1] : 0;
    uint step = 1;
    for (uint active = GROUP; active > 0; active >>= 1, step <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < active)
            tree[step * (2 * lid + 2) - 1] += tree[step * (2 * lid + 1) - 1];
    }
    if (lid == 0) {
        totals[get_group_id(0)] = tree[2 * GROUP - 1];
        tree[2 * GROUP - 1] = 0;
    }
    for (uint active = 1; active <= GROUP; active <<= 1) {
        step >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < active) {
            uint a = step * (2 * lid + 1) - 1, b = a + step, held = tree[a];
            tree[a] = tree[b];
            tree[b] += held;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first < count)
        out[first] = tree[2 * lid];
    if (first + 1 < count)
        out[first + 1] = tree[2 * lid + 1];
}
