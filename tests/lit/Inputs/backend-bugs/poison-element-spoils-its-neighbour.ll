; One element of a vector fptoui is out of range. It is assumed to fit all the same, so its high bits
; are or-ed into the element beside it.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <2 x i8>, ptr addrspace(1) %out, i32 %id
  %negative = xor i32 %id, -1
  %wild = sitofp i32 %negative to double
  %pair = insertelement <2 x double> <double poison, double 1.0>, double %wild, i32 0
  %r = fptoui <2 x double> %pair to <2 x i8>
  store <2 x i8> %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
