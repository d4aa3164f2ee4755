; Four rounds of stores. Only lanes 2 and 3 store 77, in the third round.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @rounds(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %index = phi i32 [ %id, %entry ], [ %next, %loop ]
  %pair = lshr i32 %index, 1
  %special = icmp eq i32 %pair, 5
  %value = select i1 %special, i32 77, i32 %index
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %slot
  %next = add i32 %index, 4
  %more = icmp ult i32 %next, 16
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
