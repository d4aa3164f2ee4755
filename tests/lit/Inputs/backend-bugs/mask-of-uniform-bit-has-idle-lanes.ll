; amdgcn.icmp of a uniform i1 is not ANDed with exec, so inactive lanes have their bits set.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %low = icmp ult i32 %id, 3
  br i1 %low, label %vote, label %done
vote:
  %p = icmp ne i32 %a, 77
  %q = icmp ne i32 %b, 99
  %c = and i1 %p, %q
  %mask = call i64 @llvm.amdgcn.icmp.i64.i1(i1 %c, i1 false, i32 33)
  br label %done
done:
  %r = phi i64 [ %mask, %vote ], [ 0, %0 ]
  store i64 %r, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.icmp.i64.i1(i1, i1, i32)
