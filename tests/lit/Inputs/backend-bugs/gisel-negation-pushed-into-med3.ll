; GlobalISel negates the operands of fmed3 instead of its result. With a NaN, v_med3 gives the least of
; the others, so that differs.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %middle = call float @llvm.amdgcn.fmed3.f32(float %x, float 2.0, float 4.0)
  %r = fneg float %middle
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.amdgcn.fmed3.f32(float, float, float)
