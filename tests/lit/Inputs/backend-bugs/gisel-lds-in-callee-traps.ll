; LDS that a function shares with a single kernel gets a fixed address. GlobalISel overlooks that,
; warns of "local memory global used by non-kernel function", and puts a trap in its place.

target triple = "amdgcn-amd-amdhsa"

@cells = internal addrspace(3) global [1024 x i32] undef

define internal i32 @read(i32 %id) noinline {
  %cell = getelementptr i32, ptr addrspace(3) @cells, i32 %id
  store i32 %id, ptr addrspace(3) %cell
  %r = load volatile i32, ptr addrspace(3) %cell
  ret i32 %r
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @read(i32 %id)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
