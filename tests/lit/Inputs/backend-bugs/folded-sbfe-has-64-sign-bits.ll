; A constant sbfe that reaches bit 31 folds to an i32 constant with 64 sign bits, which a logical
; shift then brings in.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %field = call i32 @llvm.amdgcn.sbfe.i32(i32 -1, i32 24, i32 8)
  %r = lshr i32 %field, 16
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
