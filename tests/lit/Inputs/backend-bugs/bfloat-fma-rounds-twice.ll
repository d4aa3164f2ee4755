; A bfloat fma is computed as a float and rounded again. 7 * 37 lies halfway between two bfloats, and
; the first rounding loses the small addend that should decide for 258.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr bfloat, ptr addrspace(1) %out, i32 %id
  %whole = add i32 %id, 37
  %x = uitofp i32 %whole to bfloat
  %r = call bfloat @llvm.fma.bf16(bfloat %x, bfloat 7.0, bfloat 0xRB080)
  store bfloat %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
