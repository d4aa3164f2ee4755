; GlobalISel's combiner never ends on a vector (x | a) << b with splat constants. It seems to push the
; shift into the `or` and to pull it out again.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, <2 x i32> %x) {
  %set = or <2 x i32> %x, <i32 9, i32 9>
  %r = shl <2 x i32> %set, <i32 21, i32 21>
  store <2 x i32> %r, ptr addrspace(1) %out
  ret void
}
