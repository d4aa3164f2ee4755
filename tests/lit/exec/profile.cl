// --profile adds up all launches of a run.

// RUN: rm -rf %t && mkdir %t && cd %t && cc %S/Inputs/host.c -lOpenCL -o host
// RUN: wavesim exec --profile --report report.json -- ./host %s 128 64 even uneven uneven uneven 2>&1 | FileCheck %s

// CHECK: @even: ok: 1 launch, {{.*}}; 100.0% of lanes used
// CHECK: @uneven: ok: 3 launches, {{.*}}; {{[1-4][0-9]\.[0-9]}}% of lanes used
// CHECK: Lane utilisation: {{.*}}% over {{[0-9]+}} instructions in 8 waves.
// CHECK-NEXT: Worst branches
kernel void uneven(global int *out, global const int *in)
{
    int i = get_global_id(0);
    // CHECK-NEXT: .cl:[[#@LINE+1]] in @uneven  split 6 of 6 times: if (i % 4 == 0)
    if (i % 4 == 0)
        for (int j = 0; j < in[100]; j++)
            out[i] = out[i] * 3 + in[j];
}

// RUN: python3 -c 'import json; r = json.load(open("report.json")); b = r["profiles"][0]["branches"][0]; \
// RUN:   print(r["functions"][0]["profile"]["utilisation"], b["kernel"], b["line"], b["splits"], b["cost"] > 0.5)' \
// RUN:   | FileCheck %s --check-prefix=JSON
// JSON: 1.0 uneven [[#@LINE-8]] 6 True

// RUN: wavesim exec --profile -- ./host %s 128 64 even 2>&1 | FileCheck %s --check-prefix=EVEN
// EVEN: Lane utilisation: 100.0% {{.*}} No branch parted the lanes.
kernel void even(global int *out, global const int *in)
{
    if (get_group_id(0) == 0)
        out[get_global_id(0)] = in[get_global_id(0)];
}
