; Both targets of %a are entries of one cycle. Even lanes go %c, %a, %b, %c and must store nothing;
; odd lanes store 1. Afterwards %b reads the guard's phi on the edge that bypasses the guard.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %tid to i1
  br i1 %odd, label %b, label %c

a:
  br i1 true, label %b, label %c

b:
  %fresh = phi i1 [ true, %entry ], [ false, %a ]
  br i1 %fresh, label %keep, label %c

keep:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %tid
  store i32 1, ptr addrspace(1) %slot
  ret void

c:
  %leave = phi i1 [ false, %entry ], [ false, %a ], [ true, %b ]
  br i1 %leave, label %done, label %a

done:
  ret void
}
