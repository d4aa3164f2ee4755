; A saturating conversion from half or bfloat to i64 is done in 32 bits and extended, so infinity
; gives 2^31 - 1.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %big = shl i32 %id, 16
  %x = uitofp i32 %big to half
  %r = call i64 @llvm.fptosi.sat.i64.f16(half %x)
  store i64 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.fptosi.sat.i64.f16(half)
