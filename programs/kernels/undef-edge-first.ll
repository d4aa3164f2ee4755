; A phi of one uniform value and undef is uniform by convention, and gets one scalar register. Here
; the undefined edge is taken first and the defined one last, so the odd lanes store %n as they should.
;
;   wavesim run undef-edge-first.ll --block 8 --arg out=u32:8 --arg n=7 --print out --scalarize
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @undef_edge_first(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join

then:
  br label %join

join:
  %value = phi i32 [ undef, %entry ], [ %n, %then ]
  br i1 %odd, label %use, label %done

use:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  br label %done

done:
  ret void
}
