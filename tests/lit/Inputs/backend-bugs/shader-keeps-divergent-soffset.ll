; In a shader, a buffer access gets no waterfall loop for a divergent scalar offset. The VGPR's number
; is encoded as that of an SGPR.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_cs void @k(ptr addrspace(8) inreg %buffer) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %offset = shl i32 %lane, 2
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 %offset, i32 0)
  ret void
}

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8), i32, i32, i32)
