// Each kernel has a barrier, fence or atomic that is too narrow, and with -DFIXED does not.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.racy.ll
// RUN: wavesim rewrite %s -DFIXED --passes legalize-lane-select -o %t.fixed.ll
// RUN: wavesim rewrite %s -DFIXED -O0 --passes legalize-lane-select -o %t.plain.ll
// IR that still calls the built-ins gets their flags too.
// RUN: clang -target amdgcn-amd-amdhsa -cl-std=CL2.0 -nogpulib -O2 -gline-tables-only -S -emit-llvm %s -o %t.racy-calls.ll
// RUN: clang -target amdgcn-amd-amdhsa -cl-std=CL2.0 -nogpulib -O2 -DFIXED -S -emit-llvm %s -o %t.calls.ll
// DEFINE: %{kernel} = none
// DEFINE: %{options} = --races --grid 3 --block 128 --arg 0=i32:1024 --kernel %{kernel}
// DEFINE: %{try} = wavesim run %t.fixed.ll %{options} && wavesim run %t.plain.ll %{options} && \
// DEFINE:   exits 1 wavesim run %t.racy.ll %{options} | FileCheck %s --check-prefix
// DEFINE: %{try-calls} = wavesim run %t.calls.ll %{options} && \
// DEFINE:   exits 1 wavesim run %t.racy-calls.ll %{options} | FileCheck %s --check-prefix
#ifdef FIXED
#define IF_FIXED(fixed, racy) fixed
#else
#define IF_FIXED(fixed, racy) racy
#endif
#define ID get_local_id(0)
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE
#define FENCE(order, scope) atomic_work_item_fence(GLOBAL, memory_order_##order, scope)
#define DEVICE memory_scope_device
#define GROUP memory_scope_work_group
#define FLAG ((global atomic_int *)out + 1000)

// REDEFINE: %{kernel} = local_memory
// RUN: %{try} LOCAL
// RUN: %{try-calls} LOCAL
// RUN: exits 1 wavesim run %s -O0 %{options} | FileCheck %s --check-prefix LOCAL
// RUN: exits 1 wavesim run %t.racy.ll %{options} --json | json-get functions.0.findings.0.notes.2.message | grep 'only global'
kernel void local_memory(global int *out)
{
    local int tile[128];
    // LOCAL: races-scopes.cl:[[@LINE+5]]:{{.*}} error: load at {{.*}} races with another wave's store
    // LOCAL: races-scopes.cl:[[@LINE+2]]:{{.*}} note: the other store is here
    // LOCAL: races-scopes.cl:[[@LINE+2]]:{{.*}} note: this barrier orders only global memory, and @local_memory.tile is in local memory
    tile[ID] = ID;
    barrier(IF_FIXED(LOCAL, GLOBAL));
    out[get_global_id(0)] = tile[127 - ID];
}

#define EXCHANGE(name, between)                                                                    \
    kernel void name(global int *out)                                                              \
    {                                                                                              \
        out[get_global_id(0)] = 1;                                                                 \
        between;                                                                                   \
        out[512 + get_global_id(0)] = out[get_global_id(0) ^ 64];                                  \
    }

// REDEFINE: %{kernel} = global_memory
// RUN: %{try} GLOBAL
// GLOBAL: note: this {{barrier|fence}} orders only local memory, and {{.*}} is in global memory
EXCHANGE(global_memory, work_group_barrier(IF_FIXED(LOCAL | GLOBAL, LOCAL)))

// A fence releases, but the other wave must also acquire.
// REDEFINE: %{kernel} = no_acquire
// RUN: %{try} GLOBAL
// RUN: %{try-calls} GLOBAL
EXCHANGE(no_acquire, write_mem_fence(GLOBAL); barrier(LOCAL); read_mem_fence(IF_FIXED(GLOBAL, LOCAL)))

// REDEFINE: %{kernel} = no_flags
// RUN: %{try} FLAGS
// FLAGS: note: this barrier orders no memory
EXCHANGE(no_flags, barrier(IF_FIXED(GLOBAL, 0)))

// REDEFINE: %{kernel} = barrier_scope
// RUN: %{try} BARRIER
// BARRIER: note: this barrier has wavefront scope, which leaves out the other wave
EXCHANGE(barrier_scope, work_group_barrier(GLOBAL, IF_FIXED(GROUP, memory_scope_sub_group)))

// REDEFINE: %{kernel} = bare_barrier
// RUN: %{try} BARE
// RUN: wavesim run %t.fixed.ll %{options} | grep 'a barrier without fences was taken to order all memory'
// RUN: wavesim run %t.fixed.ll %{options} --kernel global_memory | not grep 'without fences'
// BARE: races with another wave's load
EXCHANGE(bare_barrier, IF_FIXED(__builtin_amdgcn_s_barrier(), sub_group_barrier(GLOBAL)))

// REDEFINE: %{kernel} = atomic_groups
// RUN: %{try} GROUPS
// GROUPS: error: atomic at {{.*}} races with another workgroup's atomic
// GROUPS: note: this atomic has workgroup scope, which leaves out the other workgroup
kernel void atomic_groups(global int *out)
{
    atomic_fetch_add_explicit(FLAG + IF_FIXED(get_group_id(0), 0), 1, memory_order_relaxed, GROUP);
}

// One narrow atomic is remembered among many wide ones.
// REDEFINE: %{kernel} = one_narrow
// RUN: %{try} GROUPS
kernel void one_narrow(global int *out)
{
    if (get_global_id(0) == 0)
        atomic_fetch_add_explicit(FLAG, 1, memory_order_relaxed, IF_FIXED(DEVICE, GROUP));
    atomic_fetch_add_explicit(FLAG, 1, memory_order_relaxed, DEVICE);
    atomic_fetch_or_explicit(FLAG, 1, memory_order_relaxed, memory_scope_all_svm_devices);
}

// REDEFINE: %{kernel} = atomic_waves
// RUN: %{try} WAVES
// WAVES: note: this atomic has wavefront scope, which leaves out the other wave
kernel void atomic_waves(global int *out)
{
    atomic_fetch_add_explicit(FLAG + get_global_id(0) / IF_FIXED(64, 128), 1, memory_order_relaxed,
                              memory_scope_sub_group);
}

// The last workgroup to finish reads the results of all, and resets the counter.
#define LAST_GROUP(name, qualifier, before, after)                                                 \
    kernel void name(global int *out)                                                              \
    {                                                                                              \
        local bool is_last;                                                                        \
        global qualifier int *results = out;                                                       \
        results[get_global_id(0)] = 1;                                                             \
        before;                                                                                    \
        barrier(LOCAL | GLOBAL);                                                                   \
        if (ID == 0)                                                                               \
            is_last = atomic_inc(out + 1000) == get_num_groups(0) - 1;                             \
        barrier(LOCAL | GLOBAL);                                                                   \
        after;                                                                                     \
        if (is_last)                                                                               \
            out[512 + ID] = results[ID] + results[255 - ID];                                       \
        if (is_last && ID == 0)                                                                    \
            out[1000] = 0;                                                                         \
    }

// REDEFINE: %{kernel} = no_device_release
// RUN: %{try} HIDDEN
// HIDDEN: error: load at {{.*}} races with another workgroup's store
// HIDDEN: note: this barrier has workgroup scope, which leaves out the other workgroup
// HIDDEN: between workgroups, both sides need a fence of agent (device) scope
LAST_GROUP(no_device_release, , IF_FIXED(FENCE(release, DEVICE), ), FENCE(acquire, DEVICE))

// REDEFINE: %{kernel} = no_device_acquire
// RUN: %{try} HIDDEN
LAST_GROUP(no_device_acquire, , FENCE(release, DEVICE), IF_FIXED(FENCE(acquire, DEVICE), ))

// REDEFINE: %{kernel} = narrow_release
// RUN: %{try} NARROW
// NARROW: note: this fence has workgroup scope, which leaves out the other workgroup
LAST_GROUP(narrow_release, , FENCE(release, IF_FIXED(DEVICE, GROUP)), FENCE(acquire, DEVICE))

// A volatile load needs no acquire, but it needs the release.
// REDEFINE: %{kernel} = volatile_results
// RUN: %{try} VOLATILE
// VOLATILE: error: volatile load at {{.*}} races with another workgroup's volatile store
LAST_GROUP(volatile_results, volatile, IF_FIXED(FENCE(release, DEVICE), ), )

// A barrier's fences do not make a flag of a volatile variable.
// REDEFINE: %{kernel} = volatile_waves
// RUN: %{try} STEP
// STEP: error: volatile {{.*}} races with another wave's volatile
kernel void volatile_waves(global int *out)
{
    local volatile int sums[128];
    sums[ID] = ID;
    barrier(LOCAL);
    sums[ID] += sums[ID ^ IF_FIXED(32, 64)];
}

// The first wave waits for the second.
#define MESSAGE(name, data, send, receive)                                                         \
    kernel void name(global int *out)                                                              \
    {                                                                                              \
        local int shared[3];                                                                       \
        size_t group = get_group_id(0);                                                            \
        global atomic_int *flag = FLAG + group;                                                    \
        if (ID == 64) {                                                                            \
            data[group] = out[16];                                                                 \
            send;                                                                                  \
        } else if (ID == 0) {                                                                      \
            receive;                                                                               \
            out[8 + group] = data[group];                                                          \
        }                                                                                          \
    }
#define SET(order) atomic_store_explicit(flag, 1, memory_order_##order, GROUP)
#define AWAIT(order) while (!atomic_load_explicit(flag, memory_order_##order, GROUP))

// The libraries give all but sequentially consistent atomics a one-as scope.
// REDEFINE: %{kernel} = atomic_space
// RUN: %{try} ATOMIC
// ATOMIC: note: this atomic orders only global memory, and @atomic_space.shared is in local memory
MESSAGE(atomic_space, shared, IF_FIXED(SET(seq_cst), SET(release)), AWAIT(seq_cst))

// REDEFINE: %{kernel} = fence_space
// RUN: %{try} FENCE
// FENCE: note: this fence orders only local memory
MESSAGE(fence_space, out, mem_fence(IF_FIXED(GLOBAL, LOCAL)); SET(relaxed), AWAIT(acquire))

// REDEFINE: %{kernel} = relaxed
// RUN: %{try} RELAXED
// RELAXED: note: this atomic releases the other store, but no acquire follows
MESSAGE(relaxed, out, SET(release), IF_FIXED(AWAIT(acquire), AWAIT(relaxed)))

// REDEFINE: %{kernel} = one_space
// RUN: %{try} ONE
// ONE: note: this fence has a one-as scope, so it orders local memory only with an atomic there
MESSAGE(one_space, shared,
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, IF_FIXED("workgroup", "workgroup-one-as"));
        SET(relaxed), AWAIT(seq_cst))
