; The type legaliser cannot widen a readfirstlane of <3 x i16>.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %x = load <3 x i16>, ptr addrspace(1) %slot
  %r = call <3 x i16> @llvm.amdgcn.readfirstlane.v3i16(<3 x i16> %x)
  store <3 x i16> %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <3 x i16> @llvm.amdgcn.readfirstlane.v3i16(<3 x i16>)
