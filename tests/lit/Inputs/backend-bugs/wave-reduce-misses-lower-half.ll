; The DPP form of wave.reduce joins the halves of a wave64 with ds_permute, which on gfx10 and gfx11
; stays within each half. Lanes 0 to 31 are left out.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-features"="+wavefrontsize64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %least = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %id, i32 2)
  store i32 %least, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.umin.i32(i32, i32)
