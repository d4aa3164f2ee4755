; In IR that was linked and optimized elsewhere, all that is left of printf is calls to the host.
; RUN: wavesim run %s --block 2 | FileCheck %s
; CHECK: 0 is a lane
; CHECK-NEXT: 1 is a lane
declare <2 x i64> @__ockl_hostcall_internal(ptr, i32, i64, i64, i64, i64, i64, i64, i64, i64)

; The first word holds the count of words from bit 5, and flags for a message's beginning and end.
define amdgpu_kernel void @prints() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %id to i64
  %low = bitcast <8 x i8> <i8 37, i8 100, i8 32, i8 105, i8 115, i8 32, i8 97, i8 32> to i64 ; "%d is a "
  %high = bitcast <8 x i8> <i8 108, i8 97, i8 110, i8 101, i8 10, i8 0, i8 0, i8 0> to i64 ; "lane\n"
  call <2 x i64> @__ockl_hostcall_internal(ptr null, i32 2, i64 97, i64 0, i64 %low, i64 %high, i64 0, i64 0, i64 0, i64 0)
  call <2 x i64> @__ockl_hostcall_internal(ptr null, i32 2, i64 34, i64 %wide, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0)
  ret void
}
