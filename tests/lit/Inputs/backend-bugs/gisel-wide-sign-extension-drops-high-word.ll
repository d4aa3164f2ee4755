; GlobalISel extends the sign of a uniform value of 33 to 63 bits with s_bfe_i64, but gives it only the
; low word. The high one is undefined.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  %narrow = trunc i64 %sum to i48
  %r = sext i48 %narrow to i64
  store i64 %r, ptr addrspace(1) %out
  ret void
}
