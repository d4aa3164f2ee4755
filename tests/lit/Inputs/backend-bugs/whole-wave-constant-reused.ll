; machine-cse shares a zero between whole-wave code in a branch and the phi after it. The whole-wave load
; then overwrites that register in the lanes that skipped the branch.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = load volatile float, ptr addrspace(1) %in
  %low = icmp ult i32 %id, 5
  br i1 %low, label %region, label %done
region:
  %second = load volatile float, ptr addrspace(1) %in
  %sum = fadd float %first, %second
  %whole = call float @llvm.amdgcn.strict.wwm.f32(float %sum)
  br label %done
done:
  %r = phi float [ %whole, %region ], [ 0.0, %0 ]
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.amdgcn.strict.wwm.f32(float)
