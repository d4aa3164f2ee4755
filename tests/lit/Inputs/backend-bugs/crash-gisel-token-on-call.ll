; GlobalISel leaves the convergence token of a call in a register without a class.

target triple = "amdgcn-amd-amdhsa"

define void @callee() convergent {
  ret void
}

define amdgpu_kernel void @k() convergent {
  %token = call token @llvm.experimental.convergence.entry()
  call void @callee() [ "convergencectrl"(token %token) ]
  ret void
}

declare token @llvm.experimental.convergence.entry()
