// Gives each point to its nearest centre, and counts the members and the points that moved.
__kernel void kmeans(__global int *owner, __global int *members, __global int *moves,
                     __global const float *points, __global const float *centres, int count,
                     int clusters, int features)
{
    int point = get_global_id(0);
    if (point >= count)
        return;
    int best = 0;
    float least = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
        float distance = 0.0f;
        for (int f = 0; f < features; f++) {
            float d = points[f * count + point] - centres[c * features + f];
            distance += d * d;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    if (owner[point] != best)
        atomic_inc(moves);
    owner[point] = best;
    atomic_inc(&members[best]);
}
