; A negation moves onto a factor of fmul.legacy, whose product with zero is +0 whatever the signs.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %y) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = uitofp i32 %id to float
  %product = call float @llvm.amdgcn.fmul.legacy(float %x, float %y)
  %r = fneg float %product
  store float %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.amdgcn.fmul.legacy(float, float)
