#include "analysis/backend/entry.h"

#include "analysis/backend/caller.h"
#include "ir/attributes.h"
#include "sim/llvm/describe/mode.h"
#include "sim/llvm/describe/types.h"

enum { SHADER_SGPRS = 44, SHADER_VGPRS = 136, DOUBLES_IN_VGPRS_LLVM = 24 };

// The next free byte among a shader's SGPRs and VGPRs, by PlaceKind.
typedef struct {
    GArray *places;
    uint32_t next[2];
    uint32_t argument, element;
    bool is_scalar, extends_sign;
    unsigned widest_vector_result; // wider floats are returned in SGPRs
} ShaderPlaces;

// A first byte of 1 only tells LLVM to take the rest as it is.
static const char *symbol_name(const IrFunction *function)
{
    return function->name + (*function->name == '\1');
}

// A result goes by its type. Two 16-bit elements of a vector share a register.
static bool place_shader_value(ShaderPlaces *found, const IrModule *module, LLVMTypeRef type)
{
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind, fits = true;
    if (has_members(type) && !is_vector) {
        for (uint64_t i = 0; fits && i < member_count(type); i++)
            fits = place_shader_value(found, module, member_type(type, i));
        return fits;
    }
    ScalarType scalar = scalar_type_of(module, type);
    bool is_returned = found->argument == RETURNED_VALUE;
    if (scalar.kind == KIND_OPAQUE ||
        (scalar.width % 32 && (is_vector || scalar.width > 32 || is_returned) &&
         scalar.width != 16) ||
        (scalar.kind == KIND_BFLOAT && is_returned))
        return false;
    PlaceKind kind = (is_returned ? !is_float(scalar) || scalar.width > found->widest_vector_result
                                  : found->is_scalar)
                         ? PLACE_SGPR
                         : PLACE_VGPR;
    for (uint64_t i = 0; i < shape_count(type); i++, found->next[kind] += size_in_memory(scalar))
        g_array_append_vals(found->places,
                            &(ValuePlace){found->argument, found->element++, kind,
                                          found->next[kind], !is_vector, found->extends_sign},
                            1);
    found->next[kind] = (found->next[kind] + 3) / 4 * 4;
    return found->next[PLACE_SGPR] <= 4 * SHADER_SGPRS &&
           found->next[PLACE_VGPR] <= 4 * SHADER_VGPRS;
}

// NULL if a type has no place that is known.
static GArray *shader_places(const IrFunction *function, unsigned llc_version)
{
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(ValuePlace));
    ShaderPlaces found = {places};
    for (; found.argument < function->argument_count; found.argument++) {
        const IrValue *argument = &function->values[found.argument];
        found.element = 0;
        found.is_scalar = ir_argument_is_scalar(argument);
        found.extends_sign = ir_argument_attribute(argument, "signext");
        if (!place_shader_value(&found, function->module, LLVMTypeOf(argument->llvm)))
            return NULL;
    }
    LLVMTypeRef returned = LLVMGetReturnType(LLVMGlobalGetValueType(function->llvm));
    return LLVMGetTypeKind(returned) == LLVMVoidTypeKind ||
                   place_shader_value(
                       &(ShaderPlaces){places, .argument = RETURNED_VALUE,
                                       .widest_vector_result =
                                           llc_version >= DOUBLES_IN_VGPRS_LLVM ? 64 : 32},
                       function->module, returned)
               ? g_steal_pointer(&places)
               : NULL;
}

const char *entry_obstacle(const IrFunction *function)
{
    Convention convention = ir_target(function).convention;
    if (!isa_gpu_name(ir_target(function).gfx))
        return "machine code is modelled only for " ISA_GPUS;
    if (LLVMGetLinkage(function->llvm) == LLVMAvailableExternallyLinkage)
        return "llc gives an available_externally function no code";
    if (convention != CONVENTION_FUNCTION && !*ir_raw_name(function->llvm))
        return "a nameless kernel or shader cannot be found in machine code; name it";
    if (convention == CONVENTION_KERNEL)
        return NULL;
    if (LLVMGetFunctionCallConv(function->llvm) > LLVMAMDGPUESCallConv &&
        !caller_is_shader(function))
        return "this calling convention is not modelled in machine code";
    g_autoptr(GArray) places =
        convention == CONVENTION_SHADER ? shader_places(function, 0) : caller_places(function);
    return places ? NULL
                  : "it is not modelled where machine code takes or returns one of these types";
}

bool entry_is_for_graphics(const IrFunction *function)
{
    return ir_target(function).convention == CONVENTION_SHADER || caller_is_shader(function);
}

// The name of the first of these that it calls, or NULL.
static const char *find_call(const IrFunction *function, const char *const *intrinsics)
{
    for (uint32_t i = function->argument_count; i < function->value_count; i++)
        for (const char *const *name = intrinsics; function->values[i].opcode == LLVMCall && *name;
             name++)
            if (ir_is_intrinsic(function->values[i].llvm, *name))
                return *name;
    return NULL;
}

// llc gives these no value where the calling convention has no register for them.
static char *find_missing_input(const IrFunction *function, const IrFunction *entry)
{
    static const char *const of_kernels[] = {"llvm.amdgcn.kernarg.segment.ptr", NULL};
    static const char *const of_launches[] = {
        "llvm.amdgcn.workitem.id.x",   "llvm.amdgcn.workitem.id.y",
        "llvm.amdgcn.workitem.id.z",   "llvm.amdgcn.workgroup.id.x",
        "llvm.amdgcn.workgroup.id.y",  "llvm.amdgcn.workgroup.id.z",
        "llvm.amdgcn.implicitarg.ptr", NULL};
    const char *name = ir_target(function).convention == CONVENTION_KERNEL
                           ? NULL
                           : find_call(function, of_kernels);
    if (name)
        return g_strdup_printf("%s has no meaning outside a kernel", name);
    name = entry_is_for_graphics(entry) ? find_call(function, of_launches) : NULL;
    return name ? g_strdup_printf("%s is not modelled in a shader's machine code", name) : NULL;
}

static char *find_data_mismatch(const Executable *executable)
{
    const Signature *signature = executable->signature;
    for (const Parameter *at = signature->parameters;
         at < signature->parameters + signature->parameter_count; at++) {
        if (is_struct_by_value(signature, at) &&
            region_of_space(parameter_space(at)) != REGION_GLOBAL)
            return g_strdup_printf(
                "%s cannot point to the kernel's arguments from its address space", at->name);
        if (at->shape.count && parameter_space(at) == SPACE_BUFFER_FAT)
            return g_strdup_printf(
                "it is not modelled where machine code takes a fat pointer such as %s", at->name);
        if (at->shape.count && parameter_space(at) == SPACE_REGION)
            return g_strdup_printf("%s points to GDS, which is not modelled in machine code",
                                   at->name);
    }
    for (guint i = 0; i < executable->variables->len; i++) {
        const Variable *variable = executable->variables->pdata[i];
        if (variable->is_unknown && g_str_equal(variable->name, "@"))
            return g_strdup(
                "a nameless external variable cannot be found in machine code; name it");
    }
    return NULL;
}

char *entry_find_mismatch(const MachineModule *module, const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        char *missing = find_missing_input(function, program_function(program, 0));
        if (missing)
            return missing;
        if (LLVMGetLinkage(function->llvm) == LLVMExternalLinkage && *ir_raw_name(function->llvm) &&
            !code_object_symbol(module->object, symbol_name(function)))
            return g_strdup_printf(
                "@%s has no machine code; it may ask for features that the GPU lacks",
                function->name);
    }
    return find_data_mismatch(program_executable(program));
}

void entry_append_caller(GString *text, const IrFunction *function)
{
    if (ir_target(function).convention == CONVENTION_FUNCTION)
        caller_append(text, function);
}

// LDS at absolute addresses is what the launch gives beyond the kernel's own, too.
static bool has_dynamic_local(const GPtrArray *variables)
{
    for (guint i = 0; i < variables->len; i++) {
        const Object *image = &((const Variable *)variables->pdata[i])->image;
        if (image->region == REGION_LOCAL &&
            slot_of((Address){REGION_LOCAL, image->base}) <= SLOT_DYNAMIC_LOCAL)
            return true;
    }
    return false;
}

MachineCode *entry_code(const MachineModule *module, const Program *program, unsigned llc_version,
                        uint32_t dynamic_local_bytes, GError **error)
{
    const IrFunction *function = program_function(program, 0);
    const Executable *executable = program_executable(program);
    Convention convention = executable->signature->target.convention;
    g_autofree char *caller = convention == CONVENTION_FUNCTION ? caller_name(function) : NULL,
                    *high_bits =
                        ir_string_attribute(function->llvm, "amdgpu-32bit-address-high-bits");
    g_autoptr(GArray) places = caller ? caller_places(function)
                               : convention == CONVENTION_SHADER
                                   ? shader_places(function, llc_version)
                                   : NULL;
    MachineEntry entry = {caller ? caller : symbol_name(function),
                          executable->signature,
                          executable->variables,
                          places,
                          .high_address_bits = high_bits ? strtoul(high_bits, NULL, 0) : 0,
                          ir_mode_register(function),
                          entry_is_for_graphics(function)};
    if (has_dynamic_local(executable->variables))
        entry.dynamic_local_bytes = dynamic_local_bytes ? dynamic_local_bytes : DEFAULT_LOCAL_BYTES;
    return machine_code_new(module, &entry, error);
}
