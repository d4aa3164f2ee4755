; A constant lane mask is folded into an s_mov_b64, whose literal has only 32 bits. The encoder drops
; the high word.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %is.upper = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 u0xffffffff00000000)
  br i1 %is.upper, label %upper, label %done

upper:
  store i32 1, ptr addrspace(1) %slot
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i1 @llvm.amdgcn.inverse.ballot.i64(i64)
