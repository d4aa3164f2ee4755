; Folding the constant branch takes %side out of the loop, so lanes of both rounds meet there. LLVM
; may do that, so it is a warning.
; RUN: wavesim diff %s --passes simplifycfg | FileCheck %s
; CHECK: warning: {{.*}} [convergence-open]

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  br label %loop
loop:
  %skipped = phi i32 [ 0, %entry ], [ 3, %latch ]
  %turn = icmp ne i32 %tid, %skipped
  br i1 %turn, label %side, label %latch
side:
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  store i64 %lanes, ptr addrspace(1) %slot
  br i1 false, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
