#include "sim/run.h"

#include "ir/attributes.h"
#include "ir/text.h"
#include "sim/machine/grid.h"
#include "sim/memory/setup.h"

Outcome *outcome_new(void)
{
    Outcome *outcome = g_new(Outcome, 1);
    *outcome = (Outcome){.reports = g_array_new(false, false, sizeof(Fault)),
                         .unmodelled = g_ptr_array_new(),
                         .stand_ins = g_ptr_array_new()};
    return outcome;
}

// NULL if `shared` and the attempt gave up.
static Outcome *attempt(const Program *program, const Launch *launch, RunOptions options,
                        bool shared)
{
    g_autoptr(Outcome) outcome = outcome_new();
    setup_global_memory(program, launch, outcome);
    int64_t start = g_get_monotonic_time();
    if (!shared)
        grid_run_in_order(program, launch, options, outcome);
    else if (!grid_try_shared(program, launch, options, outcome))
        return NULL;
    outcome->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return g_steal_pointer(&outcome);
}

Outcome *run_program(const Program *program, const Launch *launch, RunOptions options)
{
    Outcome *outcome =
        grid_may_share(program, launch, options) ? attempt(program, launch, options, true) : NULL;
    return outcome ? outcome : attempt(program, launch, options, false);
}

void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    for (uint32_t slot = 0; slot < outcome->object_count; slot++)
        object_clear(&outcome->objects[slot]);
    g_free(outcome->objects);
    g_array_unref(outcome->reports);
    g_ptr_array_unref(outcome->unmodelled);
    g_ptr_array_unref(outcome->stand_ins);
    g_free(outcome);
}

Object *outcome_buffer(const Outcome *outcome, uint32_t argument)
{
    Object *object = &outcome->objects[SLOT_ARGUMENTS + argument];
    return object->name ? object : NULL;
}

const char *fault_kind_name(FaultKind kind)
{
    static const char *const names[] = {
        [FAULT_NONE] = "none",
        [FAULT_OUT_OF_BOUNDS] = "out-of-bounds",
        [FAULT_UNINITIALISED] = "uninitialised",
        [FAULT_POISON] = "poison",
        [FAULT_UNDEFINED_BEHAVIOUR] = "undefined-behaviour",
        [FAULT_BARRIER] = "barrier-divergence",
        [FAULT_TRAP] = "trap",
        [FAULT_STEPS] = "step-limit",
        [FAULT_LIMIT] = "limit",
        [FAULT_UNMODELLED] = "unmodelled",
        [FAULT_EXTERNAL] = "undefined-function",
    };
    return names[kind];
}

char *operation_label(const IrValue *instruction)
{
    LLVMValueRef callee = ir_callee(instruction->llvm);
    if (callee)
        return g_strconcat("@", ir_raw_name(callee), NULL);
    if (instruction->opcode == LLVMCall && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction->llvm)))
        return g_strdup("inline asm");
    return ir_mnemonic(ir_value_text(instruction));
}
