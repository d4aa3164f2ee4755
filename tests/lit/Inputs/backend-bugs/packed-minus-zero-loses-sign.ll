; The pattern that packs a half with zero also matches -0, and clears its sign.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <2 x half>, ptr addrspace(1) %out, i32 %id
  %x = load <2 x half>, ptr addrspace(1) %slot
  %pair = insertelement <2 x half> %x, half -0.0, i32 0
  %r = fmul <2 x half> %pair, <half 3.0, half 3.0>
  store <2 x half> %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
