#include "sim/llvm/describe/signature.h"

#include "ir/attributes.h"
#include "ir/names.h"
#include "ir/pointers.h"
#include "ir/target.h"
#include "ir/text.h"
#include "sim/llvm/describe/debug_types.h"
#include "sim/llvm/describe/initializer.h"
#include "sim/llvm/describe/literal.h"
#include "sim/llvm/describe/pointee.h"
#include "sim/llvm/describe/types.h"
#include "sim/value/operation.h"

static uint64_t attribute_number(const IrValue *argument, const char *name)
{
    return ir_attribute_number(argument->function->llvm, argument->index + 1, name);
}

static void add_trigger(Parameter *parameter, LLVMValueRef constant)
{
    if (LLVMIsAConstantInt(constant) && parameter->trigger_count < MAX_TRIGGERS)
        parameter->triggers[parameter->trigger_count++] = literal_bits(constant);
}

static void find_triggers(const IrValue *argument, Parameter *parameter)
{
    for (LLVMUseRef use = LLVMGetFirstUse(argument->llvm); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAICmpInst(user) && is_equality((IntPredicate)LLVMGetICmpPredicate(user))) {
            add_trigger(parameter, LLVMGetOperand(user, 0));
            add_trigger(parameter, LLVMGetOperand(user, 1));
        }
        for (unsigned i = 1; LLVMIsASwitchInst(user) && i < LLVMGetNumSuccessors(user); i++)
            add_trigger(parameter, LLVMGetSwitchCaseValue(user, i));
    }
}

static Shape shape_within_limit(const IrModule *module, LLVMTypeRef type)
{
    return shape_count(type) <= MAX_ELEMENTS ? shape_of(module, type) : (Shape){0};
}

static Parameter describe_parameter(const IrValue *argument)
{
    const IrModule *module = argument->function->module;
    LLVMTypeRef type = LLVMTypeOf(argument->llvm);
    LLVMAttributeRef range = is_wide_type(type) ? NULL : ir_argument_attribute(argument, "range");
    Parameter parameter = {.name = module->is_compiled ? ir_argument_label(argument)
                                                       : ir_value_name(argument),
                           .label = ir_argument_label(argument),
                           .spellings = {ir_value_name(argument) + 1, ir_raw_name(argument->llvm)},
                           .declaration = ir_value_text(argument),
                           .shape = shape_within_limit(module, type),
                           .is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind,
                           .per_lane = !ir_argument_is_scalar(argument),
                           .is_resource = is_used_as_resource(argument->llvm, module),
                           .is_noundef = ir_argument_attribute(argument, "noundef") != NULL,
                           .has_range = range != NULL,
                           .range = range ? literal_range(range, type) : (Range){0},
                           .excluded_classes = attribute_number(argument, "nofpclass")};
    parameter.is_bit_vector = parameter.shape.count && is_bit_vector(module, type);
    parameter.is_wide = is_wide_type(type) && !is_fat_pointer_type(type);
    if (parameter.is_pointer) {
        parameter.non_null = ir_argument_attribute(argument, "nonnull") != NULL;
        unsigned space = LLVMGetPointerAddressSpace(type);
        parameter.is_callees_own = ir_argument_attribute(argument, "byval") ||
                                   ir_argument_attribute(argument, "dead_on_return");
        parameter.no_alias =
            parameter.is_callees_own || ir_argument_attribute(argument, "noalias") ||
            ir_argument_attribute(argument, "sret") ||
            (space != SPACE_FLAT && space != SPACE_GLOBAL && space != SPACE_LOCAL &&
             space != SPACE_PRIVATE && space != SPACE_BUFFER_RESOURCE);
        parameter.alignment = attribute_number(argument, "align");
        parameter.dereferenceable = attribute_number(argument, "dereferenceable");
        parameter.pointee = guess_pointee(argument, &parameter.evidence);
        parameter.is_never_read = is_only_stored_through(argument);
    }
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && !is_wide_type(type) &&
        parameter.shape.elements[0].type.kind == KIND_INTEGER)
        find_triggers(argument, &parameter);
    return parameter;
}

// Puts an argument after those that the segment has so far.
static void lay_out(Signature *signature, const IrValue *argument, Parameter *parameter)
{
    const IrModule *module = argument->function->module;
    LLVMAttributeRef byref = ir_argument_attribute(argument, "byref");
    LLVMTypeRef type = byref ? LLVMGetTypeAttributeValue(byref) : LLVMTypeOf(argument->llvm);
    parameter->by_reference = byref != NULL;
    if (byref)
        parameter->fields = shape_within_limit(module, type);
    if (!LLVMTypeIsSized(type) || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
        return;
    uint64_t alignment = byref && parameter->alignment
                             ? parameter->alignment
                             : LLVMABIAlignmentOfType(module->layout, type);
    uint64_t start = signature->has_sizes_first ? GRID_SIZES_BYTES : 0;
    parameter->segment_offset =
        start + (signature->segment_size - start + alignment - 1) / alignment * alignment;
    parameter->segment_size = MIN(LLVMABISizeOfType(module->layout, type), MAX_NARROW_OBJECT_BYTES);
    signature->segment_size = parameter->segment_offset + parameter->segment_size;
}

static void add_favourite(Favourites *favourites, const IrModule *module, LLVMValueRef constant)
{
    ScalarType type = scalar_type_of(module, LLVMTypeOf(constant));
    if (!has_members(LLVMTypeOf(constant)) && type.kind != KIND_OPAQUE && type.width > 1)
        favourites_add(favourites, type, literal_bits(constant));
}

static void add_favourites(Favourites *favourites, const IrValue *value)
{
    const IrModule *module = value->function->module;
    for (uint32_t i = 1; value->opcode == LLVMSwitch && i < value->block->successor_count; i++)
        add_favourite(favourites, module, LLVMGetSwitchCaseValue(value->llvm, i));
    for (int i = 0, count = LLVMGetNumOperands(value->llvm); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(value->llvm, i);
        LLVMValueKind kind = LLVMGetValueKind(operand);
        if (kind == LLVMConstantIntValueKind || kind == LLVMConstantFPValueKind)
            add_favourite(favourites, module, operand);
    }
}

// Constants that decide branches get the first places.
static void find_favourites(Favourites *favourites, const IrFunction *function)
{
    for (int deciding = 1; deciding >= 0; deciding--) {
        for (uint32_t i = function->argument_count; i < function->value_count; i++) {
            LLVMOpcode opcode = function->values[i].opcode;
            if ((opcode == LLVMICmp || opcode == LLVMFCmp || opcode == LLVMSwitch) == deciding)
                add_favourites(favourites, &function->values[i]);
        }
    }
}

KernelName ir_kernel_name(const IrFunction *function)
{
    return (KernelName){function->module->path, function->name, ir_function_label(function)};
}

static bool uses_null(const IrFunction *function)
{
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        const IrValue *access = &function->values[i];
        if (access->opcode != LLVMLoad && access->opcode != LLVMStore)
            continue;
        LLVMValueRef pointer =
            ir_underlying_pointer(LLVMGetOperand(access->llvm, access->opcode == LLVMStore));
        unsigned space = LLVMIsAConstantPointerNull(pointer)
                             ? LLVMGetPointerAddressSpace(LLVMTypeOf(pointer))
                             : SPACE_FLAT;
        if (space == SPACE_GLOBAL || space == SPACE_CONSTANT)
            return true;
    }
    return false;
}

static GlobalVariable describe_variable(const IrModule *module, LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global), element = type;
    while (LLVMGetTypeKind(element) == LLVMArrayTypeKind)
        element = LLVMGetElementType(element);
    LLVMValueRef initial = variable_initializer(global);
    LLVMLinkage linkage = LLVMGetLinkage(global);
    bool is_for_host = !initial || LLVMIsExternallyInitialized(global);
    uint64_t size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(module->layout, type) : 0;
    return (GlobalVariable){
        ir_raw_name(global),
        size || initial ? MIN(size, MAX_VARIABLE_BYTES) : DEFAULT_LOCAL_BYTES,
        shape_of_record(module, element),
        shape_count(element) - 1 < MAX_ELEMENTS ? TYPE_DECLARED : TYPE_UNKNOWN,
        .is_fixed =
            !is_for_host && (LLVMIsGlobalConstant(global) || linkage == LLVMInternalLinkage ||
                             linkage == LLVMPrivateLinkage),
        .awaits_host = is_for_host && (!initial || LLVMIsNull(initial) || LLVMIsUndef(initial))};
}

static void *describe_variables(const IrModule *module)
{
    GArray *variables = global_variable_list_new();
    for (LLVMValueRef global = LLVMGetFirstGlobal(module->llvm); global;
         global = LLVMGetNextGlobal(global)) {
        if (region_of_space(LLVMGetPointerAddressSpace(LLVMTypeOf(global))) != REGION_GLOBAL ||
            is_reserved_name(ir_raw_name(global)))
            continue;
        GlobalVariable variable = describe_variable(module, global);
        g_array_append_val(variables, variable);
    }
    return variables;
}

// Signatures share the list, unless they add their source types to it.
static GArray *variables_for(const IrFunction *function)
{
    return has_source_types(function)
               ? describe_variables(function->module)
               : g_array_ref(ir_module_derive(function->module, "variables", describe_variables,
                                              (GDestroyNotify)g_array_unref));
}

// After LLVM 22 the attribute has no value.
static bool has_uniform_workgroups(const IrFunction *function)
{
    g_autofree char *value = ir_string_attribute(function->llvm, "uniform-work-group-size");
    return value && !g_str_equal(value, "false");
}

Signature *ir_signature(const IrFunction *function)
{
    g_autofree char *most_workgroups =
        ir_string_attribute(function->llvm, "amdgpu-max-num-workgroups");
    Signature *signature = g_new(Signature, 1);
    *signature = (Signature){
        .name = ir_kernel_name(function),
        .target = ir_target(function),
        .parameters = g_new(Parameter, function->argument_count),
        .parameter_count = function->argument_count,
        .returned = shape_within_limit(function->module,
                                       LLVMGetReturnType(LLVMGlobalGetValueType(function->llvm))),
        .code_object = ir_code_object_version(function->module),
        .takes_any_flat = LLVMGetFunctionCallConv(function->llvm) == LLVMCCallConv ||
                          LLVMGetFunctionCallConv(function->llvm) == LLVMFastCallConv,
        .uses_null = uses_null(function),
        .has_uniform_workgroups = has_uniform_workgroups(function),
        .variables = variables_for(function),
        .has_one_workgroup = most_workgroups && strtoul(most_workgroups, NULL, 10) == 1};
    const char *triple = function->module->triple;
    signature->has_sizes_first =
        !strstr(triple, "-amdhsa") && !strstr(triple, "-amdpal") && !strstr(triple, "-mesa3d");
    signature->segment_size = signature->has_sizes_first ? GRID_SIZES_BYTES : 0;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        signature->parameters[i] = describe_parameter(&function->values[i]);
        lay_out(signature, &function->values[i], &signature->parameters[i]);
    }
    find_favourites(&signature->favourites, function);
    describe_source_types(function, signature);
    return signature;
}

bool ir_check_spec_names(const LaunchSpec *spec, const GPtrArray *functions, GError **error)
{
    g_autoptr(GPtrArray) signatures = signature_list_new();
    for (guint i = 0; spec->arguments && i < functions->len; i++)
        g_ptr_array_add(signatures, ir_signature(functions->pdata[i]));
    return launch_spec_check_names(spec, (const Signature *const *)signatures->pdata,
                                   signatures->len, error);
}
