; A zero offset from a fat pointer becomes a bitcast, which the lowering leaves on a struct.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 4, i32 159744)
  %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %first = getelementptr i8, ptr addrspace(7) %fat, i32 0
  store i32 1, ptr addrspace(7) %first
  ret void
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
