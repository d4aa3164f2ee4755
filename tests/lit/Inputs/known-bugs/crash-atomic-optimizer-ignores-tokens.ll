; The atomic optimizer adds a ballot without a token to a function that uses convergence tokens,
; and the IR is invalid.
target triple = "amdgcn-amd-amdhsa"

declare token @llvm.experimental.convergence.entry()

define amdgpu_kernel void @k(ptr addrspace(1) %total) convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  %old = atomicrmw add ptr addrspace(1) %total, i32 1 syncscope("agent") monotonic
  ret void
}
