// Lines stay those of the source where the optimizer moves code, or leaves it without a line.
// DEFINE: %{trace} = wavesim trace %s --runs 1 --grid 1 --block 8 \
// DEFINE:   --arg in=i32:8:iota --arg out=i32:64
// RUN: %{trace} --builtin --kernel sunk --value small | FileCheck %s --check-prefix=SUNK
// RUN: %{trace} --builtin --kernel rotated | FileCheck %s --check-prefix=ROTATED
// RUN: %{trace} --builtin --kernel crowded -O0 | FileCheck %s --check-prefix=CROWDED
// RUN: %{trace} --backend --mcpu gfx1100 --kernel rotated | FileCheck %s --check-prefix=MACHINE

kernel void sunk(global int *in, global int *out)
{
    int t = get_local_id(0);
    // SUNK: 1 to line [[#@LINE+6]], 2 to line [[#@LINE+7]], 3 to line [[#@LINE+8]], 4 to line [[#@LINE+9]]
    // SUNK: - `small` (line [[#@LINE+1]]) is -5 in lane 0
    char small = t - 5;
    global int *own = out + t;
    int given = in[t];
    switch (t % 4) {
    case 0: *own = 1; break;
    case 1: out[t + 8] = small; break;
    case 2: atomic_add(out + 16, t); break;
    default: out[t + 24] = given * 2;
    }
}

kernel void rotated(volatile global int *in, volatile global int *out)
// MACHINE:     s_cbranch_execz
// MACHINE-NOT: [[#@LINE+1]] {
{
    int left = in[get_local_id(0)];
    // ROTATED:     [[#@LINE+3]]-[[#@LINE+4]],[[#@LINE+2]] #1
    // ROTATED-NOT: T where
    while (left > 0) {
        out[left] = 1;
        left -= in[1];
    }
}

// Two conditions on a line are told apart.
kernel void crowded(global int *in, global int *out)
{
    int t = get_local_id(0);
    do { if (in[t] == 3) out[t] = 1; t -= 4; } while (t > 0);
}
// CROWDED: T where in[t] == 3
// CROWDED: T where t > 0
