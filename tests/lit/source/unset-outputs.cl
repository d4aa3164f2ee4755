// Uninitialised data in an output. With -DFIXED the same kernels have none, and those whose names
// start with "fine" never have.
// RUN: python3 %S/Inputs/errors_by_kernel.py %s --block 64 --arg out=i32:1024 | FileCheck %s
#ifdef FIXED
#define WRONG 0
#else
#define WRONG 1
#endif
#define ID get_local_id(0)
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable

typedef struct { char a; int b; double c; int d; } Padded;
typedef struct { char tag; union { char small; int large[3]; }; } Tagged;
typedef struct { unsigned a : 3, b : 7; } Bits;
typedef struct __attribute__((aligned(16))) { int a; } Aligned;

kernel void from_local(global float *out)
{
    local float tile[64];
    if (ID < 32 || !WRONG)
        tile[ID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    // CHECK: from_local: [[@LINE+2]]: uninitialised data is stored at offset 0 of out [uninitialised]
    // CHECK-NEXT: [[@LINE+1]]: it comes from offset 252 of tile, which is read here before it is set
    out[ID] = 2 * tile[63 - ID] + 1;
}

int twice(int x) { return 2 * x; }

// The optimizer removes this store.
kernel void from_variable(global int *out)
{
    for (int sum = 0; sum < 2; sum++)
        out[64 + ID] = sum;
    int sum;
    if (!WRONG)
        sum = 0;
    for (int i = 0; i < 4; i++)
        sum += i;
    // CHECK: from_variable: [[@LINE+2]]: uninitialised data
    // CHECK-NEXT: [[@LINE-2]]: it comes from sum,
    out[ID] = twice(sum);
}

// And takes this one to store 5.
kernel void set_on_one_path(global float *out)
{
    float x;
    if (ID != 9 || !WRONG)
        x = 5;
    // CHECK: set_on_one_path: [[@LINE+1]]: uninitialised data is stored at offset 36 of out
    out[ID] = fabs(x);
}

kernel void through_atomics(global int *out)
{
    local int count;
    if (!WRONG)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    // CHECK: through_atomics: [[@LINE+2]]: uninitialised data
    // CHECK-NEXT: [[@LINE-3]]: it comes from count,
    atomic_add(out, count);
}

kernel void overwritten(global int *out)
{
    int x;
    // CHECK: overwritten: [[@LINE+1]]: uninitialised data is stored at offset 252 of out
    out[ID] = x;
    if (ID < 64 - WRONG)
        out[ID] = 1;
}

kernel void masked(global uint *out)
{
    uint word, other;
    *(uchar *)&word = ID;
    // CHECK: masked: [[@LINE+1]]: uninitialised data is stored at offset 1 of out
    out[ID] = ((3 * word + 1) & (WRONG ? 0x1ff : 0xff)) + (ID > 64) * other;
}

Padded with_d(Padded p)
{
    p.d = 4;
    return p;
}

kernel void member(global Padded *out)
{
    local Padded all[64];
    Padded p;
    p.a = 1, p.c = 3;
    if (!WRONG)
        p.b = 2;
    all[ID] = with_d(p);
    // CHECK: member: [[@LINE+2]]: uninitialised data is stored at offset {{[4-7]}} of out
    // CHECK-NEXT: it comes from offset {{[4-7]}} of p,
    out[ID] = all[ID];
}

Padded made(void)
{
    Padded p;
    p.b = p.c = p.d = 1;
    if (!WRONG)
        p.a = 1;
    return p;
}

kernel void returned_char(global Padded *out)
{
    // CHECK: returned_char: [[@LINE+2]]: uninitialised data is stored at offset 0 of out
    // CHECK-NEXT: [[@LINE-6]]: it comes from a part of the result of made
    out[ID] = made();
}

kernel void member_in_raw_memory(global Padded *out)
{
    local char raw[64 * sizeof(Padded)] __attribute__((aligned(8)));
    local Padded *all = (local Padded *)raw;
    all[ID].a = 1, all[ID].b = 2, all[ID].c = 3;
    if (!WRONG)
        all[ID].d = 4;
    // CHECK: member_in_raw_memory: [[@LINE+1]]: uninitialised data is stored at offset {{1[6-9]}} of out
    out[ID] = all[ID];
}

kernel void vector(global float3 *out)
{
    float3 v;
    v.xz = 1;
    if (!WRONG)
        v.y = 2;
    // CHECK: vector: [[@LINE+2]]: uninitialised data is stored at offset 4 of out
    // CHECK-NEXT: [[@LINE+1]]: it comes from offset 4 of v,
    out[ID] = 2 * v;
}

kernel void bit_field(global Bits *out)
{
    Bits bits;
    bits.a = 1;
    if (!WRONG)
        bits.b = 2;
    out[ID] = bits;
    // CHECK: bit_field: [[@LINE+1]]: uninitialised data is stored at offset 256 of out
    ((global int *)out)[64 + ID] = bits.b;
}

kernel void flags(global uint *out)
{
    uint set;
    if (!WRONG)
        set = 0;
    set |= 4;
    // CHECK: flags: [[@LINE+1]]: uninitialised data
    out[ID] = set;
}

Tagged passed(Tagged t) { return t; }

kernel void of_union(global Tagged *out)
{
    Tagged t;
    t.tag = 0, t.small = 1;
    out[ID] = passed(t);
    // CHECK: of_union: [[@LINE+1]]: uninitialised data is stored at offset 1028 of out
    out[64 + ID].large[0] = WRONG ? t.large[1] : t.small;
}

kernel void fine_padding_by_words(global int *out)
{
    Padded p;
    Aligned a;
    p.a = 1, p.b = 2, p.c = 3, p.d = a.a = 4;
    for (int i = 0; i < 6; i++) {
        int word = ((int *)&p)[i];
        out[10 * ID + i] = word;
    }
    for (int i = 0; i < 4; i++)
        out[10 * ID + 6 + i] = ((int *)&a)[i];
}

kernel void fine_vectors_copied_at_once(global float3 *out)
{
    local float3 all[64];
    all[ID].x = all[ID].y = all[ID].z = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(out, all, 64, 0);
    wait_group_events(1, &done);
}

kernel void fine_overflow(global int *out)
{
    out[ID] = INT_MAX + (int)ID;
}

// Only the start of a long launch also runs before optimisation, but what the optimised code leaves
// in the outputs is found anywhere: here among padding.
// DEFINE: %{long} = wavesim run %s --kernel late --grid 20 --block 64 --no-buffers --arg out=i32:7680
// RUN: exits 1 %{long} --arg last=19 | FileCheck %s --check-prefix LATE
// RUN: %{long} --arg last=20 | FileCheck %s --check-prefix SAMPLE
// LATE: error: uninitialised data is stored at offset {{.*}} of out
// LATE: in @late, workgroup 19,0,0, wave 0, lane 0
// SAMPLE: note: unset variables and indices within structs were checked only at the start
__kernel void late(global Padded *out, int last)
{
    local Padded all[64];
    for (int i = 0; i < 8000; i++)
        continue;
    all[ID].a = all[ID].b = all[ID].c = 1;
    if (get_group_id(0) != last)
        all[ID].d = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = all[63 - ID];
}

// In IR, only data from unwritten memory counts, and not a literal undef.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.ll
// RUN: exits 1 wavesim run %t.ll --kernel from_local --block 64 | FileCheck %s --check-prefix IR
// RUN: wavesim run %t.ll --kernel late --block 64 --arg last=1
// RUN: wavesim run %t.ll --kernel fine_vectors_copied_at_once --block 64
// RUN: echo 'define amdgpu_kernel void @k(ptr %%p) { store i32 undef, ptr %%p  ret void }' | wavesim run -
// IR: note: it comes from offset 252 of @from_local.tile
