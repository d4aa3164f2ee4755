; At -O0, the two halves of a 16-bit product are taken from a 32-bit multiply, so the overflow
; check looks at bits 32 and up, not 16 and up.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = trunc i32 %id to i16
  %pair = call { i16, i1 } @llvm.smul.with.overflow.i16(i16 %x, i16 3000)
  %overflows = extractvalue { i16, i1 } %pair, 1
  %r = zext i1 %overflows to i32
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare { i16, i1 } @llvm.smul.with.overflow.i16(i16, i16)
