// An index past an array that is only part of its object. With -DFIXED the same kernels have none,
// and those whose names start with "fine" never have.
// RUN: python3 %S/Inputs/errors_by_kernel.py %s --block 4 --arg out=i32:256 | FileCheck %s

// IR allows such an index, so only `run` of the source objects.
// RUN: wavesim rewrite %s -O0 --passes legalize-lane-select -o %t.ll
// RUN: wavesim run %t.ll --kernel member --block 4 --arg out=i32:256
// RUN: wavesim diff %s -O0 --kernel member --block 4 --passes 'default<O2>' | FileCheck %s --check-prefix DIFF
// DIFF: 1 ok, 0 with findings, 0 inconclusive
#ifdef FIXED
#define WRONG 0
#else
#define WRONG 1
#endif
#define ID (int)get_local_id(0)

typedef struct { int a[4], b[4], c; } S;
typedef struct { S all[4]; int end; } Outer;
typedef struct { int one[1], count, items[1]; } Trailing;
typedef struct { int count, items[]; } Flexible;
typedef union { int few[2], many[8]; } Union;

kernel void member(global S *out)
{
    // CHECK: member: [[@LINE+1]]: store at index 4 of an array of 4 in struct S [out-of-bounds]
    out->a[ID + WRONG] = 7;
}

kernel void below(global int *out)
{
    S s = {0};
    // CHECK: below: [[@LINE+1]]: load at index -1 of an array of 4 in struct S
    out[ID] = *(s.b + (ID - WRONG));
}

kernel void constant_index(global int *out)
{
    local S s;
    // CHECK: constant_index: [[@LINE+1]]: store at index 4 of an array of 4 in struct S
    s.a[3 + WRONG] = 1;
}

kernel void atomic(global S *out)
{
    // CHECK: atomic: [[@LINE+1]]: atomic at index 4 of an array of 4 in struct S
    atomic_inc(&out->b[ID + WRONG]);
}

kernel void outer_index(global Outer *out)
{
    // CHECK: outer_index: [[@LINE+1]]: store at index 4 of an array of 4 in struct Outer
    out->all[ID + WRONG].a[0] = 1;
}

kernel void copy(global Outer *out)
{
    // CHECK: copy: [[@LINE+1]]: load at index 4 of an array of 4 in struct Outer
    out[1].all[ID] = out->all[ID + WRONG];
}

kernel void row(global int *out)
{
    local int tile[4][4];
    // CHECK: row: [[@LINE+1]]: store at index 4 of a row of 4
    tile[ID / 2][ID + WRONG] = 1;
}

kernel void through_pointer(global S *out)
{
    global int *element = &out->a[ID + WRONG];
    // CHECK: through_pointer: [[@LINE+2]]: store at index 4 of an array of 4 in struct S
    if (ID > 1)
        *element = 7;
}

global int *element_of(global S *s, int i) { return &s->a[i]; }

kernel void through_accessor(global S *out)
{
    out->c = element_of(out, 4) - element_of(out, 0);
    // CHECK: through_accessor: [[@LINE+1]]: store at index 4 of an array of 4 in struct S
    *element_of(out, ID + WRONG) = 7;
}

kernel void one_element(global Trailing *out)
{
    out->items[ID] = 1;
    // CHECK: one_element: [[@LINE+1]]: store at index 1 of an array of 1 in struct Trailing
    out->one[ID * WRONG] = 1;
}

kernel void fine_flexible(global Flexible *out)
{
    out->items[ID + 8] = 1;
}

kernel void fine_union(global Union *out)
{
    local Union shared;
    Union own;
    out->few[ID] = shared.few[ID] = own.few[ID] = 1;
}

kernel void fine_end_pointer(global S *out)
{
    for (global int *at = out[ID].a; at != &out[ID].a[4]; at++)
        *at = 1;
    global int *last = &out[ID].b[4], *next = &out->a[ID + 1];
    last--;
    if (ID < 3)
        *next = *last;
    (&out[ID].b[4])[-1] = (out[ID].a + 4)[-2];
}

kernel void fine_flattened(global int *out)
{
    local int tile[4][4];
    (&tile[0][0])[4 * ID] = ((local int *)tile)[4 * ID + 1] = *(tile[0] + (4 * ID + 2)) = 1;
}
