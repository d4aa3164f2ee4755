; A float product that is cut to half becomes v_fma_mixlo_f16 with an addend of +0, which turns -0 into +0.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %y) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr half, ptr addrspace(1) %out, i32 %id
  %x = uitofp i32 %id to float
  %product = fmul float %x, %y
  %r = fptrunc float %product to half
  store half %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
