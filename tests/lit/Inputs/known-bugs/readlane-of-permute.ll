; Every lane must store the 7 that lane 3 received, but all others store 0.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.ds.permute(i32, i32)
declare i32 @llvm.amdgcn.readlane(i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %pushed = call i32 @llvm.amdgcn.ds.permute(i32 12, i32 7)
  %p = call i32 @llvm.amdgcn.readlane(i32 %pushed, i32 3)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
