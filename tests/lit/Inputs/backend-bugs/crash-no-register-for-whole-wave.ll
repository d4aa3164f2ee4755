; Whole-wave code needs a VGPR that nothing else in the function uses. If there is none, llc reaches an
; llvm_unreachable: it dies, or takes a register beyond the limit.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) "amdgpu-num-vgpr"="32" {
  call void asm sideeffect "", "~{v[0:31]}"()
  %moved = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %a, i32 1, i32 15, i32 15, i1 false)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %moved)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.mov.dpp.i32(i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
