; LLVM's atomic optimizer turns atomics into scans, with DPP or with a loop. It keeps the order of
; lanes, so every returned value must stay the same and nothing may be skipped.
; RUN: sed 's/nounwind }/"target-features"="+wavefrontsize64" }/' %s > %t.64.ll
; RUN: for strategy in dpp iterative; do \
; RUN:   for target in "gfx900 %s" "gfx1010 %s" "gfx1010 %t.64.ll" "gfx1100 %s" "gfx1100 %t.64.ll"; do \
; RUN:     wavesim diff --runs 7 --opt opt-22 --passes "amdgpu-atomic-optimizer<strategy=$strategy>" --mcpu $target \
; RUN:       | FileCheck %s --implicit-check-not=skipped --implicit-check-not='changed nothing' || exit 1; \
; RUN:   done; \
; RUN: done
; Later LLVMs leave some of these alone.
; RUN: wavesim diff --runs 7 --passes 'amdgpu-atomic-optimizer<strategy=dpp>' --mcpu gfx1100 %s \
; RUN:   | FileCheck %s --implicit-check-not=skipped
; CHECK: 6 functions against {{.*}}: 6 ok, 0 with findings, 0 inconclusive

@counter = addrspace(3) global i32 poison

define amdgpu_kernel void @per_lane(ptr addrspace(1) %out, ptr addrspace(1) %cells, ptr addrspace(1) %in, i32 %same) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %tid
  %own = load i32, ptr addrspace(1) %at
  %bits = and i32 %own, 3
  %takes.part = icmp ne i32 %bits, 1
  br i1 %takes.part, label %body, label %done
body:
  %add.cell = getelementptr i32, ptr addrspace(1) %cells, i32 0
  %add = atomicrmw add ptr addrspace(1) %add.cell, i32 %own syncscope("agent") monotonic
  %add.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 0
  store i32 %add, ptr addrspace(1) %add.slot
  %sub.cell = getelementptr i32, ptr addrspace(1) %cells, i32 1
  %sub = atomicrmw sub ptr addrspace(1) %sub.cell, i32 %own syncscope("agent") monotonic
  %sub.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 1
  store i32 %sub, ptr addrspace(1) %sub.slot
  %and.cell = getelementptr i32, ptr addrspace(1) %cells, i32 2
  %and = atomicrmw and ptr addrspace(1) %and.cell, i32 %own syncscope("agent") monotonic
  %and.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 2
  store i32 %and, ptr addrspace(1) %and.slot
  %or.cell = getelementptr i32, ptr addrspace(1) %cells, i32 3
  %or = atomicrmw or ptr addrspace(1) %or.cell, i32 %own syncscope("agent") monotonic
  %or.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 3
  store i32 %or, ptr addrspace(1) %or.slot
  %xor.cell = getelementptr i32, ptr addrspace(1) %cells, i32 4
  %xor = atomicrmw xor ptr addrspace(1) %xor.cell, i32 %own syncscope("agent") monotonic
  %xor.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 4
  store i32 %xor, ptr addrspace(1) %xor.slot
  %max.cell = getelementptr i32, ptr addrspace(1) %cells, i32 5
  %max = atomicrmw max ptr addrspace(1) %max.cell, i32 %own syncscope("agent") monotonic
  %max.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 5
  store i32 %max, ptr addrspace(1) %max.slot
  %min.cell = getelementptr i32, ptr addrspace(1) %cells, i32 6
  %min = atomicrmw min ptr addrspace(1) %min.cell, i32 %own syncscope("agent") monotonic
  %min.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 6
  store i32 %min, ptr addrspace(1) %min.slot
  %umax.cell = getelementptr i32, ptr addrspace(1) %cells, i32 7
  %umax = atomicrmw umax ptr addrspace(1) %umax.cell, i32 %own syncscope("agent") monotonic
  %umax.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 7
  store i32 %umax, ptr addrspace(1) %umax.slot
  %umin.cell = getelementptr i32, ptr addrspace(1) %cells, i32 8
  %umin = atomicrmw umin ptr addrspace(1) %umin.cell, i32 %own syncscope("agent") monotonic
  %umin.slot = getelementptr [9 x i32], ptr addrspace(1) %out, i32 %tid, i32 8
  store i32 %umin, ptr addrspace(1) %umin.slot
  br label %done
done:
  ret void
}

define amdgpu_kernel void @uniform(ptr addrspace(1) %out, ptr addrspace(1) %cells, ptr addrspace(1) %in, i32 %same) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %tid
  %own = load i32, ptr addrspace(1) %at
  %bits = and i32 %own, 3
  %takes.part = icmp ne i32 %bits, 1
  br i1 %takes.part, label %body, label %done
body:
  %add.cell = getelementptr i32, ptr addrspace(1) %cells, i32 0
  %add = atomicrmw add ptr addrspace(1) %add.cell, i32 %same syncscope("agent") monotonic
  %add.slot = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %tid, i32 0
  store i32 %add, ptr addrspace(1) %add.slot
  %sub.cell = getelementptr i32, ptr addrspace(1) %cells, i32 1
  %sub = atomicrmw sub ptr addrspace(1) %sub.cell, i32 %same syncscope("agent") monotonic
  %sub.slot = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %tid, i32 1
  store i32 %sub, ptr addrspace(1) %sub.slot
  %xor.cell = getelementptr i32, ptr addrspace(1) %cells, i32 2
  %xor = atomicrmw xor ptr addrspace(1) %xor.cell, i32 %same syncscope("agent") monotonic
  %xor.slot = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %tid, i32 2
  store i32 %xor, ptr addrspace(1) %xor.slot
  %umax.cell = getelementptr i32, ptr addrspace(1) %cells, i32 3
  %umax = atomicrmw umax ptr addrspace(1) %umax.cell, i32 %same syncscope("agent") monotonic
  %umax.slot = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %tid, i32 3
  store i32 %umax, ptr addrspace(1) %umax.slot
  br label %done
done:
  ret void
}

define amdgpu_kernel void @per_lane_wide(ptr addrspace(1) %out, ptr addrspace(1) %cells, ptr addrspace(1) %in, i64 %same) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %in, i32 %tid
  %own = load i64, ptr addrspace(1) %at
  %bits = and i64 %own, 3
  %takes.part = icmp ne i64 %bits, 1
  br i1 %takes.part, label %body, label %done
body:
  %add.cell = getelementptr i64, ptr addrspace(1) %cells, i32 0
  %add = atomicrmw add ptr addrspace(1) %add.cell, i64 %own syncscope("agent") monotonic
  %add.slot = getelementptr [3 x i64], ptr addrspace(1) %out, i32 %tid, i32 0
  store i64 %add, ptr addrspace(1) %add.slot
  %min.cell = getelementptr i64, ptr addrspace(1) %cells, i32 1
  %min = atomicrmw min ptr addrspace(1) %min.cell, i64 %own syncscope("agent") monotonic
  %min.slot = getelementptr [3 x i64], ptr addrspace(1) %out, i32 %tid, i32 1
  store i64 %min, ptr addrspace(1) %min.slot
  %or.cell = getelementptr i64, ptr addrspace(1) %cells, i32 2
  %or = atomicrmw or ptr addrspace(1) %or.cell, i64 %own syncscope("agent") monotonic
  %or.slot = getelementptr [3 x i64], ptr addrspace(1) %out, i32 %tid, i32 2
  store i64 %or, ptr addrspace(1) %or.slot
  br label %done
done:
  ret void
}

define amdgpu_kernel void @uniform_wide(ptr addrspace(1) %out, ptr addrspace(1) %cells, ptr addrspace(1) %in, i64 %same) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %in, i32 %tid
  %own = load i64, ptr addrspace(1) %at
  %bits = and i64 %own, 3
  %takes.part = icmp ne i64 %bits, 1
  br i1 %takes.part, label %body, label %done
body:
  %add.cell = getelementptr i64, ptr addrspace(1) %cells, i32 0
  %add = atomicrmw add ptr addrspace(1) %add.cell, i64 %same syncscope("agent") monotonic
  %add.slot = getelementptr [1 x i64], ptr addrspace(1) %out, i32 %tid, i32 0
  store i64 %add, ptr addrspace(1) %add.slot
  br label %done
done:
  ret void
}

define amdgpu_kernel void @local(ptr addrspace(1) %out, ptr addrspace(1) %cells, ptr addrspace(1) %in, i32 %same) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %tid
  %own = load i32, ptr addrspace(1) %at
  store i32 5, ptr addrspace(3) @counter
  call void @llvm.amdgcn.s.barrier()
  %bits = and i32 %own, 3
  %takes.part = icmp ne i32 %bits, 1
  br i1 %takes.part, label %body, label %done
body:
  %add = atomicrmw add ptr addrspace(3) @counter, i32 %own syncscope("agent") monotonic
  %add.slot = getelementptr [1 x i32], ptr addrspace(1) %out, i32 %tid, i32 0
  store i32 %add, ptr addrspace(1) %add.slot
  br label %done
done:
  ret void
}

define amdgpu_kernel void @result_unused(ptr addrspace(1) %cell) #0 {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %tid to i1
  br i1 %odd, label %body, label %done
body:
  %old = atomicrmw add ptr addrspace(1) %cell, i32 %tid syncscope("agent") monotonic
  br label %done
done:
  ret void
}

attributes #0 = { nounwind }
