; Peeling leaves a convergence.loop in a block that is no longer in a cycle. simplifycfg merges that
; block into its predecessor, behind a convergent call, and the IR is invalid.
target triple = "amdgcn-amd-amdhsa"

declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %go) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br i1 %go, label %before, label %done

before:
  %first = call i64 @llvm.amdgcn.ballot.i64(i1 true) [ "convergencectrl"(token %outer) ]
  br label %once

once:
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %second = call i64 @llvm.amdgcn.ballot.i64(i1 true) [ "convergencectrl"(token %inner) ]
  %sum = add i64 %first, %second
  store i64 %sum, ptr addrspace(1) %out
  br label %done

done:
  ret void
}
