; DPP and permlane are divergent even when every operand is uniform: a lane whose source is missing
; or inactive gets the first operand, 1, while the others get the second, 2.
;
;   wavesim run equal-operands.ll --block 20 --arg dpp=u32:20 --arg permlane=u32:20 --print dpp --print permlane
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.permlanex16(i32, i32, i32, i32, i1, i1)

define amdgpu_kernel void @equal_operands(ptr addrspace(1) %dpp, ptr addrspace(1) %permlane) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %working = icmp ult i32 %id, 20
  br i1 %working, label %move, label %done

move:
  ; row_shr:1. The first lane of each row has no source.
  %shifted = call i32 @llvm.amdgcn.update.dpp.i32(i32 1, i32 2, i32 u0x111, i32 15, i32 15, i1 false)
  %dpp.slot = getelementptr i32, ptr addrspace(1) %dpp, i32 %id
  store i32 %shifted, ptr addrspace(1) %dpp.slot

  ; Lane i reads lane i ^ 16. The partners of lanes 4 to 15 are inactive.
  %swapped = call i32 @llvm.amdgcn.permlanex16(i32 1, i32 2, i32 u0x76543210, i32 u0xFEDCBA98, i1 false, i1 false)
  %permlane.slot = getelementptr i32, ptr addrspace(1) %permlane, i32 %id
  store i32 %swapped, ptr addrspace(1) %permlane.slot
  br label %done

done:
  ret void
}

attributes #0 = { "target-cpu"="gfx1030" }
