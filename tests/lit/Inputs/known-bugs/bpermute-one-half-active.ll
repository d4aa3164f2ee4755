; Lanes 0-31 read lane 30 and hold 2; lanes 32-39 read idle lane 62 and hold 0.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-features"="+wavefrontsize64" "amdgpu-flat-work-group-size"="40,40" {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %p = call i32 @llvm.amdgcn.ds.bpermute(i32 120, i32 2)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
