; Workgroups of several waves and dimensions.

@slots = addrspace(3) global [256 x i32] poison
@counter = addrspace(1) global i32 0

define i32 @x_runs_fastest() "gives"="0 1 10 11 20 21 100 101 110 111 120 121" "block"="2,3,2" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %tens = mul i32 %y, 10
  %hundreds = mul i32 %z, 100
  %sum = add i32 %tens, %hundreds
  %r = add i32 %sum, %id
  ret i32 %r
}

; Work-item 64 of 5,5,3 is 4,2,2.
define i32 @waves_cut_across_rows() "gives"="0 0 * 0 2 2 2 2 2 2 2 2 2 2 2" "block"="5,5,3" {
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %z)
  ret i32 %r
}

define i32 @wave32_from_gfx10() "gives"="0 0 * 0 32 32" "block"="34" "target-cpu"="gfx1030" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %id)
  ret i32 %r
}

define i32 @wave64_on_request() "gives"="0 0 * 0 64 64" "block"="66" "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %id)
  ret i32 %r
}

define internal void @barrier() convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define i32 @barrier_in_a_callee() "gives"="149 148 147 * 2 1 0" "block"="150" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @slots, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  call void @barrier()
  %mirror = sub i32 149, %id
  %theirs = getelementptr i32, ptr addrspace(3) @slots, i32 %mirror
  %r = load i32, ptr addrspace(3) %theirs
  ret i32 %r
}

define i32 @barriers_in_a_loop() "gives"="390 390 * 390 390" "block"="130" {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %unused = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  call void @barrier()
  %r = load i32, ptr addrspace(1) @counter
  call void @barrier()
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %r
}

define i32 @barrier_in_some_lanes() "gives"="0 0 0 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join
then:
  call void @barrier()
  br label %join
join:
  call void @barrier()
  ret i32 0
}

define i32 @atomics_rise_across_waves() "gives"="0 1 2 * 63 64 65" "block"="66" {
  %r = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  ret i32 %r
}
