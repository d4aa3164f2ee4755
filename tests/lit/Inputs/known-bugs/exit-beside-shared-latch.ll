; Lanes 0, 4, ... leave in round 0 and hold 0; the others leave in round 1 and hold 1.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readfirstlane(i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %goal = and i32 %tid, 3
  br label %head

latch:
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ 3, %latch ]
  %again = icmp ult i32 %i, %goal
  br i1 %again, label %latch, label %side

side:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %tid)
  br i1 false, label %latch, label %done

done:
  %p = add i32 %first, 0
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
