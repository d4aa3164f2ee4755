; RUN: wavesim check %s --opt opt-22 | FileCheck %s -DLEVEL=warning --implicit-check-not=warning: --implicit-check-not=error:
; RUN: exits 1 wavesim check %s --opt opt-22 --strict | FileCheck %s -DLEVEL=error --implicit-check-not=error:
; RUN: wavesim check %s --json | json-get functions.0.status functions.0.warnings.0.kind \
; RUN:   | FileCheck %s --check-prefix=JSON
; JSON:      ok
; JSON-NEXT: nonuniform-operand

; CHECK: :[[@LINE+3]]: [[LEVEL]]: operand 2 of @llvm.amdgcn.readlane.i32 must be uniform, but lanes differ in %lane [nonuniform-operand]
define i32 @select_for_each_lane(i32 %x, i32 %lane, i32 inreg %n) {
  %seen = add i32 %n, 1
  %r = call i32 @llvm.amdgcn.readlane(i32 %x, i32 %lane)
  ret i32 %r
}

; Divergent by its verdict, but the same in every lane.
define i32 @select_that_agrees(i32 %x) {
  %lane = sub i32 %x, %x
  %r = call i32 @llvm.amdgcn.readlane(i32 %x, i32 %lane)
  ret i32 %r
}

declare void @takes_a_scalar(i32 inreg)

; CHECK: :[[@LINE+3]]: [[LEVEL]]: operand 1 of @takes_a_scalar must be uniform
define void @inreg_argument(i32 %x, i32 inreg %n) {
  call void @takes_a_scalar(i32 inreg %n)
  call void @takes_a_scalar(i32 inreg %x)
  ret void
}

; CHECK: :[[@LINE+7]]: [[LEVEL]]: %r is called uniform, but lanes differ through reads of inactive lanes [stale-lane]
define amdgpu_kernel void @partner_inactive(i32 %n) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %some = icmp ult i32 %id, 40
  br i1 %some, label %then, label %done
then:
  %next = add i32 %n, 1
  %r = call i32 @llvm.amdgcn.permlane64(i32 %next)
  br label %done
done:
  ret void
}

define amdgpu_kernel void @partner_active(i32 %n) #0 {
  %r = call i32 @llvm.amdgcn.permlane64(i32 %n)
  ret void
}

; An inactive lane that all read is unknown, but the same for all.
define amdgpu_kernel void @one_stale_lane(i32 %n) "amdgpu-flat-work-group-size"="8,8" {
  %next = add i32 %n, 1
  %r = call i32 @llvm.amdgcn.readlane(i32 %next, i32 63)
  %twice = shl i32 %r, 1
  %sum = add i32 %r, %next
  ret void
}

attributes #0 = { "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" "amdgpu-flat-work-group-size"="64,64" }
