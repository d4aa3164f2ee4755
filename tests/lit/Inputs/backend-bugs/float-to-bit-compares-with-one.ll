; fptoui to i1 becomes a comparison with 1.0, though 1.5 is cut to 1 as well.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %whole = and i32 %id, 7
  %float = uitofp i32 %whole to float
  %x = fmul float %float, 0.25
  %bit = fptoui float %x to i1
  %r = zext i1 %bit to i32
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
