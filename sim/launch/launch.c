#include "sim/launch/launch.h"

#include "sim/value/address.h"
#include "sim/value/floats.h"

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

static bool check_shape(const Signature *signature, const Launch *launch, GError **error)
{
    GpuTarget target = signature->target;
    const uint32_t *block = launch->block, *required = target.required_size;
    const char *path = signature->name.file;
    if (required[0] && !gpu_target_allows(&target, block))
        return error_fail(error, ERROR_USAGE,
                          "%s: @%s has reqd_work_group_size: use --block %u,%u,%u", path,
                          signature->name.label, required[0], required[1], required[2]);
    if (!gpu_target_allows(&target, block) || volume(block) - 1 >= GPU_MAX_WORKGROUP_SIZE)
        return error_fail(error, ERROR_USAGE,
                          "%s: @%s takes workgroups of %u to %u work-items, not %u,%u,%u", path,
                          signature->name.label, target.min_workgroup_size,
                          target.max_workgroup_size, block[0], block[1], block[2]);
    if ((Word)launch->grid[0] * launch->grid[1] * launch->grid[2] * volume(block) > MAX_WORK_ITEMS)
        return error_fail(error, ERROR_USAGE, "--grid: more work-items than the limit of 2^32");
    return true;
}

static void describe_buffer(const Launch *launch, Input *input)
{
    const Parameter *parameter = input->parameter;
    input->is_buffer = true;
    bool is_given = input->spec.kind == ARGUMENT_BUFFER;
    input->contents = is_given && input->spec.fill != FILL_BYTES
                          ? shape_of_scalar(input->spec.element)
                          : shape_copy(&parameter->pointee);
    if (is_given) {
        input->limit = input->spec.size;
        return;
    }
    Region region = region_of_space(parameter_space(parameter));
    uint64_t alignment = MAX(parameter->alignment, INVENTED_BYTES_PER_ITEM);
    if (parameter->per_lane && region != REGION_PRIVATE)
        input->lane_stride = (input->contents.stride + alignment - 1) / alignment * alignment;
    uint64_t items = volume(launch->grid) * volume(launch->block);
    uint64_t wanted =
        MAX(items * MAX(input->lane_stride, INVENTED_BYTES_PER_ITEM), parameter->dereferenceable);
    input->limit = region == REGION_GLOBAL ? CLAMP(wanted, INVENTED_BYTES, MAX_BUFFER_BYTES)
                                           : DEFAULT_LOCAL_BYTES;
}

static Input describe_input(const Launch *launch, const Parameter *parameter, ArgumentSpec spec)
{
    Input input = {spec, parameter};
    if (parameter->is_pointer && parameter->shape.elements[0].type.kind == KIND_POINTER &&
        (spec.kind == ARGUMENT_INVENTED || spec.kind == ARGUMENT_BUFFER))
        describe_buffer(launch, &input);
    return input;
}

Launch *launch_new(const Signature *signature, const LaunchRequest *request, uint64_t seed,
                   GError **error)
{
    g_autoptr(Launch) launch = g_new0(Launch, 1);
    GpuTarget target = signature->target;
    invent_block(&target, seed, launch->block);
    set_size(launch->grid, seed % SHAPE_COUNT == 4 && !signature->has_one_workgroup ? 2 : 1, 1, 1);
    if (request->block[0])
        memcpy(launch->block, request->block, sizeof launch->block);
    // A user who sized the workgroup has sized the buffers for one.
    if (request->block[0] && !request->grid[0])
        set_size(launch->grid, 1, 1, 1);
    if (request->grid[0])
        memcpy(launch->grid, request->grid, sizeof launch->grid);
    if (!check_shape(signature, launch, error))
        return NULL;
    launch->dynamic_local_bytes =
        request->dynamic_local_bytes ? request->dynamic_local_bytes : DEFAULT_LOCAL_BYTES;
    launch->inventor = (Inventor){seed, .favourites = signature->favourites};
    launch->input_count = signature->parameter_count;
    launch->inputs = g_new0(Input, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        launch->inputs[i] =
            describe_input(launch, &signature->parameters[i],
                           request->arguments ? request->arguments[i] : (ArgumentSpec){0});
    return g_steal_pointer(&launch);
}

void launch_free(Launch *launch)
{
    if (!launch)
        return;
    for (uint32_t i = 0; i < launch->input_count; i++)
        shape_clear(&launch->inputs[i].contents);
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
    const Parameter *parameter = input->parameter;
    ScalarType type = parameter->shape.elements[element].type;
    uint64_t key = stir(stir(launch->inventor.seed, argument), element);
    // Now and then a per-lane argument is the same in all lanes, as callers often make it.
    if (parameter->per_lane && launch->inventor.seed % 5 != 4)
        key = stir(key, item);
    Word bits = invent_scalar(&launch->inventor, key, type);
    uint64_t draw = stir(key, parameter->trigger_count);
    if (parameter->trigger_count && !inventor_is_tame(&launch->inventor) && draw % 2)
        bits = parameter->triggers[draw / 2 % parameter->trigger_count];
    if (is_float(type))
        bits = avoid_classes(bits, type, parameter->excluded_classes, key);
    Word span = (parameter->range.high - parameter->range.low) & low_bits(type.width);
    if (parameter->has_range && span)
        bits = parameter->range.low + ((bits - parameter->range.low) & low_bits(type.width)) % span;
    return bits & low_bits(type.width);
}
