// Instructions and library calls on floats.
#include "analysis/fuzz/generator/recipes.h"

static const char *const fast_math[] = {
    "fast",     "nnan",      "nsz",         "contract", "contract", "afn",          "arcp",
    "nnan nsz", "nnan ninf", "reassoc nsz", "ninf",     "afn arcp", "contract afn", NULL};

#define REAL(trait) .traits = WITH(FLOAT) | WITH(trait), .modifiers = fast_math
#define ROUNDS .flags = RECIPE_UNSAFE
#define BINARY(name) name, name " $F$0, #1", TAKES(ANY_REAL, SAME, SAME), REAL(FLOAT)
#define COMPARE(name)                                                                              \
    "f" name, "fcmp $F" name " $0, #1", GIVES(CONDITION, ANY_REAL, SAME, SAME), REAL(FLOAT)
#define CAST(name, outcome, from)                                                                  \
    name, name " $0 to $T", GIVES(outcome, ANY_REAL, from), .traits = WITH(FLOAT)
#define ONE(name) name, "call $F$T @llvm." name ".$S($0)", TAKES(ANY_REAL, SAME), REAL(MATH)
#define TWO(name)                                                                                  \
    name, "call $F$T @llvm." name ".$S($0, $1)", TAKES(ANY_REAL, SAME, SAME), REAL(MATH)
#define THREE(name)                                                                                \
    name, "call $F$T @llvm." name ".$S($0, $1, $2)", TAKES(ANY_REAL, SAME, SAME, SAME), REAL(FLOAT)
#define SATURATED(name)                                                                            \
    name ".sat", "call $T @llvm." name ".sat.$S.$U($0)", GIVES(SOME_INTEGER, ANY_REAL, SAME),      \
        .traits = WITH(FLOAT)
#define TARGET(name, main) name, AMDGCN(name, ".$S($0)"), TAKES(main, SAME), REAL(MATH), ROUNDS
#define FREXP(name, member, outcome)                                                               \
    name,                                                                                          \
        "$N.pair = call { ^0, i32 } @llvm.frexp.$U.i32($0)\n"                                      \
        "$N = extractvalue { ^0, i32 } $N.pair, " member,                                          \
        GIVES(outcome, ANY_SCALAR_IEEE, SAME), .traits = WITH(FLOAT) | WITH(MATH), ROUNDS,         \
        .llvm = 17
#define LIBRARY(name, call, ...)                                                                   \
    name, "call $F$T @" call " nounwind willreturn memory(none)", TAKES(TYPE_FLOAT, __VA_ARGS__),  \
        REAL(LIBRARY_CALL), ROUNDS

// clang-format off
const Recipe real_recipes[] = {
    {BINARY("fadd")}, {BINARY("fsub")}, {BINARY("fmul")}, {BINARY("fdiv")},
    {"fneg", "fneg $F$0", TAKES(ANY_REAL, SAME), REAL(FLOAT)},
    {THREE("fma")},
    {THREE("fmuladd"), ROUNDS},
    {COMPARE("olt")}, {COMPARE("oge")}, {COMPARE("ogt")}, {COMPARE("oeq")}, {COMPARE("one")}, {COMPARE("ult")},
    {COMPARE("uge")}, {COMPARE("une")}, {COMPARE("ord")}, {COMPARE("uno")},
    {CAST("sitofp", SAME, SOME_INTEGER)},
    {CAST("uitofp", SAME, SOME_INTEGER)},
    {CAST("fptosi", SOME_INTEGER, SAME), .flags = RECIPE_UNSAFE},
    {CAST("fptoui", SOME_INTEGER, SAME), .flags = RECIPE_UNSAFE},
    {CAST("fpext", SAME, NARROWER)},
    {CAST("fptrunc", NARROWER, SAME)},
    {SATURATED("fptosi")}, {SATURATED("fptoui")},

    {ONE("fabs")}, {ONE("floor")}, {ONE("ceil")}, {ONE("rint")}, {ONE("round")}, {ONE("roundeven")},
    {"ftrunc", "call $F$T @llvm.trunc.$S($0)", TAKES(ANY_REAL, SAME), REAL(MATH)},
    {ONE("canonicalize")},
    {ONE("sqrt"), ROUNDS}, {ONE("exp2"), ROUNDS, .llvm = 18}, {ONE("log2"), ROUNDS, .llvm = 18},
    {TWO("minnum"), ROUNDS}, {TWO("maxnum"), ROUNDS}, {TWO("copysign"), ROUNDS},
    {TWO("minimum"), .llvm = 19}, {TWO("maximum"), .llvm = 19},
    {TWO("minimumnum"), .llvm = 21}, {TWO("maximumnum"), .llvm = 21},
    {"pow", "call $F$T @llvm.pow.$S($0, $1)", TAKES(ANY_HALF_OR_FLOAT, SAME, SAME), REAL(MATH), ROUNDS},
    {"powi", "call $F$T @llvm.powi.$S.i32($0, $1)", TAKES(ANY_HALF_OR_FLOAT, SAME, IMM_SMALL), REAL(MATH), ROUNDS},
    {"ldexp", "call $F$T @llvm.ldexp.$S.$V($0, $1)", TAKES(ANY_REAL, SAME, WORDS), REAL(MATH), .llvm = 19},
    {FREXP("mantissa", "0", SAME)}, {FREXP("exponent", "1", TYPE_I32)},
    {"class", "call $T @llvm.is.fpclass.$U($0, $1)", GIVES(CONDITION, ANY_REAL, SAME, IMM_CLASSES),
     .traits = WITH(FLOAT) | WITH(MATH), ROUNDS},
    {TARGET("rcp", ANY_SCALAR_IEEE)}, {TARGET("rsq", ANY_HALF_OR_FLOAT)}, {TARGET("fract", ANY_SCALAR_IEEE)},
    {"fmed3", AMDGCN("fmed3", ".$S($0, $1, $2)"), TAKES(ANY_HALF_OR_FLOAT, SAME, SAME, SAME), REAL(MATH), ROUNDS, .first_gfx = 0x900},
    {"legacy", AMDGCN("fmul.legacy", "($0, $1)"), TAKES(TYPE_FLOAT, SAME, SAME), REAL(MATH)},
    {"legacy", AMDGCN("fma.legacy", "($0, $1, $2)"), TAKES(TYPE_FLOAT, SAME, SAME, SAME), REAL(MATH), .first_gfx = 0x1030},
    {"packed", AMDGCN("cvt.pkrtz", "($0, $1)"), GIVES(VECTOR_OF(2, TYPE_HALF), TYPE_FLOAT, SAME, SAME), REAL(HALF), .first_gfx = 0x800},

    {LIBRARY("power", "_Z3powff($0, $1)", SAME, SAME)},
    {LIBRARY("pown", "_Z4pownfi($0, $1)", SAME, IMM_SMALL)},
    {LIBRARY("rootn", "_Z5rootnfi($0, $1)", SAME, IMM_SMALL)},
    {LIBRARY("powr", "_Z4powrff($0, $1)", SAME, SAME)},
    {LIBRARY("pown", "_Z4pownfi($0, $1)", SAME, WORDS)},
    {LIBRARY("sine", "_Z3sinf($0)", SAME)},
    {LIBRARY("cosine", "_Z3cosf($0)", SAME)},
    {LIBRARY("exp", "_Z3expf($0)", SAME)},
    {LIBRARY("log", "_Z3logf($0)", SAME)},
    {LIBRARY("root", "_Z4sqrtf($0)", SAME)},
    {LIBRARY("least", "_Z4fminff($0, $1)", SAME, SAME)},
    {LIBRARY("scaled", "_Z5ldexpfi($0, $1)", SAME, WORDS)},
    {LIBRARY("fused", "_Z3fmafff($0, $1, $2)", SAME, SAME, SAME)},
    {NULL},
};
// clang-format on
