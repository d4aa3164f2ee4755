// Runs the functions in cases/, which state their own results in attributes:
//   "gives"   what each work-item returns under `run`, or the kind of fault
//   "judged"  the same for a judging run, if that is not what "gives" says
//   "block"   the workgroup's size, if it is not 4,1,1
// An internal function is a helper.
#include "fixture.h"
#include "runner.h"

#include "ir/attributes.h"
#include "sim/value/text.h"

static char *describe(const Returned *returned)
{
    if (returned->fault.kind)
        return g_strdup(fault_kind_name(returned->fault.kind));
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < returned->values->len; i++)
        g_string_append_printf(
            text, "%s%s", i ? " " : "",
            lane_text(g_array_index(returned->values, Lane, i), returned->type, false).text);
    return g_string_free(text, false);
}

static void expect_result(const IrFunction *function, RunMode mode, const char *expected)
{
    Setting setting = {{4, 1, 1}, mode};
    g_autofree char *block = ir_string_attribute(function->llvm, "block");
    g_auto(GStrv) sizes = g_strsplit(block ? block : "", ",", 3);
    for (int i = 0; sizes[i]; i++)
        setting.block[i] = strtoul(sizes[i], NULL, 10);
    for (; setting.handlers < HANDLER_SET_COUNT; setting.handlers++) {
        g_auto(Returned) returned = run_function(function, setting);
        g_autofree char *text = describe(&returned);
        // A * stands for the results in the middle of a large workgroup.
        if (g_pattern_match_simple(expected, text))
            continue;
        cr_expect_fail("@%s in mode %d on engine %d gives '%s', not '%s'. %s", function->name, mode,
                       setting.handlers, text, expected, returned.fault.message);
        return;
    }
}

static void run_cases(const char *name)
{
    g_autofree char *path = g_strconcat(TESTS_FOLDER "/unit/cases/", name, ".ll", NULL);
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(IrModule) module = parse("%s", text);
    cr_assert_gt(module->function_count, 0);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        if (LLVMGetLinkage(function->llvm) == LLVMInternalLinkage)
            continue;
        g_autofree char *gives = ir_string_attribute(function->llvm, "gives");
        g_autofree char *judged = ir_string_attribute(function->llvm, "judged");
        cr_assert_not_null(gives, "@%s states no result", function->name);
        expect_result(function, MODE_DIAGNOSING, gives);
        expect_result(function, MODE_JUDGING, judged ? judged : gives);
    }
}

#define CASES(name)                                                                                \
    Test(semantics, name)                                                                          \
    {                                                                                              \
        run_cases(#name);                                                                          \
    }

CASES(poison)
CASES(undefined_behaviour)
CASES(undef)
CASES(values)
CASES(control)
CASES(memory)
CASES(workgroups)

Test(semantics, amdgcn)
{
    run_cases("amdgcn");
}

Test(semantics, buffers)
{
    run_cases("buffers");
}
