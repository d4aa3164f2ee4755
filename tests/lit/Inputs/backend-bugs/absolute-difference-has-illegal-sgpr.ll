; At -O0, when s_absdiff moves to the vector unit, its subtraction keeps an SGPR as second
; operand, which the encoding reads as a VGPR.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x, i32 %b) {
  %a = fptosi float %x to i32
  %difference = sub i32 %a, %b
  %r = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.abs.i32(i32, i1)
