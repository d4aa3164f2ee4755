; An inclusive prefix sum over a gfx9 wave. Four shifts sum each row of 16 lanes, and two broadcasts
; carry the totals across rows. A lane with no source gets the first operand, 0.
;
;   wavesim run dpp-scan.ll --arg data=u32:64:iota --print data
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)

define amdgpu_kernel void @dpp_scan(ptr addrspace(1) %data) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %sum1 = load i32, ptr addrspace(1) %slot

  ; row_shr:1, 2, 4 and 8
  %by1 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum1, i32 u0x111, i32 15, i32 15, i1 false)
  %sum2 = add i32 %sum1, %by1
  %by2 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum2, i32 u0x112, i32 15, i32 15, i1 false)
  %sum4 = add i32 %sum2, %by2
  %by4 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum4, i32 u0x114, i32 15, i32 15, i1 false)
  %sum8 = add i32 %sum4, %by4
  %by8 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum8, i32 u0x118, i32 15, i32 15, i1 false)
  %sum16 = add i32 %sum8, %by8

  ; row_bcast:15 into rows 1 and 3, then row_bcast:31 into rows 2 and 3
  %row = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum16, i32 u0x142, i32 10, i32 15, i1 false)
  %sum32 = add i32 %sum16, %row
  %half = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %sum32, i32 u0x143, i32 12, i32 15, i1 false)
  %sum64 = add i32 %sum32, %half

  store i32 %sum64, ptr addrspace(1) %slot
  ret void
}

attributes #0 = { "target-cpu"="gfx900" "amdgpu-flat-work-group-size"="64,64" }
