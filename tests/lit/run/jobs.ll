; Workgroups on several threads give what they give on one. Each launch is long enough for the
; threads to start, and GLib's debug messages say whether they did.
; DEFINE: %{run} = env G_MESSAGES_DEBUG=all wavesim run %s

; Atomics on global memory lose no update, whether or not they have a vector handler.
; RUN: %{run} --kernel count --grid 12000 --block 64 --arg out=u32:3 --jobs 4 | FileCheck %s --check-prefix=COUNT
; COUNT: ran on several threads
; COUNT: out[0]: 768000 768000 12000
; COUNT: ok: ran {{[0-9]+}} wave instructions

; Invented input grows as it is reached, and undefined bytes keep their marks.
; RUN: %{run} --kernel mark --grid 3000 --block 64 --arg out=u8:192000 --arg bad=1000000 --print out --jobs 1 > %t.one
; RUN: %{run} --kernel mark --grid 3000 --block 64 --arg out=u8:192000 --arg bad=1000000 --print out --jobs 4 > %t.four
; RUN: grep 'ran on one thread' %t.one && grep 'ran on several threads' %t.four
; RUN: cmp <(grep -v DEBUG %t.one) <(grep -v DEBUG %t.four)
; RUN: grep -q undef %t.four

; Of many workgroups that go wrong, the report names the first.
; RUN: not wavesim run %s --kernel mark --grid 9000 --block 64 --arg out=u8:576000 --arg bad=7001 --jobs 4 | FileCheck %s --check-prefix=FAULT
; FAULT: unreachable code is reached
; FAULT: workgroup 7001
; FAULT: replay: wavesim run {{.*}} --jobs 1

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @count(ptr addrspace(1) %out) {
entry:
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  %a = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  %b = atomicrmw uinc_wrap ptr addrspace(1) %second, i32 -1 monotonic
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %retry, label %exit
retry:
  %seen = load atomic i32, ptr addrspace(1) %third monotonic, align 4
  %more = add i32 %seen, 1
  %pair = cmpxchg ptr addrspace(1) %third, i32 %seen, i32 %more monotonic monotonic
  %done = extractvalue { i32, i1 } %pair, 1
  br i1 %done, label %exit, label %retry
exit:
  ret void
}

define amdgpu_kernel void @mark(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %bad) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = mul i32 %group, 64
  %item = add i32 %start, %id
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %item
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %item
  br label %spin
spin:
  %round = phi i32 [ 0, %entry ], [ %next, %spin ]
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 20
  br i1 %again, label %spin, label %copy
copy:
  %value = load i8, ptr addrspace(1) %from
  %is.last = icmp eq i32 %id, 63
  %marked = select i1 %is.last, i8 undef, i8 %value
  store i8 %marked, ptr addrspace(1) %to
  %is.bad = icmp uge i32 %group, %bad
  br i1 %is.bad, label %wrong, label %exit
wrong:
  unreachable
exit:
  ret void
}
