#include "analysis/promises/attributes.h"

#include "analysis/promises/noalias.h"
#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/pointers.h"
#include "ir/target.h"

typedef struct {
    AccessKind forbidden;
    bool is_noalias, is_copy;
} ArgumentPromises;

typedef struct {
    bool is_checked;
    AccessKind through_arguments, elsewhere; // what memory(...) allows
    ArgumentPromises arguments[];
} FunctionPromises;

struct AttributeCheck {
    const Provenance *provenance;
    Breaches *breaches;
    GHashTable *promises; // by function or call
    NoaliasUses *uses;
    uint64_t workgroup; // that `uses` are of
};

AttributeCheck *attribute_check_new(const Provenance *provenance, Breaches *breaches)
{
    AttributeCheck *check = g_new(AttributeCheck, 1);
    *check = (AttributeCheck){provenance, breaches, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                              noalias_uses_new()};
    return check;
}

void attribute_check_free(AttributeCheck *check)
{
    g_hash_table_unref(check->promises);
    noalias_uses_free(check->uses);
    g_free(check);
}

static ArgumentPromises read_argument(const IrValue *argument, LLVMValueRef holder)
{
    LLVMAttributeIndex index = argument->index + 1;
    AccessKind forbidden = (ir_attribute(holder, index, "readonly") ? ACCESS_WRITE : 0) |
                           (ir_attribute(holder, index, "writeonly") ? ACCESS_READ : 0) |
                           (ir_attribute(holder, index, "readnone") ? ACCESS_UPDATE : 0);
    return (ArgumentPromises){forbidden, ir_argument_attribute(argument, "noalias"),
                              ir_argument_attribute(argument, "byval")};
}

static FunctionPromises *read_function(const IrFunction *function, LLVMValueRef holder)
{
    FunctionPromises *promises =
        g_malloc0(sizeof *promises + function->argument_count * sizeof(ArgumentPromises));
    AllowedMemory allowed = ir_allowed_memory(holder);
    promises->is_checked = !ir_is_linked_in(function);
    promises->through_arguments =
        (allowed.reads_arguments ? ACCESS_READ : 0) | (allowed.writes_arguments ? ACCESS_WRITE : 0);
    promises->elsewhere =
        (allowed.reads_others ? ACCESS_READ : 0) | (allowed.writes_others ? ACCESS_WRITE : 0);
    // A pass that makes a kernel load its arguments leaves the attribute as it was.
    if (ir_target(function).convention == CONVENTION_KERNEL &&
        LLVMGetNamedFunction(function->module->llvm, "llvm.amdgcn.kernarg.segment.ptr"))
        promises->elsewhere |= promises->through_arguments;
    for (uint32_t i = 0; i < function->argument_count; i++)
        promises->arguments[i] = read_argument(&function->values[i], holder);
    return promises;
}

// A direct call may add promises to those of its callee.
static const FunctionPromises *promises_at(AttributeCheck *check, const Wave *wave, unsigned depth)
{
    const IrFunction *function = provenance_activation(check->provenance, wave, depth)->function;
    LLVMValueRef call = depth ? site_ir_value(wave_caller(wave, wave->depth - depth))->llvm : NULL;
    LLVMValueRef holder = call && ir_callee(call) == function->llvm ? call : function->llvm;
    FunctionPromises *promises = g_hash_table_lookup(check->promises, holder);
    if (!promises)
        g_hash_table_insert(check->promises, holder, promises = read_function(function, holder));
    return promises;
}

static bool is_constant_pointer(LLVMValueRef pointer)
{
    LLVMTypeRef type = LLVMTypeOf(pointer);
    unsigned space = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type)
                                                                  : SPACE_FLAT;
    return space == SPACE_CONSTANT || space == SPACE_CONSTANT_32;
}

// LLVM knows memory to be constant through any casts.
static bool is_to_constant(const Access *access, const IrValue *base)
{
    LLVMValueRef pointer = access_pointer(access);
    return is_constant_pointer(pointer) || is_constant_pointer(ir_underlying_pointer(pointer)) ||
           (base && is_constant_pointer(base->llvm));
}

// LLVM does not count a read of such memory.
static bool is_uncounted_read(const Access *access, const IrValue *base)
{
    return access->kind == ACCESS_READ &&
           (is_to_constant(access, base) ||
            ir_metadata(site_ir_value(access->site)->llvm, "invariant.load"));
}

static void check_kind(const AttributeCheck *check, const Wave *wave, const Access *access,
                       const FunctionPromises *promises, const IrValue *base)
{
    const ArgumentPromises *argument =
        base && !base->block ? &promises->arguments[base->index] : NULL;
    if (access->kind & ACCESS_WRITE && is_to_constant(access, base))
        breaches_add(
            check->breaches, true,
            breach_at(wave, access, "the constant address space", "the memory is written"));
    if (argument && access->kind & argument->forbidden)
        breaches_add(check->breaches, !is_uncounted_read(access, base),
                     breach_at(wave, access,
                               argument->forbidden == ACCESS_WRITE  ? "readonly"
                               : argument->forbidden == ACCESS_READ ? "writeonly"
                                                                    : "readnone",
                               access->kind & argument->forbidden & ACCESS_WRITE
                                   ? "the argument is written through"
                                   : "the argument is read through"));
    // A private object that no argument leads to is an alloca of this call or of one below it.
    bool is_own = argument ? argument->is_copy : access->object->region == REGION_PRIVATE;
    if (!is_own &&
        access->kind & ~(promises->elsewhere | (argument ? promises->through_arguments : 0)) &&
        !is_uncounted_read(access, base))
        breaches_add(check->breaches, true,
                     breach_at(wave, access, "memory(...)",
                               access->kind & ACCESS_WRITE ? "it does not allow this write"
                                                           : "it does not allow this read"));
}

// This needs no provenance, so it covers buffer resources too.
static void check_any_write(AttributeCheck *check, const Wave *wave, const Access *access)
{
    bool is_seen = access->kind & ACCESS_WRITE && access->object->region != REGION_PRIVATE &&
                   !access->object->is_export && site_ir_value(access->site)->opcode != LLVMRet;
    for (unsigned depth = 0; is_seen && depth <= wave->depth; depth++) {
        const FunctionPromises *promises = promises_at(check, wave, depth);
        if (promises->is_checked &&
            !((promises->elsewhere | promises->through_arguments) & ACCESS_WRITE))
            breaches_add(check->breaches, true,
                         breach_at(wave, access, "memory(...)", "it does not allow this write"));
    }
}

// An entry's arguments can meet only if the launch lets them share a buffer.
static bool can_be_aliased(const Wave *wave, unsigned depth)
{
    return depth || launch_has_aliases(wave->worker->launch);
}

static void check_noalias(AttributeCheck *check, const Wave *wave, const Access *access,
                          const Activation *activation, uint32_t argument, const IrValue *base)
{
    // The calls of earlier workgroups have ended.
    if (check->workgroup != wave->place.workgroup_index) {
        check->workgroup = wave->place.workgroup_index;
        noalias_uses_free(check->uses);
        check->uses = noalias_uses_new();
    }
    if (noalias_record(check->uses, wave, access, activation, argument,
                       stir(activation->number, access->lane),
                       (NoaliasUse){access->site, base, access->kind}))
        breaches_add(check->breaches, true,
                     breach_at(wave, access, "noalias",
                               "the memory is written, and also reached by another pointer"));
}

// A function's promises cover all that it calls.
static void watch_access(void *context, const Wave *wave, const Access *access)
{
    AttributeCheck *check = context;
    Origin origin = access->object->read_only
                        ? ORIGIN_UNKNOWN
                        : provenance_of_access(check->provenance, wave, access);
    check_any_write(check, wave, access);
    for (unsigned depth = 0; origin != ORIGIN_UNKNOWN && depth <= wave->depth; depth++) {
        const Activation *activation = provenance_activation(check->provenance, wave, depth);
        const FunctionPromises *promises = promises_at(check, wave, depth);
        PointerBase base = provenance_base(check->provenance, origin, activation);
        wave_count_overhead_steps(wave, 1);
        if (!promises->is_checked || !base.is_known)
            continue;
        check_kind(check, wave, access, promises, base.value);
        for (uint32_t i = 0; i < activation->function->argument_count; i++)
            if (promises->arguments[i].is_noalias && can_be_aliased(wave, depth))
                check_noalias(check, wave, access, activation, i, base.value);
    }
}

static void add_breach(const AttributeCheck *check, const Sample *sample, unsigned lane,
                       const char *promise, const char *how)
{
    breaches_add(check->breaches, true,
                 (Breach){promise, how, sample->site, sample->wave->place, lane});
}

static void check_unused_inputs(const AttributeCheck *check, const Sample *sample,
                                const char *callee)
{
    static const char *const inputs[][2] = {
        {"llvm.amdgcn.workitem.id.x", "amdgpu-no-workitem-id-x"},
        {"llvm.amdgcn.workitem.id.y", "amdgpu-no-workitem-id-y"},
        {"llvm.amdgcn.workitem.id.z", "amdgpu-no-workitem-id-z"},
        {"llvm.amdgcn.workgroup.id.x", "amdgpu-no-workgroup-id-x"},
        {"llvm.amdgcn.workgroup.id.y", "amdgpu-no-workgroup-id-y"},
        {"llvm.amdgcn.workgroup.id.z", "amdgpu-no-workgroup-id-z"},
        {"llvm.amdgcn.dispatch.ptr", "amdgpu-no-dispatch-ptr"},
        {"llvm.amdgcn.implicitarg.ptr", "amdgpu-no-implicitarg-ptr"},
        {"llvm.amdgcn.queue.ptr", "amdgpu-no-queue-ptr"},
        {"llvm.amdgcn.dispatch.id", "amdgpu-no-dispatch-id"},
    };
    size_t row = 0;
    while (row < G_N_ELEMENTS(inputs) && !g_str_equal(callee, inputs[row][0]))
        row++;
    for (unsigned depth = 0; row < G_N_ELEMENTS(inputs) && depth <= sample->wave->depth; depth++) {
        const IrFunction *function =
            provenance_activation(check->provenance, sample->wave, depth)->function;
        // A kernel always gets the ids of the first dimension.
        if (g_str_has_suffix(callee, ".id.x") &&
            ir_target(function).convention == CONVENTION_KERNEL)
            continue;
        if (LLVMGetStringAttributeAtIndex(function->llvm, LLVMAttributeFunctionIndex,
                                          inputs[row][1], strlen(inputs[row][1])))
            add_breach(check, sample, first_lane(sample->exec), inputs[row][1],
                       "the code asks for it");
    }
}

// `holder` has the attribute at `index`, or is a load with the metadata.
static void check_defined(const AttributeCheck *check, const Sample *sample, LLVMValueRef value,
                          LLVMValueRef holder, LLVMAttributeIndex index)
{
    if (!(LLVMIsALoadInst(holder) ? ir_metadata(holder, "noundef") != NULL
                                  : ir_attribute(holder, index, "noundef") != NULL))
        return;
    FOR_EACH_LANE (lane, sample->exec)
        if (!is_idle_lane(sample->wave, lane) &&
            provenance_of_value(check->provenance, sample->wave, value, lane) == ORIGIN_UNDEF)
            add_breach(check, sample, lane, "noundef", "the value is undef");
}

static void watch_value(void *context, const Sample *sample)
{
    const IrValue *value = site_ir_value(sample->site);
    LLVMValueRef llvm = value->llvm, callee = value->opcode == LLVMCall ? ir_callee(llvm) : NULL;
    if ((value->opcode != LLVMCall && value->opcode != LLVMLoad && value->opcode != LLVMRet) ||
        ir_is_linked_in(value->function))
        return;
    if (value->opcode == LLVMLoad)
        check_defined(context, sample, llvm, llvm, 0);
    if (value->opcode == LLVMRet && LLVMGetNumOperands(llvm))
        check_defined(context, sample, LLVMGetOperand(llvm, 0), value->function->llvm,
                      LLVMAttributeReturnIndex);
    bool is_intrinsic = callee && LLVMGetIntrinsicID(callee);
    for (unsigned i = 0;
         value->opcode == LLVMCall && !is_intrinsic && i < LLVMGetNumArgOperands(llvm); i++)
        check_defined(context, sample, LLVMGetOperand(llvm, i), llvm, i + 1);
    if (is_intrinsic && !LLVMGetNumArgOperands(llvm))
        check_unused_inputs(context, sample, ir_raw_name(callee));
}

Observer attribute_check_observer(AttributeCheck *check)
{
    return (Observer){check, .value = watch_value, .access = watch_access};
}
