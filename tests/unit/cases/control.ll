; Branches, loops and calls. A ballot shows which lanes run together.

define internal i64 @active() convergent {
  %r = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret i64 %r
}

define i64 @switch_cases_that_share_a_block_run_together() "gives"="5 2 5 8" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %id, label %other [ i32 0, label %even  i32 1, label %one  i32 2, label %even ]
even:
  %a = call i64 @active()
  ret i64 %a
one:
  %b = call i64 @active()
  ret i64 %b
other:
  %c = call i64 @active()
  ret i64 %c
}

define i64 @fallthrough_joins_before_the_post_dominator() "gives"="3 3 0 0" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %id, label %done [ i32 0, label %first  i32 1, label %second ]
first:
  br label %second
second:
  %met = call i64 @active()
  br label %done
done:
  %r = phi i64 [ %met, %second ], [ 0, %entry ]
  ret i64 %r
}

define i32 @switch_on_wide_and_negative_values() "gives"="1 0 2 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %id to i128
  %shifted = shl i128 %wide, 64
  %x = sub i128 %shifted, 1
  switch i128 %x, label %other [ i128 -1, label %one  i128 36893488147419103231, label %two ]
one:
  ret i32 1
two:
  ret i32 2
other:
  ret i32 0
}

define i32 @phis_swap_at_once() "gives"="12 21 12 21" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %leaves = icmp eq i32 %round, %id
  br i1 %leaves, label %exit, label %loop
exit:
  %tens = mul i32 %a, 10
  %r = add i32 %tens, %b
  ret i32 %r
}

define i64 @a_lane_keeps_the_round_in_which_it_left() "gives"="15 14 12 8" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %r = call i64 @active()
  %leaves = icmp eq i32 %round, %id
  br i1 %leaves, label %exit, label %loop
exit:
  ret i64 %r
}

define internal i32 @fibonacci(i32 %n) {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %base, label %step
base:
  ret i32 %n
step:
  %n1 = sub i32 %n, 1
  %n2 = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %n1)
  %b = call i32 @fibonacci(i32 %n2)
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @recursion() "gives"="0 2 8 34" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %n = mul i32 %id, 3
  %r = call i32 @fibonacci(i32 %n)
  ret i32 %r
}

define i64 @lanes_rejoin_on_return() "gives"="15 15 15 15" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %unused = call i32 @fibonacci(i32 %id)
  %r = call i64 @active()
  ret i64 %r
}

define internal i64 @active_plus_100() convergent {
  %mask = call i64 @active()
  %r = add i64 %mask, 100
  ret i64 %r
}

@callees = addrspace(4) constant [2 x ptr] [ptr @active, ptr @active_plus_100]

define i64 @indirect_call_runs_each_callee_once() "gives"="5 110 5 110" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = and i32 %id, 1
  %at = getelementptr ptr, ptr addrspace(4) @callees, i32 %odd
  %callee = load ptr, ptr addrspace(4) %at
  %r = call i64 %callee()
  ret i64 %r
}

define internal i32 @bump(ptr addrspace(5) byval([2 x i32]) %copy) {
  %second = getelementptr i32, ptr addrspace(5) %copy, i32 1
  %old = load i32, ptr addrspace(5) %second
  store i32 99, ptr addrspace(5) %second
  ret i32 %old
}

define i32 @byval_copies() "gives"="0 2 4 6" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pair = alloca [2 x i32], addrspace(5)
  %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
  store i32 %id, ptr addrspace(5) %second
  %seen = call i32 @bump(ptr addrspace(5) byval([2 x i32]) %pair)
  %kept = load i32, ptr addrspace(5) %second
  %r = add i32 %seen, %kept
  ret i32 %r
}

define internal i32 @forever() {
  %r = call i32 @forever()
  ret i32 %r
}

define i32 @endless_recursion() "gives"="limit" {
  %r = call i32 @forever()
  ret i32 %r
}

; Two annotated loops share a header. Lane n leaves the inner one in round n and waits there, so the
; outer latch sees all four lanes. Under plain maximal convergence they pass it in different rounds.
define i64 @annotated_loops_share_a_header() "gives"="15 15 15 15" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %header
header:
  %round = phi i32 [ 0, %entry ], [ %next, %header ], [ 0, %latch ]
  %left = phi i64 [ 0, %entry ], [ %left.now, %header ], [ 0, %latch ]
  %again = phi i1 [ true, %entry ], [ %again, %header ], [ false, %latch ]
  %next = add i32 %round, 1
  %leaves = icmp eq i32 %round, %id
  %left.now = call i64 @llvm.amdgcn.if.break.i64(i1 %leaves, i64 %left)
  %gone = call i1 @llvm.amdgcn.loop.i64(i64 %left.now)
  br i1 %gone, label %latch, label %header
latch:
  call void @llvm.amdgcn.end.cf.i64(i64 %left.now)
  %r = call i64 @active()
  br i1 %again, label %header, label %exit
exit:
  ret i64 %r
}

define i64 @plain_loops_share_a_header() "gives"="3 10 4 8" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %header
header:
  %round = phi i32 [ 0, %entry ], [ %next, %header ], [ 0, %latch ]
  %again = phi i1 [ true, %entry ], [ %again, %header ], [ false, %latch ]
  %next = add i32 %round, 1
  %leaves = icmp eq i32 %round, %id
  br i1 %leaves, label %latch, label %header
latch:
  %r = call i64 @active()
  br i1 %again, label %header, label %exit
exit:
  ret i64 %r
}

define i32 @whole_wave_results_keep_the_round_in_which_a_lane_left() "gives"="0 1 2 3" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %round, i32 9)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %filled)
  %leaves = icmp eq i32 %round, %id
  br i1 %leaves, label %exit, label %loop
exit:
  ret i32 %r
}
