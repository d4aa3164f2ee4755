; Both edges of %twice lead to one entry of the cycle, and the output does not verify.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %c) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  br i1 %c, label %twice, label %a

twice:
  br i1 %c, label %b, label %b

a:
  br label %b

b:
  %p = phi i32 [ 1, %a ], [ 0, %twice ], [ 0, %twice ]
  %again = icmp eq i32 %p, 0
  br i1 %again, label %a, label %done

done:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
