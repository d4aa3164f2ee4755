; Each half is on its own, so lanes 32-63 must store 32, but store 0.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-features"="+wavefrontsize64" {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = call i32 @llvm.amdgcn.ds.bpermute(i32 0, i32 %tid)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
