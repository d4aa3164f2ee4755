; simplifycfg merges the headers of these nested loops, which regroups lanes at the ballot. Without
; convergence tokens it may, so that is a warning.
; RUN: exits 0 wavesim diff %s --passes 'simplifycfg<no-keep-loops>' | FileCheck %s
; RUN: exits 1 wavesim diff %s --passes 'simplifycfg<no-keep-loops>' --strict | FileCheck %s --check-prefix=STRICT
; CHECK: warning: %out[{{.*}} [convergence-open]
; CHECK: LLVM may regroup lanes here
; CHECK: @nest: ok
; STRICT: error: %out[{{.*}} [convergence-open]

define amdgpu_kernel void @nest(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  br label %outer
outer:
  %start = phi i32 [ 0, %entry ], [ %next, %outer.latch ]
  %carried = phi i64 [ 0, %entry ], [ %sum, %outer.latch ]
  br label %inner
inner:
  %i = phi i32 [ %start, %outer ], [ %next, %inner ]
  %total = phi i64 [ %carried, %outer ], [ %sum, %inner ]
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %sum = add i64 %total, %lanes
  %next = add i32 %i, 1
  %mix = add i32 %next, %tid
  %again = trunc i32 %mix to i1
  br i1 %again, label %inner, label %outer.latch
outer.latch:
  store i64 %sum, ptr addrspace(1) %slot
  %more = icmp ult i32 %next, 6
  br i1 %more, label %outer, label %done
done:
  ret void
}
