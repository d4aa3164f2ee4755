; A WMMA in three-address form gets one register for its accumulator and its early-clobber result,
; since the live range is not updated. machine-cp then takes the copy of the accumulator for dead.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, <8 x float> %start) "amdgpu-flat-work-group-size"="32,32" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <8 x float>, ptr addrspace(1) %out, i32 %id
  %r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> zeroinitializer, <16 x half> zeroinitializer, <8 x float> %start)
  store <8 x float> %r, ptr addrspace(1) %slot
  %part = extractelement <8 x float> %start, i32 6
  %more = fadd float %part, 1.0
  store volatile float %more, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half>, <16 x half>, <8 x float>)
