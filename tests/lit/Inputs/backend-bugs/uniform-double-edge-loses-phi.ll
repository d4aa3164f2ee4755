; At -O0, structurizecfg keeps a uniform branch whose two edges go to one block, and the phi there
; loses the value of those edges.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %flag) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %twice, label %join

twice:
  br i1 %flag, label %join, label %join

join:
  %r = phi i32 [ 1, %entry ], [ 2, %twice ], [ 2, %twice ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
