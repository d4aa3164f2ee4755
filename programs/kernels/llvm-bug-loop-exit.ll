; A bug in LLVM 16 to 22 (https://github.com/llvm/llvm-project/pull/216296). Each lane has four tries
; to guess its own id. Lanes 0 to 3 leave with 1 and the rest with 2, but LLVM calls %outcome uniform.
;
;   wavesim check llvm-bug-loop-exit.ll
;   wavesim run llvm-bug-loop-exit.ll --block 8 --arg out=u32:8 --print out --scalarize
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @guess(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop

loop:
  %try = phi i32 [ 0, %entry ], [ %next, %compare ]
  %tries.left = icmp ult i32 %try, 4
  br i1 %tries.left, label %compare, label %exit

compare:
  %next = add i32 %try, 1
  %right = icmp eq i32 %try, %id
  br i1 %right, label %exit, label %loop

exit:
  %outcome = phi i32 [ 1, %compare ], [ 2, %loop ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %outcome, ptr addrspace(1) %slot
  ret void
}
