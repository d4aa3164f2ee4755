// More local memory than the GPU has.
// DEFINE: %{run} = wavesim run %s --block 1 --no-buffers --arg out=i32:1

// RUN: %{run} -DBYTES=65536
// RUN: exits 1 %{run} -DBYTES=65537 | FileCheck %s --check-prefix STATIC

// A size that was given counts, and one that was invented does not.
// RUN: %{run} -DBYTES=65532 --arg more=i32:1
// RUN: exits 1 %{run} -DBYTES=65532 --arg more=i32:2 | FileCheck %s --check-prefix GIVEN
// RUN: exits 1 %{run} -DBYTES=4 --shared 65536 | FileCheck %s --check-prefix SHARED
// GIVEN: needs 65540 bytes of local memory
// GIVEN: that is 65532 for tile, 8 for more
// SHARED: that is 4 for tile, 65536 for --shared

// The limits are llc's.
// RUN: %{run} -DBYTES=163840 --mcpu gfx950
// RUN: exits 1 %{run} -DBYTES=163841 --mcpu gfx950 | FileCheck %s -DLIMIT=163840 --check-prefix LIMIT
// RUN: exits 2 %{run} -DBYTES=163841 --mcpu gfx950 --backend 2>&1 | FileCheck %s -DLIMIT=163840 --check-prefix LLC
// RUN: exits 1 %{run} -DBYTES=65537 --mcpu gfx1100 | FileCheck %s -DLIMIT=65536 --check-prefix LIMIT
// RUN: exits 2 %{run} -DBYTES=65537 --mcpu gfx1100 --backend 2>&1 | FileCheck %s -DLIMIT=65536 --check-prefix LLC
// LIMIT: but gfx{{[0-9]+}} has [[LIMIT]] [too-much-local-memory]
// LLC: exceeds limit ([[LIMIT]])

// Machine code too.
// RUN: wavesim rewrite %s -DBYTES=65532 --passes legalize-lane-select -o %t.ll
// RUN: llc -filetype=obj -mcpu=gfx900 %t.ll -o %t.o
// RUN: wavesim run %t.o --block 1 --arg more=i32:1
// RUN: exits 1 wavesim run %t.o --block 1 --arg more=i32:2 | FileCheck %s --check-prefix CODE
// RUN: exits 1 %{run} -DBYTES=65532 --arg more=i32:2 --backend | FileCheck %s --check-prefix GIVEN
// CODE: that is 65532 for its variables, 8 for {{%?}}more
kernel void k(global int *out, local int *more)
{
    local volatile char tile[BYTES];
    // STATIC: local-memory.cl:[[@LINE+3]]:{{.*}} error: a workgroup needs 65537 bytes of local memory, but gfx900 has 65536 [too-much-local-memory]
    // STATIC: that is 65537 for tile
    // STATIC: note: no GPU is named
    tile[get_local_id(0)] = 1;
    *out = *more = tile[0];
}
