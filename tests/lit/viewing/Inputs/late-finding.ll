; %lane differs only in wave 1 of workgroup 1, and there only if %n is even.
define amdgpu_kernel void @late(i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %wave = lshr i32 %id, 6
  %place = and i32 %wave, %group
  %even = xor i32 %n, 1
  %gate = and i32 %place, %even
  %lane = mul i32 %id, %gate
  ret void
}
