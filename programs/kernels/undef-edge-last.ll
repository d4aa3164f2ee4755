; The mirror image of undef-edge-first.ll. The even lanes put %n in the phi's scalar register, then the
; odd lanes' undefined edge clobbers it, and garbage is stored. rewrite-undef-for-phi prevents that.
;
;   wavesim run undef-edge-last.ll --block 8 --arg out=u32:8 --arg n=7 --print out --scalarize
;   wavesim rewrite undef-edge-last.ll --passes rewrite-undef-for-phi -o fixed.ll
;   wavesim run fixed.ll --block 8 --arg out=u32:8 --arg n=7 --print out --scalarize
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @undef_edge_last(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join

then:
  br label %join

join:
  %value = phi i32 [ %n, %entry ], [ undef, %then ]
  br i1 %odd, label %done, label %use

use:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  br label %done

done:
  ret void
}
