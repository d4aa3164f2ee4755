// The vector instructions on floats; see lane_function.h. AMD's pseudo-code defines them. The steps
// around a lane function flush subnormals and set the rounding, as MODE says.
// clang-format off
#define UNARY(KIND, names, traits, value) \
    KIND(names, _f16, F16, F16, NONE, NONE, traits, value) KIND(names, _f32, F32, F32, NONE, NONE, traits, value) \
    KIND(names, _f64, F64, F64, NONE, NONE, traits, value)
#define BINARY(names, value) \
    ROW(names, _f16, F16, F16, F16, NONE, 0, value) ROW(names, _f32, F32, F32, F32, NONE, 0, value) \
    ROW(names, _f64, F64, F64, F64, NONE, 0, value)
#define TERNARY(KIND, names, traits, value) \
    KIND(names, _f16, F16, F16, F16, F16, traits, value) KIND(names, _f32, F32, F32, F32, F32, traits, value) \
    KIND(names, _f64, F64, F64, F64, F64, traits, value)
BINARY("v_add", a + b)
BINARY("v_sub", a - b)
BINARY("v_subrev", b - a)
BINARY("v_mul", a * b)
// The constant of v_fmamk and v_madmk is printed where it is used.
TERNARY(ROW, "v_fma", ALU_KEEPS_HIGH, FMA(a, b, c))
TERNARY(ROW, "v_fmaak v_fmamk", 0, FMA(a, b, c))
TERNARY(ROW, "v_fmac", ALU_ACCUMULATES, FMA(a, b, c))
ROW("v_fma_legacy", _f16, F16, F16, F16, F16, 0, FMA(a, b, c))
SHARED("v_mad", _f16, F16, F16, F16, F16, ALU_KEEPS_HIGH, "llvm.amdgcn.fmad.ftz")
SHARED("v_mad_legacy v_madak v_madmk", _f16, F16, F16, F16, F16, 0, "llvm.amdgcn.fmad.ftz")
SHARED("v_mac", _f16, F16, F16, F16, F16, ALU_ACCUMULATES, "llvm.amdgcn.fmad.ftz")
SHARED("v_mad v_madak v_madmk", _f32, F32, F32, F32, F32, 0, "llvm.amdgcn.fmad.ftz")
SHARED("v_mac", _f32, F32, F32, F32, F32, ALU_ACCUMULATES, "llvm.amdgcn.fmad.ftz")
SHARED("v_mul_legacy v_mul_dx9_zero", _f32, F32, F32, F32, NONE, 0, "llvm.amdgcn.fmul.legacy")
SHARED("v_fma_legacy v_fma_dx9_zero", _f32, F32, F32, F32, F32, 0, "llvm.amdgcn.fma.legacy")
SHARED("v_fmac_legacy v_fmac_dx9_zero", _f32, F32, F32, F32, F32, ALU_ACCUMULATES, "llvm.amdgcn.fma.legacy")
ROW("v_mad_legacy", _f32, F32, F32, F32, F32, ALU_ALWAYS_FLUSHES, legacy_product(a, b) + c)
ROW("v_mac_legacy", _f32, F32, F32, F32, F32, ALU_ALWAYS_FLUSHES | ALU_ACCUMULATES, legacy_product(a, b) + c)

UNARY(ROW, "v_floor", 0, SAME_TYPE(floor, a))
UNARY(ROW, "v_ceil", 0, SAME_TYPE(ceil, a))
UNARY(ROW, "v_trunc", 0, SAME_TYPE(trunc, a))
UNARY(ROW, "v_rndne", 0, SAME_TYPE(roundeven, a))
UNARY(SHARED, "v_fract", 0, "llvm.amdgcn.fract")
UNARY(SHARED, "v_frexp_mant", 0, "llvm.amdgcn.frexp.mant")
SHARED("v_frexp_exp_i16", _f16, I16, F16, NONE, NONE, 0, "llvm.amdgcn.frexp.exp")
SHARED("v_frexp_exp_i32", _f32, I32, F32, NONE, NONE, 0, "llvm.amdgcn.frexp.exp")
SHARED("v_frexp_exp_i32", _f64, I32, F64, NONE, NONE, 0, "llvm.amdgcn.frexp.exp")
ROW("v_ldexp", _f16, F16, F16, I16, NONE, 0, ldexp(a, CLAMP(b, -64, 64)))
ROW("v_ldexp", _f32, F32, F32, I32, NONE, ALU_SLOW, ldexpf(a, b))
ROW("v_ldexp", _f64, F64, F64, I32, NONE, ALU_SLOW, ldexp(a, b))

// In single precision these know no subnormals.
#define APPROXIMATE(names, intrinsic) \
    SHARED(names, _f16, F16, F16, NONE, NONE, ALU_APPROXIMATE, intrinsic) \
    SHARED(names, _f32, F32, F32, NONE, NONE, ALU_APPROXIMATE | ALU_ALWAYS_FLUSHES, intrinsic) \
    SHARED(names, _f64, F64, F64, NONE, NONE, ALU_APPROXIMATE, intrinsic)
APPROXIMATE("v_rcp v_rcp_iflag v_s_rcp", "llvm.amdgcn.rcp")
APPROXIMATE("v_rsq v_s_rsq", "llvm.amdgcn.rsq")
APPROXIMATE("v_sqrt v_s_sqrt", "llvm.amdgcn.sqrt")
APPROXIMATE("v_exp v_s_exp", "llvm.amdgcn.exp2")
APPROXIMATE("v_log v_s_log", "llvm.amdgcn.log")
UNARY(SHARED, "v_sin", ALU_APPROXIMATE, "llvm.amdgcn.sin")
UNARY(SHARED, "v_cos", ALU_APPROXIMATE, "llvm.amdgcn.cos")

CARRYING("v_div_scale", _f32, B32, F32, F32, F32, ALU_SLOW, division_scale(w, raw_a, raw_b, raw_c, false), division_scale(w, raw_a, raw_b, raw_c, true))
CARRYING("v_div_scale", _f64, B64, F64, F64, F64, ALU_SLOW, division_scale(w, raw_a, raw_b, raw_c, false), division_scale(w, raw_a, raw_b, raw_c, true))
TERNARY(SHARED, "v_div_fmas", ALU_TAKES_MASK | ALU_NEVER_FLUSHES, "llvm.amdgcn.div.fmas")
TERNARY(SHARED, "v_div_fixup", ALU_KEEPS_HIGH, "llvm.amdgcn.div.fixup")
SHARED("v_div_fixup_legacy", _f16, F16, F16, F16, F16, 0, "llvm.amdgcn.div.fixup")
SHARED("v_trig_preop", _f64, F64, F64, U32, NONE, 0, "llvm.amdgcn.trig.preop")

// The minima and maxima of three families, which differ in what a NaN does.
#define EXTREME_OF_TWO(names, value) \
    ROW(names, _f16, B16, F16, F16, NONE, 0, value) ROW(names, _f32, B32, F32, F32, NONE, ALU_SLOW, value) \
    ROW(names, _f64, B64, F64, F64, NONE, ALU_SLOW, value)
#define EXTREME_OF_THREE(names, value) \
    ROW(names, _f16, B16, F16, F16, F16, ALU_KEEPS_HIGH, value) ROW(names, _f32, B32, F32, F32, F32, ALU_SLOW, value)
EXTREME_OF_TWO("v_min v_min_num", lesser(w, raw_a, raw_b, NAN_LOSES))
EXTREME_OF_TWO("v_max v_max_num", greater(w, raw_a, raw_b, NAN_LOSES))
EXTREME_OF_TWO("v_minimum", lesser(w, raw_a, raw_b, NAN_WINS))
EXTREME_OF_TWO("v_maximum", greater(w, raw_a, raw_b, NAN_WINS))
EXTREME_OF_THREE("v_min3 v_min3_num", lesser(w, lesser(w, raw_a, raw_b, NAN_LOSES), raw_c, NAN_LOSES))
EXTREME_OF_THREE("v_max3 v_max3_num", greater(w, greater(w, raw_a, raw_b, NAN_LOSES), raw_c, NAN_LOSES))
EXTREME_OF_THREE("v_minmax v_minmax_num", greater(w, lesser(w, raw_a, raw_b, NAN_LOSES), raw_c, NAN_LOSES))
EXTREME_OF_THREE("v_maxmin v_maxmin_num", lesser(w, greater(w, raw_a, raw_b, NAN_LOSES), raw_c, NAN_LOSES))
EXTREME_OF_THREE("v_minimum3", lesser(w, lesser(w, raw_a, raw_b, NAN_WINS), raw_c, NAN_WINS))
EXTREME_OF_THREE("v_maximum3", greater(w, greater(w, raw_a, raw_b, NAN_WINS), raw_c, NAN_WINS))
EXTREME_OF_THREE("v_minimummaximum", greater(w, lesser(w, raw_a, raw_b, NAN_WINS), raw_c, NAN_WINS))
EXTREME_OF_THREE("v_maximumminimum", lesser(w, greater(w, raw_a, raw_b, NAN_WINS), raw_c, NAN_WINS))
EXTREME_OF_THREE("v_med3 v_med3_num", median(w, raw_a, raw_b, raw_c))

#define COMPARISON(suffix, type) \
    ROW("v_cmp", suffix, MASK, type, type, NONE, 0, HOLDS(parameter, a == b, a > b, a < b, (a != a) | (b != b))) \
    SHARED("v_cmp_class", suffix, MASK, type, U32, NONE, ALU_NEVER_FLUSHES, "llvm.amdgcn.class")
COMPARISON(_f16, F16)
COMPARISON(_f32, F32)
COMPARISON(_f64, F64)

ROW("v_cvt_f16", _f32, F16, F32, NONE, NONE, 0, a)
ROW("v_cvt_f32", _f16, F32, F16, NONE, NONE, 0, a)
ROW("v_cvt_f32", _bf16, B32, BF16, NONE, NONE, ALU_NEVER_FLUSHES, raw_a << 16)
ROW("v_cvt_f32", _f64, F32, F64, NONE, NONE, 0, a)
ROW("v_cvt_f64", _f32, F64, F32, NONE, NONE, 0, a)
ROW("v_cvt_f16", _u16, F16, U16, NONE, NONE, 0, a)
ROW("v_cvt_f16", _i16, F16, I16, NONE, NONE, 0, a)
ROW("v_cvt_f32", _u32, F32, U32, NONE, NONE, 0, a)
ROW("v_cvt_f32", _i32, F32, I32, NONE, NONE, 0, a)
ROW("v_cvt_f64", _u32, F64, U32, NONE, NONE, 0, a)
ROW("v_cvt_f64", _i32, F64, I32, NONE, NONE, 0, a)
ROW("v_cvt_f32", _ubyte0, F32, U32, NONE, NONE, 0, (uint8_t)a)
ROW("v_cvt_f32", _ubyte1, F32, U32, NONE, NONE, 0, (uint8_t)(a >> 8))
ROW("v_cvt_f32", _ubyte2, F32, U32, NONE, NONE, 0, (uint8_t)(a >> 16))
ROW("v_cvt_f32", _ubyte3, F32, U32, NONE, NONE, 0, (uint8_t)(a >> 24))
SHARED("v_cvt_off_f32", _i4, F32, U32, NONE, NONE, 0, "llvm.amdgcn.cvt.off.f32.i4")
// These saturate with or without the clamp modifier.
#define TO_INTEGER(names, suffix, result, source, value) \
    ROW(names, suffix, result, source, NONE, NONE, ALU_SELF_CLAMPS, to_integer(value, ALU_##result))
TO_INTEGER("v_cvt_u16", _f16, U16, F16, a)
TO_INTEGER("v_cvt_i16", _f16, I16, F16, a)
TO_INTEGER("v_cvt_u32", _f32, U32, F32, a)
TO_INTEGER("v_cvt_i32", _f32, I32, F32, a)
TO_INTEGER("v_cvt_u32", _f64, U32, F64, a)
TO_INTEGER("v_cvt_i32", _f64, I32, F64, a)
TO_INTEGER("v_cvt_flr_i32 v_cvt_floor_i32", _f32, I32, F32, floorf(a))
TO_INTEGER("v_cvt_rpi_i32 v_cvt_nearest_i32", _f32, I32, F32, floorf(a + 0.5F))

ROW("v_pack_b32", _f16, U32, F16, F16, NONE, 0, raw_a | raw_b << 16)
ROW("v_cvt_pk_f16", _f32, U32, F32, F32, NONE, ALU_SLOW, encode_bits(a, ALU_F16) | encode_bits(b, ALU_F16) << 16)
ROW("v_cvt_pk_bf16", _f32, U32, F32, F32, NONE, ALU_SLOW, encode_bits(a, ALU_BF16) | encode_bits(b, ALU_BF16) << 16)
ROW("v_cvt_pk_u16", _f32, U32, F32, F32, NONE, ALU_SLOW, to_integer(a, ALU_U16) | (uint32_t)to_integer(b, ALU_U16) << 16)
ROW("v_cvt_pk_i16", _f32, U32, F32, F32, NONE, ALU_SLOW, (uint16_t)to_integer(a, ALU_I16) | (uint32_t)to_integer(b, ALU_I16) << 16)
SHARED("v_cvt_pk_u8", _f32, U32, F32, U32, U32, 0, "llvm.amdgcn.cvt.pk.u8.f32")
SHARED("v_cvt_pkrtz_f16 v_cvt_pk_rtz_f16", _f32, F16X2, F32, F32, NONE, 0, "llvm.amdgcn.cvt.pkrtz")
#define NORMALIZED(type, intrinsic) \
    SHARED("v_cvt_pknorm_" type " v_cvt_pk_norm_" type, _f32, U32, F32, F32, NONE, 0, intrinsic) \
    SHARED("v_cvt_pknorm_" type " v_cvt_pk_norm_" type, _f16, U32, F16, F16, NONE, 0, intrinsic) \
    SHARED("v_cvt_norm_" type, _f16, U16, F16, NONE, NONE, 0, intrinsic)
NORMALIZED("i16", "llvm.amdgcn.cvt.pknorm.i16")
NORMALIZED("u16", "llvm.amdgcn.cvt.pknorm.u16")

SHARED("v_dot2_f32", _f16, F32, F16X2, F16X2, F32, ALU_DOT, "llvm.amdgcn.fdot2")
SHARED("v_dot2c_f32 v_dot2acc_f32", _f16, F32, F16X2, F16X2, F32, ALU_ACCUMULATES, "llvm.amdgcn.fdot2")
SHARED("v_dot2_f16", _f16, F16, F16X2, F16X2, F16, 0, "llvm.amdgcn.fdot2.f16.f16")
SHARED("v_dot2_bf16", _bf16, BF16, BF16X2, BF16X2, BF16, 0, "llvm.amdgcn.fdot2.bf16.bf16")
SHARED("v_dot2_f32", _bf16, F32, BF16X2, BF16X2, F32, ALU_DOT, "llvm.amdgcn.fdot2.f32.bf16")
SHARED("v_dot2c_f32 v_dot2acc_f32", _bf16, F32, BF16X2, BF16X2, F32, ALU_ACCUMULATES, "llvm.amdgcn.fdot2.f32.bf16")
SHARED("v_dot4_f32_fp8", _fp8, F32, U32, U32, F32, ALU_DOT, "llvm.amdgcn.dot4.f32.fp8.fp8")
SHARED("v_dot4_f32_fp8", _bf8, F32, U32, U32, F32, ALU_DOT, "llvm.amdgcn.dot4.f32.fp8.bf8")
SHARED("v_dot4_f32_bf8", _fp8, F32, U32, U32, F32, ALU_DOT, "llvm.amdgcn.dot4.f32.bf8.fp8")
SHARED("v_dot4_f32_bf8", _bf8, F32, U32, U32, F32, ALU_DOT, "llvm.amdgcn.dot4.f32.bf8.bf8")

SHARED("v_cubeid", _f32, F32, F32, F32, F32, 0, "llvm.amdgcn.cubeid")
SHARED("v_cubesc", _f32, F32, F32, F32, F32, 0, "llvm.amdgcn.cubesc")
SHARED("v_cubetc", _f32, F32, F32, F32, F32, 0, "llvm.amdgcn.cubetc")
SHARED("v_cubema", _f32, F32, F32, F32, F32, 0, "llvm.amdgcn.cubema")

// Small floats. A field of the source is in its low bits by now, and one of the result is placed later.
#define SMALL(names, suffix, R, A, B, C, value) \
    ROW(names, suffix, R, A, B, C, ALU_SLOW | ALU_NEVER_FLUSHES | ALU_KEEPS_HIGH | ALU_SMALL_FLOATS, value)
#define WIDENING(names, R, B, count, to, scale) \
    SMALL(names, _fp8, R, U32, B, NONE, widen(w, a, SMALL_FP8, count, ALU_##to, scale)) \
    SMALL(names, _bf8, R, U32, B, NONE, widen(w, a, SMALL_BF8, count, ALU_##to, scale))
#define WIDENING_PAIR(names, R, to) \
    WIDENING(names, R, F32, 2, to, raw_b) SMALL(names, _fp4, R, U32, F32, NONE, widen(w, a, SMALL_FP4, 2, ALU_##to, raw_b))
#define NARROWING(names, format) \
    SMALL(names, _f32, U16, F32, F32, F32, narrow(w, raw_b << 32 | raw_a, ALU_F32, format, raw_c)) \
    SMALL(names, _f16, U16, F16X2, F32, NONE, narrow(w, a, ALU_F16, format, raw_b)) \
    SMALL(names, _bf16, U16, BF16X2, F32, NONE, narrow(w, a, ALU_BF16, format, raw_b))
WIDENING("v_cvt_f32", U32, NONE, 1, F32, SCALE_OF_ONE)
WIDENING("v_cvt_pk_f32", U64, NONE, 2, F32, SCALE_OF_ONE)
WIDENING("v_cvt_scalef32_f32", U32, F32, 1, F32, raw_b)
WIDENING("v_cvt_scalef32_f16", U16, F32, 1, F16, raw_b)
WIDENING_PAIR("v_cvt_scalef32_pk_f32", U64, F32)
WIDENING_PAIR("v_cvt_scalef32_pk_f16", U32, F16)
WIDENING_PAIR("v_cvt_scalef32_pk_bf16", U32, BF16)
SMALL("v_cvt_pk_fp8", _f32, U16, F32, F32, NONE, narrow(w, raw_b << 32 | raw_a, ALU_F32, SMALL_FP8, SCALE_OF_ONE))
SMALL("v_cvt_pk_bf8", _f32, U16, F32, F32, NONE, narrow(w, raw_b << 32 | raw_a, ALU_F32, SMALL_BF8, SCALE_OF_ONE))
NARROWING("v_cvt_scalef32_pk_fp8", SMALL_FP8)
NARROWING("v_cvt_scalef32_pk_bf8", SMALL_BF8)
NARROWING("v_cvt_scalef32_pk_fp4", SMALL_FP4)
// clang-format on
