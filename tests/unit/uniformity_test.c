// In these kernels a name says what is expected: %u... is uniform, %d... is divergent, and %k... is
// uniform by the undef convention only.
#include "analysis/uniformity/uniformity.h"
#include "fixture.h"
#include "ir/text.h"

#define KERNEL(attributes)                                                                         \
    "define amdgpu_kernel void @f(i32 %un, i1 %uc, ptr addrspace(1) %up) " attributes " {\n"       \
    "entry:\n"                                                                                     \
    "%did = call i32 @llvm.amdgcn.workitem.id.x()\n"                                               \
    "%dc = icmp ult i32 %did, %un\n"

static void expect_named_verdicts(const char *text)
{
    g_autoptr(IrModule) module = parse("%s", text);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
        for (uint32_t j = 0; j < function->value_count; j++) {
            const IrValue *value = &function->values[j];
            if (ir_value_has_result(value))
                cr_expect_eq("ukd"[uniformity_of_value(uniformity, value)], ir_value_name(value)[1],
                             "%s", ir_value_text(value));
        }
    }
}

Test(uniformity, arguments_follow_the_calling_convention)
{
    expect_named_verdicts("define amdgpu_kernel void @k(i32 %u) { ret void }\n"
                          "define amdgpu_ps void @s(i32 inreg %u, i32 %d) { ret void }\n"
                          "define void @f(i32 inreg %u, i32 %d) { ret void }\n");
}

Test(uniformity, memory_and_calls)
{
    expect_named_verdicts(
        "declare i32 @unknown()\n declare i32 @pure(i32) nodivergencesource\n" //
        KERNEL("") "%ua = alloca i32, addrspace(5)\n"
                   "%uflat = addrspacecast ptr addrspace(5) %ua to ptr\n"
                   "%d1 = load i32, ptr addrspace(5) %ua\n"
                   "%d2 = load i32, ptr %uflat\n"
                   "%u1 = load i32, ptr addrspace(1) %up\n"
                   "%d3 = atomicrmw add ptr addrspace(1) %up, i32 1 monotonic\n"
                   "%d4 = call i32 @unknown()\n"
                   "%u2 = call i32 @pure(i32 %un)\n"
                   "%d5 = call i32 @pure(i32 %did)\n"
                   "%d6 = call <1 x i32> @llvm.masked.load.v1i32.p5(ptr addrspace(5) %ua,"
                   " <1 x i1> splat (i1 true), <1 x i32> poison)\n"
                   "%u3 = call <1 x i32> @llvm.masked.load.v1i32.p1(ptr addrspace(1) %up,"
                   " <1 x i1> splat (i1 true), <1 x i32> poison)\n"
                   "ret void }");
    expect_named_verdicts("define void @f(ptr addrspace(5) inreg %u) \"target-cpu\"=\"gfx1250\" {\n"
                          "%d = addrspacecast ptr addrspace(5) %u to ptr\n ret void }");
}

Test(uniformity, intrinsics)
{
    expect_named_verdicts(
        "declare i32 @llvm.amdgcn.from.the.future()\n" //
        KERNEL("") "%d1 = call i32 @llvm.amdgcn.from.the.future()\n"
                   "%u1 = call i32 @llvm.amdgcn.readlane(i32 %did, i32 %did)\n"
                   "%u2 = call i32 @llvm.amdgcn.wave.reduce.add(i32 %did, i32 0)\n"
                   "%u3 = call i32 @llvm.amdgcn.mul.u24.i32(i32 %un, i32 3)\n"
                   "%d2 = call i32 @llvm.amdgcn.mul.u24.i32(i32 %did, i32 3)\n"
                   "%u4 = call i32 @llvm.umin.i32(i32 %un, i32 3)\n"
                   "%d3 = call i32 @llvm.amdgcn.ds.permute(i32 20, i32 77)\n"
                   "%d4 = call i32 @llvm.amdgcn.permlane64(i32 7)\n"
                   "%d5 = call i32 @llvm.amdgcn.mov.dpp.i32(i32 7, i32 273, i32 15, i32 15, i1 1)\n"
                   "%u5 = call i32 @llvm.amdgcn.ds.bpermute(i32 20, i32 77)\n"
                   "%u6 = call i64 @llvm.read_register.i64(metadata !{!\"exec\"})\n"
                   "%d6 = call i32 @llvm.read_register.i32(metadata !{!\"v0\"})\n"
                   "%dif = call {i1, i64} @llvm.amdgcn.if.i64(i1 %dc)\n"
                   "%d7 = extractvalue {i1, i64} %dif, 0\n"
                   "%umask = extractvalue {i1, i64} %dif, 1\n"
                   "%u7 = call i64 @llvm.amdgcn.if.break.i64(i1 %dc, i64 %umask)\n"
                   "ret void }");
    expect_named_verdicts(
        KERNEL("\"target-cpu\"=\"gfx1100\" \"target-features\"=\"+wavefrontsize64\"") //
        "%d = call i32 @llvm.amdgcn.ds.bpermute(i32 20, i32 77)\n ret void }");
}

Test(uniformity, inline_assembly_by_constraint)
{
    expect_named_verdicts(KERNEL("") "%u1 = call i32 asm \"\", \"=&s,v\"(i32 %did)\n"
                                     "%u2 = call i32 asm \"\", \"={s4}\"()\n"
                                     "%d1 = call i32 asm \"\", \"=s,0\"(i32 %did)\n"
                                     "%d2 = call i1 asm \"\", \"=s\"()\n"
                                     "%dpair = call {i32, i32} asm \"\", \"=v,=s\"()\n"
                                     "%d3 = extractvalue {i32, i32} %dpair, 0\n"
                                     "%u3 = extractvalue {i32, i32} %dpair, 1\n"
                                     "ret void }");
}

Test(uniformity, whole_wave_mode_sees_idle_lanes)
{
    expect_named_verdicts(KERNEL("") "br label %next\n next:\n"
                                     "%uphi = phi i32 [%un, %entry]\n"
                                     "%u1 = call i32 @llvm.amdgcn.set.inactive(i32 7, i32 %did)\n"
                                     "%d1 = call i32 @llvm.amdgcn.set.inactive(i32 7, i32 2)\n"
                                     "%u2 = call i32 @llvm.amdgcn.readlane(i32 %d1, i32 63)\n"
                                     "%u3 = call i32 @llvm.amdgcn.strict.wwm(i32 %u2)\n"
                                     "%d2 = add i32 %uphi, 1\n"
                                     "%d3 = call i32 @llvm.amdgcn.strict.wwm(i32 %d2)\n"
                                     "ret void }");
}

// The letters are the verdicts on y, z, x >> 6, x >> 5 and x & -64.
static void expect_launch(unsigned x, unsigned y, unsigned z, const char *cpu, const char *letters)
{
    g_autofree char *text = g_strdup_printf(
        "define amdgpu_kernel void @f() \"target-cpu\"=\"%s\" "
        "\"amdgpu-flat-work-group-size\"=\"%u,%u\" "
        "!reqd_work_group_size !{i32 %u, i32 %u, i32 %u} {\n"
        "%%dx = call i32 @llvm.amdgcn.workitem.id.x()\n"
        "%%%c1 = call i32 @llvm.amdgcn.workitem.id.y()\n"
        "%%%c2 = call i32 @llvm.amdgcn.workitem.id.z()\n"
        "%%%c3 = lshr i32 %%dx, 6\n %%%c4 = lshr i32 %%dx, 5\n %%%c5 = and i32 -64, %%dx\n"
        "ret void }",
        cpu, x * y * z, x * y * z, x, y, z, letters[0], letters[1], letters[2], letters[3],
        letters[4]);
    expect_named_verdicts(text);
}

Test(uniformity, launch_shapes)
{
    expect_launch(64, 2, 2, "gfx900", "uuudu");
    expect_launch(64, 2, 2, "gfx1100", "uuuuu");
    expect_launch(96, 2, 2, "gfx900", "duddd");
    expect_launch(100, 1, 1, "gfx900", "uuudu");
    expect_launch(100, 1, 2, "gfx900", "udddd");
    expect_named_verdicts("define void @f(i32 %u) \"amdgpu-flat-work-group-size\"=\"1,1\" {\n"
                          "%d1 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)\n"
                          "%u1 = call i32 @llvm.amdgcn.strict.wwm(i32 %d1)\n ret void }");
}

Test(uniformity, phis_at_a_join)
{
    expect_named_verdicts(KERNEL("") "br i1 %dc, label %a, label %join\n"
                                     "a: br label %join\n"
                                     "dead: br label %join\n"
                                     "join:\n"
                                     "%d1 = phi i32 [1, %entry], [2, %a], [1, %dead]\n"
                                     "%u1 = phi i32 [%un, %entry], [%un, %a], [%did, %dead]\n"
                                     "%k1 = phi i32 [%un, %entry], [undef, %a], [1, %dead]\n"
                                     "%k2 = add i32 %k1, 1\n"
                                     "%d2 = freeze i32 %k2\n"
                                     "%u2 = freeze i32 %u1\n"
                                     "ret void }");
}

Test(uniformity, lanes_that_return_early_join_nothing)
{
    expect_named_verdicts(KERNEL("") "br i1 %uc, label %a, label %join\n"
                                     "a: br i1 %dc, label %end, label %join\n"
                                     "join: %u = phi i32 [1, %entry], [2, %a]\n br label %end\n"
                                     "end: %d = phi i32 [1, %a], [2, %join]\n ret void }");
}

Test(uniformity, a_phi_can_be_its_own_second_value)
{
    expect_named_verdicts(KERNEL("") "br label %head\n head:\n"
                                     "%d = phi i32 [undef, %entry], [%ux, %set], [%d, %head]\n"
                                     "%u = phi i32 [%un, %entry], [%un, %set], [%u, %head]\n"
                                     "%ux = load volatile i32, ptr addrspace(1) %up\n"
                                     "br i1 %dc, label %set, label %head\n"
                                     "set: br label %head }");
}

static const char two_exits[] =
    KERNEL("") "br label %head\n"
               "head: %ui = phi i32 [0, %entry], [%unext, %latch]\n"
               "%unext = add i32 %ui, 1\n br i1 %uc, label %done, label %latch\n"
               "latch: br i1 %dc, label %done, label %head\n"
               "done: %dexit = phi i32 [100, %head], [200, %latch]\n"
               "%dlate = mul i32 %ui, 10\n %dlater = add i32 %dlate, 1\n ret void }";

Test(uniformity, a_value_can_be_uniform_and_its_use_divergent)
{
    expect_named_verdicts(two_exits);
    g_autoptr(IrModule) module = parse("%s", two_exits);
    const IrFunction *function = module->functions[0];
    g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
    cr_expect_eq(uniformity_of_use(uniformity, value_named(function, "unext"), 0),
                 UNIFORMITY_UNIFORM);
    cr_expect_eq(uniformity_of_use(uniformity, value_named(function, "dlate"), 0),
                 UNIFORMITY_DIVERGENT);
    cr_expect_eq(uniformity_of_use(uniformity, value_named(function, "dlate"), 1),
                 UNIFORMITY_UNIFORM);
}

Test(uniformity, the_explanation_leads_to_the_source)
{
    g_autoptr(IrModule) module = parse("%s", two_exits);
    g_autoptr(UniformityInfo) uniformity = uniformity_new(module->functions[0]);
    g_autoptr(GString) chain = g_string_new(NULL);
    for (const IrValue *value = value_named(module->functions[0], "dlater"); value;
         value = uniformity_explain(uniformity, value).cause)
        g_string_append_printf(chain, "%s;",
                               value->opcode == IR_BRANCH ? "br" : ir_value_name(value));
    cr_expect_str_eq(chain->str, "%dlater;%dlate;br;%dc;%did;");
}

Test(uniformity, a_join_within_the_round_leaves_the_exit_uniform)
{
    expect_named_verdicts(KERNEL("") "br label %head\n"
                                     "head: %ui = phi i32 [0, %entry], [%unext, %latch]\n"
                                     "br i1 %dc, label %side, label %latch\n"
                                     "side: br label %latch\n"
                                     "latch: %unext = add i32 %ui, 1\n"
                                     "br i1 %uc, label %done, label %head\n"
                                     "done: %ulate = mul i32 %ui, 10\n ret void }");
}

Test(uniformity, lanes_that_enter_a_loop_never_meet_those_that_come_round)
{
    expect_named_verdicts(
        KERNEL("") "br i1 %dc, label %side, label %head\n side: br label %head\n"
                   "head: %ui = phi i32 [0, %entry], [0, %side], [%unext, %head]\n"
                   "%di = phi i32 [0, %entry], [1, %side], [%unext, %head]\n"
                   "%unext = add i32 %ui, 1\n br label %head }");
}

Test(uniformity, lanes_that_leave_over_one_edge_bring_one_constant)
{
    expect_named_verdicts(KERNEL("") "br i1 %uc, label %loop, label %end\n"
                                     "loop: br i1 %dc, label %loop, label %end\n"
                                     "end: %u = phi i32 [0, %entry], [1, %loop]\n ret void }");
}

static void expect_after_inner_loop(const char *divergent_exit, const char *name)
{
    g_autofree char *text =
        g_strconcat(KERNEL("") "br label %outer\n outer: br label %inner\n"
                               "inner: %ux = load volatile i32, ptr addrspace(1) %up\n"
                               "br i1 %uc, label %latch, label %step\n"
                               "step: br i1 %dc, label %inner, label ",
                    divergent_exit, "\n latch: ", name,
                    " = add i32 %ux, 1\n br i1 %uc, label %outer, label %end\n"
                    "end: %dlate = add i32 %ux, 1\n ret void }",
                    NULL);
    expect_named_verdicts(text);
}

Test(uniformity, lanes_that_leave_two_loops_at_once_are_not_seen_in_the_outer_one)
{
    expect_after_inner_loop("%end", "%u");
    expect_after_inner_loop("%latch", "%d");
}

static void expect_after_irreducible_cycle(const char *entering, const char *name)
{
    g_autofree char *text =
        g_strconcat(KERNEL("") "br i1 %dc, label %start, label %end\n start: br i1 ", entering,
                    ", label %a, label %b\n"
                    "a: %ux = load volatile i32, ptr addrspace(1) %up\n"
                    "br i1 %uc, label %b, label %after\n"
                    "b: br label %a\n after: ",
                    name, " = add i32 %ux, 1\n br label %end\n end: ret void }", NULL);
    expect_named_verdicts(text);
}

Test(uniformity, an_irreducible_cycle_diverges_only_if_lanes_enter_it_apart)
{
    expect_after_irreducible_cycle("%uc", "%u");
    expect_after_irreducible_cycle("%dc", "%d");
}

Test(uniformity, verdicts_do_not_rest_on_the_choice_of_a_header)
{
    // With %b as the header, lanes from %side would meet lanes from %a there.
    expect_named_verdicts(
        KERNEL("") "br i1 %dc, label %side, label %a\n side: br label %b\n a: br label %b\n"
                   "b: %d = phi i32 [1, %side], [2, %a]\n br i1 %uc, label %end, label %a\n end: "
                   "ret void }");
    // Here they join as they enter.
    expect_named_verdicts(
        KERNEL("") "br i1 %uc, label %b, label %fork\n"
                   "fork: br i1 %dc, label %side, label %a\n side: br label %a\n a: br label %b\n"
                   "b: %u = phi i32 [1, %entry], [2, %a]\n br i1 %uc, label %end, label %a\n end: "
                   "ret void }");
}

Test(uniformity, a_loop_at_an_entry_of_an_irreducible_cycle_may_merge_with_it)
{
    // With %loop as the header, lanes from %tail would meet those that go round.
    expect_named_verdicts(KERNEL("") "br i1 %uc, label %loop, label %head\n head: br label %loop\n"
                                     "loop: %d = phi i32 [0, %entry], [0, %head], [1, %loop]\n"
                                     "br i1 %dc, label %loop, label %after\n"
                                     "after: br label %tail\n"
                                     "tail: br i1 %uc, label %head, label %end\n end: ret void }");
    // Here it is a loop of its own under either header.
    expect_named_verdicts(KERNEL("") "br i1 %uc, label %tail, label %head\n head: br label %loop\n"
                                     "loop: %u = phi i32 [0, %head], [1, %loop]\n"
                                     "br i1 %dc, label %loop, label %after\n"
                                     "after: br label %tail\n"
                                     "tail: br i1 %uc, label %head, label %end\n end: ret void }");
}

Test(uniformity, an_inner_loop_does_not_hide_that_lanes_entered_apart)
{
    // With %a as the header, lanes from %side would meet lanes from %head there.
    expect_named_verdicts(KERNEL("") "br i1 %uc, label %fork, label %head\n"
                                     "fork: br i1 %dc, label %side, label %loop\n"
                                     "side: br label %a\n head: br label %a\n"
                                     "a: %d = phi i32 [1, %side], [2, %head]\n br label %loop\n"
                                     "loop: br i1 %uc, label %loop, label %head }");
    // Here they part and join within the loop.
    expect_named_verdicts(KERNEL("") "br i1 %uc, label %side, label %head\n"
                                     "side: br label %a\n head: br label %a\n"
                                     "a: %u = phi i32 [1, %side], [2, %head]\n br label %loop\n"
                                     "loop: br i1 %uc, label %fork, label %head\n"
                                     "fork: br i1 %dc, label %latch, label %loop\n"
                                     "latch: br label %loop }");
}

Test(uniformity, lanes_that_leave_an_irreducible_cycle_meet_only_over_its_exits)
{
    expect_named_verdicts(KERNEL("") "br i1 %uc, label %fork, label %end\n"
                                     "fork: br i1 %dc, label %a, label %b\n"
                                     "a: br i1 %uc, label %b, label %end\n"
                                     "b: br i1 %uc, label %a, label %end\n"
                                     "end: %u = phi i32 [0, %entry], [1, %a], [1, %b]\n"
                                     "%d = phi i32 [0, %entry], [1, %a], [2, %b]\n ret void }");
}

// Exit `i` of a chain of branches enters a second chain at step `i`: every pair of steps can hold
// the two sides of some branch, which is more than the budget allows to follow.
Test(uniformity, a_spent_budget_costs_precision_but_no_join)
{
    enum { STEPS = 1500 };
    g_autoptr(GString) text = g_string_new(KERNEL("") "br label %test0\n");
    for (int i = 0; i < STEPS; i++) {
        g_string_append_printf(
            text, "test%d: br i1 %%dc, label %%test%d, label %%exit%d\nexit%d:\n", i, i + 1, i, i);
        if (i)
            g_string_append_printf(text, "%%dphi%d = phi i32 [0, %%test%d], [1, %%exit%d]\n", i, i,
                                   i - 1);
        g_string_append_printf(text, "br label %%exit%d\n", i + 1);
    }
    g_string_append_printf(text,
                           "test%d: br label %%exit%d\n"
                           "exit%d: %%dlast = phi i32 [0, %%test%d], [1, %%exit%d]\n"
                           "br label %%rest\n"
                           "rest: br i1 %%uc, label %%side, label %%end\n side: br label %%end\n"
                           "end: %%u = phi i32 [0, %%rest], [1, %%side]\n ret void }",
                           STEPS, STEPS, STEPS, STEPS, STEPS - 1);
    expect_named_verdicts(text->str);
}

Test(uniformity, prints_as_opt_does)
{
    g_autoptr(IrModule) module = parse("define void @f(i1 %%c) {\n br label %%loop\n"
                                       "loop: br i1 %%c, label %%loop, label %%end\n"
                                       "end: ret void }\n define void @g() { ret void }");
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2; i++) {
        g_autoptr(UniformityInfo) uniformity = uniformity_new(module->functions[i]);
        uniformity_print(uniformity, module->functions[i], text);
    }
    cr_expect_str_eq(text->str, "UniformityInfo for function 'f':\n"
                                "DIVERGENT ARGUMENTS:\n  DIVERGENT: i1 %c\n"
                                "CYCLES WITH DIVERGENT EXIT:\n  depth=1: entries(loop)\n"
                                "\nBLOCK 0\nDEFINITIONS\nTERMINATORS\n"
                                "               br label %loop\nEND BLOCK\n"
                                "\nBLOCK loop\nDEFINITIONS\nTERMINATORS\n"
                                "  DIVERGENT:   br i1 %c, label %loop, label %end\nEND BLOCK\n"
                                "\nBLOCK end\nDEFINITIONS\nTERMINATORS\n"
                                "               ret void\nEND BLOCK\n"
                                "UniformityInfo for function 'g':\nALL VALUES UNIFORM\n");
}
