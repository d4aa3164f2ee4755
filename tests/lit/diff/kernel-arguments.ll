; Arguments mean the same when a kernel loads them from their segment.
; RUN: wavesim diff %s --passes amdgpu-lower-kernel-arguments --mcpu gfx900 | FileCheck %s
; CHECK: @bits: ok: {{[0-9]+}} results compared
; CHECK: @argument_memory: ok: {{[0-9]+}} results compared

; RUN: (echo 'target datalayout = "e-p4:32:32-p5:32:32-A5"'; cat %s) > %t.ll
; RUN: exits 3 wavesim diff %t.ll --passes amdgpu-lower-kernel-arguments --mcpu gfx900 | grep 'not modelled'

define amdgpu_kernel void @bits(ptr addrspace(1) %out, <2 x i1> %a, <3 x i5> %b) {
  %x = zext <2 x i1> %a to <2 x i32>
  %y = zext <3 x i5> %b to <3 x i32>
  store <2 x i32> %x, ptr addrspace(1) %out
  %next = getelementptr i32, ptr addrspace(1) %out, i32 4
  store <3 x i32> %y, ptr addrspace(1) %next
  ret void
}

define amdgpu_kernel void @argument_memory(ptr addrspace(1) %out) memory(argmem: write) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
