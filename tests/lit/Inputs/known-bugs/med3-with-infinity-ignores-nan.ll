; With a NaN operand fmed3 gives the least of the others, so lane 0 must store -infinity. The call
; is folded to minnum(%ratio, 1.0), which gives 1.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.amdgcn.fmed3.f32(float, float, float)

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %tid to float
  %ratio = fdiv float %x, %x
  %middle = call float @llvm.amdgcn.fmed3.f32(float %ratio, float 1.0, float 0xFFF0000000000000)
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %tid
  store float %middle, ptr addrspace(1) %slot
  ret void
}
