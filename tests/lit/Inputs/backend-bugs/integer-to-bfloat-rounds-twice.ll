; 0xFF7FFFFFFF is just below the middle between two bfloats. As a float it is the middle, which then
; rounds up.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  %r = sitofp i64 %x to bfloat
  store bfloat %r, ptr addrspace(1) %out
  ret void
}
