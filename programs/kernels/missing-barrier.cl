// Each work-item reads what another wrote, with no barrier between.
kernel void reverse(global int *data)
{
    local int tile[128];
    int i = get_local_id(0);
    tile[i] = data[i];
    data[i] = tile[127 - i];
}
