// Every arithmetic, comparison and cast operation at every kind of type, against LLVM's constant
// folder. The folder ignores flags, so each flag's condition is written out from the LangRef.
#include "folder.h"

#include <criterion/criterion.h>
#include <glib.h>

#define INTEGERS "i1,i7,i8,i16,i24,i32,i33,i64,i65,i128"
#define FLOATS "half,bfloat,float,double"

#define BINARY "%r = $O $T %a, %b"
#define CAST "%r = $O $T %a to $R"
#define CALL(operands) "%r = call $R @llvm.$O(" operands ")"
#define CALL_1 CALL("$T %a")
#define CALL_2 CALL("$T %a, $T %b")
#define CALL_3 CALL("$T %a, $T %b, $T %c")

#define FOR_EACH_WORD(word, list)                                                                  \
    g_auto(GStrv) word##s = g_strsplit(list, ",", -1);                                             \
    for (char **word = word##s; *(word); (word)++) /* NOLINT(bugprone-macro-parentheses) */

// Each list has commas between its words. Without `result_list`, the result has the operands' type.
static void compare(const char *operation_list, const char *type_list, const char *result_list,
                    FolderCase comparison)
{
    FOR_EACH_WORD(operation, operation_list)
    {
        comparison.operation = *operation;
        FOR_EACH_WORD(type, type_list)
        {
            FOR_EACH_WORD(result, result_list ? result_list : *type)
            compare_with_folder(comparison, *type, *result);
        }
    }
}

// Casts from each type in a list of rising width to those before it, or to those after it.
static void compare_resizing(const char *operations, const char *type_list, bool widens,
                             FolderCase comparison)
{
    FOR_EACH_WORD(narrow, type_list)
    for (char **wide = narrow + 1; *wide; wide++)
        compare(operations, widens ? *narrow : *wide, widens ? *wide : *narrow, comparison);
}

// clang-format off
Test(arithmetic, integer_instructions)
{
    compare("add,sub,mul,shl,lshr,ashr,and,or,xor", INTEGERS, NULL, (FolderCase){.subject = BINARY});
    compare("eq,ne,ugt,uge,ult,ule,sgt,sge,slt,sle", INTEGERS, "i1", (FolderCase){.subject = "%r = icmp $O $T %a, %b"});
    compare("select", INTEGERS, NULL, (FolderCase){.subject = "%less = icmp slt i32 %n, 2\n%r = select i1 %less, $T %a, $T %c"});
}

// %x divided by %y is never undefined behaviour.
#define DIVISION(operation)                                                                        \
    "%zero = icmp eq $T %b, 0\n%y = select i1 %zero, $T 1, $T %b\n"                                \
    "%minus.one = icmp eq $T %y, -1\n%minus.a = sub $T 0, %a\n%least = icmp eq $T %minus.a, %a\n"  \
    "%overflows = and i1 %minus.one, %least\n%x = select i1 %overflows, $T 0, $T %a\n"             \
    "%r = " operation " $T %x, %y\n"

Test(arithmetic, divisions)
{
    compare("udiv,sdiv,urem,srem", INTEGERS, NULL, (FolderCase){.subject = DIVISION("$O")});
    compare("udiv,sdiv", INTEGERS, NULL, (FolderCase){.subject = DIVISION("$O exact"), DIVISION("$O"),
                                                      "%back = mul $T %r, %y\n%bad = icmp ne $T %back, %x"});
}

#define WRAPS(extend)                                                                              \
    "%x = " extend " $T %a to i256\n%y = " extend " $T %b to i256\n%exact = $O i256 %x, %y\n"      \
    "%kept = " extend " $T %r to i256\n%bad = icmp ne i256 %exact, %kept"
#define LOSES_BITS(undo) "%back = " undo " $T %r, %b\n%bad = icmp ne $T %back, %a"

static void compare_flag(const char *operations, const char *flag, const char *poison)
{
    g_autofree char *subject = g_strdup_printf("%%r = $O %s $T %%a, %%b", flag);
    compare(operations, INTEGERS, NULL, (FolderCase){.subject = subject, BINARY, poison});
}

Test(arithmetic, integer_flags)
{
    compare_flag("add,sub,mul", "nuw", WRAPS("zext"));
    compare_flag("add,sub,mul", "nsw", WRAPS("sext"));
    compare_flag("shl", "nuw", LOSES_BITS("lshr"));
    compare_flag("shl", "nsw", LOSES_BITS("ashr"));
    compare_flag("lshr,ashr", "exact", LOSES_BITS("shl"));
    compare_flag("or", "disjoint", "%both = and $T %a, %b\n%bad = icmp ne $T %both, 0");
    compare("eq,ult,sge", INTEGERS, "i1", (FolderCase){.subject = "%r = icmp samesign $O $T %a, %b", "%r = icmp $O $T %a, %b",
                                                       "%signs = xor $T %a, %b\n%bad = icmp slt $T %signs, 0"});
}

#define FIELD(types, operands, index)                                                              \
    "%pair = call {" types "} @llvm.$O(" operands ")\n%r = extractvalue {" types "} %pair, " index
#define OVERFLOWING "uadd.with.overflow,usub.with.overflow,umul.with.overflow,"                    \
                    "sadd.with.overflow,ssub.with.overflow,smul.with.overflow"
#define SHIFTS_OUT(undo, limit)                                                                    \
    "%moved = shl $T %a, %b\n%back = " undo " $T %moved, %b\n%fits = icmp eq $T %back, %a\n"       \
    limit "\n%r = select i1 %fits, $T %moved, $T %limit"

Test(arithmetic, integer_intrinsics)
{
    compare("ctpop,bitreverse", INTEGERS, NULL, (FolderCase){.subject = CALL_1});
    compare("bswap", "i16,i32,i48,i64,i128", NULL, (FolderCase){.subject = CALL_1});
    compare("abs,ctlz,cttz", INTEGERS, NULL, (FolderCase){.subject = CALL("$T %a, i1 false")});
    compare("abs,ctlz,cttz", INTEGERS, NULL, (FolderCase){.subject = CALL("$T %a, i1 true")});
    compare("umin,umax,smin,smax,uadd.sat,usub.sat,sadd.sat,ssub.sat", INTEGERS, NULL, (FolderCase){.subject = CALL_2});
    compare("ucmp,scmp", INTEGERS, "i2,i32", (FolderCase){.subject = CALL_2});
    compare("fshl,fshr", INTEGERS, NULL, (FolderCase){.subject = CALL_3});
    compare(OVERFLOWING, INTEGERS, NULL, (FolderCase){.subject = FIELD("$T, i1", "$T %a, $T %b", "0")});
    compare(OVERFLOWING, INTEGERS, "i1", (FolderCase){.subject = FIELD("$T, i1", "$T %a, $T %b", "1")});
    compare("ushl.sat", INTEGERS, NULL, (FolderCase){.subject = CALL_2, SHIFTS_OUT("lshr", "%limit = or $T -1, 0")});
    compare("sshl.sat", "i7,i8,i16,i32,i64,i128", NULL, (FolderCase){.subject = CALL_2, SHIFTS_OUT("ashr",
        "%most = lshr $T -1, 1\n%negative = icmp slt $T %a, 0\n%flip = sext i1 %negative to $T\n%limit = xor $T %most, %flip")});
}

#define TRIPLE                                                                                     \
    "%v0 = insertelement <3 x $T> poison, $T %a, i32 0\n"                                          \
    "%v1 = insertelement <3 x $T> %v0, $T %b, i32 1\n%v = insertelement <3 x $T> %v1, $T %c, i32 2\n"

Test(arithmetic, vector_reductions)
{
    compare("add,mul,and,or,xor,umin,umax,smin,smax", "i1,i8,i32,i65", NULL,
            (FolderCase){.subject = TRIPLE "%r = call $T @llvm.vector.reduce.$O(<3 x $T> %v)"});
    compare("fadd,fmul", FLOATS, NULL, (FolderCase){.subject = TRIPLE "%r = call $T @llvm.vector.reduce.$O($T 0.5, <3 x $T> %v)",
                                                    "%x = $O $T 0.5, %a\n%y = $O $T %x, %b\n%r = $O $T %y, %c"});
    compare("minimum,maximum", FLOATS, NULL, (FolderCase){.subject = TRIPLE "%r = call $T @llvm.vector.reduce.f$O(<3 x $T> %v)",
                                                          "%x = call $T @llvm.$O($T %a, $T %b)\n" CALL("$T %x, $T %c")});
}

#define CHANGES(extend) "%back = " extend " $R %r to $T\n%bad = icmp ne $T %back, %a"
#define NEGATIVE "%bad = icmp slt $T %a, 0"
#define SOME_INTEGERS "i1,i8,i24,i32,i64,i128"

Test(arithmetic, integer_casts)
{
    compare_resizing("trunc", INTEGERS, false, (FolderCase){.subject = CAST});
    compare_resizing("zext,sext", INTEGERS, true, (FolderCase){.subject = CAST});
    compare_resizing("trunc nuw", SOME_INTEGERS, false, (FolderCase){.subject = CAST, "%r = trunc $T %a to $R", CHANGES("zext")});
    compare_resizing("trunc nsw", SOME_INTEGERS, false, (FolderCase){.subject = CAST, "%r = trunc $T %a to $R", CHANGES("sext")});
    compare_resizing("zext nneg", SOME_INTEGERS, true, (FolderCase){.subject = CAST, "%r = zext $T %a to $R", NEGATIVE});
}

Test(arithmetic, float_casts)
{
    compare("uitofp,sitofp", INTEGERS, FLOATS, (FolderCase){.subject = CAST});
    compare("uitofp nneg", SOME_INTEGERS, "float,double", (FolderCase){.subject = CAST, "%r = uitofp $T %a to $R", NEGATIVE});
    compare("fptoui,fptosi", FLOATS, INTEGERS, (FolderCase){.subject = CAST});
    compare("fptoui.sat,fptosi.sat", FLOATS, SOME_INTEGERS, (FolderCase){.subject = CALL_1});
    compare("fpext", "half,bfloat", "float,double", (FolderCase){.subject = CAST});
    compare("fpext", "float", "double", (FolderCase){.subject = CAST});
    compare("fptrunc", "float,double", "half,bfloat", (FolderCase){.subject = CAST});
    compare("fptrunc", "double", "float", (FolderCase){.subject = CAST});
}

#define ANY_IS(class)                                                                              \
    "%in.a = call i1 @llvm.is.fpclass($T %a, i32 " class ")\n"                                     \
    "%in.b = call i1 @llvm.is.fpclass($T %b, i32 " class ")\n%in = or i1 %in.a, %in.b\n"
#define OR_RESULT_IS(class) "%out = call i1 @llvm.is.fpclass($T %r, i32 " class ")\n%bad = or i1 %in, %out"
#define NAN_CLASS "3"
#define INFINITY_CLASS "516"

Test(arithmetic, float_instructions)
{
    const char *binary = "fadd,fsub,fmul,fdiv,frem";
    compare(binary, FLOATS, NULL, (FolderCase){.subject = BINARY});
    compare(binary, FLOATS, NULL, (FolderCase){.subject = "%r = $O nnan $T %a, %b", BINARY, ANY_IS(NAN_CLASS) OR_RESULT_IS(NAN_CLASS)});
    compare(binary, FLOATS, NULL, (FolderCase){.subject = "%r = $O ninf $T %a, %b", BINARY, ANY_IS(INFINITY_CLASS) OR_RESULT_IS(INFINITY_CLASS)});
    compare("fneg", FLOATS, NULL, (FolderCase){.subject = "%r = fneg $T %a", .exact_nans = true});
    compare("false,oeq,ogt,oge,olt,ole,one,ord,ueq,ugt,uge,ult,ule,une,uno,true", FLOATS, "i1", (FolderCase){.subject = "%r = fcmp $O $T %a, %b"});
    compare("olt,une", FLOATS, "i1", (FolderCase){.subject = "%r = fcmp nnan $O $T %a, %b", "%r = fcmp $O $T %a, %b",
                                                  ANY_IS(NAN_CLASS) "%bad = or i1 %in, 0"});
}

// The folder has most functions only for double, whose result rounds correctly to the other types.
#define IN_DOUBLE(call) "%x = fpext $T %a to double\n%y = fpext $T %b to double\n%z = call double " call "\n%r = fptrunc double %z to $T"

Test(arithmetic, float_intrinsics)
{
    compare("fabs", FLOATS, NULL, (FolderCase){.subject = CALL_1, "%r = call $T @llvm.copysign($T %a, $T 1.0)", .exact_nans = true});
    compare("copysign", FLOATS, NULL, (FolderCase){.subject = CALL_2, .exact_nans = true});
    const char *roundings = "floor,ceil,trunc,rint,nearbyint,round,roundeven";
    compare(roundings, "half,float,double", NULL, (FolderCase){.subject = CALL_1});
    compare(roundings, "bfloat", NULL, (FolderCase){.subject = CALL_1, IN_DOUBLE("@llvm.$O(double %x)")});
    compare("canonicalize", FLOATS, NULL, (FolderCase){.subject = CALL_1, "%r = fmul $T %a, 1.0"});
    // A signalling NaN may give either a NaN or the other operand, and LLVMs choose differently.
    compare("minnum,maxnum", FLOATS, NULL, (FolderCase){.subject =
        "%a.signals = call i1 @llvm.is.fpclass($T %a, i32 1)\n%x = select i1 %a.signals, $T 1.0, $T %a\n"
        "%b.signals = call i1 @llvm.is.fpclass($T %b, i32 1)\n%y = select i1 %b.signals, $T 1.0, $T %b\n"
        CALL("$T %x, $T %y")});
    compare("minimum,maximum,minimumnum,maximumnum", FLOATS, NULL, (FolderCase){.subject = CALL_2});
    compare("fma,fmuladd", FLOATS, NULL, (FolderCase){.subject = CALL_3});
    compare("ldexp", FLOATS, NULL, (FolderCase){.subject = CALL("$T %a, i32 %n")});
    compare("frexp", FLOATS, NULL, (FolderCase){.subject = FIELD("$T, i32", "$T %a", "0")});
    compare("frexp", FLOATS, "i32", (FolderCase){.subject = "%finite = call i1 @llvm.is.fpclass($T %a, i32 504)\n"
        "%x = select i1 %finite, $T %a, $T 1.0\n" FIELD("$T, i32", "$T %x", "1")});
    compare("1,2,4,8,16,32,64,128,256,512", FLOATS, "i1", (FolderCase){.subject = "%r = call i1 @llvm.is.fpclass($T %a, i32 $O)"});
}

static void compare_with_library(const char *functions, const char *subject, const char *narrow, const char *wide, const char *declaration)
{
    compare(functions, "half,bfloat,float", NULL, (FolderCase){.subject = subject, narrow, .declaration = declaration, .partial = true});
    compare(functions, "double", NULL, (FolderCase){.subject = subject, wide, .declaration = declaration, .partial = true});
}

Test(arithmetic, library_functions)
{
    compare_with_library("sqrt,exp,exp2,log,log2,log10,sin,cos,tan,asin,acos,atan,sinh,cosh,tanh", CALL_1,
                         IN_DOUBLE("@$O(double %x)"), "%r = call double @$O(double %a)", "declare double @$O(double)");
    compare_with_library("pow,atan2", CALL_2, IN_DOUBLE("@$O(double %x, double %y)"),
                         "%r = call double @$O(double %a, double %b)", "declare double @$O(double, double)");
    compare_with_library("exp10", CALL_1, IN_DOUBLE("@llvm.exp10(double %x)"), NULL, NULL);
    compare_with_library("powi", CALL("$T %a, i32 %n"), "%e = sitofp i32 %n to double\n" IN_DOUBLE("@pow(double %x, double %e)"),
                         "%e = sitofp i32 %n to double\n%r = call double @pow(double %a, double %e)", "declare double @pow(double, double)");
}
// clang-format on
