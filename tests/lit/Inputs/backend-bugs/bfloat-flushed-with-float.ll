; bfloat is compared as float, so its subnormals are flushed in a mode that is meant for float alone.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %bits = trunc i32 %id to i16
  %tiny = bitcast i16 %bits to bfloat
  %positive = fcmp ogt bfloat %tiny, 0.0
  %r = zext i1 %positive to i32
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
