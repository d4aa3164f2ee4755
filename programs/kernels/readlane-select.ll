; readlane takes its lane select from a scalar register, so it cannot fetch from a different lane for
; each lane. This kernel tries to, and gets the warning nonuniform-operand. ds.bpermute can do it.
;
;   wavesim check readlane-select.ll
;   wavesim rewrite readlane-select.ll --passes legalize-lane-select
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readlane(i32, i32)

define amdgpu_kernel void @readlane_select(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %tens = mul i32 %id, 10
  %first = call i32 @llvm.amdgcn.readlane(i32 %tens, i32 0)
  %neighbour = xor i32 %id, 1
  %fetched = call i32 @llvm.amdgcn.readlane(i32 %tens, i32 %neighbour)
  %sum = add i32 %first, %fetched
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
