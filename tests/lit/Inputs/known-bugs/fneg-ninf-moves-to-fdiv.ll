; With a finite %x and an infinite %y, -(x / y) must be a zero, but is poison.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x, float %y) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %quotient = fdiv float %x, %y
  %negated = fneg ninf float %quotient
  %p = bitcast float %negated to i32
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
