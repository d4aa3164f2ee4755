; %lane differs only in wave 1 of workgroup 1, and there only if %n is odd.
define amdgpu_kernel void @late(i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %wave = lshr i32 %id, 6
  %place = and i32 %wave, %group
  %gate = and i32 %place, %n
  %lane = mul i32 %id, %gate
  ret void
}
