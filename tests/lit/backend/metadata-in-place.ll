; A function that llc is not given is cut out whole, though its metadata has braces too.
; RUN: wavesim diff --backend --runs 1 %s | FileCheck %s
; CHECK: 2 ok, 0 with findings, 0 inconclusive

define amdgpu_kernel void @first(ptr addrspace(1) %out) "target-cpu"="gfx900" !reqd_work_group_size !{i32 64, i32 1, i32 1} !other !{!{}} {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @second(ptr addrspace(1) %out) "target-cpu"="gfx1100" {
  store i32 2, ptr addrspace(1) %out
  ret void
}
