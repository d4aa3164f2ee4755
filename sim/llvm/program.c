#include "sim/llvm/program.h"

#include "ir/libraries.h"
#include "sim/isa/fragment.h"
#include "sim/llvm/lower/builder.h"
#include "sim/llvm/machine/engine.h"
#include "sim/llvm/vector/handler_set.h"

// Functions and initializers both bring in further functions and variables.
static bool lower_all(Program *program, GError **error)
{
    guint codes = 0, variables = 0;
    bool lowered = true;
    while (lowered && (codes < program->codes->len || variables < program->globals->len))
        lowered = codes < program->codes->len
                      ? lower_function(program, program->codes->pdata[codes++], error)
                      : initialize_variable(program, variables++, error);
    return lowered;
}

// Makes the code's atomic accesses to global memory exclude those of other threads, and has the
// accesses with which a workgroup can wait for another say so.
static void guard_atomics(Code *code)
{
    for (Op *op = code->ops; op < code->ops + code->op_count; op++) {
        if (!(op->order.is_atomic || op->order.is_volatile) || !op->operand_count ||
            region_of_space(op->operands[0].type.space) != REGION_GLOBAL)
            continue;
        bool is_used = LLVMGetFirstUse(op->origin->llvm);
        if (is_used || op->order.is_atomic) {
            op->inner = op->run;
            op->run = is_used ? run_depending_on_others : run_exclusively;
        }
    }
}

// Reporting values and blocks takes ops that would slow every other run.
static const Executable *for_events(const Executable *executable, EventSet events)
{
    Program *program = (Program *)executable;
    const EventSet with_ops = EVENT_VALUE | EVENT_BLOCK | EVENT_DECISION | EVENT_COMPARISON |
                              EVENT_LOCKSTEP | EVENT_FENCE;
    while (events & with_ops & ~program->options.events) {
        ProgramOptions options = program->options;
        options.events |= events;
        // It has been lowered once, so it can be again.
        if (!program->observed)
            program->observed = program_new(program_function(program, 0), options, NULL);
        program = program->observed;
    }
    return &program->executable;
}

static const Engine ir_engine = {.wave_bytes = sizeof(IrWave),
                                 .for_events = for_events,
                                 .attach = machine_attach,
                                 .detach = machine_detach,
                                 .start = machine_start,
                                 .resume = machine_resume,
                                 .next_site = machine_next_site,
                                 .caller = machine_caller};

Program *program_new(const IrFunction *entry, ProgramOptions options, GError **error)
{
    uint32_t first_variable = FIRST_FREE_SLOT + entry->argument_count;
    g_autoptr(Program) program = g_new(Program, 1);
    *program = (Program){.executable = {.engine = &ir_engine,
                                        .variables = variable_list_new(),
                                        .local_slot_count = first_variable,
                                        .has_strict_barriers = entry->module->is_compiled,
                                        .is_mirrored = options.mirrored,
                                        .tracks_nondeterminism = options.track_nondeterminism},
                         .module = entry->module,
                         .options = options,
                         .target = ir_target(entry),
                         .uses_libraries = ir_uses_libraries(entry->module),
                         .codes = g_ptr_array_new_with_free_func(code_free),
                         .code_of = g_hash_table_new(NULL, NULL),
                         .functions = g_ptr_array_new(),
                         .globals = g_ptr_array_new(),
                         .variable_of = g_hash_table_new(NULL, NULL),
                         .fragments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)fragment_free),
                         .global_slot_count = first_variable,
                         .has_helpers = asks_for_helpers(entry)};
    // Only the reference handlers know helper lanes.
    program->is_tuned = options.handlers != HANDLERS_REFERENCE && !program->has_helpers;
    program_code(program, entry);
    if (!lower_all(program, error))
        return NULL;
    for (guint i = 0; i < program->codes->len; i++) {
        if (program->is_tuned)
            vector_choose_handlers(program, program->codes->pdata[i]);
        guard_atomics(program->codes->pdata[i]);
    }
    program->executable.signature = ir_signature(entry);
    allow_absolute_local(program);
    return g_steal_pointer(&program);
}

void program_free(Program *program)
{
    if (!program)
        return;
    g_ptr_array_unref(program->codes);
    g_hash_table_unref(program->code_of);
    g_ptr_array_unref(program->functions);
    g_ptr_array_unref(program->globals);
    g_ptr_array_unref(program->executable.variables);
    g_hash_table_unref(program->variable_of);
    g_hash_table_unref(program->fragments);
    g_clear_pointer(&program->executable.signature, signature_free);
    program_free(program->observed);
    g_free(program);
}

bool program_has_instruction(const Program *program, LLVMValueRef instruction)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    for (uint32_t i = 0; i < program_function_count(program); i++)
        if (program_function(program, i)->llvm == function)
            return true;
    return false;
}

bool program_has_ordered_access(const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (const IrValue *at = function->values; at < function->values + function->value_count;
             at++)
            if ((at->opcode == LLVMLoad || at->opcode == LLVMStore) &&
                (LLVMGetVolatile(at->llvm) ||
                 LLVMGetOrdering(at->llvm) != LLVMAtomicOrderingNotAtomic))
                return true;
    }
    return false;
}

bool program_has_opencl_printf(const Program *program)
{
    return program->has_opencl_printf;
}

ProgramOptions program_options(const Program *program)
{
    return program->options;
}

const Executable *program_executable(const Program *program)
{
    return &program->executable;
}

const Signature *program_signature(const Program *program)
{
    return program->executable.signature;
}

Outcome *run_program(const Program *program, const Launch *launch, RunOptions options)
{
    return run_kernel(&program->executable, launch, options);
}

uint32_t program_function_count(const Program *program)
{
    return program->codes->len;
}

const IrFunction *program_function(const Program *program, uint32_t index)
{
    return ((const Code *)program->codes->pdata[index])->function;
}

GPtrArray *modelled_intrinsics(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const Operation *const *table = lanewise_tables; *table; table++)
        for (const Operation *row = *table; row->meaning; row++)
            if (row->intrinsic)
                g_ptr_array_add(names, (void *)row->intrinsic);
    for (const CrossLaneOp *const *table = cross_lane_tables; *table; table++)
        for (const CrossLaneOp *row = *table; row->meaning; row++)
            g_ptr_array_add(names, (void *)row->intrinsic);
    list_special_intrinsics(names);
    return names;
}
