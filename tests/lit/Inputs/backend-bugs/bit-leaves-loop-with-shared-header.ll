; A divergent loop shares its header with a uniform one, and the store is sunk out of both. The i1 is
; not merged over the rounds, so lanes that left early lose their bit.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %enough) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  br label %head

head:
  %limit = phi i32 [ 3, %entry ], [ 1024, %head ], [ 3, %outer ]
  %fits = icmp ule i32 %id, %limit
  %r = zext i1 %fits to i32
  store i32 %r, ptr addrspace(1) %slot
  br i1 %fits, label %outer, label %head

outer:
  br i1 %enough, label %done, label %head

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
