// Instructions on integers, vectors and records.
#include "analysis/fuzz/generator/recipes.h"

static const char *const wrapping[] = {"nsw", "nuw", NULL}, *const exact[] = {"exact", NULL};

#define BINARY(name, main, second) name, name " $F$0, #1", TAKES(main, SAME, second)
#define COMPARE(name) name, "icmp " name " $0, #1", GIVES(CONDITION, ANY_INTEGER, SAME, SAME)
#define CALL(name, arguments, ...)                                                                 \
    name, "call $T @llvm." name ".$S(" arguments ")", TAKES(ANY_INTEGER, __VA_ARGS__)
#define OVERFLOW(name, operation, member, outcome)                                                 \
    name,                                                                                          \
        "$N.pair = call { ^0, i1 } @llvm." operation ".with.overflow.$U($0, $1)\n"                 \
        "$N = extractvalue { ^0, i1 } $N.pair, " member,                                           \
        GIVES(outcome, ANY_SCALAR_INTEGER, SAME, SAME), .traits = WITH(CARRY)
#define REDUCE(name)                                                                               \
    "total", "call $T @llvm.vector.reduce." name ".$U($0)", GIVES(ELEMENT, ANY_INTEGER, SAME),     \
        .traits = WITH(VECTOR) | WITH(BITS)
#define THREE_WORDS TAKES(TYPE_I32, SAME, SAME, SAME)

// clang-format off
const Recipe integer_recipes[] = {
    {BINARY("add", ANY_INTEGER, SAME), .modifiers = wrapping},
    {BINARY("sub", ANY_INTEGER, SAME), .modifiers = wrapping},
    {BINARY("mul", ANY_INTEGER, SAME), .modifiers = wrapping},
    {BINARY("and", ANY_LOGICAL, SAME)},
    {BINARY("or", ANY_LOGICAL, SAME)},
    {BINARY("xor", ANY_LOGICAL, SAME)},
    {BINARY("shl", ANY_INTEGER, SHIFT_AMOUNT), .modifiers = wrapping},
    {BINARY("lshr", ANY_INTEGER, SHIFT_AMOUNT), .modifiers = exact},
    {BINARY("ashr", ANY_INTEGER, SHIFT_AMOUNT), .modifiers = exact},
    {COMPARE("eq")}, {COMPARE("ne")}, {COMPARE("ult")}, {COMPARE("uge")}, {COMPARE("slt")}, {COMPARE("sgt")},
    {"select", "select $0, $1, $2", TAKES(ANY_DATA, CONDITION, SAME, SAME)},
    {"select", "select $0, $1, $2", TAKES(ANY_DATA, TYPE_I1, SAME, SAME)},
    {"zext", "zext $0 to $T", TAKES(ANY_INTEGER, NARROWER)},
    {"sext", "sext $0 to $T", TAKES(ANY_INTEGER, NARROWER)},
    {"trunc", "trunc $0 to $T", GIVES(NARROWER, ANY_INTEGER, SAME)},
    {"freeze", "freeze $0", TAKES(ANY_DATA, SAME), .traits = WITH(FLAGS)},

    {BINARY("udiv", ANY_INTEGER, DIVISOR), .traits = WITH(DIVISION)},
    {BINARY("urem", ANY_INTEGER, DIVISOR), .traits = WITH(DIVISION)},
    {"sdiv", "sdiv $0, #1", TAKES(ANY_INTEGER, SIGNED_DIVIDEND, SIGNED_DIVISOR), .traits = WITH(DIVISION)},
    {"srem", "srem $0, #1", TAKES(ANY_INTEGER, SIGNED_DIVIDEND, SIGNED_DIVISOR), .traits = WITH(DIVISION)},

    {CALL("umin", "$0, $1", SAME, SAME), .traits = WITH(BITS)},
    {CALL("umax", "$0, $1", SAME, SAME), .traits = WITH(BITS)},
    {CALL("smin", "$0, $1", SAME, SAME), .traits = WITH(BITS)},
    {CALL("smax", "$0, $1", SAME, SAME), .traits = WITH(BITS)},
    {CALL("abs", "$0, $1", SAME, IMM_FALSE), .traits = WITH(BITS)},
    {CALL("ctpop", "$0", SAME), .traits = WITH(BITS)},
    {CALL("ctlz", "$0, $1", SAME, IMM_FALSE), .traits = WITH(BITS)},
    {CALL("cttz", "$0, $1", SAME, IMM_FALSE), .traits = WITH(BITS)},
    {"leading", "call $T @llvm.ctlz.$S($0, $1)", TAKES(ANY_INTEGER, SAME, IMM_TRUE), .traits = WITH(BITS), .flags = RECIPE_UNSAFE},
    {"trailing", "call $T @llvm.cttz.$S($0, $1)", TAKES(ANY_INTEGER, SAME, IMM_TRUE), .traits = WITH(BITS), .flags = RECIPE_UNSAFE},
    {CALL("bitreverse", "$0", SAME), .traits = WITH(BITS)},
    {CALL("fshl", "$0, $1, $2", SAME, SAME, SAME), .traits = WITH(BITS)},
    {CALL("fshr", "$0, $1, $2", SAME, SAME, SAME), .traits = WITH(BITS)},
    {"scmp", "call $T @llvm.scmp.$S.$U($0, $1)", GIVES(SOME_INTEGER, ANY_INTEGER, SAME, SAME), .traits = WITH(BITS), .llvm = 19},
    {"ucmp", "call $T @llvm.ucmp.$S.$U($0, $1)", GIVES(SOME_INTEGER, ANY_INTEGER, SAME, SAME), .traits = WITH(BITS), .llvm = 19},

    {CALL("uadd.sat", "$0, $1", SAME, SAME), .traits = WITH(CARRY)},
    {CALL("usub.sat", "$0, $1", SAME, SAME), .traits = WITH(CARRY)},
    {CALL("sadd.sat", "$0, $1", SAME, SAME), .traits = WITH(CARRY)},
    {CALL("ssub.sat", "$0, $1", SAME, SAME), .traits = WITH(CARRY)},
    {CALL("ushl.sat", "$0, $1", SAME, SHIFT_AMOUNT), .traits = WITH(CARRY)},
    {CALL("sshl.sat", "$0, $1", SAME, SHIFT_AMOUNT), .traits = WITH(CARRY)},
    {OVERFLOW("sum", "uadd", "0", SAME)},
    {OVERFLOW("carry", "uadd", "1", TYPE_I1)},
    {OVERFLOW("difference", "usub", "0", SAME)},
    {OVERFLOW("borrow", "usub", "1", TYPE_I1)},
    {OVERFLOW("sadd.overflow", "sadd", "1", TYPE_I1)},
    {OVERFLOW("ssub.overflow", "ssub", "1", TYPE_I1)},
    {OVERFLOW("umul.overflow", "umul", "1", TYPE_I1)},
    {OVERFLOW("smul.overflow", "smul", "1", TYPE_I1)},

    {"ubfe", AMDGCN("ubfe", ".$S($0, $1, $2)"), TAKES(TYPE_I32, SAME, FIELD_NUMBER, FIELD_NUMBER), .traits = WITH(BIT_FIELD)},
    {"sbfe", AMDGCN("sbfe", ".$S($0, $1, $2)"), TAKES(TYPE_I32, SAME, FIELD_NUMBER, FIELD_NUMBER), .traits = WITH(BIT_FIELD)},
    {"sffbh", AMDGCN("sffbh", ".$S($0)"), TAKES(TYPE_I32, SAME), .traits = WITH(BIT_FIELD)},
    {"bitop", AMDGCN("bitop3", ".$S($0, $1, $2, $3)"), TAKES(TYPE_I32, SAME, SAME, SAME, IMM_BYTE), .traits = WITH(BIT_FIELD),
     GPUS(0x950, 0x950), .llvm = 21},

    {"bswap", "call $T @llvm.bswap.$S($0)", TAKES(ANY_EVEN_BYTES, SAME), .traits = WITH(BYTE_SHUFFLE)},
    {"perm", AMDGCN("perm", "($0, $1, $2)"), TAKES(TYPE_I32, SAME, SAME, IMM_SELECTORS), .traits = WITH(BYTE_SHUFFLE), .first_gfx = 0x800},
    {"align", AMDGCN("alignbyte", "($0, $1, $2)"), TAKES(TYPE_I32, SAME, SAME, IMM_BYTE_INDEX), .traits = WITH(BYTE_SHUFFLE)},
    {"sad", AMDGCN("sad.u8", "($0, $1, $2)"), THREE_WORDS, .traits = WITH(BYTE_SHUFFLE)},
    {"lerp", AMDGCN("lerp", "($0, $1, $2)"), THREE_WORDS, .traits = WITH(BYTE_SHUFFLE)},

    {"mul24", AMDGCN("mul.u24", ".$S($0, $1)"), TAKES(TYPE_I32, SAME, SAME), .traits = WITH(WIDE_MULTIPLY), .llvm = 18},
    {"smul24", AMDGCN("mul.i24", ".$S($0, $1)"), TAKES(TYPE_I32, SAME, SAME), .traits = WITH(WIDE_MULTIPLY), .llvm = 18},
    {"high", AMDGCN("mulhi.u24", "($0, $1)"), TAKES(TYPE_I32, SAME, SAME), .traits = WITH(WIDE_MULTIPLY)},
    {"high", AMDGCN("mulhi.i24", "($0, $1)"), TAKES(TYPE_I32, SAME, SAME), .traits = WITH(WIDE_MULTIPLY)},
    {"udot4", AMDGCN("udot4", "($0, $1, $2, $3)"), TAKES(TYPE_I32, SAME, SAME, SAME, IMM_BOOL), .traits = WITH(WIDE_MULTIPLY),
     GPUS(0x1030, 0x1201)},
    {"sdot4", AMDGCN("sdot4", "($0, $1, $2, $3)"), TAKES(TYPE_I32, SAME, SAME, SAME, IMM_BOOL), .traits = WITH(WIDE_MULTIPLY),
     GPUS(0x940, 0x950)},

    {"insert", "insertelement $0, $1, $2", TAKES(ANY_VECTOR, SAME, ELEMENT, ELEMENT_INDEX), .traits = WITH(VECTOR)},
    {"extract", "extractelement $0, $1", GIVES(ELEMENT, ANY_VECTOR, SAME, ELEMENT_INDEX), .traits = WITH(VECTOR)},
    {"shuffle", "shufflevector $0, $1, $2", TAKES(ANY_VECTOR, SAME, SAME, IMM_SHUFFLE), .traits = WITH(VECTOR)},
    {"shuffle", "shufflevector $0, $1, $2", GIVES(OTHER_LENGTH, ANY_VECTOR, SAME, SAME, IMM_SHUFFLE), .traits = WITH(VECTOR)},
    {"bitcast", "bitcast $0 to $T", TAKES(ANY_NUMBERS, SAME_SIZE), .traits = WITH(VECTOR)},
    {"bitcast", "bitcast $0 to $T", GIVES(SAME_SIZE, ANY_NUMBERS, SAME), .traits = WITH(VECTOR)},
    {REDUCE("add")}, {REDUCE("xor")}, {REDUCE("smax")}, {REDUCE("umin")},

    {"record", "insertvalue $0, $1, 0", TAKES(TYPE_RECORD, SAME, TYPE_I32), .traits = WITH(AGGREGATE)},
    {"record", "insertvalue $0, $1, 1, #2", TAKES(TYPE_RECORD, SAME, TYPE_I16, IMM_BIT), .traits = WITH(AGGREGATE)},
    {"record", "insertvalue $0, $1, 2", TAKES(TYPE_RECORD, SAME, TYPE_I64), .traits = WITH(AGGREGATE)},
    {"member", "extractvalue $0, 0", GIVES(TYPE_I32, TYPE_RECORD, SAME), .traits = WITH(AGGREGATE)},
    {"member", "extractvalue $0, 1, #1", GIVES(TYPE_I16, TYPE_RECORD, SAME, IMM_BIT), .traits = WITH(AGGREGATE)},
    {"member", "extractvalue $0, 2", GIVES(TYPE_I64, TYPE_RECORD, SAME), .traits = WITH(AGGREGATE)},
    {NULL},
};
// clang-format on
