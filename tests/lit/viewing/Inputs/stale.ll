; Even lanes read their odd neighbours, which are inactive.
define amdgpu_kernel void @stale() {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %exit, label %even
even:
  %read = call i32 @llvm.amdgcn.permlane16.i32(i32 0, i32 %id, i32 u0x77553311, i32 u0xffddbb99, i1 true, i1 false)
  br label %exit
exit:
  ret void
}
