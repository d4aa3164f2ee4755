// Memory that is written, and reached both through a restrict pointer and otherwise.
// RUN: python3 %S/Inputs/errors_by_kernel.py %s --block 64 --arg out=i32:256 | FileCheck %s
#ifdef FIXED
#define WRONG 0
#else
#define WRONG 1
#endif
#define ID get_local_id(0)

void add(global int *restrict to, global const int *restrict a, global const int *restrict b)
{
    // CHECK: in_place: [[@LINE+2]]: to is a restrict parameter of add, but memory that is written through to was read through a [undefined-behaviour]
    // CHECK-NEXT: [[@LINE+1]]: it was read here, at offset 0 of out
    to[ID] = a[ID] + b[ID];
}

// The twin reads the same memory through two pointers, and writes another part of the buffer.
kernel void in_place(global int *out)
{
    add(out + (WRONG ? 0 : 64), out, WRONG ? out + 128 : out);
}

int set_and_get(int *restrict to, int *from)
{
    int *copy = to;
    *copy = 1;
    // CHECK: with_plain_pointer: [[@LINE+2]]: to is a restrict parameter of set_and_get, but memory that is read through from was written through to
    // CHECK-NEXT: [[@LINE-2]]: it was written here, at offset 0 of pair
    return *from + *to;
}

kernel void with_plain_pointer(global int *out)
{
    int pair[2] = {0};
    out[ID] = set_and_get(pair, pair + !WRONG);
}

// The promise ends with the call.
kernel void fine_in_turn(global int *out)
{
    add(out, out + 64, out + 64);
    add(out + 64, out, out);
}

// A kernel's parameters hold for all its work-items, in IR too.
// DEFINE: %{run} = wavesim run --kernel reverse --block 64 --no-buffers --arg in=i32:128
// RUN: exits 1 %{run} %s --arg out=in --arg start=0 | FileCheck %s --check-prefix KERNEL
// RUN: %{run} %s --arg out=in --arg start=64
// RUN: %{run} %s --arg out=i32:64 --arg start=0
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.ll
// RUN: exits 1 %{run} %t.ll --arg out=in --arg start=0 | FileCheck %s --check-prefix IR
// IR: error: out is a noalias parameter of reverse
__kernel void reverse(global int *restrict out, global const int *restrict in, int start)
{
    int value = in[63 - ID];
    barrier(CLK_GLOBAL_MEM_FENCE);
    // KERNEL: restrict.cl:[[@LINE+3]]:{{.*}} error: out is a restrict parameter of reverse, but memory that is written through out was read through in
    // KERNEL: restrict.cl:[[@LINE-3]]:{{.*}} note: it was read here
    // KERNEL-NOT: error:
    out[start + ID] = value;
}

// Calls are checked for a limited time, unless the checker is asked for.
// DEFINE: %{long} = wavesim run %s --kernel late --grid 1000 --block 64 --no-buffers --arg out=i32:128000
// RUN: %{long} | FileCheck %s --check-prefix LIMIT
// RUN: exits 1 %{long} -O0 --checker restrict | FileCheck %s --check-prefix WHOLE
// LIMIT: note: restrict parameters were checked only at the start of this launch
// WHOLE: in @late, workgroup 999,0,0
__kernel void late(global int *out)
{
    out += 128 * get_group_id(0);
    add(out, out + 64, get_group_id(0) == 999 ? out : out + 64);
}

// Memory that is only read cannot clash, so there is nothing to check, unless arguments share it.
// DEFINE: %{copy} = wavesim run %s --kernel copy --grid 3000 --block 64 --no-buffers --arg out=i32:64
// RUN: %{copy} --arg in=i32:64 | not grep 'restrict parameters'
// RUN: exits 1 %{copy} --arg in=out | FileCheck %s --check-prefix SHARED
// SHARED: error: from is a restrict parameter of move
void move(global int *to, global const int *restrict from)
{
    to[ID] = from[ID] + 1;
}

__kernel void copy(global int *out, global const int *in)
{
    move(out, in);
}

// A variable that first has the input may be given the output, also through its address.
// DEFINE: %{turn} = exits 1 wavesim run %s --block 64 --arg out=i32:64 --arg in=i32:64 --kernel
// RUN: %{turn} assigned | FileCheck %s --check-prefix SHARED
// RUN: %{turn} assigned_by_address | FileCheck %s --check-prefix SHARED
__kernel void assigned(global int *out, global const int *in)
{
    for (int i = 0; i < 2; i++, in = out)
        move(out, in);
}

__kernel void assigned_by_address(global int *out, global const int *in)
{
    global const int **place = &in;
    *place = out;
    move(out, in);
}
