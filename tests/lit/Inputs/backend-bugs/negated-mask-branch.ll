; A branch on "some lane lacks c" becomes one on "no lane has c". They differ when lanes disagree.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %id, 3
  %others = call i64 @llvm.amdgcn.icmp.i64.i1(i1 %c, i1 false, i32 32)
  %any = icmp ne i64 %others, 0
  br i1 %any, label %some, label %none
some:
  store i32 1, ptr addrspace(1) %out
  ret void
none:
  store i16 2, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.icmp.i64.i1(i1, i1, i32)
