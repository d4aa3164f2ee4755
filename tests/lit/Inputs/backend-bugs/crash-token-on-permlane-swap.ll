; The selection of permlane16.swap leaves the glue of its convergence token unselected.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %pair = call { i32, i32 } @llvm.amdgcn.permlane16.swap(i32 %id, i32 4, i1 false, i1 false) [ "convergencectrl"(token %token) ]
  %r = extractvalue { i32, i32 } %pair, 1
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

declare token @llvm.experimental.convergence.entry()
declare i32 @llvm.amdgcn.workitem.id.x()
declare { i32, i32 } @llvm.amdgcn.permlane16.swap(i32, i32, i1, i1)
