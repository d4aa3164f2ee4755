; Lanes differ in each of these only where the verdict allows it.
; RUN: wavesim check %s --strict --runs 42 | FileCheck %s --implicit-check-not=inconclusive:
; CHECK: ok, 0 with findings, 0 inconclusive

define amdgpu_kernel void @undefined_values(i32 %n, ptr addrspace(3) %local) {
  %seen = add i32 %n, 1
  %undef = add i32 %n, undef
  %frozen = freeze i32 poison
  %overflow = add nuw i32 %n, -1
  %thawed = freeze i32 %overflow
  %unwritten = load i32, ptr addrspace(3) %local
  ret void
}

define void @phi_with_undef(i1 %side, i32 inreg %n) {
entry:
  br i1 %side, label %then, label %join
then:
  br label %join
join:
  %value = phi i32 [ %n, %entry ], [ undef, %then ]
  %next = add i32 %value, 1
  %masked = and i32 %value, 0
  %frozen = freeze i32 %value
  %all = or i32 %frozen, -1
  %vector = insertelement <2 x i32> zeroinitializer, i32 %value, i32 0
  ret void
}

define amdgpu_kernel void @racing_stores(ptr addrspace(1) %cell) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %id, ptr addrspace(1) %cell
  %winner = load volatile i32, ptr addrspace(1) %cell
  ret void
}

define amdgpu_kernel void @addresses(i32 %n) {
  %array = alloca [4 x i32], addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  %number = ptrtoint ptr %flat to i64
  %small = and i32 %n, 7
  %sized = alloca i32, i32 %small, addrspace(5)
  %mark = call ptr addrspace(5) @llvm.stacksave.p5()
  ret void
}

; The stack pointer is one register, whichever lanes have moved it.
define void @stack_after_divergent_alloca(i1 %side, i32 %count) {
entry:
  br i1 %side, label %then, label %join
then:
  %small = and i32 %count, 7
  %first = alloca i32, i32 %small, addrspace(5)
  br label %join
join:
  %second = alloca i32, addrspace(5)
  ret void
}

define amdgpu_kernel void @nan(float %x) {
  %nan = fdiv float 0.0, 0.0
  %sum = fadd fast float %x, %x
  ret void
}

define amdgpu_kernel void @launch_shape() "amdgpu-flat-work-group-size"="128,128" !reqd_work_group_size !{i32 64, i32 2, i32 1} {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %wave = lshr i32 %x, 6
  ret void
}

define amdgpu_kernel void @one_work_item() "amdgpu-flat-work-group-size"="1,1" {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ret void
}

define amdgpu_kernel void @unused_dimension(i32 %n) "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %x, 6
  %seen = add i32 %n, 1
  ret void
}

define amdgpu_kernel void @by_reference(ptr addrspace(4) byref({ i32, ptr addrspace(1) }) %record) {
  %field = getelementptr i8, ptr addrspace(4) %record, i32 8
  %pointer = load ptr addrspace(1), ptr addrspace(4) %field
  %value = load i32, ptr addrspace(1) %pointer
  ret void
}

define internal i32 @callee(i32 inreg %n) {
  %next = add i32 %n, 1
  ret i32 %next
}

define void @call_in_a_divergent_loop(i32 %limit) {
entry:
  %small = and i32 %limit, 3
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %unused = call i32 @callee(i32 inreg %round)
  %again = icmp ult i32 %round, %small
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

declare i32 @pure(i32) nodivergencesource

define amdgpu_kernel void @stand_in(i32 %n) {
  %r = call i32 @pure(i32 %n)
  ret void
}
