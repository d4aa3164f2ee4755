// One step of a bitonic sort of keys with values, with a work-item for each pair.
__kernel void bitonic(__global uint *keys, __global uint *values, uint stage, uint pass)
{
    uint id = get_global_id(0);
    uint distance = 1u << (stage - pass);
    uint left = (id & (distance - 1)) + (id >> (stage - pass)) * 2 * distance;
    uint right = left + distance;
    bool rising = ((id >> stage) & 1) == 0;
    uint a = keys[left], b = keys[right];
    if ((a > b) == rising) {
        keys[left] = b;
        keys[right] = a;
        uint held = values[left];
        values[left] = values[right];
        values[right] = held;
    }
}
