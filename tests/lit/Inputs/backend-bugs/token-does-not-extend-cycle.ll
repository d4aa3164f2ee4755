; The ballot has the loop's token, so only lanes that left in one round may meet there.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) convergent {
entry:
  %e = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br label %loop
loop:
  %again = phi i1 [ %odd, %entry ], [ false, %loop ]
  %t = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %e) ]
  br i1 %again, label %loop, label %break
break:
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 true) [ "convergencectrl"(token %t) ]
  %p = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %b, ptr addrspace(1) %p
  ret void
}
