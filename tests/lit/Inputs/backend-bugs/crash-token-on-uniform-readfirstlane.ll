; A readfirstlane of a uniform value is replaced by a copy that keeps the use of its token.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %a) [ "convergencectrl"(token %token) ]
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare token @llvm.experimental.convergence.entry()
declare i32 @llvm.amdgcn.readfirstlane(i32)
