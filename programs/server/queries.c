#include "programs/server/queries.h"

#include "ir/attributes.h"
#include "ir/names.h"

static uint64_t local_bytes(const LoadedKernel *kernel)
{
    if (kernel->machine)
        return kernel->machine->descriptor.local_bytes;
    uint64_t total = 0;
    const GPtrArray *variables = kernel->executable->variables;
    for (guint i = 0; i < variables->len; i++) {
        const Object *image = &((const Variable *)variables->pdata[i])->image;
        if (image->region == REGION_LOCAL &&
            slot_of((Address){REGION_LOCAL, image->base}) != SLOT_DYNAMIC_LOCAL)
            total += image->limit;
    }
    return total;
}

static void append_sizes(GString *text, const IrFunction *function, const char *kind)
{
    LLVMValueRef node = ir_metadata(function->llvm, kind), sizes[3];
    if (!node || LLVMGetMDNodeNumOperands(node) != G_N_ELEMENTS(sizes))
        return;
    LLVMGetMDNodeOperands(node, sizes);
    g_string_append_printf(text, "%s%s", text->len ? " " : "", kind);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        g_string_append_printf(text, "%c%llu", i ? ',' : '(',
                               LLVMIsAConstantInt(sizes[i]) ? LLVMConstIntGetZExtValue(sizes[i])
                                                            : 0);
    g_string_append_c(text, ')');
}

// Free with g_free.
static char *recorded(const LoadedKernel *kernel, uint32_t index, const char *kind)
{
    char *text =
        kernel->function ? ir_argument_record(&kernel->function->values[index], kind) : NULL;
    return text ? text : g_strdup("");
}

static ParameterKind kind_of(const Signature *signature, const Parameter *parameter,
                             const char *base_type, const char *qualifiers)
{
    if (g_regex_match_simple("^(image[123]d\\w*|sampler|queue)_t$", base_type, G_REGEX_RAW, 0) ||
        strstr(qualifiers, "pipe"))
        return PARAMETER_OPAQUE;
    if (!parameter->is_pointer || is_struct_by_value(signature, parameter))
        return PARAMETER_VALUE;
    unsigned space = parameter_space(parameter);
    return space == SPACE_LOCAL      ? PARAMETER_LOCAL
           : space == SPACE_CONSTANT ? PARAMETER_CONSTANT
                                     : PARAMETER_GLOBAL;
}

static void put_parameter(Message *answer, const LoadedKernel *kernel, uint32_t index)
{
    const Signature *signature = kernel->executable->signature;
    const Parameter *parameter = &signature->parameters[index];
    g_autofree char *name = recorded(kernel, index, "kernel_arg_name"),
                    *type = recorded(kernel, index, "kernel_arg_type"),
                    *base_type = recorded(kernel, index, "kernel_arg_base_type"),
                    *qualifiers = recorded(kernel, index, "kernel_arg_type_qual");
    ParameterFacts facts = {kind_of(signature, parameter, base_type, qualifiers),
                            parameter->segment_offset,
                            parameter->segment_size,
                            strstr(qualifiers, "const"),
                            strstr(qualifiers, "restrict"),
                            strstr(qualifiers, "volatile")};
    message_put_bytes(answer, &facts, sizeof facts);
    message_put_text(answer, kernel->function ? name : parameter->spellings[0]);
    message_put_text(answer, type);
}

void put_kernel(Message *answer, const LoadedKernel *kernel)
{
    const Signature *signature = kernel->executable->signature;
    const GpuTarget *target = &signature->target;
    KernelFacts facts = {signature->segment_size, target->max_workgroup_size,
                         .wave_size = target->wave_size, .local_bytes = local_bytes(kernel)};
    memcpy(facts.required_size, target->required_size, sizeof facts.required_size);
    g_autoptr(GString) attributes = g_string_new(NULL);
    if (kernel->machine) {
        facts.private_bytes = kernel->machine->descriptor.private_bytes;
        facts.vector_registers = code_vector_count(kernel->machine);
    } else {
        append_sizes(attributes, kernel->function, "reqd_work_group_size");
        append_sizes(attributes, kernel->function, "work_group_size_hint");
    }
    message_put_number(answer, kernel->number);
    message_put_bytes(answer, &facts, sizeof facts);
    message_put_text(answer, attributes->str);
    message_put_number(answer, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        put_parameter(answer, kernel, i);
}
