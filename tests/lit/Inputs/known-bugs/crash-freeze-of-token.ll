; A freeze is pushed from a ballot into its operands, among them the token of its bundle, and the
; IR is invalid.
target triple = "amdgcn-amd-amdhsa"

declare token @llvm.experimental.convergence.entry()
declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @k(ptr addrspace(1) %out) convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  %active = call i64 @llvm.amdgcn.ballot.i64(i1 true) [ "convergencectrl"(token %token) ]
  %frozen = freeze i64 %active
  store i64 %frozen, ptr addrspace(1) %out
  ret void
}
