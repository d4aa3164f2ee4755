; Odd lanes run tid % 4 rounds and must store their own last round, 1 or 3. With the last round
; peeled off the loop they all meet at readfirstlane, and lanes 3, 7, ... store 1.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readfirstlane(i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  %odd = trunc i32 %tid to i1
  %rounds = and i32 %tid, 3
  br i1 %odd, label %loop, label %done

loop:
  %i = phi i32 [ %next, %latch ], [ 0, %entry ]
  %next = add nuw nsw i32 %i, 1
  %last = icmp eq i32 %rounds, %next
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %next)
  br i1 %last, label %latch, label %early

early:
  store i32 0, ptr addrspace(1) %slot
  br label %latch

latch:
  %leave = icmp eq i32 %next, %rounds
  br i1 %leave, label %exit, label %loop

exit:
  store i32 %first, ptr addrspace(1) %slot
  br label %done

done:
  ret void
}
