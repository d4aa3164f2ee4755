; GlobalISel turns max(min(x, 4), 2) into v_med3. For a quiet NaN that gives 2 instead of 4.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %x.at
  %quiet = fadd float %x, 1.0
  %below = call float @llvm.minnum.f32(float %quiet, float 4.0)
  %r = call float @llvm.maxnum.f32(float %below, float 2.0)
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.minnum.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
