; As a loader does, both engines point a __managed__ variable at its value.
; RUN: wavesim run %s --kernel managed --block 1 --arg out=i32:1 | FileCheck %s --implicit-check-not 'nothing has filled'
; RUN: wavesim run %s --kernel managed --block 1 --arg out=i32:1 --backend | FileCheck %s
; RUN: wavesim diff %s --kernel managed --block 1 --backend
; RUN: exits 1 wavesim run %s --kernel unset --block 1 | grep 'at 0x0, which is in no object'
; CHECK: out[0]: 5
target triple = "amdgcn-amd-amdhsa"

@x = protected addrspace(1) externally_initialized global ptr addrspace(1) null
@x.managed = protected addrspace(1) global i32 5
@y = protected addrspace(1) externally_initialized global ptr addrspace(1) null

define amdgpu_kernel void @managed(ptr addrspace(1) %out) {
  %pointer = load ptr addrspace(1), ptr addrspace(1) @x
  %value = load i32, ptr addrspace(1) %pointer
  store i32 %value, ptr addrspace(1) %out
  store i32 6, ptr addrspace(1) %pointer
  ret void
}

define amdgpu_kernel void @unset() {
  %pointer = load ptr addrspace(1), ptr addrspace(1) @y
  store i32 6, ptr addrspace(1) %pointer
  ret void
}
