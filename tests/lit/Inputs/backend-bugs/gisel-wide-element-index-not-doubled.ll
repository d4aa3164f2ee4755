; GlobalISel picks a 64-bit element of a uniform vector with s_movrels_b64, and puts its index into m0.
; But m0 counts 32-bit registers.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) {
  %index = and i32 %a, 6
  %r = extractelement <8 x i64> <i64 10, i64 11, i64 12, i64 13, i64 14, i64 15, i64 16, i64 17>, i32 %index
  store i64 %r, ptr addrspace(1) %out
  ret void
}
