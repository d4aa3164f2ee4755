; A copy of exec with one use is replaced by exec itself, though its register has a second definition.
; So the comparison before the loop writes exec.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %is.low = icmp ult i32 %id, 2
  br label %loop

loop:
  %skips = phi i1 [ %is.low, %entry ], [ true, %loop ]
  %round = phi i32 [ %a, %entry ], [ %next, %loop ]
  %next = lshr i32 %round, 8
  store volatile i32 1, ptr addrspace(1) %slot
  %ends = icmp eq i32 %next, 0
  br i1 %ends, label %after, label %loop

after:
  br i1 %skips, label %done, label %then

then:
  store i32 2, ptr addrspace(1) %slot
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
