; A whole-wave value is computed in all lanes in every round, yet a lane that has left the loop keeps
; the result of its own last round. So it makes no difference whether an LCSSA phi carries it out.
; RUN: wavesim run %s --block 4 --arg out=u32:4 --print out | FileCheck %s
; RUN: wavesim diff %s --passes lcssa | FileCheck %s --check-prefix=DIFF
; CHECK: out[0]: 7 7 7 7
; DIFF: @k: ok: {{[0-9]+}} results compared

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 7, i32 4)
  %own = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %filled)
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %tid
  br i1 %more, label %loop, label %done
done:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %own, ptr addrspace(1) %slot
  ret void
}
