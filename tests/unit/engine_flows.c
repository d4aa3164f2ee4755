#include "engine_programs.h"

#include "fixture.h"

#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>

enum { VARIABLES = 4 }; // of each width

typedef struct {
    GRand *random;
    GString *text;
    int count; // of values so far, which are named by number
} FlowWriter;

#define CHOOSE(w, ...)                                                                             \
    ((const char *const[]){                                                                        \
        __VA_ARGS__}[draw(w, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))])
#define WRITE(w, ...) g_string_append_printf((w)->text, __VA_ARGS__)

static int draw(FlowWriter *w, int limit)
{
    return g_rand_int_range(w->random, 0, limit);
}

G_GNUC_PRINTF(2, 3) static int define(FlowWriter *w, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    g_autofree char *instruction = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    WRITE(w, "  %%v%d = %s\n", w->count, instruction);
    return w->count++;
}

static int read_variable(FlowWriter *w, int width, int variable)
{
    return define(w, "load i%d, ptr addrspace(5) %%x%d.%d", width, width, variable);
}

static int any_variable(FlowWriter *w, int width)
{
    return read_variable(w, width, draw(w, VARIABLES));
}

static int any_operand(FlowWriter *w, int width)
{
    if (!draw(w, 3))
        return any_variable(w, width);
    const char *value =
        draw(w, 5) ? CHOOSE(w, "0", "1", "1", "2", "3", "31", "40", "64", "255")
        : width == 32
            ? CHOOSE(w, "-1", "-70", "2147483600", "2147483647", "33554432")
            : CHOOSE(w, "-1", "-70", "4294967295", "9223372036854775800", "4611686018427387900");
    return define(w, "bitcast i%d %s to i%d", width, value, width);
}

static int write_condition(FlowWriter *w)
{
    int width = 32 << draw(w, 2), a = any_variable(w, width), b = any_operand(w, width);
    bool swaps = !draw(w, 4);
    int holds =
        define(w, "icmp %s %s i%d %%v%d, %%v%d", CHOOSE(w, "", "", "samesign"),
               CHOOSE(w, "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"), width,
               swaps ? b : a, swaps ? a : b);
    return define(w, "freeze i1 %%v%d", holds);
}

static int write_arithmetic(FlowWriter *w, int width, int old)
{
    int other = any_operand(w, width);
    bool swaps = !draw(w, 5);
    return define(w, "%s i%d %%v%d, %%v%d",
                  CHOOSE(w, "add", "add", "add nsw", "add nuw", "sub", "sub nsw", "sub nuw", "mul",
                         "mul nuw nsw", "shl", "shl nuw", "lshr", "and", "or", "or disjoint",
                         "xor"),
                  width, swaps ? other : old, swaps ? old : other);
}

static int write_cast(FlowWriter *w, int width)
{
    int source = any_variable(w, width == 32 ? 64 : 32);
    return width == 32
               ? define(w, "%s i64 %%v%d to i32", CHOOSE(w, "trunc", "trunc nuw", "trunc nsw"),
                        source)
               : define(w, "%s i32 %%v%d to i64", CHOOSE(w, "zext", "sext", "zext nneg"), source);
}

static int write_float_step(FlowWriter *w, int width, int old)
{
    const char *type = width == 32 ? "float" : "double";
    int a = define(w, "bitcast i%d %%v%d to %s", width, old, type),
        b = define(w, "bitcast i%d %%v%d to %s", width, any_operand(w, width), type);
    int result = define(w, "%s %s %%v%d, %%v%d", CHOOSE(w, "fadd", "fsub", "fmul"), type, a, b);
    return define(w, "bitcast %s %%v%d to i%d", type, result, width);
}

// Mostly only the address is looked at, since an access there would often end the run.
static int write_address(FlowWriter *w, int width, int index)
{
    bool loads = !draw(w, 4);
    if (loads)
        index = define(w, "and i%d %%v%d, 127", width, define(w, "freeze i%d %%v%d", width, index));
    int address = define(w, "getelementptr %s %s, ptr addrspace(1) %%b, i%d %%v%d",
                         CHOOSE(w, "", "inbounds", "inbounds nuw", "nusw"),
                         CHOOSE(w, "i32", "i32", "i64"), width, index);
    return loads ? define(w, "load i%d, ptr addrspace(1) %%v%d, align 4", width, address)
                 : define(w, "ptrtoint ptr addrspace(1) %%v%d to i%d", address, width);
}

static int write_value(FlowWriter *w, int width, int old)
{
    switch (draw(w, 16)) {
    case 0:
    case 1: return old;
    case 2: return any_operand(w, width);
    case 3: return write_cast(w, width);
    case 4: return write_float_step(w, width, old);
    case 5: return write_address(w, width, old);
    case 6:
        return define(w, "call range(i%d 1, 90) i%d @llvm.umin(i%d %%v%d, i%d -1)", width, width,
                      width, old, width);
    case 7: {
        int condition = write_condition(w), other = any_operand(w, width);
        return define(w, "select i1 %%v%d, i%d %%v%d, i%d %%v%d", condition, width, old, width,
                      other);
    }
    default: return write_arithmetic(w, width, old);
    }
}

static void write_assignment(FlowWriter *w)
{
    int width = 32 << draw(w, 2), target = draw(w, VARIABLES);
    int old = read_variable(w, width, draw(w, 3) ? target : draw(w, VARIABLES));
    int value = write_value(w, width, old);
    WRITE(w, "  store i%d %%v%d, ptr addrspace(5) %%x%d.%d\n", width, value, width, target);
}

// A branch that may go back uses up fuel, of which lanes have different amounts.
static void write_branch(FlowWriter *w, int block, int count)
{
    int later = block + 1 + (draw(w, 3) ? 0 : draw(w, count - block)), other = draw(w, count + 1);
    if (!draw(w, 5)) {
        WRITE(w, "  br label %%b%d\n", later);
        return;
    }
    int condition = write_condition(w);
    if (other <= block) {
        int fuel = define(w, "add i32 %%v%d, -1", define(w, "load i32, ptr addrspace(5) %%fuel"));
        WRITE(w, "  store i32 %%v%d, ptr addrspace(5) %%fuel\n", fuel);
        int has_fuel = define(w, "icmp sgt i32 %%v%d, 0", fuel);
        condition = draw(w, 2) ? has_fuel : define(w, "and i1 %%v%d, %%v%d", condition, has_fuel);
    }
    WRITE(w, "  br i1 %%v%d, label %%b%d, label %%b%d\n", condition, other, later);
}

static void write_entry(FlowWriter *w)
{
    WRITE(w,
          "define amdgpu_kernel void @k(ptr addrspace(1) %%a, ptr addrspace(1) %%b, i32 %%n) %s {\n"
          "  %%fuel = alloca i32, addrspace(5)\n"
          "  %%id = call range(i32 0, %s) i32 @llvm.amdgcn.workitem.id.x()\n"
          "  %%group = call i32 @llvm.amdgcn.workgroup.id.x()\n"
          "  %%packet = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n"
          "  %%field = getelementptr inbounds i8, ptr addrspace(4) %%packet, i64 12\n"
          "  %%short = load i16, ptr addrspace(4) %%field\n"
          "  %%size = zext i16 %%short to i32\n"
          "  %%start = mul i32 %%group, %%size\n"
          "  %%item = add i32 %%start, %%id\n"
          "  %%open = shl nuw i32 %%n, 3\n"
          "  %%some = urem i32 %%item, 7\n"
          "  store i32 %s, ptr addrspace(5) %%fuel\n",
          CHOOSE(w, "", "\"target-features\"=\"+wavefrontsize32\""),
          CHOOSE(w, "1024", "1024", "99"), CHOOSE(w, "%some", "%some", "5"));
    for (int i = 0; i < VARIABLES; i++) {
        WRITE(w, "  %%x32.%d = alloca i32, addrspace(5)\n  %%x64.%d = alloca i64, addrspace(5)\n",
              i, i);
        WRITE(w, "  store i32 %s, ptr addrspace(5) %%x32.%d\n",
              CHOOSE(w, "%id", "%item", "%size", "%open"), i);
        int wide = define(w, "zext i32 %s to i64", CHOOSE(w, "%id", "%item", "%size", "%some"));
        WRITE(w, "  store i64 %%v%d, ptr addrspace(5) %%x64.%d\n", wide, i);
    }
    WRITE(w, "  br label %%b0\n");
}

// Some of the variables reach the memory. The others are dead after their last use.
static void write_exit(FlowWriter *w)
{
    int sum = any_variable(w, 32);
    for (int i = draw(w, 5); i > 0; i--) {
        int part = draw(w, 2) ? any_variable(w, 32)
                              : define(w, "trunc i64 %%v%d to i32", any_variable(w, 64));
        sum = define(w, "xor i32 %%v%d, %%v%d", sum, part);
    }
    WRITE(w,
          "  %%out = getelementptr inbounds i32, ptr addrspace(1) %%a, i32 %%item\n"
          "  store i32 %%v%d, ptr addrspace(1) %%out\n  ret void\n}\n",
          sum);
}

static char *with_phis(const char *text)
{
    g_autoptr(IrModule) module = parse("%s", text);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    cr_assert_null(LLVMRunPasses(module->llvm, "mem2reg", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    char *printed = LLVMPrintModuleToString(module->llvm),
         *copy = g_strdup(strstr(printed, "define"));
    LLVMDisposeMessage(printed);
    return copy;
}

char *random_flow_program(uint64_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    FlowWriter w = {random, text};
    write_entry(&w);
    int count = 1 + draw(&w, 8);
    for (int block = 0; block < count; block++) {
        WRITE(&w, "b%d:\n", block);
        for (int i = draw(&w, 6); i > 0; i--)
            write_assignment(&w);
        write_branch(&w, block, count);
    }
    WRITE(&w, "b%d:\n", count);
    write_exit(&w);
    return with_phis(text->str);
}
