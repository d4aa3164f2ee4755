; An integer that is too large for a float, too, should become infinity as a half. It becomes -0.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) {
  %wide = zext i32 %a to i256
  %large = shl i256 %wide, 130
  %r = uitofp i256 %large to half
  store half %r, ptr addrspace(1) %out
  ret void
}
