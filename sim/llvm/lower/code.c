// The functions of a program.
#include "sim/llvm/lower/builder.h"

void code_free(void *pointer)
{
    Code *code = pointer;
    g_array_unref(code->constants);
    g_array_unref(code->registers);
    g_ptr_array_unref(code->allocations);
    g_free(code->ops);
    g_free(code);
}

Code *program_code(Program *program, const IrFunction *function)
{
    Code *code = g_hash_table_lookup(program->code_of, function);
    if (code)
        return code;
    code = g_new(Code, 1);
    *code = (Code){.function = function,
                   .index = program->codes->len,
                   .constants =
                       g_array_sized_new(false, false, sizeof(Constant), function->value_count / 2),
                   .registers = g_array_sized_new(false, false, sizeof(Reg), function->value_count),
                   .allocations = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(program->codes, code);
    g_hash_table_insert(program->code_of, (void *)function, code);
    return code;
}
