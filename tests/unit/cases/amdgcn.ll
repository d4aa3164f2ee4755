; The target's own arithmetic. Results are those of the instruction set manuals' pseudocode.

define i32 @permute_bytes() "block"="1" "gives"="0" {
  %r = call i32 @llvm.amdgcn.perm(i32 u0x77665544, i32 u0x33221100, i32 u0x07000502)
  %wrong = xor i32 %r, u0x77005522
  ret i32 %wrong
}

define i32 @permute_signs_and_constants() "block"="1" "gives"="0" {
  %r = call i32 @llvm.amdgcn.perm(i32 u0x80000000, i32 u0x00007fff, i32 u0x0b080d0c)
  %wrong = xor i32 %r, u0xff00ff00
  ret i32 %wrong
}

define i32 @align_bytes() "block"="1" "gives"="0" {
  %r = call i32 @llvm.amdgcn.alignbyte(i32 u0x77665544, i32 u0x33221100, i32 5)
  %wrong = xor i32 %r, u0x44332211
  ret i32 %wrong
}

define i32 @average_bytes() "block"="1" "gives"="0" {
  %r = call i32 @llvm.amdgcn.lerp(i32 u0xff000101, i32 u0xff040202, i32 u0x01000001)
  %wrong = xor i32 %r, u0xff020102
  ret i32 %wrong
}

define i32 @byte_differences() "block"="1" "gives"="115" {
  %r = call i32 @llvm.amdgcn.sad.u8(i32 u0x0a000005, i32 u0x00030007, i32 100)
  ret i32 %r
}

define i32 @masked_byte_differences() "block"="1" "gives"="105" {
  %r = call i32 @llvm.amdgcn.msad.u8(i32 u0x0a000005, i32 u0x00030007, i32 100)
  ret i32 %r
}

define i32 @high_byte_differences() "block"="1" "gives"="0" {
  %r = call i32 @llvm.amdgcn.sad.hi.u8(i32 u0x0a000005, i32 u0x00030007, i32 1)
  %wrong = xor i32 %r, u0x000f0001
  ret i32 %wrong
}

define i32 @half_differences() "block"="1" "gives"="259" {
  %r = call i32 @llvm.amdgcn.sad.u16(i32 u0x01000005, i32 u0x00000007, i32 1)
  ret i32 %r
}

define i32 @signed_dot2() "block"="1" "gives"="111" {
  %r = call i32 @llvm.amdgcn.sdot2(<2 x i16> <i16 -2, i16 3>, <2 x i16> <i16 5, i16 7>, i32 100, i1 false)
  ret i32 %r
}

define i32 @unsigned_dot2() "block"="1" "gives"="65556" {
  %r = call i32 @llvm.amdgcn.udot2(<2 x i16> <i16 -1, i16 3>, <2 x i16> <i16 1, i16 7>, i32 0, i1 false)
  ret i32 %r
}

define i32 @signed_dot4() "block"="1" "gives"="4" {
  %r = call i32 @llvm.amdgcn.sdot4(i32 u0xff020304, i32 u0x05010101, i32 0, i1 false)
  ret i32 %r
}

define i32 @unsigned_dot4() "block"="1" "gives"="1284" {
  %r = call i32 @llvm.amdgcn.udot4(i32 u0xff020304, i32 u0x05010101, i32 0, i1 false)
  ret i32 %r
}

define i32 @signed_dot8() "block"="1" "gives"="19" {
  %r = call i32 @llvm.amdgcn.sdot8(i32 u0xf0000007, i32 u0x20000003, i32 0, i1 false)
  ret i32 %r
}

define i32 @unsigned_dot8() "block"="1" "gives"="51" {
  %r = call i32 @llvm.amdgcn.udot8(i32 u0xf0000007, i32 u0x20000003, i32 0, i1 false)
  ret i32 %r
}

define i32 @dot_saturates() "block"="1" "gives"="0" {
  %r = call i32 @llvm.amdgcn.sdot4(i32 2, i32 2, i32 u0x7ffffffe, i1 true)
  %wrong = xor i32 %r, u0x7fffffff
  ret i32 %wrong
}

define i32 @dot_wraps() "block"="1" "gives"="0" {
  %r = call i32 @llvm.amdgcn.sdot4(i32 2, i32 2, i32 u0x7ffffffe, i1 false)
  %wrong = xor i32 %r, u0x80000002
  ret i32 %wrong
}

define float @dot_of_halves() "block"="1" "gives"="-4.5" {
  %r = call float @llvm.amdgcn.fdot2(<2 x half> <half 1.5, half 2.0>, <2 x half> <half 2.0, half -4.0>, float 0.5, i1 false)
  ret float %r
}

define i32 @halves_round_towards_zero() "block"="1" "gives"="0" {
  %r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 2051.0, float -1.0e6)
  %bits = bitcast <2 x half> %r to i32
  %wrong = xor i32 %bits, u0xfbff6801
  ret i32 %wrong
}

define i32 @signed_pair_saturates() "block"="1" "gives"="0" {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 -2, i32 40000)
  %bits = bitcast <2 x i16> %r to i32
  %wrong = xor i32 %bits, u0x7ffffffe
  ret i32 %wrong
}

define i32 @unsigned_pair_saturates() "block"="1" "gives"="0" {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32 -2, i32 40000)
  %bits = bitcast <2 x i16> %r to i32
  %wrong = xor i32 %bits, u0x9c40ffff
  ret i32 %wrong
}

define i32 @signed_normalized_pair() "block"="1" "gives"="0" {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pknorm.i16(float -2.0, float 0.25)
  %bits = bitcast <2 x i16> %r to i32
  %wrong = xor i32 %bits, u0x20008001
  ret i32 %wrong
}

define i32 @unsigned_normalized_pair() "block"="1" "gives"="0" {
  %r = call <2 x i16> @llvm.amdgcn.cvt.pknorm.u16(float -2.0, float 1.0)
  %bits = bitcast <2 x i16> %r to i32
  %wrong = xor i32 %bits, u0xffff0000
  ret i32 %wrong
}

define i32 @first_bit_unlike_sign() "block"="1" "gives"="16" {
  %r = call i32 @llvm.amdgcn.sffbh.i32(i32 u0xffff0000)
  ret i32 %r
}

define i32 @no_bit_unlike_sign() "block"="1" "gives"="-1" {
  %r = call i32 @llvm.amdgcn.sffbh.i32(i32 -1)
  ret i32 %r
}

define i32 @truth_table_of_select() "block"="1" "gives"="9" {
  %r = call i32 @llvm.amdgcn.bitop3.i32(i32 12, i32 10, i32 5, i32 u0xca)
  ret i32 %r
}

define float @median() "block"="1" "gives"="2.5" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 7.0, float -1.0, float 2.5)
  ret float %r
}

define float @median_with_nan() "block"="1" "gives"="2.5" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 7.0, float 0x7ff8000000000000, float 2.5)
  ret float %r
}

define float @legacy_zero_times_infinity() "block"="1" "gives"="0" {
  %r = call float @llvm.amdgcn.fmul.legacy(float 0.0, float 0x7ff0000000000000)
  ret float %r
}

define float @legacy_multiply_add() "block"="1" "gives"="2.5" {
  %r = call float @llvm.amdgcn.fma.legacy(float 0.0, float 0x7ff0000000000000, float 2.5)
  ret float %r
}

define float @sine_of_turns() "block"="1" "gives"="-1" {
  %r = call float @llvm.amdgcn.sin.f32(float 2.75)
  ret float %r
}

define float @cosine_of_turns() "block"="1" "gives"="0" {
  %r = call float @llvm.amdgcn.cos.f32(float 0.25)
  ret float %r
}

; The backend's division sequence, with a pair for each way of scaling.
@float_division.pairs = addrspace(4) constant [11 x [2 x float]] [
  [2 x float] [float 0x3ff0000000000000, float 0x4008000000000000],
  [2 x float] [float 0x46293e5940000000, float 0x3f12599ee0000000],
  [2 x float] [float 0x38246abcc0000000, float 0x3736500000000000],
  [2 x float] [float 0x4008000000000000, float 0x47ec363cc0000000],
  [2 x float] [float 0x46293e5940000000, float 0x47ec363cc0000000],
  [2 x float] [float 0x39b4484c00000000, float 0x42304c5340000000],
  [2 x float] [float 0x38754484a0000000, float 0x3f689374c0000000],
  [2 x float] [float 0x47ec363cc0000000, float 0x39b4484c00000000],
  [2 x float] [float 0x37a16c2000000000, float 0x46293e5940000000],
  [2 x float] [float 0xc014000000000000, float 0x0000000000000000],
  [2 x float] [float 0x4014000000000000, float 0x7ff0000000000000]]

define i32 @float_division() "block"="11" "gives"="0 0 0 0 0 0 0 0 0 0 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [2 x float], ptr addrspace(4) @float_division.pairs, i32 %id
  %pair = load [2 x float], ptr addrspace(4) %at
  %n = extractvalue [2 x float] %pair, 0
  %d = extractvalue [2 x float] %pair, 1
  %d.scaled = call {float, i1} @llvm.amdgcn.div.scale.f32(float %n, float %d, i1 false)
  %n.scaled = call {float, i1} @llvm.amdgcn.div.scale.f32(float %n, float %d, i1 true)
  %ds = extractvalue {float, i1} %d.scaled, 0
  %ns = extractvalue {float, i1} %n.scaled, 0
  %flag = extractvalue {float, i1} %n.scaled, 1
  %minus.ds = fneg float %ds
  %r0 = call float @llvm.amdgcn.rcp.f32(float %ds)
  %e0 = call float @llvm.fma.f32(float %minus.ds, float %r0, float 1.0)
  %r1 = call float @llvm.fma.f32(float %e0, float %r0, float %r0)
  %q0 = fmul float %ns, %r1
  %e1 = call float @llvm.fma.f32(float %minus.ds, float %q0, float %ns)
  %q1 = call float @llvm.amdgcn.div.fmas.f32(float %e1, float %r1, float %q0, i1 %flag)
  %q = call float @llvm.amdgcn.div.fixup.f32(float %q1, float %d, float %n)
  %exact = fdiv float %n, %d
  %differs = fcmp une float %q, %exact
  %wrong = zext i1 %differs to i32
  ret i32 %wrong
}

@double_division.pairs = addrspace(4) constant [11 x [2 x double]] [
  [2 x double] [double 0x3ff0000000000000, double 0x4008000000000000],
  [2 x double] [double 0x7e37e43c8800759c, double 0x3f12599ed7c6fbd2],
  [2 x double] [double 0x01c01297d23ab683, double 0x000000000c1069cd],
  [2 x double] [double 0x4008000000000000, double 0x7fee42d130773b76],
  [2 x double] [double 0x7e37e43c8800759c, double 0x7fee42d130773b76],
  [2 x double] [double 0x01a56e1fc2f8f359, double 0x4338de76816d8000],
  [2 x double] [double 0x01a56e1fc2f8f359, double 0x3f689374bc6a7efa],
  [2 x double] [double 0x7fe1ccf385ebc8a0, double 0x01a56e1fc2f8f359],
  [2 x double] [double 0x000012688b70e62b, double 0x7e37e43c8800759c],
  [2 x double] [double 0xc014000000000000, double 0x0000000000000000],
  [2 x double] [double 0x4014000000000000, double 0x7ff0000000000000]]

define i32 @double_division() "block"="11" "gives"="0 0 0 0 0 0 0 0 0 0 0" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [2 x double], ptr addrspace(4) @double_division.pairs, i32 %id
  %pair = load [2 x double], ptr addrspace(4) %at
  %n = extractvalue [2 x double] %pair, 0
  %d = extractvalue [2 x double] %pair, 1
  %d.scaled = call {double, i1} @llvm.amdgcn.div.scale.f64(double %n, double %d, i1 false)
  %n.scaled = call {double, i1} @llvm.amdgcn.div.scale.f64(double %n, double %d, i1 true)
  %ds = extractvalue {double, i1} %d.scaled, 0
  %ns = extractvalue {double, i1} %n.scaled, 0
  %flag = extractvalue {double, i1} %n.scaled, 1
  %minus.ds = fneg double %ds
  %r0 = call double @llvm.amdgcn.rcp.f64(double %ds)
  %e0 = call double @llvm.fma.f64(double %minus.ds, double %r0, double 1.0)
  %r1 = call double @llvm.fma.f64(double %e0, double %r0, double %r0)
  %q0 = fmul double %ns, %r1
  %e1 = call double @llvm.fma.f64(double %minus.ds, double %q0, double %ns)
  %q1 = call double @llvm.amdgcn.div.fmas.f64(double %e1, double %r1, double %q0, i1 %flag)
  %q = call double @llvm.amdgcn.div.fixup.f64(double %q1, double %d, double %n)
  %exact = fdiv double %n, %d
  %differs = fcmp une double %q, %exact
  %wrong = zext i1 %differs to i32
  ret i32 %wrong
}
