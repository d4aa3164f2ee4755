#include "sim/launch.h"

#include "ir/attributes.h"
#include "ir/names.h"
#include "sim/floats.h"
#include "sim/memory/address.h"

#include <math.h>

enum {
    INVENTED_BYTES = 1 << 20,
    INVENTED_BYTES_PER_ITEM = 64,
    LARGEST_EVERY = 21, // one seed in so many launches the largest workgroup
    GUESS_DEPTH = 6,
    SHAPE_COUNT = 7, // coprime with the number of value styles, so that all pairs occur
};

static void set_size(uint32_t size[3], uint32_t x, uint32_t y, uint32_t z)
{
    size[0] = x, size[1] = y, size[2] = z;
}

static void invent_block(const GpuTarget *target, uint64_t seed, uint32_t block[3])
{
    uint32_t wave = target->wave_size;
    uint32_t partial = wave / 2 + 1 + stir(seed, 0) % (wave / 2 - 1);
    switch (seed % SHAPE_COUNT) {
    case 1: set_size(block, partial, 1, 1); break;
    case 2:
        set_size(block, seed % LARGEST_EVERY == 9 ? target->max_workgroup_size : 2 * wave, 1, 1);
        break;
    case 3: set_size(block, wave / 4, 8, 1); break;
    case 5: set_size(block, wave + partial, 1, 1); break;
    case 6: set_size(block, 5, 3, wave / 10); break;
    default: set_size(block, wave, 1, 1);
    }
    if (target->required_size[0]) {
        memcpy(block, target->required_size, sizeof target->required_size);
    } else if (!gpu_target_allows(target, block)) {
        uint32_t size =
            CLAMP(volume(block), target->min_workgroup_size, target->max_workgroup_size);
        uint32_t rows = block[1] > 1 && size % 4 == 0 ? 4 : block[1] > 1 && size % 2 == 0 ? 2 : 1;
        uint32_t layers = block[2] > 1 && size / rows % 2 == 0 ? 2 : 1;
        set_size(block, size / rows / layers, rows, layers);
    }
}

static bool allows_second_workgroup(const IrFunction *function)
{
    g_autofree char *most = ir_string_attribute(function->llvm, "amdgpu-max-num-workgroups");
    return !most || strtoul(most, NULL, 10) != 1;
}

static bool check_shape(const IrFunction *function, const Launch *launch, GError **error)
{
    GpuTarget target = ir_target(function);
    const uint32_t *block = launch->block, *required = target.required_size;
    const char *path = function->module->path;
    if (required[0] && !gpu_target_allows(&target, block))
        return error_fail(error, ERROR_USAGE,
                          "%s: @%s has reqd_work_group_size: use --block %u,%u,%u", path,
                          ir_function_label(function), required[0], required[1], required[2]);
    if (!gpu_target_allows(&target, block) || volume(block) - 1 >= GPU_MAX_WORKGROUP_SIZE)
        return error_fail(error, ERROR_USAGE,
                          "%s: @%s takes workgroups of %u to %u work-items, not %u,%u,%u", path,
                          ir_function_label(function), target.min_workgroup_size,
                          target.max_workgroup_size, block[0], block[1], block[2]);
    if ((Word)launch->grid[0] * launch->grid[1] * launch->grid[2] * volume(block) > MAX_WORK_ITEMS)
        return error_fail(error, ERROR_USAGE, "--grid: more work-items than the limit of 2^32");
    return true;
}

// The type that code loads or stores through a pointer, or NULL.
static LLVMTypeRef accessed_type(LLVMValueRef pointer, int depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && depth; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMTypeRef type = NULL;
        if (LLVMIsALoadInst(user) || LLVMIsAAtomicRMWInst(user))
            type = LLVMTypeOf(user);
        else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == pointer)
            type = LLVMTypeOf(LLVMGetOperand(user, 0));
        else if (LLVMIsAGetElementPtrInst(user) &&
                 LLVMGetTypeKind(LLVMGetGEPSourceElementType(user)) == LLVMStructTypeKind)
            type = LLVMGetGEPSourceElementType(user);
        else if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) ||
                 LLVMIsAPHINode(user) || LLVMIsASelectInst(user))
            type = accessed_type(user, LLVMIsAPHINode(user) ? depth / 2 : depth - 1);
        if (type)
            return type;
    }
    return NULL;
}

static LLVMTypeRef declared_pointee(const IrValue *argument)
{
    const char *const names[] = {"byref", "byval", "sret"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        LLVMAttributeRef attribute = ir_argument_attribute(argument, names[i]);
        if (attribute)
            return LLVMGetTypeAttributeValue(attribute);
    }
    return NULL;
}

static Shape guess_contents(const IrValue *argument)
{
    LLVMTypeRef type = declared_pointee(argument);
    if (!type)
        type = accessed_type(argument->llvm, GUESS_DEPTH);
    return shape_of_record(argument->function->module, type);
}

static uint64_t attribute_number(const IrValue *argument, const char *name)
{
    return ir_attribute_number(argument->function->llvm, argument->index + 1, name);
}

static void describe_buffer(const Launch *launch, const IrValue *argument, Input *input)
{
    input->is_buffer = true;
    bool spec = input->spec.kind == ARGUMENT_BUFFER;
    input->contents = spec && input->spec.fill != FILL_BYTES ? shape_of_scalar(input->spec.element)
                                                             : guess_contents(argument);
    if (spec) {
        input->limit = input->spec.size;
        return;
    }
    Region region = region_of_space(input->shape.elements[0].type.space);
    uint64_t alignment = MAX(attribute_number(argument, "align"), INVENTED_BYTES_PER_ITEM);
    if (input->per_lane && region != REGION_PRIVATE)
        input->lane_stride = (input->contents.stride + alignment - 1) / alignment * alignment;
    uint64_t items = volume(launch->grid) * volume(launch->block);
    uint64_t wanted = MAX(items * MAX(input->lane_stride, INVENTED_BYTES_PER_ITEM),
                          attribute_number(argument, "dereferenceable"));
    input->limit = region == REGION_GLOBAL ? CLAMP(wanted, INVENTED_BYTES, MAX_BUFFER_BYTES)
                                           : DEFAULT_LOCAL_BYTES;
}

static void add_trigger(Input *input, LLVMValueRef constant)
{
    if (LLVMIsAConstantInt(constant) && input->trigger_count < MAX_TRIGGERS)
        input->triggers[input->trigger_count++] = literal_bits(constant);
}

static void find_triggers(const IrValue *argument, Input *input)
{
    for (LLVMUseRef use = LLVMGetFirstUse(argument->llvm); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAICmpInst(user) && LLVMGetICmpPredicate(user) <= LLVMIntNE) {
            add_trigger(input, LLVMGetOperand(user, 0));
            add_trigger(input, LLVMGetOperand(user, 1));
        }
        for (unsigned i = 1; LLVMIsASwitchInst(user) && i < LLVMGetNumSuccessors(user); i++)
            add_trigger(input, LLVMGetSwitchCaseValue(user, i));
    }
}

static Input describe_input(const Launch *launch, const IrValue *argument, ArgumentSpec spec)
{
    LLVMTypeRef type = LLVMTypeOf(argument->llvm);
    Input input = {.spec = spec, .per_lane = !ir_argument_is_scalar(argument)};
    if (shape_count(type) > MAX_ELEMENTS)
        return input;
    input.shape = shape_of(argument->function->module, type);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind && spec.kind != ARGUMENT_SCALAR &&
        input.shape.elements[0].type.kind == KIND_POINTER)
        describe_buffer(launch, argument, &input);
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
        input.shape.elements[0].type.kind == KIND_INTEGER)
        find_triggers(argument, &input);
    LLVMAttributeRef range = ir_argument_attribute(argument, "range");
    input.has_range = range != NULL;
    if (range)
        input.range = literal_range(range, type);
    input.excluded_classes = attribute_number(argument, "nofpclass");
    return input;
}

Launch *launch_new(const IrFunction *function, const LaunchRequest *request, uint64_t seed,
                   GError **error)
{
    g_autoptr(Launch) launch = g_new0(Launch, 1);
    GpuTarget target = ir_target(function);
    invent_block(&target, seed, launch->block);
    set_size(launch->grid, seed % SHAPE_COUNT == 4 && allows_second_workgroup(function) ? 2 : 1, 1,
             1);
    if (request->block[0])
        memcpy(launch->block, request->block, sizeof launch->block);
    // A user who sized the workgroup has sized the buffers for one.
    if (request->block[0] && !request->grid[0])
        set_size(launch->grid, 1, 1, 1);
    if (request->grid[0])
        memcpy(launch->grid, request->grid, sizeof launch->grid);
    if (!check_shape(function, launch, error))
        return NULL;
    launch->dynamic_local_bytes =
        request->dynamic_local_bytes ? request->dynamic_local_bytes : DEFAULT_LOCAL_BYTES;
    launch->inventor = inventor_for(function, seed);
    launch->input_count = function->argument_count;
    launch->inputs = g_new0(Input, function->argument_count);
    for (uint32_t i = 0; i < function->argument_count; i++)
        launch->inputs[i] =
            describe_input(launch, &function->values[i],
                           request->arguments ? request->arguments[i] : (ArgumentSpec){0});
    return g_steal_pointer(&launch);
}

void launch_free(Launch *launch)
{
    if (!launch)
        return;
    for (uint32_t i = 0; i < launch->input_count; i++) {
        shape_clear(&launch->inputs[i].shape);
        shape_clear(&launch->inputs[i].contents);
    }
    g_free(launch->inputs);
    g_free(launch);
}

// `bits`, or if its class is excluded, a float of one that is not.
static Word avoid_classes(Word bits, ScalarType type, unsigned excluded, uint64_t key)
{
    if (!(float_class(bits, type) & excluded))
        return bits;
    Word infinity = float_encode(INFINITY, type);
    const Word magnitudes[] = {float_encode((double)(1 + key % 16), type),
                               0,
                               1,
                               infinity,
                               float_encode(NAN, type),
                               infinity + 1};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(magnitudes) && float_class(bits, type) & excluded; i++)
        bits = magnitudes[i / 2] | (i % 2 ? sign_bit(type.width) : 0);
    return bits;
}

Word launch_scalar(const Launch *launch, uint32_t argument, uint32_t element, uint64_t item)
{
    const Input *input = &launch->inputs[argument];
    if (input->spec.kind == ARGUMENT_SCALAR)
        return input->spec.scalar[element];
    ScalarType type = input->shape.elements[element].type;
    uint64_t key = stir(stir(launch->inventor.seed, argument), element);
    // Now and then a per-lane argument is the same in all lanes, as callers often make it.
    if (input->per_lane && launch->inventor.seed % 5 != 4)
        key = stir(key, item);
    Word bits = invent_scalar(&launch->inventor, key, type);
    uint64_t draw = stir(key, input->trigger_count);
    if (input->trigger_count && !inventor_is_tame(&launch->inventor) && draw % 2)
        bits = input->triggers[draw / 2 % input->trigger_count];
    if (is_float(type))
        bits = avoid_classes(bits, type, input->excluded_classes, key);
    Word span = (input->range.high - input->range.low) & low_bits(type.width);
    if (input->has_range && span)
        bits = input->range.low + ((bits - input->range.low) & low_bits(type.width)) % span;
    return bits & low_bits(type.width);
}
