; Temporal divergence. %count is uniform in every round, but lanes leave in different rounds, so its
; use after the loop is divergent.
;
;   wavesim analyze temporal-divergence.ll --why %tens
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @temporal_divergence(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %limit = and i32 %id, 3
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %count, %loop ]
  %count = add i32 %round, 1
  %enough = icmp ugt i32 %count, %limit
  br i1 %enough, label %exit, label %loop

exit:
  %tens = mul i32 %count, 10
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %tens, ptr addrspace(1) %slot
  ret void
}
