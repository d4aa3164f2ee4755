#include "analysis/rewrite/rewrite.h"
#include "fixture.h"

// Runs a pass, checks that a second run changes nothing, and returns the log as lines. `result`,
// unless NULL, is text that the module must then hold.
static char *rewrite(const char *pass, const char *text, const char *result)
{
    g_autoptr(IrModule) module = parse("%s", text);
    GError *error = NULL;
    g_autoptr(GPtrArray) changes = rewrite_run(module, pass, &error);
    cr_assert_not_null(changes, "%s", error ? error->message : "");
    g_autofree char *once = ir_module_print(module);
    cr_expect(!result || strstr(once, result), "no '%s' in\n%s", result, once);
    g_autoptr(GPtrArray) further = rewrite_run(module, pass, NULL);
    g_autofree char *twice = ir_module_print(module);
    cr_expect_eq(further->len, 0);
    cr_expect_str_eq(once, twice);
    GString *log = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        const RewriteChange *change = changes->pdata[i];
        g_string_append_printf(log, "%s: %s\n", change->function, change->description);
    }
    return g_string_free(log, false);
}

static void expect_rewrite(const char *pass, const char *text, const char *log, const char *result)
{
    g_autofree char *actual = rewrite(pass, text, result);
    cr_expect_str_eq(actual, log, "the log is\n%s\nfor\n%s", actual, text);
}

static void expect_unchanged(const char *pass, const char *text)
{
    expect_rewrite(pass, text, "", NULL);
}

#define SHADER "define amdgpu_ps void @f(i32 inreg %u, i1 inreg %uc, i32 %d, i1 %dc) {\n entry:\n"
#define TRIANGLE(condition, from_entry, from_side)                                                 \
    SHADER "br i1 " condition ", label %side, label %join\n side: br label %join\n"                \
           "join: %p = phi i32 [" from_entry ", %entry], [" from_side ", %side]\n"
#define USE_PHI "%use = add i32 %p, 1\n ret void }"
#define AFTER_LOOP(condition)                                                                      \
    SHADER "br label %loop\n loop: %i = phi i32 [0, %entry], [%next, %loop]\n"                     \
           "%next = add i32 %i, 1\n br i1 " condition ", label %loop, label %after\n after:\n"

Test(rewrite, refuses_an_unknown_pass)
{
    g_autoptr(GError) error = NULL;
    cr_expect_not(rewrite_check_list("infer-inreg,gvn", &error));
    cr_expect_not_null(strstr(error->message, "'gvn'"));
    cr_expect_not(rewrite_check_list("", NULL));
    cr_expect(rewrite_check_list("infer-inreg, legalize-lane-select", NULL));
}

Test(rewrite, undef_for_phi_replaces_only_what_could_be_clobbered)
{
    const char *pass = "rewrite-undef-for-phi";
    expect_rewrite(pass, TRIANGLE("%dc", "%u", "poison") USE_PHI, "f: replaced phi %p by %u\n",
                   "%use = add i32 %u, 1");
    expect_unchanged(pass, TRIANGLE("%dc", "poison", "%u") USE_PHI);
    expect_unchanged(pass, TRIANGLE("%uc", "%u", "poison") USE_PHI);
    expect_unchanged(pass, TRIANGLE("%dc", "%d", "poison") USE_PHI);
    expect_unchanged(pass, SHADER "br i1 %dc, label %loop, label %end\n"
                                  "loop: %p = phi i32 [%u, %entry], [undef, %loop]\n"
                                  "br i1 %uc, label %loop, label %end\n end: ret void }");
}

Test(rewrite, undef_for_phi_keeps_a_loop_carried_value)
{
    expect_rewrite("rewrite-undef-for-phi",
                   SHADER "br i1 %dc, label %side, label %loop\n side: br label %loop\n"
                          "loop: %p = phi i32 [%u, %entry], [undef, %side], [%next, %loop]\n"
                          "%next = add i32 %p, 1\n br i1 %uc, label %loop, label %end\n"
                          "end: ret void }",
                   "f: replaced undef on the edges that enter phi %p by %u\n",
                   "phi i32 [ %u, %entry ], [ %u, %side ], [ %next, %loop ]");
}

#define CALLEE "define internal void @g(i32 %x) { ret void }\n"
#define CALL(operand) "call void @g(i32 " operand ")\n"

Test(rewrite, infer_inreg_wraps_all_but_constants_and_inreg_arguments)
{
    expect_rewrite("infer-inreg",
                   CALLEE SHADER "%s = add i32 %u, 1\n" CALL("7") CALL("%u")
                       CALL("%s") "ret void }",
                   "g: marked %x inreg\n"
                   "f: put readfirstlane on %s, operand 1 of a call in block entry\n",
                   "call void @g(i32 inreg %s.first)");
    expect_unchanged("infer-inreg", CALLEE SHADER CALL("%u") CALL("%d") CALL("7") "ret void }");
}

Test(rewrite, infer_inreg_needs_every_caller)
{
    expect_unchanged("infer-inreg",
                     "@pointer = global ptr @g\n" CALLEE SHADER CALL("7") "ret void }");
    expect_unchanged("infer-inreg", "define void @g(i32 %x) { ret void }\n" //
                     SHADER CALL("7") "ret void }");
    expect_unchanged("infer-inreg", "declare void @g(i32)\n" SHADER CALL("7") "ret void }");
    expect_unchanged("infer-inreg", "define internal void @g(i32 %x) {\n" CALL("%x") "ret void }");
}

Test(rewrite, infer_inreg_solves_recursion)
{
    expect_rewrite("infer-inreg",
                   "define internal void @r(i32 %a, i32 %b, i32 %c) {\n"
                   "%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                   "call void @r(i32 %a, i32 %c, i32 %id)\n ret void }\n" //
                   SHADER "call void @r(i32 %u, i32 %u, i32 %u)\n ret void }",
                   "r: marked %a inreg\n", "@r(i32 inreg %a, i32 %b, i32 %c)");
}

Test(rewrite, infer_inreg_asks_about_the_use)
{
    expect_unchanged("infer-inreg", CALLEE AFTER_LOOP("%dc") CALL("%i") "ret void }");
    g_free(rewrite("infer-inreg", CALLEE AFTER_LOOP("%uc") CALL("%i") "ret void }", "inreg %x"));
    expect_unchanged("infer-inreg", CALLEE TRIANGLE("%dc", "undef", "%u") CALL("%p") "ret void }");
}

Test(rewrite, infer_inreg_leaves_signatures_that_cannot_change)
{
    expect_unchanged("infer-inreg",
                     "define internal void @g(ptr addrspace(5) byval(i32) %x, i128 %y,"
                     " <6 x i16> %z) { ret void }\n"
                     "define void @f(ptr addrspace(5) inreg %p) {\n"
                     "call void @g(ptr addrspace(5) byval(i32) %p, i128 1,"
                     " <6 x i16> poison)\n ret void }");
    expect_unchanged("infer-inreg", CALLEE "define internal void @h(i32 %x) {\n"
                                           "musttail call void @g(i32 1)\n ret void }\n" //
                     SHADER "call void @h(i32 1)\n ret void }");
}

Test(rewrite, a_narrow_integer_is_read_as_a_word)
{
    g_free(rewrite("infer-inreg",
                   "define internal void @g(i8 %x) { ret void }\n" //
                   SHADER "%b = trunc i32 %u to i8\n call void @g(i8 %b)\n ret void }",
                   "trunc i32 %b.first to i8"));
}

#define READLANE(select) "%r = call i32 @llvm.amdgcn.readlane(i32 %d, i32 " select ")\n ret void }"

Test(rewrite, legalize_wraps_the_select_unless_its_use_is_uniform)
{
    const char *pass = "legalize-lane-select";
    expect_rewrite(pass, SHADER READLANE("%d"),
                   "f: put readfirstlane on %d, operand 2 of %r in block entry\n",
                   "readlane.i32(i32 %d, i32 %d.first)");
    expect_unchanged(pass, SHADER READLANE("%u"));
    g_free(rewrite(pass, AFTER_LOOP("%dc") READLANE("%i"), "i32 %i.first)"));
    expect_unchanged(pass, AFTER_LOOP("%uc") READLANE("%i"));
    expect_unchanged(pass, TRIANGLE("%dc", "undef", "%u") READLANE("%p"));
}

Test(rewrite, legalize_covers_other_scalar_operands)
{
    const char *pass = "legalize-lane-select";
    g_free(rewrite(
        pass, SHADER "%w = call i32 @llvm.amdgcn.writelane(i32 %d, i32 %d, i32 %d)\n ret void }",
        "(i32 %d.first, i32 %d.first1, i32 %d)"));
    g_free(rewrite(pass, "declare void @g(i32 inreg)\n" SHADER CALL("%d") "ret void }",
                   "@g(i32 %d.first)"));
}

Test(rewrite, readfirstlane_takes_the_convergence_token_of_its_user)
{
    g_free(rewrite("legalize-lane-select",
                   SHADER "%t = call token @llvm.experimental.convergence.anchor()\n"
                          "%r = call i32 @llvm.amdgcn.readlane(i32 %d, i32 %d)"
                          " [\"convergencectrl\"(token %t)]\n ret void }",
                   "readfirstlane.i32(i32 %d) [ \"convergencectrl\"(token %t) ]"));
}
