; wave.shuffle in wave64 is lowered with v_permlane64, which gfx10 lacks.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-features"="+wavefrontsize64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %partner = xor i32 %id, 1
  %r = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %id, i32 %partner)
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.shuffle.i32(i32, i32)
