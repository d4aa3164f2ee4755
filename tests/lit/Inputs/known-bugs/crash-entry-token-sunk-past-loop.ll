; indvars sinks what a loop does not use from its preheader to its exit. It does so with
; convergence.entry too, and the IR is invalid.
target triple = "amdgcn-amd-amdhsa"

declare token @llvm.experimental.convergence.entry()
declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @k(ptr addrspace(1) %out) convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit

exit:
  %active = call i64 @llvm.amdgcn.ballot.i64(i1 true) [ "convergencectrl"(token %token) ]
  store i64 %active, ptr addrspace(1) %out
  ret void
}
