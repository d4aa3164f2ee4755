; The branch on %p tests SCC as the loop of the reduction left it.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.umax.i32(i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %p) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %most = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %id, i32 0)
  br i1 %p, label %write, label %skip
write:
  store i32 %most, ptr addrspace(1) %out
  ret void
skip:
  br i1 %odd, label %one, label %other
one:
  ret void
other:
  ret void
}
