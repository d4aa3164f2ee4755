// Global offsets, partial workgroups and the number of dimensions, in both engines.
// RUN: wavesim rewrite %s --cflag -fno-offload-uniform-block --passes legalize-lane-select -o %t.ll
// RUN: wavesim rewrite %s --cflag -fno-offload-uniform-block --cflag -mcode-object-version=4 --mcpu gfx1100 \
// RUN:   --passes legalize-lane-select -o %t.v4.ll
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.whole.ll
// RUN: llc -mcpu=gfx900 -filetype=obj %t.ll -o %t.o && llc -mcpu=gfx1100 -filetype=obj %t.v4.ll -o %t.v4.o && llc -mcpu=gfx900 -filetype=obj %t.whole.ll -o %t.whole.o

// The last work-item writes what it knows of the launch, a row for each dimension.
// DEFINE: %{sizes} = --kernel sizes --global-size 21,7,3 --block 8,4,2 --global-offset 100,5000000000,1 --arg out=u64:24
// RUN: wavesim run %s -O0 %{sizes} | FileCheck %s --check-prefix SIZES
// RUN: for file in %t.ll %t.o %t.v4.ll %t.v4.o; do wavesim run $file %{sizes} | FileCheck %s --check-prefix SIZES || exit 1; done
// SIZES:      out[ 0]: 120 100 21 4 5 8 2 3
// SIZES-NEXT: out[ 8]: 5000000006 5000000000 7 2 3 4 1 2
// SIZES-NEXT: out[16]: 3 1 3 0 1 2 1 2
// SIZES: the last workgroup is partial: it has 5,3,1 work-items
// RUN: wavesim run %t.v4.o %{sizes} | FileCheck %s --check-prefix OLD
// OLD: a code object before version 5 does not say
kernel void sizes(global ulong8 *out)
{
    if (get_global_linear_id() != get_global_size(0) * get_global_size(1) * get_global_size(2) - 1)
        return;
    for (int i = 0; i < 3; i++)
        out[i] = (ulong8)(get_global_id(i), get_global_offset(i), get_global_size(i), get_local_id(i),
                          get_local_size(i), get_enqueued_local_size(i), get_group_id(i), get_num_groups(i));
}

// Each work-item runs once, and a barrier waits only for those that exist. Whole and partial
// workgroups take turns.
// DEFINE: %{count} = --kernel count --global-size 35,19 --block 16,16 --arg out=u32:665 --arg totals=u32:6 --print totals
// RUN: python3 -c 'import sys; sys.stdout.buffer.write(b"\1\0\0\0" * 665)' > %t.ones
// RUN: for file in %t.ll %t.o %t.v4.ll %t.v4.o; do wavesim run $file %{count} --races --expect out=%t.ones | FileCheck %s --check-prefix COUNT || exit 1; done
// COUNT: totals[0]: 256 256 48 48 48 9
// COUNT-NEXT: ok
kernel void count(global uint *out, global uint *totals)
{
    local uint total;
    if (!get_local_linear_id())
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&total);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_linear_id()] += 1;
    if (!get_local_linear_id())
        totals[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = total;
}

// DEFINE: %{ids} = --kernel ids --global-size 100 --block 64 --global-offset 7
// RUN: wavesim diff %t.ll --backend %{ids} --runs 2 --arg out=u32:107 | FileCheck %s --check-prefix OK
// RUN: wavesim diff %t.ll --passes early-cse %{ids} --runs 2 --arg out=u32:107 | FileCheck %s --check-prefix OK
// RUN: wavesim check %t.ll --builtin %{ids} --runs 2 --arg out=u32:107 | FileCheck %s --check-prefix OK
// RUN: wavesim trace %t.ll --builtin %{ids} --runs 1 --arg out=u32:107 --workgroup 1 | FileCheck %s --check-prefix TRACE
// OK: @ids: ok
// TRACE: {{ 36$}}
// RUN: exits 1 wavesim run %t.ll %{ids} --arg out=u32:106 --json | json-get functions.0.findings.0.replay > %t.replay
// RUN: FileCheck %s --check-prefix REPLAY < %t.replay
// RUN: exits 1 bash %t.replay | FileCheck %s --check-prefix LAST
// REPLAY: --block 64 --global-size 100 --global-offset 7
// LAST: workgroup 1,0,0, wave 0, lane 35
kernel void ids(global uint *out) { out[get_global_id(0)] = get_local_size(0); }

// Without --block the workgroups divide the range.
// RUN: wavesim run %t.whole.ll --kernel ids --global-size 100 | FileCheck %s --check-prefix DIVIDED
// DIVIDED: 2 workgroups of 50,1,1

// RUN: (for launch in '--block 64' '--grid 1,1 --block 64,1' '--global-size 4,1,1' '--block 4 --global-offset 0,0' '--grid 1,1,2'; do \
// RUN:   for file in %t.ll %t.v4.o; do wavesim run $file --kernel dimensions $launch --arg out=u32:1; done; done) | grep '^out' | xargs | \
// RUN:   FileCheck %s --check-prefix DIMENSIONS
// DIMENSIONS: out[0]: 1 out[0]: 1 out[0]: 2 out[0]: 2 out[0]: 3 out[0]: 3 out[0]: 2 out[0]: 2 out[0]: 3 out[0]: 3
// RUN: exits 1 wavesim run %t.ll --kernel dimensions --grid 1,1 --block 64 --arg out=u32:0 | FileCheck %s --check-prefix TWO
// TWO: replay: {{.*}} --grid 1,1 --block 64,1 --arg
kernel void dimensions(global uint *out) { *out = get_work_dim(); }

// RUN: exits 2 wavesim run %t.whole.ll %{ids} 2>&1 | FileCheck %s --check-prefix WHOLE
// RUN: exits 2 wavesim run %t.whole.o %{ids} 2>&1 | FileCheck %s --check-prefix WHOLE
// RUN: exits 2 wavesim check %t.whole.ll --builtin %{ids} 2>&1 | FileCheck %s --check-prefix WHOLE
// RUN: echo 'kernel void ids() {}' > %t.old.cl
// RUN: exits 2 wavesim run %t.old.cl --cflag -cl-std=CL1.2 %{ids} 2>&1 | FileCheck %s --check-prefix WHOLE
// WHOLE: @ids was compiled for whole workgroups {{.*}} 100,1,1 work-items do not divide into workgroups of 64,1,1

// RUN: (set +x; touch %t.hip; exits 2 wavesim run %t.hip --global-offset 1 && \
// RUN:  for launch in '--grid 2 --global-size 4' '--global-size 0' '--global-offset -1' '--global-offset 18446744073709551615' \
// RUN:    '--global-size 100000,100000'; do exits 2 wavesim run %t.ll --kernel ids $launch; done) 2>&1 | FileCheck %s --check-prefix BAD
// BAD:      --global-offset is for OpenCL
// BAD-NEXT: give only one of --grid, which counts workgroups, and --global-size
// BAD-NEXT: --global-size 0: expected one to three positive numbers
// BAD-NEXT: --global-offset -1: expected one to three whole numbers
// BAD-NEXT: --global-offset: the ids do not fit 64 bits
// BAD-NEXT: --global-size: more work-items than the limit
// BAD-NOT: exits
