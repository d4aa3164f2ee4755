; A waterfall loop feeds a divergent value to something that needs a uniform one. Each round serves
; the lanes that agree with the first lane still waiting, so three keys take three rounds.
;
;   wavesim run waterfall-loop.ll --block 8 --arg out=u32:8 --print out
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readfirstlane(i32)

define amdgpu_kernel void @waterfall_loop(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %key = urem i32 %id, 3
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  br label %loop

loop:
  %chosen = call i32 @llvm.amdgcn.readfirstlane(i32 %key)
  %mine = icmp eq i32 %key, %chosen
  br i1 %mine, label %serve, label %latch

serve:
  %answer = add i32 %chosen, 100
  store i32 %answer, ptr addrspace(1) %slot
  br label %latch

latch:
  br i1 %mine, label %exit, label %loop

exit:
  ret void
}
