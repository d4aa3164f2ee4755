; A uniform (1 << n) - 1 of 64 bits becomes s_bfm_b64, which stays scalar when n is in a VGPR. The
; VGPR's number is encoded as that of an SGPR.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %byte = load i8, ptr addrspace(1) %in
  %n = zext i8 %byte to i64
  %bit = shl i64 1, %n
  %mask = add i64 %bit, -1
  store i64 %mask, ptr addrspace(1) %out
  ret void
}
