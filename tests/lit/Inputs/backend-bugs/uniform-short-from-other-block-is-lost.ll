; With 16-bit registers, a uniform i16 from another block goes into a register half as a whole 32-bit
; register. Its load and the insertion are then deleted.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i1 %flag) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <4 x i16>, ptr addrspace(1) %out, i32 %id
  %old = load <4 x i16>, ptr addrspace(1) %slot
  %short = load i16, ptr addrspace(1) %in
  br i1 %flag, label %then, label %join

then:
  store volatile i16 0, ptr addrspace(1) %slot
  br label %join

join:
  %new = insertelement <4 x i16> %old, i16 %short, i32 0
  store <4 x i16> %new, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
