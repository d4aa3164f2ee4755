// Each error of `run`. With -DFIXED the same kernels have none.
// DEFINE: %{run} = wavesim run %s --block 128 --arg out=i32:128 --kernel

// RUN: exits 1 %{run} overrun | FileCheck %s --check-prefix BOUNDS
// RUN: exits 1 %{run} overrun -O0 | FileCheck %s --check-prefix BOUNDS
// RUN: %{run} overrun -O0 -DFIXED
#ifdef FIXED
#define WRONG 0
#else
#define WRONG 1
#endif
kernel void overrun(global int *out)
{
    // BOUNDS: errors.cl:[[@LINE+4]]:{{.*}} error: store of 4 bytes at offset 512 of out, which has 512 bytes [out-of-bounds]
    // BOUNDS-NEXT: [[@LINE+3]] | {{ *}}out[get_global_id(0) + WRONG] = 1;
    // BOUNDS: in @overrun, workgroup 0,0,0, wave 1, lane 63
    // BOUNDS-NEXT: replay: wavesim run {{.*}}errors.cl {{.*}}--kernel overrun
    out[get_global_id(0) + WRONG] = 1;
}

// RUN: exits 1 %{run} in_library -O0 | FileCheck %s --check-prefix LIBRARY
// RUN: exits 1 %{run} in_library | FileCheck %s --check-prefix LIBRARY
kernel void in_library(global int *out)
{
    // LIBRARY: errors.cl:[[@LINE+1]]:5: error: atomic of 4 bytes at offset 512 of out
    atomic_add(out + get_global_id(0) + WRONG, 1);
}

// RUN: exits 1 %{run} unwritten | FileCheck %s --check-prefix UNWRITTEN
// RUN: %{run} unwritten -DFIXED
kernel void unwritten(global int *out)
{
    local int flags[128];
    size_t id = get_local_id(0);
    if (id != 70 || !WRONG)
        flags[id] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    // UNWRITTEN: errors.cl:[[@LINE+2]]:{{.*}} error: a branch rests on an uninitialised value [uninitialised]
    // UNWRITTEN: wave 0, lane 57
    if (flags[127 - id] & 1)
        out[id] = 1;
}

// RUN: exits 1 %{run} unwritten_index -O0 | FileCheck %s --check-prefix INDEX
// RUN: %{run} unwritten_index -O0 -DFIXED
kernel void unwritten_index(global int *out)
{
    int places[2];
    places[0] = get_local_id(0);
    // INDEX: errors.cl:[[@LINE+1]]:{{.*}} error: an address rests on an uninitialised value
    out[places[WRONG] & 127] = 1;
}

// RUN: exits 1 %{run} overflow -O0 | FileCheck %s --check-prefix POISON
// RUN: %{run} overflow -O0 -DFIXED
kernel void overflow(global int *out)
{
    int sum = INT_MAX - 127 + WRONG + (int)get_local_id(0);
    // POISON: errors.cl:[[@LINE+2]]:{{.*}} error: a branch rests on poison [poison]
    // POISON: wave 1, lane 63
    if (sum > 0)
        out[get_local_id(0)] = 1;
}

// RUN: exits 1 %{run} partial_barrier | FileCheck %s --check-prefix BARRIER
// RUN: exits 1 %{run} partial_barrier -O0 | FileCheck %s --check-prefix BARRIER
// RUN: %{run} partial_barrier -O0 -DFIXED
kernel void partial_barrier(global int *out)
{
    // BARRIER: errors.cl:[[@LINE+2]]:9: error: only part of the workgroup reaches this barrier: lane 36 of wave 1 is not active
    if (get_local_id(0) < (WRONG ? 100 : 128))
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = 1;
}

// All calls of barrier() share one instruction at -O0.
// RUN: exits 1 %{run} two_barriers -O0 | FileCheck %s --check-prefix TWO
// RUN: %{run} two_barriers -O0 -DFIXED
kernel void two_barriers(global int *out)
{
    // TWO: errors.cl:[[@LINE+2]]:9: error: {{.*}} lane 0 of wave 1 waits at another
    if (get_local_id(0) < (WRONG ? 64 : 128))
        barrier(CLK_LOCAL_MEM_FENCE);
    else
        barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_local_id(0)] = 1;
}

// RUN: exits 1 %{run} traps | FileCheck %s --check-prefix TRAP
// RUN: %{run} traps -DFIXED
kernel void traps(global int *out)
{
    // TRAP: errors.cl:[[@LINE+3]]:9: error: the kernel traps [trap]
    // TRAP: wave 1, lane 63
    if (get_local_id(0) + WRONG == 128 + out[0])
        __builtin_trap();
}

// The optimizer takes an argument to be set in all lanes, and so lets all of them count.
// RUN: exits 1 %{run} passed_unset | FileCheck %s --check-prefix PASSED
// RUN: %{run} passed_unset -DFIXED
// PASSED: error:
// PASSED: note: the run has no error before optimisation
__attribute__((noinline)) int broadcast(int value) { return sub_group_broadcast(value, 0); }

kernel void passed_unset(global int *out)
{
    int value;
    if (!WRONG)
        value = 0;
    if (get_sub_group_local_id() == 0)
        value = atomic_inc(out);
    out[64 + broadcast(value)] = 1;
}
