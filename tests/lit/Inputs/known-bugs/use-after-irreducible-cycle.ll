; Odd and even lanes enter the cycle at different blocks, so they need not meet at readfirstlane.
; The cycle is assumed divergent, but a use of its always-uniform value after it stays uniform.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readfirstlane(i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %again) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %tid to i1
  br i1 %odd, label %read, label %detour

detour:
  br label %read

read:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %tid)
  br i1 %again, label %detour, label %exit

exit:
  %after = add i32 %first, 10
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %after, ptr addrspace(1) %slot
  ret void
}
