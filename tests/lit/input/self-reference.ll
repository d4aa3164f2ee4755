; Unreachable code may use its own results.
; RUN: exits 3 wavesim check %s
; RUN: wavesim diff %s --passes 'default<O3>' | FileCheck %s
; CHECK: @k: ok: {{.*}} reached 1 of 2 blocks

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  store i32 1, ptr addrspace(1) %out
  ret void
dead:
  %a = getelementptr i32, ptr addrspace(1) %b, i32 %i
  %b = getelementptr i32, ptr addrspace(1) %a, i32 1
  %i = add i32 %i, 1
  %c = icmp eq i32 %i, 3
  %s = select i1 %c, ptr addrspace(1) %s, ptr addrspace(1) %out
  %x = load i32, ptr addrspace(1) %s
  store i32 %x, ptr addrspace(1) %a
  br i1 %c, label %dead, label %dead
}
