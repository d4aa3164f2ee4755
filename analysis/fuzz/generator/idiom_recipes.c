// The rows that only the generator's idioms use: memory, calls and the launch.
#include "analysis/fuzz/generator/recipes.h"

#define EFFECT .flags = RECIPE_EFFECT
#define ATOMIC(name)                                                                               \
    "atomic." name, "atomicrmw " name " $0, $1 syncscope(\"agent\") monotonic",                    \
        .traits = WITH(ATOMIC), .flags = RECIPE_VARIES | RECIPE_EFFECT
#define ALLOCA(type, element)                                                                      \
    "private", "alloca " type ", align 16, addrspace(5)", .result = (element),                     \
        .traits = WITH(ALLOCA), .flags = RECIPE_VARIES
#define LOCAL(name, row, alignment)                                                                \
    "local", "getelementptr " row ", ptr addrspace(3) @$K." name ", $0",                           \
        .traits = WITH(LOCAL_MEMORY),                                                              \
        .needs =                                                                                   \
            "@$K." name " = internal addrspace(3) global [128 x " row "] undef, align " alignment
#define BARRIER_LINES                                                                              \
    "fence syncscope(\"workgroup\") release\n"                                                     \
    "call void @llvm.amdgcn.s.barrier()\n"                                                         \
    "fence syncscope(\"workgroup\") acquire"
#define LAUNCH_FIELD(packet)                                                                       \
    "size",                                                                                        \
        "$N.packet = call ptr addrspace(4) @llvm.amdgcn." packet ".ptr()\n"                        \
        "$N.at = getelementptr i8, ptr addrspace(4) $N.packet, $0\n"                               \
        "$N.short = load i16, ptr addrspace(4) $N.at\n"                                            \
        "$N = zext i16 $N.short to i32",                                                           \
        .traits = WITH(LAUNCH), .llvm = 18
#define LEAF(name, operation)                                                                      \
    "define internal i32 @$K." name "(i32 %x, i32 %y) $A {\n"                                      \
    "  %r = " operation " i32 %x, %y\n"                                                            \
    "  ret i32 %r\n"                                                                               \
    "}\n"
#define RECURSION(name, step, result, last)                                                        \
    "recursion", "call i32 @$K." name "($0, $1)", .traits = WITH(RECURSION),                       \
        .needs = "define internal i32 @$K." name "(i32 %depth, i32 %x) $A {\n"                     \
                 "entry:\n"                                                                        \
                 "  %rest = and i32 %depth, 3\n"                                                   \
                 "  %goes.on = icmp ne i32 %rest, 0\n"                                             \
                 "  br i1 %goes.on, label %again, label %done\n"                                   \
                 "again:\n"                                                                        \
                 "  %less = sub i32 %rest, 1\n"                                                    \
                 "  %more = mul i32 %x, 3\n"                                                       \
                 "  %inner = " step " i32 @$K." name "(i32 %less, i32 %more)\n" result             \
                 "done:\n" last "}\n"
#define CLOBBER(registers)                                                                         \
    "clobber", "call void asm sideeffect \"\", \"" registers "\"()",                               \
        .traits = WITH(REGISTER_PRESSURE), EFFECT
#define SGPRS "~{s[8:15]},~{s[16:31]},~{s[36:51]},~{s[52:67]},~{s[68:83]},~{s[84:99]}"

// clang-format off
const Recipe idiom_recipes[] = {
    {"argument", ""},
    {"phi", ""},
    {"call", "", .traits = WITH(CALL), EFFECT},
    {"cell", "getelementptr i64, $0, $1"},
    {"store", "store $0, $1, align #2", EFFECT},
    {"stored", "$N = zext $0 to ^3\nstore ^3 $N, $1, align #2", EFFECT},
    {"slot", "getelementptr [32 x i64], $0, $1"},
    {"id.x", AMDGCN("workitem.id.x", "()"), .flags = RECIPE_VARIES},
    {"id.y", AMDGCN("workitem.id.y", "()"), .flags = RECIPE_VARIES},
    {"lane", AMDGCN("mbcnt.lo", "($0, $1)"), .flags = RECIPE_VARIES},
    {"filled", AMDGCN("set.inactive", ".$S($0, $1)"), .traits = WITH(WHOLE_WAVE), .flags = RECIPE_VARIES},
    {"wwm", AMDGCN("strict.wwm", ".$S($0)"), .traits = WITH(WHOLE_WAVE), .flags = RECIPE_UNSAFE},

    {"input", "$N.at = getelementptr [2 x i64], $0, $1, $2\n$N = load $T, ^0 $N.at, align 8", .traits = WITH(LOAD)},
    {"load", "load $T, $0, align #1", .traits = WITH(LOAD)},
    {"volatile", "load volatile $T, $0, align #1", .traits = WITH(LOAD), EFFECT},
    {"volatile.store", "store volatile $0, $1, align #2", EFFECT},
    {"element", "getelementptr inbounds ^2, $0, $1"},
    {ALLOCA("[8 x i32]", TYPE_I32)}, {ALLOCA("[16 x i16]", TYPE_I16)}, {ALLOCA("[4 x i64]", TYPE_I64)}, {ALLOCA("<8 x i32>", TYPE_I32)},
    {ALLOCA("[8 x float]", TYPE_FLOAT)}, {ALLOCA("[32 x i8]", TYPE_I8)}, {ALLOCA("[2 x <4 x i32>]", TYPE_I32)},
    {ALLOCA("[2 x [4 x i32]]", TYPE_I32)}, {ALLOCA("{ i64, [5 x i32], i16, i16 }", TYPE_VOID)},
    {LOCAL("rows", "[8 x i32]", "16")}, {LOCAL("lines", "[5 x i64]", "8")},
    {"table", "getelementptr i8, ptr addrspace(4) @$K.table, i32 0", .traits = WITH(CONSTANT_MEMORY),
     .needs = "@$K.table = internal addrspace(4) constant [4 x i64] [i64 578437695752307201, i64 -9187201950435737472, "
              "i64 4575657222473777152, i64 -281470681808896], align 8"},
    {"cast", "addrspacecast $0 to $T"},
    {"shared", AMDGCN("is.shared", "($0)"), .first_gfx = 0x700},
    {"scratch", AMDGCN("is.private", "($0)"), .first_gfx = 0x700},
    {"copy", "call void @llvm.memcpy.$U.$V.i32($0, $1, $2, i1`false)", .traits = WITH(MEMORY_INTRINSIC), EFFECT},
    {"move", "call void @llvm.memmove.$U.$V.i32($0, $1, $2, i1`false)", .traits = WITH(MEMORY_INTRINSIC), EFFECT},
    {"fill", "call void @llvm.memset.$U.i32($0, $1, $2, i1`false)", .traits = WITH(MEMORY_INTRINSIC), EFFECT},
    {"resource", AMDGCN("make.buffer.rsrc", ".p8.p1($0, i16`0, $1, $2)"), .first_gfx = 0x900, .last_gfx = 0x1201, .llvm = 22},
    {"fat", "addrspacecast $0 to $T", .traits = WITH(FAT_POINTER)},
    {"buffer", AMDGCN("raw.ptr.buffer.load", ".$S($0, $1, $2, i32`0)"), .traits = WITH(BUFFER)},
    {"buffer.store", AMDGCN("raw.ptr.buffer.store", ".$U($0, $1, $2, i32`0, i32`0)"), .traits = WITH(BUFFER), EFFECT},
    {"buffer.add", AMDGCN("raw.ptr.buffer.atomic.add", ".$U($0, $1, $2, i32`0, i32`0)"), .traits = WITH(BUFFER),
     .flags = RECIPE_VARIES | RECIPE_EFFECT},
    {ATOMIC("add")}, {ATOMIC("sub")}, {ATOMIC("and")}, {ATOMIC("or")}, {ATOMIC("xor")}, {ATOMIC("max")}, {ATOMIC("umin")},
    {ATOMIC("min")}, {ATOMIC("umax")}, {ATOMIC("xchg")}, {ATOMIC("nand")},
    {ATOMIC("uinc_wrap"), .llvm = 17}, {ATOMIC("udec_wrap"), .llvm = 17},
    {ATOMIC("usub_cond"), .llvm = 22}, {ATOMIC("usub_sat"), .llvm = 22},
    {"exchanged", "$N.pair = cmpxchg $0, $1, $2 monotonic monotonic\n$N = extractvalue { ^1, i1 } $N.pair, #3",
     .traits = WITH(ATOMIC), .flags = RECIPE_VARIES | RECIPE_EFFECT},
    {"neighbour",
     "$N.own = getelementptr i32, ptr addrspace(3) @$K.exchange, $0\n"
     "store $1, ptr addrspace(3) $N.own\n" BARRIER_LINES "\n"
     "$N.next = add $0, #2\n"
     "$N.item = urem i32 $N.next, #3\n"
     "$N.at = getelementptr i32, ptr addrspace(3) @$K.exchange, i32 $N.item\n"
     "$N = load i32, ptr addrspace(3) $N.at\n" BARRIER_LINES,
     .traits = WITH(BARRIER), .flags = RECIPE_VARIES | RECIPE_EFFECT,
     .needs = "@$K.exchange = internal addrspace(3) global [128 x i32] undef"},

    {LAUNCH_FIELD("implicitarg")},
    {"dispatched", "$N.packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()\n"
                   "$N.at = getelementptr i8, ptr addrspace(4) $N.packet, $0\n"
                   "$N = load i32, ptr addrspace(4) $N.at", .traits = WITH(LAUNCH)},
    {"group", AMDGCN("workgroup.id.x", "()"), .traits = WITH(LAUNCH)},
    {RECURSION("climb", "call", "  %mixed = xor i32 %inner, %x\n  br label %done\n",
               "  %r = phi i32 [ %x, %entry ], [ %mixed, %again ]\n  ret i32 %r\n")},
    {RECURSION("spin", "tail call", "  ret i32 %inner\n", "  ret i32 %x\n")},
    {"indirect", "$N.callee = select $0, ptr @$K.left, ptr @$K.right\n$N = call i32 $N.callee($1, $2)",
     .traits = WITH(INDIRECT_CALL), .needs = LEAF("left", "sub") "\n" LEAF("right", "mul")},
    {"indirect", "call i32 @$K.alias($1, $2)", .traits = WITH(INDIRECT_CALL),
     .needs = "@$K.alias = internal alias i32 (i32, i32), ptr @$K.aliased\n\n" LEAF("aliased", "sub")},
    {CLOBBER(SGPRS)},
    {CLOBBER("~{v[0:31]},~{v[32:35]}")},
    {CLOBBER(SGPRS ",~{s[4:7]},~{vcc},~{v[0:31]},~{v[32:35]}")},
    {"print", "call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @$K.format, $0)", .traits = WITH(PRINTF),
     .flags = RECIPE_EFFECT | RECIPE_UNSAFE, .needs = "@$K.format = private addrspace(4) constant [4 x i8] c\"%d\\0A\\00\""},
    {NULL},
};
// clang-format on

const Recipe *recipe_named(const char *name)
{
    static const Recipe *const tables[] = {integer_recipes, idiom_recipes, lane_recipes,
                                           real_recipes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Recipe *recipe = tables[i]; recipe->name; recipe++)
            if (recipe->name[0] == name[0] && recipe->name[1] == name[1] &&
                g_str_equal(recipe->name, name))
                return recipe;
    g_assert_not_reached();
}
