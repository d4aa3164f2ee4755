#include "analysis/diagnose/local_memory.h"

#include "analysis/check/assumed_gpu.h"
#include "analysis/diagnose/variables.h"
#include "ir/position.h"
#include "sim/isa/program.h"

#include <inttypes.h>

typedef struct {
    uint64_t total, largest;
    LLVMValueRef largest_variable; // or NULL
    GString *parts;                // "512 for tile, 64 for --shared"
} LocalNeed;

static void add_part(LocalNeed *need, const char *name, uint64_t bytes)
{
    if (bytes)
        g_string_append_printf(need->parts, "%s%" PRIu64 " for %s", need->total ? ", " : "", bytes,
                               name);
    need->total += bytes;
}

static void add_variables(LocalNeed *need, const Program *program)
{
    const IrModule *module = program_function(program, 0)->module;
    const GPtrArray *variables = program_executable(program)->variables;
    for (guint i = 0; i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        LLVMValueRef global =
            *variable->name == '@' ? LLVMGetNamedGlobal(module->llvm, variable->name + 1) : NULL;
        if (!global || LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != SPACE_LOCAL ||
            !LLVMTypeIsSized(LLVMGlobalGetValueType(global)))
            continue;
        uint64_t bytes = LLVMABISizeOfType(module->layout, LLVMGlobalGetValueType(global));
        g_autofree char *name = source_name_of_object(module, variable->name);
        add_part(need, name, bytes);
        if (bytes > need->largest) {
            need->largest = bytes;
            need->largest_variable = global;
        }
    }
}

static void add_given(LocalNeed *need, const Launch *launch)
{
    for (const Input *input = launch->inputs; input < launch->inputs + launch->input_count; input++)
        if (input->spec.kind == ARGUMENT_BUFFER && parameter_space(input->parameter) == SPACE_LOCAL)
            add_part(need, input->parameter->name, input->spec.size);
    if (launch->has_dynamic_local)
        add_part(need, launch->host ? "dynamic shared memory" : "--shared",
                 launch->dynamic_local_bytes);
}

static bool uses_variable(const IrValue *instruction, LLVMValueRef variable)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction->llvm); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction->llvm, i);
        while (LLVMIsAConstantExpr(operand))
            operand = LLVMGetOperand(operand, 0);
        if (operand == variable)
            return true;
    }
    return false;
}

// The first use of a variable in the user's file, or with NULL the first instruction there.
static Site first_use(const Program *program, LLVMValueRef variable)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            const IrValue *value = &function->values[j];
            if ((!variable || uses_variable(value, variable)) && ir_is_in_main_file(value))
                return ir_site(value);
        }
    }
    return variable ? first_use(program, NULL) : NO_SITE;
}

void check_local_memory(const Executable *executable, const Program *program, const Launch *launch,
                        Report *report)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    LocalNeed need = {.parts = parts};
    if (program)
        add_variables(&need, program);
    else
        add_part(&need, "its variables", ((const MachineCode *)executable)->descriptor.local_bytes);
    add_given(&need, launch);
    const Signature *signature = program ? program_signature(program) : executable->signature;
    unsigned gfx = signature->target.gfx, limit = gpu_local_memory(gfx);
    if (need.total <= limit || signature->target.convention == CONVENTION_FUNCTION)
        return;
    g_autofree char *gpu = gfx ? g_strdup_printf("gfx%x", gfx) : g_strdup("gfx9");
    Finding *finding =
        finding_add(report->findings, FINDING_LOCAL_MEMORY,
                    program ? first_use(program, need.largest_variable) : NO_SITE,
                    "a workgroup needs %" PRIu64 " bytes of local memory, but %s has %u",
                    need.total, gpu, limit);
    finding_remark(finding, NO_SITE, "that is %s", parts->str);
    finding_locate(finding, signature->name, &launch->id, NULL, NULL);
    if (program)
        note_assumed_gpu(report, program_function(program, 0), "the size of local memory");
}
