; Workgroups on several threads give what they give on one. Each launch is long enough for the
; threads to start, and GLib's debug messages say whether they did.
; DEFINE: %{run} = env G_MESSAGES_DEBUG=all wavesim run %s

; Atomics on global memory lose no update, whether or not they have a vector handler.
; RUN: %{run} --kernel count --grid 12000 --block 64 --arg out=u32:3 --jobs 4 | FileCheck %s --check-prefix=COUNT
; COUNT: ran on several threads
; COUNT: out[0]: 768000 768000 1
; COUNT: ok: ran {{[0-9]+}} wave instructions

; A workgroup that waits for a later one does so in vain, whether the threads have started or not.
; RUN: for how in 0 1; do for waiter in 0 3000; do for flags in --jobs=1 --jobs=4; do \
; RUN:   exits 3 wavesim run %s --kernel wait --grid 3064 --block 64 --arg flag=u32:1 --arg waiter=$waiter \
; RUN:     --arg how=$how --max-steps 1000000 $flags | FileCheck %s --check-prefix=WAIT || exit 1; \
; RUN: done; done; done
; WAIT: inconclusive: {{.*}}did not end within 1000000 steps
; RUN: wavesim run %s --kernel wait --grid 3064 --block 64 --arg flag=u32:1 --arg waiter=3063 --arg how=0 --jobs 4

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
  %c = cmpxchg ptr addrspace(1) %third, i32 0, i32 1 monotonic monotonic
  ret void
}

define amdgpu_kernel void @wait(ptr addrspace(1) %flag, i32 %waiter, i1 %how) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  br label %work
work:
  %round = phi i32 [ 0, %entry ], [ %next, %work ]
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 20
  br i1 %again, label %work, label %worked
worked:
  %is.last = icmp eq i32 %group, 3063
  br i1 %is.last, label %signal, label %choose
signal:
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  br label %choose
choose:
  %waits = icmp eq i32 %group, %waiter
  br i1 %waits, label %wait, label %exit
wait:
  br i1 %how, label %atomically, label %as.volatile
atomically:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %is.clear = icmp eq i32 %seen, 0
  br i1 %is.clear, label %atomically, label %exit
as.volatile:
  %found = load volatile i32, ptr addrspace(1) %flag
  %is.zero = icmp eq i32 %found, 0
  br i1 %is.zero, label %as.volatile, label %exit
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
