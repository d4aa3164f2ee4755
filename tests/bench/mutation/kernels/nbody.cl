// One step of gravity between all pairs; w is the mass. There is a work-item for each body.
__kernel void nbody(__global float4 *moved, __global float4 *velocity,
                    __global const float4 *position, __local float4 *tile, int count, float dt,
                    float softening)
{
    int id = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);
    float4 p = position[id];
    float3 pull = 0.0f;
    for (int base = 0; base < count; base += size) {
        tile[lid] = position[base + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < size; j++) {
            float3 d = tile[j].xyz - p.xyz;
            float inverse = rsqrt(dot(d, d) + softening);
            pull += d * (tile[j].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float4 v = velocity[id];
    v.xyz += pull * dt;
    p.xyz += v.xyz * dt;
    velocity[id] = v;
    moved[id] = p;
}
