// Built-ins whose libraries differ from what a later clang expects of them, or from GPU to GPU.
// DEFINE: %{run} = wavesim run %s --races --block 128 --arg data=i32:128:iota --print data --kernel

// RUN: %{run} copies -O0 | FileCheck %s --check-prefix COPIES
// RUN: %{run} copies | FileCheck %s --check-prefix COPIES
// RUN: clang -target amdgcn-amd-amdhsa -cl-std=CL2.0 -nogpulib -O2 -S -emit-llvm %s -o %t.ll
// RUN: wavesim run %t.ll --block 128 --arg 0=i32:128:iota --kernel copies | FileCheck %s --check-prefix COPIES
// COPIES: 0]: 127 126 125
kernel void copies(global int *data)
{
    local int copy[128];
    event_t event = async_work_group_copy(copy, data, 128, 0);
    wait_group_events(1, &event);
    data[get_local_id(0)] = copy[127 - get_local_id(0)];
}

// RUN: %{run} groups -O0 | FileCheck %s --check-prefix GROUPS
// RUN: %{run} groups --mcpu gfx1100 | FileCheck %s --check-prefix GROUPS
// GROUPS: data[ 0]: 8132 8133 8134
// GROUPS: data[120]: {{.*}} 8259{{$}}
kernel void groups(global int *data)
{
    int id = get_local_id(0);
    data[id] = work_group_reduce_add(id) + work_group_scan_inclusive_add(1) + work_group_broadcast(id, 3);
}
