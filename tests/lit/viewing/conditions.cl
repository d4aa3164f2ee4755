// T marks the lanes whose condition in the source is true, however the optimizer has turned the
// branch. Each condition here holds in lanes 0 and 1 alone.
// DEFINE: %{trace} = wavesim trace %s --builtin --runs 1 --grid 1 --block 8 --unfold \
// DEFINE:   --arg in=i32:8:iota --arg out=i32:8
// RUN: %{trace} -O0 | FileCheck %s
// RUN: %{trace} -O2 | FileCheck %s
#define X in[t]
#define WHEN_SMALL(statement) if (X < 2) statement

kernel void conditions(volatile global int *in, volatile global int *out)
{
    int t = get_local_id(0);
    if (!(X >= 2))
        out[t] = 1;
    if (X / 2 == 0) out[t] = 2; else out[t + 0] += 3;
    if (X - X / 2 * 2 - X + 1 >= 0 /* ) { */) {
        out[t] = '}';
    }
    out[t] = X < 2 ? in[0] : 0;
    out[t] = X < 2 || in[1];
    for (int i = X; i < 2; i += 2)
        out[t] = 4;
    int n = 0;
    do {
        out[t] = 5;
    } while (X + n++ * 2 < 2);
    for (int i = 0; i < in[1]; i++) {
        if (X < 2)
            continue;
        out[t] = 6;
    }
    for (int i = 0; i < in[1]; i++) {
        out[t] = 7;
        if (X < 2)
            break;
    }

    // The source does not say what a macro tests, so its ways are only numbered.
    WHEN_SMALL(out[t] = 8);
    if (X < 2)
        return;
    out[t] = 9;
}
// CHECK-COUNT-4: {{ }}TTFFFFFF {{.*}}split
// CHECK:         T where X < 2
// CHECK-COUNT-5: {{ }}TTFFFFFF {{.*}}split
// CHECK:         WHEN_SMALL
// CHECK-NEXT:    1 to line {{[0-9]+}}, 2 to line
// CHECK-NEXT:    {{ 11222222 .*}}split
// CHECK:         {{ }}TTFFFFFF {{.*}}split
