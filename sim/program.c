#include "sim/program.h"

#include "sim/lower/builder.h"
#include "sim/machine/grid.h"
#include "sim/vector/engine.h"

static void code_free(void *pointer)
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
                   .constants = g_array_new(false, false, sizeof(Constant)),
                   .registers = g_array_new(false, false, sizeof(Reg)),
                   .allocations = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(program->codes, code);
    g_hash_table_insert(program->code_of, (void *)function, code);
    return code;
}

// Functions and initializers both bring in further functions and variables.
static bool lower_all(Program *program, GError **error)
{
    guint codes = 0, variables = 0;
    bool lowered = true;
    while (lowered && (codes < program->codes->len || variables < program->variables->len))
        lowered = codes < program->codes->len
                      ? lower_function(program, program->codes->pdata[codes++], error)
                      : initialize_variable(program, program->variables->pdata[variables++], error);
    return lowered;
}

Program *program_new(const IrFunction *entry, ProgramOptions options, GError **error)
{
    uint32_t first_variable = SLOT_ARGUMENTS + entry->argument_count;
    g_autoptr(Program) program = g_new(Program, 1);
    *program = (Program){.module = entry->module,
                         .options = options,
                         .target = ir_target(entry),
                         .codes = g_ptr_array_new_with_free_func(code_free),
                         .code_of = g_hash_table_new(NULL, NULL),
                         .functions = g_ptr_array_new(),
                         .variables = g_ptr_array_new_with_free_func(variable_free),
                         .variable_of = g_hash_table_new(NULL, NULL),
                         .slot_count = {first_variable, first_variable}};
    program_code(program, entry);
    if (!lower_all(program, error))
        return NULL;
    for (guint i = 0; i < program->codes->len; i++) {
        vector_choose_handlers(program, program->codes->pdata[i]);
        grid_guard_atomics(program->codes->pdata[i]);
    }
    LLVMTypeRef returned = LLVMGetReturnType(LLVMGlobalGetValueType(entry->llvm));
    if (shape_count(returned) <= MAX_ELEMENTS)
        program->returned = shape_of(entry->module, returned);
    return g_steal_pointer(&program);
}

void program_free(Program *program)
{
    if (!program)
        return;
    g_ptr_array_unref(program->codes);
    g_hash_table_unref(program->code_of);
    g_ptr_array_unref(program->functions);
    g_ptr_array_unref(program->variables);
    g_hash_table_unref(program->variable_of);
    shape_clear(&program->returned);
    g_free(program);
}

ProgramOptions program_options(const Program *program)
{
    return program->options;
}

uint32_t program_function_count(const Program *program)
{
    return program->codes->len;
}

const IrFunction *program_function(const Program *program, uint32_t index)
{
    return ((const Code *)program->codes->pdata[index])->function;
}
