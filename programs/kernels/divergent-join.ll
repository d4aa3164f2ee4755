; A divergent join. Each side computes a uniform value, yet the phi that merges them is divergent,
; because lanes arrive from different sides. The second branch is uniform, so its phi is too.
;
;   wavesim check divergent-join.ll
;   wavesim analyze divergent-join.ll --why %merged
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @divergent_join(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %else

then:
  %doubled = mul i32 %n, 2
  br label %join

else:
  %next = add i32 %n, 1
  br label %join

join:
  %merged = phi i32 [ %doubled, %then ], [ %next, %else ]
  %small = icmp ult i32 %n, 4
  br i1 %small, label %boost, label %done

boost:
  br label %done

done:
  %bonus = phi i32 [ 100, %boost ], [ 0, %join ]
  %sum = add i32 %merged, %bonus
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
