; A select becomes v_min_f32 on the strength of nsz on its comparison. The select has no such flag,
; and must give the +0 that it chose.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %y) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  %whole = uitofp i32 %id to float
  %x = fneg float %whole
  %a = fmul float %y, %y
  %less = fcmp nnan nsz olt float %x, %a
  %r = select i1 %less, float %x, float %a
  store float %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
