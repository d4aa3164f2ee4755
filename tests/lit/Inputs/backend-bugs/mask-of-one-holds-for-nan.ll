; amdgcn.fcmp with the predicate "one" becomes v_cmp_neq_f32, which is true for a NaN.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %bits = sub i32 2143289344, %id
  %nan = bitcast i32 %bits to float
  %r = call i64 @llvm.amdgcn.fcmp.i64.f32(float %nan, float 1.0, i32 6)
  store i64 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.fcmp.i64.f32(float, float, i32)
