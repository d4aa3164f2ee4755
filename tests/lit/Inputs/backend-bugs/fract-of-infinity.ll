; min(x - floor(x), c) with a test for NaN becomes v_fract. For an infinite x the first is c, and the
; second a NaN.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %slot
  %floor = call float @llvm.floor.f32(float %x)
  %rest = fsub float %x, %floor
  %below = call float @llvm.minnum.f32(float %rest, float 0x3FEFFFFFE0000000)
  %nan = fcmp uno float %x, 0.0
  %r = select i1 %nan, float %x, float %below
  store float %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.floor.f32(float)
declare float @llvm.minnum.f32(float, float)
