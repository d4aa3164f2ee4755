#include "analysis/check/assumed_gpu.h"

#include "ir/attributes.h"
#include "ir/intrinsics.h"
#include "ir/source.h"

#define FIELD "assumed_gpu"

void note_assumed_gpu(Report *report, const IrFunction *function, const char *subject)
{
    if (ir_gpu_is_named(function) || json_object_get(report->facts, FIELD))
        return;
    const char *gpu = function->module->cpu_is_assumed ? IR_SOURCE_CPU : "gfx9";
    unsigned lanes = ir_target(function).wave_size;
    report_note(report,
                "no GPU is named, so %s and waves of %u are assumed; %s depends on that, so name "
                "one with --mcpu",
                gpu, lanes, subject);
    json_object_set_new(report->facts, FIELD,
                        json_pack("{ss si}", "name", gpu, "wave_size", lanes));
}

static bool is_instruction_text(LLVMValueRef callee)
{
    size_t length = 0;
    const char *raw = LLVMIsAInlineAsm(callee) ? LLVMGetInlineAsmAsmString(callee, &length) : "";
    g_autofree char *text = g_strndup(raw, length);
    return g_regex_match_simple("^\\s*(?!s_waitcnt|s_nop)[a-z]", text,
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool call_depends_on_gpu(LLVMValueRef call)
{
    size_t length;
    const char *name = ir_intrinsic_name(call, &length);
    if (!name)
        return is_instruction_text(LLVMGetCalledValue(call));
    const IrIntrinsic *intrinsic = ir_intrinsic_named(name, length);
    if (intrinsic)
        return intrinsic->varies_by_gpu || intrinsic->gpus != GPUS_ALL;
    // The layout of a buffer resource changes with the generation, and exec with the wave size.
    return strstr(name, ".buffer.") || strstr(name, "_register");
}

// Free with g_free.
static char *find_dependence(const IrFunction *function)
{
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        if (value->opcode == LLVMCall && call_depends_on_gpu(value->llvm))
            return site_label(ir_site(value));
    }
    return NULL;
}

void note_assumed_gpu_of(Report *report, const Program *program)
{
    const IrFunction *entry = program_function(program, 0);
    if (ir_gpu_is_named(entry))
        return;
    g_autofree char *subject = NULL;
    for (uint32_t i = 0; !subject && i < program_function_count(program); i++)
        subject = find_dependence(program_function(program, i));
    if (subject)
        note_assumed_gpu(report, entry, subject);
    else if (entry->module->source_asks_gpu)
        note_assumed_gpu(report, entry, "the source");
}
