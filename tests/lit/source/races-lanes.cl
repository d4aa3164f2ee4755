// The lanes of one wave race in each kernel, and with -DFIXED they do not.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.racy.ll
// RUN: wavesim rewrite %s -DFIXED --passes legalize-lane-select -o %t.fixed.ll
// RUN: wavesim rewrite %s -DFIXED -O0 --passes legalize-lane-select -o %t.plain.ll
// DEFINE: %{kernel} = none
// DEFINE: %{options} = --races --strict --block 64 --arg out=i32:256:iota --kernel %{kernel}
// DEFINE: %{try} = wavesim run %t.fixed.ll %{options} && wavesim run %t.plain.ll %{options} && \
// DEFINE:   exits 1 wavesim run %t.racy.ll %{options} | FileCheck %s --check-prefix
#ifdef FIXED
#define IF_FIXED(fixed, racy) fixed
#else
#define IF_FIXED(fixed, racy) racy
#endif
#define LANE get_local_id(0)

// All lanes store one value here, so only the load shows the race.
// REDEFINE: %{kernel} = lost_update
// RUN: %{try} LOST
// LOST: error: store at offset 0 of {{.*}} races with another lane's load [data-race]
// LOST: wave 0, lane 0
// LOST: the other load is here, in workgroup 0,0,0, wave 0, lane 62
kernel void lost_update(global int *out)
{
    IF_FIXED(atomic_inc(out + LANE % 2), ++out[LANE % 2]);
}

// REDEFINE: %{kernel} = one_instruction
// RUN: %{try} STORES
// STORES: error: store at offset 0 of {{.*}} races with another lane's store
kernel void one_instruction(global int *out)
{
    out[LANE / 2] = IF_FIXED(LANE / 2, LANE) + 100;
}

// REDEFINE: %{kernel} = hand_off
// RUN: %{try} HAND
kernel void hand_off(global int *out)
{
    // HAND: races-lanes.cl:[[@LINE+5]]:{{.*}} error: load at {{.*}} races with another lane's store
    // HAND: races-lanes.cl:[[@LINE+2]]:{{.*}} note: the other store is here
    // HAND: no wave barrier or fence stands between the two
    out[LANE] = 1000;
    IF_FIXED(sub_group_barrier(CLK_GLOBAL_MEM_FENCE), );
    out[64 + LANE] = out[LANE ^ 1];
}

#define EXCHANGE(name, between)                                                                    \
    kernel void name(global int *out)                                                              \
    {                                                                                              \
        local int shared[64];                                                                      \
        shared[LANE] = out[LANE];                                                                  \
        between;                                                                                   \
        out[64 + LANE] = shared[LANE ^ 1];                                                         \
    }

// REDEFINE: %{kernel} = wave_barrier
// RUN: %{try} READ
// A cross-lane operation does not order a store.
// READ: error: load at {{.*}} races with another lane's store
EXCHANGE(wave_barrier, IF_FIXED(__builtin_amdgcn_wave_barrier(),
                                out[128 + LANE] = __builtin_amdgcn_readfirstlane(LANE)))

// REDEFINE: %{kernel} = wait
// RUN: %{try} READ
EXCHANGE(wait, IF_FIXED(__builtin_amdgcn_s_waitcnt(0), __builtin_amdgcn_s_sleep(1)))

// REDEFINE: %{kernel} = schedule
// RUN: %{try} READ
EXCHANGE(schedule, IF_FIXED(__builtin_amdgcn_sched_barrier(0), ))

// REDEFINE: %{kernel} = clobber
// RUN: %{try} READ
EXCHANGE(clobber, IF_FIXED(__asm__("" ::: "memory"), __asm__("")))

// REDEFINE: %{kernel} = fence_scope
// RUN: %{try} SCOPE
// SCOPE: note: this fence has singlethread scope, which leaves out the other lane
EXCHANGE(fence_scope, __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, IF_FIXED("wavefront", "singlethread")))

// REDEFINE: %{kernel} = fence_space
// RUN: %{try} SPACE
// SPACE: note: this fence orders only global memory, and @fence_space.shared is in local memory
EXCHANGE(fence_space, IF_FIXED(mem_fence(CLK_LOCAL_MEM_FENCE), ); mem_fence(CLK_GLOBAL_MEM_FENCE))

// REDEFINE: %{kernel} = fence_of_some
// RUN: %{try} SOME
// SOME: note: lane 32 does not pass this wave barrier
EXCHANGE(fence_of_some, if (LANE < IF_FIXED(64, 32)) __builtin_amdgcn_wave_barrier())

// REDEFINE: %{kernel} = acquire
// RUN: %{try} READ
EXCHANGE(acquire, atomic_fetch_add_explicit((global atomic_int *)out + 200, 1,
                                            IF_FIXED(memory_order_seq_cst, memory_order_relaxed)))

// REDEFINE: %{kernel} = reduce
// RUN: %{try} READ
kernel void reduce(global int *out)
{
    global IF_FIXED(volatile, ) int *sums = out;
    for (int span = 32; span; span /= 2)
        if (LANE < span)
            sums[LANE] += sums[LANE + span];
}

// REDEFINE: %{kernel} = half_volatile
// RUN: %{try} HALF
// HALF: volatile load at {{.*}} races with another lane's store
kernel void half_volatile(global int *out)
{
    IF_FIXED(atomic_xchg(out + LANE, 1000), out[LANE] = 1000);
    out[64 + LANE] = ((global volatile int *)out)[LANE ^ 1];
}

// REDEFINE: %{kernel} = assembly
// RUN: %{try} READ
kernel void assembly(global int *out)
{
    IF_FIXED(__asm__("global_store_dword %0, %1, off" ::"v"(out + LANE), "v"(9)), out[LANE] = 9);
    out[64 + LANE] = out[LANE ^ 1];
}

// A lane may read, overwrite and store again a value that it stored together with others.
// REDEFINE: %{kernel} = one_value
// RUN: %{try} READ
kernel void one_value(global int *out)
{
    if (LANE < IF_FIXED(64, 63))
        out[out[255] - 255] = 6;
    *out = 7 + IF_FIXED(0, (LANE == 63));
    out[64 + LANE] = out[out[254] - 254];
    *out = 7;
}

typedef struct {
    char tag;
    int value;
} Padded;

// REDEFINE: %{kernel} = padding
// RUN: %{try} PADDING
// PADDING: races with another lane's store
kernel void padding(global Padded *out)
{
    Padded same;
    same.tag = 1;
    same.value = IF_FIXED(2, LANE);
    *out = same;
}

// The store needs the values of all loads.
// REDEFINE: %{kernel} = after_reduction
// RUN: %{try} WRITE
// WRITE: error: store at {{.*}} races with another lane's load
kernel void after_reduction(global int *out)
{
    int value = out[LANE ^ 1];
    out[LANE] = IF_FIXED(sub_group_reduce_add(value), value + 100);
}

// One lane overwrites what others have loaded. That is a warning if they meet in between, and an
// error if the two lie on different sides of a branch.
// RUN: wavesim run %t.fixed.ll --races --block 64 --arg out=i32:256:iota --kernel overwrite | FileCheck %s --check-prefix STEP
// RUN: wavesim run %t.plain.ll --races --block 64 --arg out=i32:256:iota --kernel overwrite | FileCheck %s --check-prefix STEP
// RUN: exits 1 wavesim run %t.racy.ll --races --block 64 --arg out=i32:256:iota --kernel overwrite
// STEP: warning: store at offset 0 of {{.*}} races with another lane's load
// STEP: the wave runs the load first
kernel void overwrite(global int *out)
{
    int step = out[LANE + 128] - 128;
    if (step)
        out[64 + LANE] = out[LANE - 1];
    IF_FIXED(if (out[LANE + 192] == 192), else) *out = 9;
}

// With a barrier of the wrong kind it is an error.
// REDEFINE: %{kernel} = overwrite_after_barrier
// RUN: %{try} WRITE
// RUN: exits 1 wavesim run %t.racy.ll --races --block 64 --kernel %{kernel} --arg out=i32:256:iota
kernel void overwrite_after_barrier(global int *out)
{
    out[64 + LANE] = *out;
    barrier(IF_FIXED(CLK_GLOBAL_MEM_FENCE, CLK_LOCAL_MEM_FENCE));
    if (LANE == 0)
        *out = 9;
}

// Volatile does not order the lanes of one instruction. A kernel may mean that, so it is a warning.
// REDEFINE: %{kernel} = election
// RUN: %{try} ELECTION
// RUN: wavesim run %t.racy.ll --races --block 64 --kernel election | grep 'warning: .*data-race'
// ELECTION: volatile store at offset 0 of {{.*}} races with another lane's volatile store
// ELECTION: the lanes store different values in one instruction
kernel void election(global volatile int *out)
{
    *out = IF_FIXED(0, LANE) + 5;
}

// REDEFINE: %{kernel} = volatile_update
// RUN: %{try} UPDATE
// UPDATE: the lanes load and store in step, so their updates count as one
kernel void volatile_update(global volatile int *out)
{
    *out = IF_FIXED(out[1], *out) + 1;
}

// Machine code has lost its wave barriers, so only collisions show there.
// RUN: wavesim run %t.fixed.ll --backend --races --strict --block 64 --kernel wave_barrier | FileCheck %s --check-prefix MACHINE
// MACHINE: note: machine code shows no wave barriers or fences, so {{.*}} were not checked
// RUN: wavesim run %t.fixed.ll --backend --races --strict --block 64 --kernel one_instruction
// RUN: wavesim run %t.racy.ll --backend --races --block 64 --kernel one_instruction | grep "warning: .*another lane's store"

// A compiler is not held to the order of lanes.
// RUN: wavesim diff %t.racy.ll --kernel lost_update --passes instcombine --runs 2 | not grep -e 'error:' -e warning:
