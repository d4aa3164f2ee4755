; A memmove of 7 bytes from LDS is to end in an overlapping load. That would be misaligned, so the
; expansion gives up and asks for a library call.

target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global i64 poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %a) {
  store i64 %a, ptr addrspace(3) @shared
  call void @llvm.memmove.p1.p3.i32(ptr addrspace(1) %out, ptr addrspace(3) @shared, i32 7, i1 false)
  ret void
}

declare void @llvm.memmove.p1.p3.i32(ptr addrspace(1), ptr addrspace(3), i32, i1)
