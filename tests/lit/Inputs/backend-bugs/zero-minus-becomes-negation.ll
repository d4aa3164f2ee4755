; 0 - x becomes a neg modifier, though it is +0 for x = 0 and the negation is -0.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = uitofp i32 %id to float
  %minus = fsub float 0.0, %x
  %r = fmul float %minus, 3.0
  store float %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
