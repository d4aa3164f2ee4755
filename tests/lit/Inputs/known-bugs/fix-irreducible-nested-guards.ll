; Lanes that go from %a straight to %c must store 5, but store poison.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %first) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  br i1 %first, label %a, label %one

one:
  br i1 false, label %three, label %two

two:
  br label %b

four:
  br i1 false, label %a, label %two

three:
  br i1 false, label %four, label %c

a:
  br i1 false, label %b, label %c

b:
  br label %c

c:
  %p = phi i32 [ 127, %three ], [ 5, %a ], [ 8, %b ]
  br i1 true, label %done, label %a

done:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 %p, ptr addrspace(1) %slot
  ret void
}
