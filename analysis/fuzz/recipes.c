#include "analysis/fuzz/recipes.h"

#include <glib.h>

#define AMDGCN "call $T @llvm.amdgcn."
#define BINARY(name, signature, ...) {name, name " $0, #1", signature, __VA_ARGS__}
#define FLAGGED(name, flag, signature)                                                             \
    {name, name " " flag " $0, #1", signature, WITH(FLAGS), RECIPE_UNSAFE}
#define COMPARE(predicate) {predicate, "icmp " predicate " $0, #1", "bXX"}
#define CAST(name, signature, ...) {name, name " $0 to $T", signature, __VA_ARGS__}
#define GENERIC(name, operands, signature)                                                         \
    {name, "call $T @llvm." name ".$S(" operands ")", signature, WITH(BITS)}
#define REDUCE(name, signature, llvm)                                                              \
    {                                                                                              \
        "reduce",         AMDGCN "wave.reduce." name ".$S($0, $1)",                                \
        signature,        WITH(REDUCE),                                                            \
        RECIPE_WAVE_WIDE, llvm}
#define ATOMIC(name)                                                                               \
    {"atomic." name, "atomicrmw " name " $0, $1 monotonic", "", WITH(ATOMIC),                      \
     RECIPE_VARIES | RECIPE_EFFECT | RECIPE_BY_HAND}

// clang-format off
static const Recipe table[] = {
    BINARY("add", "ITT", 0), BINARY("sub", "ITT", 0), BINARY("mul", "ITT", 0),
    BINARY("and", "LTT", 0), BINARY("or", "LTT", 0), BINARY("xor", "LTT", 0),
    BINARY("shl", "ITs", 0), BINARY("lshr", "ITs", 0), BINARY("ashr", "ITs", 0),
    COMPARE("eq"), COMPARE("ne"), COMPARE("ult"), COMPARE("uge"), COMPARE("slt"),
    {"select", "select $0, $1, $2", "LbTT"},
    CAST("zext", "IN", 0), CAST("sext", "IN", WITH(WIDTHS)), CAST("trunc", "LW", 0),
    BINARY("udiv", "ITd", WITH(DIVISION)), BINARY("urem", "ITd", WITH(DIVISION)),
    BINARY("sdiv", "Qen", WITH(DIVISION)), BINARY("srem", "Qen", WITH(DIVISION)),
    FLAGGED("add", "nsw", "ITT"), FLAGGED("sub", "nuw", "ITT"), FLAGGED("mul", "nsw", "ITT"),
    FLAGGED("shl", "nuw", "ITs"), FLAGGED("lshr", "exact", "ITs"),
    {"freeze", "freeze $0", "LT", WITH(FLAGS)},
    GENERIC("umin", "$0, $1", "ITT"), GENERIC("smax", "$0, $1", "ITT"),
    GENERIC("usub.sat", "$0, $1", "ITT"), GENERIC("abs", "$0, $1", "ITF"),
    GENERIC("ctpop", "$0", "IT"), GENERIC("ctlz", "$0, $1", "ITF"), GENERIC("cttz", "$0, $1", "ITF"),
    GENERIC("bitreverse", "$0", "IT"), GENERIC("fshl", "$0, $1, $2", "ITTT"),
    CAST("sitofp", "fw", WITH(FLOAT)),
    BINARY("fadd", "fTT", WITH(FLOAT)), BINARY("fmul", "fTT", WITH(FLOAT)),
    {"olt", "fcmp olt $0, #1", "bff", WITH(FLOAT)},
    {"fptosi", "call $T @llvm.fptosi.sat.$S.f32($0)", "wf", WITH(FLOAT)},
    {"insert", "insertelement $0, $1, $2", "vTw1", WITH(VECTOR)},
    {"extract", "extractelement $0, $1", "wv1", WITH(VECTOR)},
    BINARY("add", "vTT", WITH(VECTOR)), CAST("bitcast", "qv", WITH(VECTOR)),

    {"mbcnt", AMDGCN "mbcnt.lo($0, $1)", "www", WITH(MBCNT), RECIPE_VARIES},
    {"mbcnt", AMDGCN "mbcnt.hi($0, $1)", "www", WITH(MBCNT), RECIPE_VARIES},
    {"ballot", AMDGCN "ballot.$S($0)", "Mb", WITH(BALLOT), RECIPE_WAVE_WIDE},
    {"votes", AMDGCN "icmp.$S.i32($0, $1, $2)", "Mwwp", WITH(BALLOT), RECIPE_WAVE_WIDE},
    {"votes", AMDGCN "fcmp.$S.f32($0, $1, $2)", "MffP", WITH(BALLOT) | WITH(FLOAT), RECIPE_WAVE_WIDE},
    {"mine", AMDGCN "inverse.ballot.$U($0)", "bU", WITH(INVERSE_BALLOT), RECIPE_VARIES, 17},
    // Newer LLVMs add the suffix of these as they read them.
    {"first", AMDGCN "readfirstlane($0)", "wT", WITH(READFIRSTLANE), RECIPE_WAVE_WIDE},
    {"read", AMDGCN "readlane($0, $1)", "wTu", WITH(READLANE), RECIPE_WAVE_WIDE | RECIPE_UNSAFE},
    {"write", AMDGCN "writelane($0, $1, $2)", "wuuT", WITH(WRITELANE), RECIPE_VARIES},
    {"permlane", AMDGCN "permlane16($0, $1, $2, $3, $4, $5)", "wTTuuF?", WITH(PERMLANE), RECIPE_VARIES, 0, 10},
    {"permlane", AMDGCN "permlanex16($0, $1, $2, $3, $4, $5)", "wTTuu??", WITH(PERMLANE), RECIPE_VARIES | RECIPE_UNSAFE, 0, 10},
    {"permlane", AMDGCN "permlane64($0)", "wT", WITH(PERMLANE), RECIPE_UNSAFE, 0, 11},
    {"first", AMDGCN "readfirstlane.i64($0)", "qT", WITH(READFIRSTLANE) | WITH(WIDTHS), RECIPE_WAVE_WIDE, 19},
    {"read", AMDGCN "readlane.f32($0, $1)", "fTu", WITH(READLANE) | WITH(FLOAT), RECIPE_WAVE_WIDE | RECIPE_UNSAFE, 19},
    {"permlane", AMDGCN "permlane16.var($0, $1, $2, $3, $4)", "wTTwF?", WITH(PERMLANE), RECIPE_VARIES, 18, 12},
    {"permlane", AMDGCN "permlanex16.var($0, $1, $2, $3, $4)", "wTTwF?", WITH(PERMLANE), RECIPE_VARIES, 18, 12},
    {"swap", AMDGCN "permlane16.swap($0, $1, $2, $3)", "rwwFF", WITH(PERMLANE), RECIPE_VARIES | RECIPE_UNSAFE, 20, 0, 0x950},
    {"swap", AMDGCN "permlane32.swap($0, $1, $2, $3)", "rwwFF", WITH(PERMLANE), RECIPE_VARIES | RECIPE_UNSAFE, 20, 0, 0x950},
    {"dpp", AMDGCN "update.dpp.$S($0, $1, $2, $3, $4, $5)", "QTTcmm?", WITH(DPP), RECIPE_VARIES, 0, 8},
    {"dpp", AMDGCN "mov.dpp.$S($0, $1, $2, $3, $4)", "wTcmm?", WITH(DPP), RECIPE_VARIES | RECIPE_UNSAFE, 0, 8},
    {"dpp", AMDGCN "mov.dpp8.$S($0, $1)", "wT8", WITH(DPP), RECIPE_VARIES, 0, 10},
    {"swizzle", AMDGCN "ds.swizzle($0, $1)", "wTz", WITH(SWIZZLE), RECIPE_VARIES},
    {"push", AMDGCN "ds.permute($0, $1)", "waT", WITH(PERMUTE), RECIPE_VARIES, 0, 8},
    {"pull", AMDGCN "ds.bpermute($0, $1)", "waT", WITH(BPERMUTE), 0, 0, 8},
    {"pull", AMDGCN "ds.bpermute.fi.b32($0, $1)", "waT", WITH(BPERMUTE), RECIPE_UNSAFE, 21, 12},
    {"shuffle", AMDGCN "wave.shuffle.$S($0, $1)", "wTa", WITH(BPERMUTE), RECIPE_UNSAFE, 22, 8},
    REDUCE("umin", "wT0", 17), REDUCE("umax", "wT0", 17), REDUCE("min", "QT0", 22),
    REDUCE("max", "QT0", 22), REDUCE("add", "QT0", 22), REDUCE("sub", "QT0", 22),
    REDUCE("and", "QT0", 22), REDUCE("or", "QT0", 22), REDUCE("xor", "QT0", 22),

    {"argument", "", "", 0, RECIPE_BY_HAND},
    {"phi", "", "", 0, RECIPE_BY_HAND},
    {"call", "", "", WITH(CALL), RECIPE_EFFECT | RECIPE_BY_HAND},
    {"id.x", AMDGCN "workitem.id.x()", "", 0, RECIPE_VARIES | RECIPE_BY_HAND},
    {"id.y", AMDGCN "workitem.id.y()", "", 0, RECIPE_VARIES | RECIPE_BY_HAND},
    {"lane", AMDGCN "mbcnt.lo($0, $1)", "", 0, RECIPE_VARIES | RECIPE_BY_HAND},
    {"slot", "getelementptr [16 x i64], $0, $1", "", 0, RECIPE_BY_HAND},
    {"cell", "getelementptr i64, $0, $1", "", 0, RECIPE_BY_HAND},
    {"store", "store $0, $1", "", 0, RECIPE_EFFECT | RECIPE_BY_HAND},
    {"load", "load $T, $0", "", WITH(LOAD), RECIPE_BY_HAND},
    {"private", "alloca i32, addrspace(5)", "", WITH(LOAD), RECIPE_VARIES | RECIPE_BY_HAND},
    {"half", "extractvalue $0, #1", "", 0, RECIPE_BY_HAND},
    {"filled", AMDGCN "set.inactive.$S($0, $1)", "", WITH(WHOLE_WAVE), RECIPE_VARIES | RECIPE_BY_HAND},
    {"wwm", AMDGCN "strict.wwm.$S($0)", "", WITH(WHOLE_WAVE), RECIPE_UNSAFE | RECIPE_BY_HAND},
    ATOMIC("add"), ATOMIC("sub"), ATOMIC("and"), ATOMIC("or"), ATOMIC("xor"), ATOMIC("max"),
    ATOMIC("umin"),
    {NULL},
};
// clang-format on

const Recipe *recipes(void)
{
    return table;
}

const Recipe *recipe_named(const char *name)
{
    const Recipe *recipe = table;
    while (recipe->name[0] != name[0] || !g_str_equal(recipe->name, name))
        recipe++;
    return recipe;
}
