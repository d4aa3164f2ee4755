// The launch that --races chooses when none is given.
// RUN: wavesim rewrite %s --passes legalize-lane-select -o %t.ll
// RUN: wavesim rewrite %s -O0 --passes legalize-lane-select -o %t.plain.ll
// RUN: llc -mcpu=gfx900 -filetype=obj %t.ll -o %t.o
// DEFINE: %{kernel} = none
// DEFINE: %{status} = 0
// DEFINE: %{run} = exits %{status} wavesim run --races --no-buffers --kernel %{kernel}
// DEFINE: %{both} = bash -c 'for file in %t.plain.ll %t.ll; do \
// DEFINE:   %{run} $file > %t.out && FileCheck %s --check-prefix $0 < %t.out || exit 1; done'
#define L get_local_id(0)
#define G get_global_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

// Kernels without a race.

// REDEFINE: %{kernel} = whole
// RUN: %{both} WHOLE
// RUN: %{run} %t.o | FileCheck %s --check-prefix CODE
// WHOLE: ok: {{.*}} 2 workgroups of 256,1,1
// WHOLE: invented: n = 512; the buffer out; --grid 2 --block 256
// WHOLE: to look for races, 2 workgroups of 4 waves ran
// CODE: ok: {{.*}} 2 workgroups of 256,1,1
// RUN: %{run} %t.ll --arg out=i32:100 | FileCheck %s --check-prefix FITTED
// FITTED: invented: n = 100; --grid 2 --block 256
// RUN: %{run} %t.ll --block 64 | FileCheck %s --check-prefix GIVEN
// GIVEN: ok: {{.*}} 1 workgroup of 64,1,1
// GIVEN-NOT: to look for races
kernel void whole(global int *out, int n) { if (G < n) out[G] += 1; }

// REDEFINE: %{kernel} = local_ids
// RUN: %{both} LOCAL
// RUN: %{run} %t.o | FileCheck %s --check-prefix TWINS
// RUN: %{run} %t.ll --arg out=i32:8 | FileCheck %s --check-prefix SMALL
// LOCAL: ok: {{.*}} 1 workgroup of 256,1,1
// LOCAL: the kernel uses no workgroup id
// TWINS: ok: {{.*}} 1 workgroup of 256,1,1
// TWINS: they access the same addresses
// SMALL: ok: {{.*}} 1 workgroup of 8,1,1
kernel void local_ids(global int *out) { out[L] += get_local_size(0); }

// REDEFINE: %{kernel} = group_ids
// RUN: %{both} GROUPS
// GROUPS: ok: {{.*}} 2 workgroups of 1,1,1
kernel void group_ids(global int *out) { out[get_group_id(0)] += 1; }

// REDEFINE: %{kernel} = small_array
// RUN: %{both} ARRAY
// RUN: %{run} %t.ll --backend | FileCheck %s --check-prefix ARRAY
// ARRAY: ok: {{.*}} 2 workgroups of 64,1,1
// ARRAY: of 128,1,1, it has an error (out-of-bounds)
kernel void small_array(global int *out)
{
    local int s[64];
    s[L] = G;
    SYNC;
    out[G] = s[63 - L];
}

// REDEFINE: %{kernel} = wrapped_array
// RUN: %{both} WRAPPED
// WRAPPED: ok: {{.*}} 2 workgroups of 64,1,1
// WRAPPED: the stores of work-items overlap
kernel void wrapped_array(global int *out)
{
    local int s[64];
    s[L % 64] = G;
    SYNC;
    out[G] = s[63 - L % 64];
}

// REDEFINE: %{kernel} = built_in_size
// RUN: %{both} WRAPPED
kernel void built_in_size(global int *out) { out[get_group_id(0) * 64 + L] += L; }

// REDEFINE: %{kernel} = required
// RUN: %{both} REQUIRED
// REQUIRED: ok: {{.*}} 2 workgroups of 96,1,1
__attribute__((reqd_work_group_size(96, 1, 1))) kernel void required(global int *out) { out[G] += 1; }

// REDEFINE: %{kernel} = rows
// RUN: %{both} ROWS
// ROWS: ok: {{.*}} 4 workgroups of 16,16,1
// ROWS: invented: width = 32
static int along(int dimension) { return get_global_id(dimension); }
kernel void rows(global int *out, int width) { out[along(1) * width + along(0)] += 1; }

// REDEFINE: %{kernel} = linear
// RUN: %{both} LINEAR
// LINEAR: ok:
kernel void linear(global int *out) { out[G] = get_local_linear_id(); }

// REDEFINE: %{kernel} = scatter
// RUN: %{both} SCATTER
// SCATTER: ok: {{.*}} 2 workgroups of 256,1,1
kernel void scatter(global int *out, global const int *index) { out[index[G]] = G; }

// Indices that the user gives can race, but not those that are invented.
// RUN: exits 1 wavesim run %t.ll --checker races --kernel scatter --arg index=i32:512 | FileCheck %s --check-prefix RACE
// RUN: exits 3 wavesim run %t.ll --races --strict --kernel scatter --block 256 | FileCheck %s --check-prefix COLLIDE
// RUN: exits 3 wavesim run %t.ll --races --kernel rows --block 16,16 | FileCheck %s --check-prefix COLLIDE
// COLLIDE-NOT: data-race
// COLLIDE: inconclusive: a race was seen at {{.*}}, but it goes away when the invented numbers are distinct

// Kernels of which nothing can be said.

// REDEFINE: %{status} = 3
// REDEFINE: %{kernel} = no_ids
// RUN: %{both} NO-IDS
// NO-IDS: inconclusive: a race was seen at {{.*}}, but the kernel uses no id
// RUN: exits 1 wavesim run %t.ll --races --kernel no_ids --block 128
kernel void no_ids(global int *out) { *out += 1; }

// REDEFINE: %{kernel} = through_pointers
// RUN: %{both} POINTERS
// POINTERS: inconclusive: {{.*}} invented pointers share a buffer
typedef struct { global int *to; } Row;
kernel void through_pointers(global Row *rows) { *rows[G].to += 1; }

// Kernels with an error.

// REDEFINE: %{status} = 1
// REDEFINE: %{kernel} = shared_word
// RUN: %{both} RACE
// RUN: %{run} %t.o | FileCheck %s --check-prefix RACE
// RUN: %{run} %t.ll --json | json-get functions.0.findings.0.replay > %t.replay
// RUN: exits 1 bash %t.replay | FileCheck %s --check-prefix RACE
// RACE: error: {{.*}} [data-race]
kernel void shared_word(global int *out, global const int *in)
{
    local int factor;
    for (int round = 0; round < 3; round++) {
        if (L == 0)
            factor = in[round];
        SYNC;
        out[L] += factor;
    }
}

// REDEFINE: %{kernel} = across_groups
// RUN: %{both} ACROSS
// RUN: %{run} %t.o | FileCheck %s --check-prefix ACROSS
// ACROSS: error: {{.*}} another workgroup's {{.*}} [data-race]
kernel void across_groups(global int *sum, global const int *in) { if (L == 0) *sum += in[G] + 1; }

// REDEFINE: %{kernel} = forgot_group
// RUN: %{both} ACROSS
kernel void forgot_group(global int *out, global const int *in) { out[L] = in[G]; }

// The missing barrier also lets an address rest on memory that is not yet written.
// REDEFINE: %{kernel} = no_barrier
// RUN: %{both} RACE
kernel void no_barrier(global int *out)
{
    local int s[256];
    s[L] = L;
    out[G] = out[1024 + (s[(L + 64) % get_local_size(0)] & 255)];
}

// REDEFINE: %{kernel} = always_outside
// RUN: %{both} OUTSIDE
// OUTSIDE: error: store of 4 bytes at offset 256 {{.*}} [out-of-bounds]
// OUTSIDE: every launch that was tried has an error
kernel void always_outside(global int *out)
{
    local int s[64];
    s[L + 64] = L;
    SYNC;
    out[G] = s[L];
}
