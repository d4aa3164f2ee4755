// Each kernel races, and with -DFIXED does not.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.racy.ll
// RUN: wavesim rewrite %s -DFIXED --passes legalize-lane-select -o %t.fixed.ll
// RUN: wavesim rewrite %s -DFIXED -O0 --passes legalize-lane-select -o %t.plain.ll
// DEFINE: %{kernel} = none
// DEFINE: %{options} = --races --grid 3 --block 128 --arg out=i32:1024 --kernel %{kernel}
// DEFINE: %{try} = wavesim run %t.fixed.ll %{options} && wavesim run %t.plain.ll %{options} && \
// DEFINE:   exits 1 wavesim run %t.racy.ll %{options} | FileCheck %s --check-prefix
#ifdef FIXED
#define IF_FIXED(fixed, racy) fixed
#else
#define IF_FIXED(fixed, racy) racy
#endif
#define FENCE(order) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, memory_scope_device)
#define FLAG ((global atomic_int *)out + 1000)

// REDEFINE: %{kernel} = exchange
// RUN: %{try} EXCHANGE
// RUN: exits 1 wavesim run %s -O0 %{options} | FileCheck %s --check-prefix EXCHANGE
kernel void exchange(global int *out)
{
    local int shared[128];
    size_t id = get_local_id(0);
    shared[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    // EXCHANGE: races.cl:[[@LINE+4]]:{{.*}} error: store at offset 256 of @exchange.shared races with another wave's load [data-race]
    // EXCHANGE: in @exchange, workgroup 0,0,0, wave 1, lane 0
    // EXCHANGE: races.cl:[[@LINE+4]]:{{.*}} note: the other load is here, in workgroup 0,0,0, wave 0, lane 63
    // EXCHANGE-NOT: error:
    shared[id] = id + 1;
    IF_FIXED(barrier(CLK_LOCAL_MEM_FENCE), );
    out[get_global_id(0)] = shared[get_local_size(0) - 1 - id];
}

// A barrier does not order workgroups.
// REDEFINE: %{kernel} = count
// RUN: %{try} COUNT
// COUNT: races with another workgroup's store
kernel void count(global int *out)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        IF_FIXED(atomic_inc(out), ++*out);
}

// REDEFINE: %{kernel} = read_counter
// RUN: %{try} MIXED
// MIXED: error: atomic at {{.*}} races with another wave's load
kernel void read_counter(global int *out)
{
    atomic_inc(out + get_group_id(0));
    IF_FIXED(barrier(CLK_GLOBAL_MEM_FENCE), );
    out[8 + get_global_id(0)] = out[get_group_id(0)];
}

// REDEFINE: %{kernel} = same_value
// RUN: %{try} SAME
// SAME: error: store at offset 0 of {{.*}} races with another workgroup's store
kernel void same_value(global int *out)
{
    *out = IF_FIXED(1, get_group_id(0));
}

// REDEFINE: %{kernel} = bytes
// RUN: %{try} BYTES
// BYTES: races with another wave's store
kernel void bytes(global char *out)
{
    if (get_local_id(0) % 64 == 0)
        out[get_global_id(0) / IF_FIXED(64, 128)] = get_global_id(0) + 1;
}

// REDEFINE: %{kernel} = lock
// RUN: %{try} LOCK
// LOCK: races with another wave's store
kernel void lock(global int *out)
{
    if (get_local_id(0) % 64)
        return;
    while (atomic_exchange_explicit(FLAG, 1, memory_order_acquire))
        ;
    ++*out;
    atomic_store_explicit(FLAG, 0, IF_FIXED(memory_order_release, memory_order_relaxed));
}

// The first wave waits for the second.
// REDEFINE: %{kernel} = message
// RUN: %{try} MESSAGE
// MESSAGE: error: load at {{.*}} races with another wave's store
kernel void message(global int *out)
{
    size_t group = get_group_id(0);
    if (get_local_id(0) == 64) {
        out[group] = 7;
        FENCE(memory_order_release);
        atomic_store_explicit(FLAG + group, 1, memory_order_relaxed);
    } else if (get_local_id(0) == 0) {
        while (!atomic_load_explicit(FLAG + group, memory_order_relaxed))
            ;
        IF_FIXED(FENCE(memory_order_acquire), );
        out[8 + group] = out[group];
    }
}

// What is written after the release is not handed on.
// REDEFINE: %{kernel} = too_late
// RUN: %{try} LATE
// LATE: error: load at {{.*}} races with another workgroup's store
kernel void too_late(global int *out)
{
    if (get_global_id(0) == 0) {
        IF_FIXED(*out = 7, );
        atomic_store(FLAG, 1);
        IF_FIXED(, *out = 7);
    } else if (get_global_id(0) == 128 && atomic_load(FLAG)) {
        out[1] = *out;
    }
}

// The last workgroup to finish reads what all waves of the others wrote, and resets the counter.
// REDEFINE: %{kernel} = last_group
// RUN: %{try} LAST
// LAST: error: load at {{.*}} races with another workgroup's store
kernel void last_group(global int *out)
{
    local bool is_last;
    size_t id = get_local_id(0);
    IF_FIXED(out[get_global_id(0)] = 1, );
    FENCE(memory_order_release);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        is_last = atomic_inc(out + 1000) == get_num_groups(0) - 1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    FENCE(memory_order_acquire);
    IF_FIXED(, out[get_global_id(0)] = 1);
    if (is_last)
        out[512 + id] = out[127 - id] + out[255 - id];
    if (is_last && id == 64)
        out[1000] = 0;
}

// REDEFINE: %{kernel} = volatile_flag
// RUN: %{try} VOLATILE
// VOLATILE: races with another workgroup's store
kernel void volatile_flag(global int *out)
{
    global volatile int *flag = out + 1000;
    if (get_global_id(0) == 0) {
        *out = 7;
        IF_FIXED(FENCE(memory_order_release), );
        *flag = 1;
    } else if (get_global_id(0) == 128 && *flag) {
        FENCE(memory_order_acquire);
        out[1] = *out;
    }
}

// A compare-and-swap that fails only reads, in machine code too.
// REDEFINE: %{kernel} = failed_swap
// RUN: %{try} SWAP
// RUN: wavesim run %t.fixed.ll %{options} --backend --strict
// RUN: exits 1 wavesim run %t.racy.ll %{options} --backend --strict | FileCheck %s --check-prefix SWAP
// SWAP: atomic at offset 0 of {{.*}} races with another wave's load
kernel void failed_swap(global int *out)
{
    if (get_global_id(0) == 0)
        out[1] = *out;
    if (get_global_id(0) == 64)
        atomic_cmpxchg(out, IF_FIXED(7, 0), 9);
}

// Nor does it release anything.
// REDEFINE: %{kernel} = failed_release
// RUN: %{try} UNRELEASED
// UNRELEASED: error: load at offset 0 of {{.*}} races with another workgroup's store
kernel void failed_release(global int *out)
{
    int expected = IF_FIXED(0, 7);
    if (get_global_id(0) == 0) {
        *out = 5;
        atomic_compare_exchange_strong(FLAG, &expected, 1);
    }
    if (get_global_id(0) == 128 && atomic_load(FLAG) == IF_FIXED(1, 0))
        out[1] = *out;
}

// The plain load that starts a loop of swaps gets a warning. One before another atomic is an error.
// REDEFINE: %{kernel} = swap_loop
// RUN: %{try} STALE
// RUN: wavesim run %t.fixed.ll %{options} | FileCheck %s --check-prefix GUESS
// RUN: wavesim run %t.fixed.ll %{options} --backend | FileCheck %s --check-prefix GUESS
// STALE: error: {{.*}} races with another wave's
// GUESS: warning: {{.*}} [data-race]
// GUESS: a compare-and-swap follows the load
kernel void swap_loop(global int *out)
{
    int seen = *out, guess;
    do {
        guess = seen;
        seen = IF_FIXED(atomic_cmpxchg(out, guess, guess + 1), atomic_xchg(out, guess + 1));
    } while (IF_FIXED(seen != guess, false));
}
