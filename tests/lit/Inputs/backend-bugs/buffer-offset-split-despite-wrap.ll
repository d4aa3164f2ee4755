; A constant is split off the offset of an s.buffer.load though the sum may wrap. The part that is left
; is negative, so the GPU finds it out of range and gives 0.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_ps float @k(<4 x i32> inreg %buffer, i32 %x) {
  %negative = or i32 %x, -4096
  %aligned = and i32 %negative, -4036
  %offset = add i32 %aligned, 4112
  %r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret float %r
}

declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32)
