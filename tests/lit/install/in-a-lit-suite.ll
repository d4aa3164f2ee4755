; The one line that docs/install.md shows.
; RUN: wavesim check %s

define amdgpu_kernel void @doubles(ptr addrspace(1) %out, i32 %n) {
  %twice = shl i32 %n, 1
  store i32 %twice, ptr addrspace(1) %out
  ret void
}
