; An insertion past the end of a vector gives poison, and no more. The indexed move writes another
; register, here the offset of the stores, so they go where the IR writes nothing.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, <16 x i32> %v, i32 %n) {
  %bit = and i32 %n, 16
  %w = insertelement <16 x i32> %v, i32 64, i32 %bit
  store <16 x i32> %w, ptr addrspace(1) %out
  ret void
}
