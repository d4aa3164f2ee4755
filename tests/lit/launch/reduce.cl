// A reduced file keeps the fields and variables that were given. LLVM 22 folds x | -1 to x here.
// REQUIRES: llvm-22
// UNSUPPORTED: sanitizers, portable
// RUN: exits 1 wavesim reduce %s --backend --block 1 --runs 1 --jobs 2 --arg s.p=u32:2 --arg count=3 -o %t.ll | FileCheck %s
// CHECK: error: s.p[1] should be -1
// CHECK: replay: wavesim diff {{.*}} --arg s.p=u32:2 --arg count=3
typedef struct { global uint2 *p; int n; } Span;
global uint count;
kernel void set_bits(Span s) { s.p[get_local_id(0)] |= (uint2)(256, ~0u); count++; }
