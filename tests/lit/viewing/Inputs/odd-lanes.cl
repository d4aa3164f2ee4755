kernel void odd_lanes(global int *out)
{
    int t = __builtin_amdgcn_workitem_id_x();
    if (t & 1)
        out[t] = t;
}
