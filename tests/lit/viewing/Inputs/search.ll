; Lane n leaves the loop in round n + 1, or all that are left leave after %rounds rounds.
define amdgpu_kernel void @search(ptr addrspace(1) %out, i32 %rounds) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %probe ]
  %tired = icmp eq i32 %i, %rounds
  br i1 %tired, label %exit, label %probe
probe:
  %next = add i32 %i, 1
  %found = icmp eq i32 %i, %id
  br i1 %found, label %exit, label %loop
exit:
  %how = phi i32 [ 100, %probe ], [ 200, %loop ]
  %tens = mul i32 %i, 10
  %shifted = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %id, i32 u0x111, i32 15, i32 15, i1 false)
  store i32 %tens, ptr addrspace(1) %out
  ret void
}
