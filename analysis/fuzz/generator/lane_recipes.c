// Instructions that look at other lanes, or at which lane they run in.
#include "analysis/fuzz/generator/recipes.h"

#define VARIES .flags = RECIPE_VARIES
#define MAY_BE_STALE .flags = (RECIPE_VARIES | RECIPE_UNSAFE)
#define REDUCE(name, main, version)                                                                \
    "reduce", AMDGCN("wave.reduce." name, ".$S($0, $1)"), TAKES(main, SAME, IMM_ZERO),             \
        .traits = WITH(REDUCE), .flags = RECIPE_WAVE_WIDE, .llvm = (version)
#define SWAP(name)                                                                                 \
    "swap",                                                                                        \
        "$N.pair = call { i32, i32 } @llvm.amdgcn." name "($0, $1, $2, $3)\n"                      \
        "$N = extractvalue { i32, i32 } $N.pair, #4",                                              \
        TAKES(TYPE_I32, SAME, SAME, IMM_FALSE, IMM_FALSE, IMM_BIT),                                \
        .intrinsic = "llvm.amdgcn." name, .traits = WITH(PERMLANE), MAY_BE_STALE, .llvm = 20
#define MFMA(name, items, sum)                                                                     \
    "product", AMDGCN("mfma." name, "($0, $1, $2, $3, $4, $5)"),                                   \
        TAKES(sum, items, items, SAME, IMM_ZERO, IMM_ZERO, IMM_ZERO), .traits = WITH(MATRIX),      \
        MAY_BE_STALE
#define WMMA(name, suffixes, items, sum, lanes)                                                    \
    "product", AMDGCN("wmma." name, suffixes "($0, $1, $2)"), TAKES(sum, items, items, SAME),      \
        .traits = WITH(MATRIX), MAY_BE_STALE, .wave_size = (lanes), .llvm = 18
#define FLOATS(count) VECTOR_OF(count, TYPE_FLOAT)
#define HALVES(count) VECTOR_OF(count, TYPE_HALF)

// clang-format off
const Recipe lane_recipes[] = {
    {"mbcnt", AMDGCN("mbcnt.lo", "($0, $1)"), TAKES(TYPE_I32, SAME, SAME), .traits = WITH(MBCNT), VARIES},
    {"mbcnt", AMDGCN("mbcnt.hi", "($0, $1)"), TAKES(TYPE_I32, SAME, SAME), .traits = WITH(MBCNT), VARIES},
    {"ballot", AMDGCN("ballot", ".$S($0)"), TAKES(ANY_MASK, TYPE_I1), .traits = WITH(BALLOT), .flags = RECIPE_WAVE_WIDE},
    {"votes", AMDGCN("icmp", ".$S.i32($0, $1, $2)"), TAKES(ANY_MASK, TYPE_I32, TYPE_I32, IMM_INT_PREDICATE),
     .traits = WITH(BALLOT), .flags = RECIPE_WAVE_WIDE},
    {"votes", AMDGCN("fcmp", ".$S.f32($0, $1, $2)"), TAKES(ANY_MASK, TYPE_FLOAT, TYPE_FLOAT, IMM_FLOAT_PREDICATE),
     .traits = WITH(BALLOT) | WITH(FLOAT), .flags = RECIPE_WAVE_WIDE},
    {"mine", AMDGCN("inverse.ballot", ".$U($0)"), GIVES(TYPE_I1, ANY_MASK, SAME), .traits = WITH(INVERSE_BALLOT), VARIES, .llvm = 17},
    {"first", AMDGCN("readfirstlane", "($0)"), TAKES(TYPE_I32, SAME), .traits = WITH(READFIRSTLANE), .flags = RECIPE_WAVE_WIDE},
    {"first", AMDGCN("readfirstlane", ".$S($0)"), TAKES(ANY_LANE_DATA, SAME), .traits = WITH(READFIRSTLANE),
     .flags = RECIPE_WAVE_WIDE, .llvm = 19},
    {"read", AMDGCN("readlane", "($0, $1)"), TAKES(TYPE_I32, SAME, SAME), .traits = WITH(READLANE),
     .flags = RECIPE_WAVE_WIDE | RECIPE_UNSAFE},
    {"read", AMDGCN("readlane", ".$S($0, $1)"), TAKES(ANY_LANE_DATA, SAME, TYPE_I32), .traits = WITH(READLANE),
     .flags = RECIPE_WAVE_WIDE | RECIPE_UNSAFE, .llvm = 19},
    {"write", AMDGCN("writelane", "($0, $1, $2)"), TAKES(TYPE_I32, TYPE_I32, TYPE_I32, SAME), .traits = WITH(WRITELANE), VARIES},
    {"permlane", AMDGCN("permlane16", "($0, $1, $2, $3, $4, $5)"), TAKES(TYPE_I32, SAME, SAME, TYPE_I32, TYPE_I32, IMM_FALSE, IMM_BOOL),
     .traits = WITH(PERMLANE), VARIES},
    {"permlane", AMDGCN("permlanex16", "($0, $1, $2, $3, $4, $5)"), TAKES(TYPE_I32, SAME, SAME, TYPE_I32, TYPE_I32, IMM_BOOL, IMM_BOOL),
     .traits = WITH(PERMLANE), MAY_BE_STALE},
    {"permlane", AMDGCN("permlane64", "($0)"), TAKES(TYPE_I32, SAME), .traits = WITH(PERMLANE), .flags = RECIPE_UNSAFE},
    {"permlane", AMDGCN("permlane16.var", "($0, $1, $2, $3, $4)"), TAKES(TYPE_I32, SAME, SAME, TYPE_I32, IMM_FALSE, IMM_BOOL),
     .traits = WITH(PERMLANE), VARIES, .llvm = 18},
    {"permlane", AMDGCN("permlanex16.var", "($0, $1, $2, $3, $4)"), TAKES(TYPE_I32, SAME, SAME, TYPE_I32, IMM_FALSE, IMM_BOOL),
     .traits = WITH(PERMLANE), VARIES, .llvm = 18},
    {SWAP("permlane16.swap")},
    {SWAP("permlane32.swap")},
    {"dpp", AMDGCN("update.dpp", ".$S($0, $1, $2, $3, $4, $5)"),
     TAKES(ANY_I32_OR_I64, SAME, SAME, IMM_DPP, IMM_ROW_MASK, IMM_ROW_MASK, IMM_BOOL), .traits = WITH(DPP), VARIES},
    {"dpp", AMDGCN("mov.dpp", ".$S($0, $1, $2, $3, $4)"), TAKES(TYPE_I32, SAME, IMM_DPP, IMM_ROW_MASK, IMM_ROW_MASK, IMM_BOOL),
     .traits = WITH(DPP), MAY_BE_STALE},
    {"dpp", AMDGCN("mov.dpp8", ".$S($0, $1)"), TAKES(TYPE_I32, SAME, IMM_DPP8), .traits = WITH(DPP), VARIES},
    {"swizzle", AMDGCN("ds.swizzle", "($0, $1)"), TAKES(TYPE_I32, SAME, IMM_SWIZZLE), .traits = WITH(SWIZZLE), VARIES},
    {"push", AMDGCN("ds.permute", "($0, $1)"), TAKES(TYPE_I32, LANE_ADDRESS, SAME), .traits = WITH(PERMUTE), VARIES},
    {"pull", AMDGCN("ds.bpermute", "($0, $1)"), TAKES(TYPE_I32, LANE_ADDRESS, SAME), .traits = WITH(BPERMUTE)},
    {"pull", AMDGCN("ds.bpermute.fi.b32", "($0, $1)"), TAKES(TYPE_I32, LANE_ADDRESS, SAME), .traits = WITH(BPERMUTE),
     .flags = RECIPE_UNSAFE, .llvm = 21},
    {"pull", AMDGCN("wave.shuffle", ".$S($0, $1)"), TAKES(TYPE_I32, SAME, LANE_ADDRESS), .traits = WITH(BPERMUTE),
     .flags = RECIPE_UNSAFE, .llvm = 22},
    {REDUCE("umin", TYPE_I32, 17)}, {REDUCE("umax", TYPE_I32, 17)},
    {REDUCE("min", ANY_I32_OR_I64, 22)}, {REDUCE("max", ANY_I32_OR_I64, 22)},
    {REDUCE("add", ANY_I32_OR_I64, 22)}, {REDUCE("sub", ANY_I32_OR_I64, 22)},
    {REDUCE("and", ANY_I32_OR_I64, 22)}, {REDUCE("or", ANY_I32_OR_I64, 22)}, {REDUCE("xor", ANY_I32_OR_I64, 22)},

    {MFMA("f32.4x4x1f32", TYPE_FLOAT, FLOATS(4)), GPUS(0x908, 0x950)},
    {MFMA("f32.16x16x4f32", TYPE_FLOAT, FLOATS(4)), GPUS(0x908, 0x950)},
    {MFMA("f32.16x16x16f16", HALVES(4), FLOATS(4)), GPUS(0x908, 0x950)},
    {MFMA("i32.4x4x4i8", TYPE_I32, VECTOR_OF(4, TYPE_I32)), GPUS(0x908, 0x950)},
    {MFMA("i32.16x16x32.i8", TYPE_I64, VECTOR_OF(4, TYPE_I32)), GPUS(0x940, 0x950)},
    {MFMA("f64.4x4x4f64", TYPE_DOUBLE, TYPE_DOUBLE), GPUS(0x940, 0x950)},
    {WMMA("f32.16x16x16.f16", ".$S.$U", HALVES(16), FLOATS(8), 32), GPUS(0x1100, 0x11ff)},
    {WMMA("f32.16x16x16.f16", ".$S.$U", HALVES(16), FLOATS(4), 64), GPUS(0x1100, 0x11ff)},
    {WMMA("f32.16x16x16.f16", ".$S.$U", HALVES(8), FLOATS(8), 32), GPUS(0x1200, 0x1201)},
    {WMMA("f32.16x16x16.f16", ".$S.$U", HALVES(4), FLOATS(4), 64), GPUS(0x1200, 0x1201)},
    {NULL},
};
// clang-format on
