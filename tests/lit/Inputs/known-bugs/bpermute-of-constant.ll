; Lane 50 is not launched, so every lane must store 0, but stores 2.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="40,40" {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = call i32 @llvm.amdgcn.ds.bpermute(i32 200, i32 2)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
