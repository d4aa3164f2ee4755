// RUN: wavesim trace %s --builtin -O0 --block 64 --arg out=u32:64 | FileCheck %s
// The two branches of one line count together, and the costlier line leads.
kernel void lines(global uint *out)
{
    uint id = get_local_id(0);
    if (id == 0)
        out[0] = 1;
    for (uint i = 0; i < id && i != id / 2 + 9; i++)
        out[id] += i;
}
// CHECK:      Worst branches
// CHECK-NEXT: source-lines.cl:8 split {{.*}}: for (uint i = 0;
// CHECK-NEXT: source-lines.cl:6 split 1 of 1 time: if (id == 0)
// CHECK-NOT:  source-lines.cl
