// An application's errors are reported once for each line, and it goes on as on a GPU.

// RUN: rm -rf %t && mkdir %t && cd %t && cc %S/Inputs/host.c -lOpenCL -o host

// RUN: wavesim exec --races --report clean.json -- ./host %s 128 64 add_one add_one handed_over > out 2> err
// RUN: FileCheck %s --check-prefix=CLEAN-OUT --match-full-lines --implicit-check-not={{.}} < out
// RUN: FileCheck %s --check-prefix=CLEAN --implicit-check-not=error < err
// CLEAN-OUT-COUNT-2: done, sum 8256
// CLEAN-OUT: done, sum 8128
// CLEAN: @add_one: ok: 2 launches, {{[0-9]+}} wave instructions
// CLEAN: @handed_over: ok: 1 launch,
// CLEAN: wavesim: 3 launches of 2 kernels: 2 ok, 0 with findings, 0 inconclusive

// The workgroup that is in bounds ends its work, and so do the launches that follow.
// RUN: exits 1 wavesim exec --report bounds.json -- ./host %s 192 64 add_one add_one add_one > out 2> err
// RUN: FileCheck %s --check-prefix=BOUNDS-OUT < out
// RUN: FileCheck %s --check-prefix=BOUNDS --implicit-check-not=error: < err
// BOUNDS-OUT-COUNT-3: done, sum 8256
kernel void add_one(global int *out, global const int *in)
{
    int i = get_global_id(0);
    // BOUNDS: .cl:[[#@LINE+6]]:{{[0-9]+}}: error: load of 4 bytes at offset 512 of in, which has 512 bytes [out-of-bounds]
    // BOUNDS: in @add_one, workgroup 2,0,0, wave 0, lane 0
    // BOUNDS-NEXT: in launch 1 of the program, with a grid of 3,1,1 and workgroups of 64,1,1
    // BOUNDS-NEXT: this line has it in 3 launches
    // BOUNDS-NEXT: replay: wavesim exec -- ./host {{.*}} 192 64 add_one add_one add_one
    // BOUNDS: 3 launches of 1 kernel: 0 ok, 1 with findings
    out[i] = in[i] + 1;
}

// RUN: python3 -c 'import json; r = json.load(open("bounds.json")); f = r["functions"][0]["findings"][0]; \
// RUN:   print(r["schema"], r["launches"], r["program_status"], f["kind"], f["kernel"], f["launch"], f["launches"], f["line"])' \
// RUN:   | FileCheck %s --check-prefix=JSON
// JSON: 1 3 0 out-of-bounds add_one 1 3 [[#@LINE-6]]

// RUN: wavesim exec -- ./host %s 128 128 racy
// RUN: exits 1 wavesim exec --races -- ./host %s 128 128 racy racy 2>&1 | FileCheck %s --check-prefix=RACE --implicit-check-not=error:
kernel void racy(global int *out, global const int *in)
{
    local int tile[128];
    int i = get_local_id(0);
    tile[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    // RACE: .cl:[[#@LINE+1]]:{{[0-9]+}}: error: store at offset 256 of @racy.tile races with another wave's load [data-race]
    tile[i] = in[i];
    // RACE: .cl:[[#@LINE+1]]:{{[0-9]+}}: note: the other load is here
    out[i] = tile[127 - i];
}

kernel void handed_over(global int *out, global const int *in)
{
    local int tile[64];
    int i = get_local_id(0);
    tile[i] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[63 - i];
}

// Two kernels with one faulty line are both faulty, and the line is shown once.
// RUN: exits 1 wavesim exec -- ./host %s 64 64 first second 2>&1 | FileCheck %s --check-prefix=SHARED --implicit-check-not=error:
static int quotient(int a, int b)
{
    // SHARED: .cl:[[#@LINE+1]]:{{[0-9]+}}: error: {{.*}}zero{{.*}} [undefined-behaviour]
    return a / b;
}

// SHARED: @second: finding
// SHARED-NEXT: note: it too has the error that is shown for @first
// SHARED: 2 with findings
kernel void first(global int *out, global const int *in)
{
    out[get_global_id(0)] = quotient(100, in[get_global_id(0)]);
}

kernel void second(global int *out, global const int *in)
{
    out[get_global_id(0)] = quotient(200, in[get_global_id(0)]);
}

// RUN: exits 1 wavesim exec -- ./host %s 64 64 writes_input 2>&1 | FileCheck %s --check-prefix=INPUT
kernel void writes_input(global int *out, global int *in)
{
    // INPUT: .cl:[[#@LINE+1]]:{{[0-9]+}}: error: store to in, which is constant
    in[get_global_id(0)] = 0;
}

// The optimizer hides this one.
// RUN: exits 1 wavesim exec -- ./host %s 64 64 unset 2>&1 | FileCheck %s --check-prefix=UNSET
// RUN: exits 1 env LINKS=1 wavesim exec -- ./host %s 64 64 unset 2>&1 | FileCheck %s --check-prefix=UNSET
kernel void unset(global int *out, global const int *in)
{
    int i = get_global_id(0), sum;
    if (in[i] > 5)
        sum = 1;
    // UNSET: .cl:[[#@LINE+1]]:{{[0-9]+}}: error: {{.*}} [uninitialised]
    out[i] = sum;
}

// RUN: exits 1 wavesim exec -- ./host %s 64 64 asserts add_one > out 2> err
// RUN: FileCheck %s --check-prefix=TRAP-OUT < out
// RUN: FileCheck %s --check-prefix=TRAP < err
// TRAP-OUT: failed
// TRAP-OUT-NEXT: done, sum 2080
kernel void asserts(global int *out, global const int *in)
{
    // TRAP: .cl:[[#@LINE+1]]:{{[0-9]+}}: error: an assertion fails [trap]
    assert(in[get_global_id(0)] < 10);
}

// RUN: exits 1 wavesim exec -- ./host %s 64 64 greedy 2>&1 | FileCheck %s --check-prefix=GREEDY
// GREEDY: failed, sum 0
// GREEDY: error: a workgroup needs 80000 bytes of local memory, but gfx900 has 65536
kernel void greedy(global int *out, global const int *in)
{
    local int tile[20000];
    tile[in[get_global_id(0)]] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[in[0]];
}

// RUN: exits 3 wavesim exec --max-steps 1000 -- ./host %s 64 64 spins 2>&1 | FileCheck %s --check-prefix=SPINS
// SPINS: failed
// SPINS: @spins: inconclusive: launch 1: a wave did not end within 1000 steps
kernel void spins(volatile global int *out, global const int *in)
{
    while (!out[0])
        continue;
}

// What was found before a crash is reported, and the status is the program's.
// RUN: exits 134 wavesim exec -- ./host %s 192 64 add_one abort 2>&1 | FileCheck %s --check-prefix=CRASH
// CRASH: [out-of-bounds]
// CRASH: wavesim: the program was ended by a signal (Aborted)

// RUN: wavesim exec -- ./host %s 2 2 prints 2> err | FileCheck %s --check-prefix=PRINTS
// PRINTS: item 0
// PRINTS-NEXT: item 1
// PRINTS-NEXT: done
kernel void prints(global int *out, global const int *in)
{
    printf("item %d\n", in[get_global_id(0)]);
}

// RUN: wavesim exec -- ./host %s 2 2 prints_nul 2> err | tr '\0' @ | FileCheck %s --check-prefix=NUL
// NUL: <@><@>done
kernel void prints_nul(global int *out, global const int *in)
{
    printf("<%c>", 0);
}

// RUN: wavesim exec -- ./host %s 64 64 in_place 2>&1 | FileCheck %s --check-prefix=RESTRICT -DKIND=warning
// RUN: exits 1 wavesim exec --checker restrict -- ./host %s 64 64 in_place 2>&1 | FileCheck %s --check-prefix=RESTRICT -DKIND=error
// RESTRICT: [[KIND]]: {{.*}} is a restrict parameter of double_up
static void double_up(global int *restrict to, global const int *restrict from)
{
    *to = 2 * *from;
}

kernel void in_place(global int *out, global const int *in)
{
    double_up(&out[get_global_id(0)], &out[get_global_id(0)]);
}
