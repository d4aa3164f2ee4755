#include "fixture.h"

#include "ir/text.h"

IrModule *parse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GError *error = NULL;
    IrModule *module = ir_module_parse_text("test.ll", text, NULL, &error);
    cr_assert_not_null(module, "%s\n%s", error ? error->message : "", text);
    return module;
}

IrValue *value_named(const IrFunction *function, const char *name)
{
    IrValue *value = ir_function_find(function, name);
    cr_assert_not_null(value, "no value %s", name);
    return value;
}

IrBlock *block_named(const IrFunction *function, const char *name)
{
    for (uint32_t i = 0; i < function->block_count; i++)
        if (g_str_equal(ir_block_name(&function->blocks[i]), name))
            return &function->blocks[i];
    cr_assert_fail("no block %s", name);
    return NULL;
}
