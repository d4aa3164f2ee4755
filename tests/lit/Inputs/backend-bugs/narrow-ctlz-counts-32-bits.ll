; A 16-bit ctlz with -1 for zero becomes a 32-bit v_clz, whose count is 16 too high.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i16, ptr addrspace(1) %out, i32 %id
  %x = load i16, ptr addrspace(1) %slot
  %count = call i16 @llvm.ctlz.i16(i16 %x, i1 false)
  %none = icmp eq i16 %x, 0
  %r = select i1 %none, i16 -1, i16 %count
  store i16 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i16 @llvm.ctlz.i16(i16, i1)
