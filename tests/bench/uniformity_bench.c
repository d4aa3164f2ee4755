// Times the built-in analysis, and LLVM's, on large functions of several shapes.
// usage: uniformity_bench [SHAPE...]
#include "analysis/uniformity/uniformity.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { BLOCKS = 10000, LLVM_SECONDS = 10, REPEATS = 3 };

// A shape gives the targets of block `at` out of `count`; the last block returns.
typedef int (*Shape)(int at, int count, int targets[2]);

static int go(int targets[2], int first, int second)
{
    targets[0] = first;
    targets[1] = second;
    return 1 + (second > 0);
}

static int diamonds(int at, int count, int targets[2])
{
    return at % 3 == 0 ? go(targets, at + 1, at + 2)
                       : go(targets, MIN(at + 3 - at % 3, count - 1), 0);
}

static int loops(int at, G_GNUC_UNUSED int count, int targets[2])
{
    return go(targets, at + 1, at % 2 ? 0 : at - 1);
}

static int nested_ifs(int at, int count, int targets[2])
{
    return go(targets, at + 1, at < count / 2 - 1 ? count - 1 - at : 0);
}

static int nested_loops(int at, int count, int targets[2])
{
    return go(targets, at + 1, at >= count / 2 ? count - 1 - at : 0);
}

static int early_exits(int at, int count, int targets[2])
{
    return go(targets, at + 1, count - 1);
}

static int loop_exits(int at, int count, int targets[2])
{
    int half = count / 2;
    return at >= half ? go(targets, count - 1, 0)
                      : go(targets, at + 1 < half ? at + 1 : 1, at ? at + half - 1 : 0);
}

static int ladder(int at, int count, int targets[2])
{
    return go(targets, at + 1, at < count / 2 ? at + count / 2 : 0);
}

static int irreducible(int at, G_GNUC_UNUSED int count, int targets[2])
{
    return go(targets, at + 1, at % 3 == 0 ? at + 2 : at % 3 == 2 ? at - 1 : 0);
}

// Block 0 switches to all the others.
static int big_switch(G_GNUC_UNUSED int at, int count, int targets[2])
{
    return go(targets, count - 1, 0);
}

static const struct {
    const char *name;
    Shape shape;
} shapes[] = {
    {"diamonds", diamonds},       {"loops", loops},
    {"nested-ifs", nested_ifs},   {"nested-loops", nested_loops},
    {"early-exits", early_exits}, {"loop-exits", loop_exits},
    {"ladder", ladder},           {"irreducible", irreducible},
    {"switch", big_switch},
};

static void write_terminator(GString *text, GString **phis, Shape shape, int at, int count)
{
    if (shape == big_switch && at == 0) {
        g_string_append(text, "switch i32 %id, label %b1 [");
        for (int to = 1; to < count; to++) {
            if (to > 1)
                g_string_append_printf(text, " i32 %d, label %%b%d", to, to);
            g_string_append_printf(phis[to], ", [%%v0.6, %%b0]");
        }
        g_string_append(text, "]\n");
        return;
    }
    int targets[2], target_count = at == count - 1 ? 0 : shape(at, count, targets);
    g_string_append(text, target_count ? "br " : "ret void");
    if (target_count == 2)
        g_string_append_printf(text, "i1 %%c%d, ", at);
    for (int i = 0; i < target_count; i++) {
        int to = MIN(targets[i], count - 1);
        g_string_append_printf(text, "%slabel %%b%d", i ? ", " : "", to);
        g_string_append_printf(phis[to], ", [%%v%d.6, %%b%d]", at, at);
    }
    g_string_append_c(text, '\n');
}

// Ten instructions per block: a phi, arithmetic on it, and a divergent branch.
static char *function_text(Shape shape, int count)
{
    g_autofree GString **phis = g_new(GString *, count), **ends = g_new(GString *, count);
    for (int at = 0; at < count; at++)
        phis[at] = g_string_new(NULL);
    for (int at = 0; at < count; at++)
        write_terminator(ends[at] = g_string_new(NULL), phis, shape, at, count);
    GString *text = g_string_new("define amdgpu_kernel void @f(i32 %n) {\n");
    for (int at = 0; at < count; at++) {
        g_string_append_printf(text, "b%d:\n%%v%d.0 = %s%s\n", at, at, at ? "phi i32" : "",
                               at ? phis[at]->str + 1
                                  : "add i32 %n, 1\n%id = call i32 @llvm.amdgcn.workitem.id.x()");
        for (int i = 1; i < 8; i++)
            g_string_append_printf(text, "%%v%d.%d = add i32 %%v%d.%d, %%n\n", at, i, at, i - 1);
        g_string_append_printf(text, "%%c%d = icmp ult i32 %%v%d.7, %%id\n%s", at, at,
                               ends[at]->str);
        g_string_free(phis[at], true);
        g_string_free(ends[at], true);
    }
    return g_string_free(g_string_append(text, "}\n"), false);
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

// Parses without verifying: LLVM's verifier takes quadratic time on some of these shapes.
static void parse(IrModule *module, Shape shape, int count)
{
    g_autofree char *text = function_text(shape, count);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", true);
    LLVMDisposeModule(module->llvm);
    char *message;
    if (LLVMParseIRInContext2(module->context, buffer, &module->llvm, &message))
        g_error("%s", message);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMSetTarget(module->llvm, module->triple);
    module->layout = LLVMGetModuleDataLayout(module->llvm);
}

typedef struct {
    double analysis; // with dominators and cycles, which LLVM's time includes too
    double total;    // also with the indexed view, which is built when a module is loaded
} Seconds;

static Seconds time_builtin(IrModule *module)
{
    Seconds best = {G_MAXDOUBLE, G_MAXDOUBLE};
    for (int i = 0; i < REPEATS; i++) {
        double start = cpu_seconds();
        IrFunction *function = ir_function_new(module, LLVMGetFirstFunction(module->llvm), 0);
        double indexed = cpu_seconds();
        uniformity_free(uniformity_new(function));
        double end = cpu_seconds();
        best = (Seconds){MIN(best.analysis, end - indexed), MIN(best.total, end - start)};
        ir_function_free(function);
    }
    return best;
}

// What `opt -passes='require<uniformity>'` runs, in a child, so that it can be given a time limit.
static void print_llvm_time(IrModule *module)
{
    fflush(stdout);
    if (fork() == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){LLVM_SECONDS, LLVM_SECONDS});
        LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
            LLVMGetTargetFromName("amdgcn"), module->triple, "gfx900", "", LLVMCodeGenLevelDefault,
            LLVMRelocDefault, LLVMCodeModelDefault);
        double start = cpu_seconds();
        if (LLVMRunPasses(module->llvm, "function(require<uniformity>)", machine,
                          LLVMCreatePassBuilderOptions()))
            _exit(1);
        printf("%11.3f", cpu_seconds() - start);
        fflush(stdout);
        _exit(0);
    }
    int status;
    wait(&status);
    if (status)
        printf("%11s", WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? "timed out" : "failed");
}

int main(int argument_count, char **arguments)
{
    printf("CPU seconds for %d blocks of 10 instructions; LLVM gets %d s\n", BLOCKS, LLVM_SECONDS);
    printf("%-14s%11s%11s%11s%11s%8s\n", "shape", "built-in", "with view", "LLVM", "10 x size",
           "ratio");
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (argument_count > 1 && !g_strv_contains((const char **)arguments + 1, shapes[i].name))
            continue;
        g_autoptr(IrModule) module = ir_module_parse_text("bench", "\n", NULL, NULL);
        parse(module, shapes[i].shape, BLOCKS);
        Seconds small = time_builtin(module);
        printf("%-14s%11.3f%11.3f", shapes[i].name, small.analysis, small.total);
        print_llvm_time(module);
        parse(module, shapes[i].shape, 10 * BLOCKS);
        Seconds large = time_builtin(module);
        printf("%11.3f%8.1f\n", large.analysis, large.analysis / small.analysis);
    }
    return 0;
}
