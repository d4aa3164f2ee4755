; In a race, --expect is judged by the run that replays.
; RUN: wavesim run %s --grid 20000 --block 64 --arg out=u32:20001 --save out=%t.race --jobs 1 --no-buffers | FileCheck %s --check-prefix=QUIET
; RUN: wavesim run %s --grid 20000 --block 64 --arg out=u32:20001 --expect out=%t.race --jobs 4
; QUIET-NOT: out[
; QUIET: ok: ran

define amdgpu_kernel void @race(ptr addrspace(1) %out) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %group
  %next = getelementptr i32, ptr addrspace(1) %mine, i32 1
  %before = load i32, ptr addrspace(1) %mine
  %after = add i32 %before, 1
  store i32 %after, ptr addrspace(1) %next
  ret void
}
