#include "sim/launch/arguments.h"

#include "sim/launch/contents.h"
#include "sim/launch/host.h"
#include "sim/value/floats.h"
#include "sim/value/resource.h"

enum { SPARE_KEY = 1 << 20, PRIVATE_SLICE_BYTES = 512 };

bool arguments_have_buffer(const Arguments *arguments, uint32_t argument, Region region)
{
    const Input *input = &arguments->launch->inputs[argument];
    return input->is_buffer && !input->shares && input->region == region;
}

static const Inventor *inventor_of(const Launch *launch, uint32_t argument)
{
    return launch->inputs[argument].spec.kind == ARGUMENT_INVENTED
               ? &launch->inputs[argument].inventor
               : NULL;
}

static void fill_if_specified(const Arguments *arguments, uint32_t argument, Object *object)
{
    const ArgumentSpec *spec = &arguments->launch->inputs[argument].spec;
    uint64_t key = stir(arguments->launch->inventor.seed, argument);
    if (spec->kind != ARGUMENT_BUFFER)
        return;
    if (arguments->filling == FILLING_ON_DEMAND && object->region == REGION_GLOBAL)
        object->source = contents_source(spec, key);
    else
        contents_fill(object, spec, key);
}

static uint64_t slice_bytes(const Input *input)
{
    uint64_t wanted = input->region == REGION_PRIVATE ? PRIVATE_SLICE_BYTES : input->limit,
             stride = input->contents.stride;
    return (wanted + stride - 1) / stride * stride;
}

void arguments_copy_caller_memory(Arguments *arguments)
{
    const Launch *launch = arguments->launch;
    for (uint32_t i = 0; i < launch->input_count; i++) {
        const Input *input = &launch->inputs[i];
        bool is_private = arguments_have_buffer(arguments, i, REGION_PRIVATE);
        if (!(is_private || arguments_have_buffer(arguments, i, REGION_LOCAL)) ||
            !inventor_of(launch, i) || input->parameter->is_callees_own)
            continue;
        uint64_t owners = volume(launch->grid) * (is_private ? volume(launch->block) : 1);
        memory_place(arguments->memory, arguments->first_slot + i,
                     &(Object){.name = arguments->signature->parameters[i].name,
                               .limit = MIN(owners * slice_bytes(input), MAX_BUFFER_BYTES),
                               .is_output = true,
                               .inventor = inventor_of(launch, i),
                               .key = i,
                               .record = &input->contents});
    }
}

void arguments_set_up_buffer(const Arguments *arguments, uint32_t argument, Object *object,
                             uint64_t owner, bool uninitialised)
{
    const Launch *launch = arguments->launch;
    const Input *input = &launch->inputs[argument];
    object_reuse(object, input->region, argument_slot(argument),
                 arguments->signature->parameters[argument].name, input->limit);
    object->record = &input->contents;
    object->key = argument;
    object->slice_bytes = slice_bytes(input);
    object->slice_start = owner * object->slice_bytes;
    object->copy = memory_object(arguments->memory, arguments->first_slot + argument);
    object->is_output =
        object->copy || (arguments->signature->target.convention == CONVENTION_FUNCTION &&
                         !input->parameter->is_callees_own);
    object->inventor = uninitialised ? NULL : inventor_of(launch, argument);
    if (!uninitialised || input->spec.fill != FILL_UNSTATED)
        fill_if_specified(arguments, argument, object);
}

// The line comes right after the pointer: as soon as the usual alignment allows, and for some seeds
// sooner, since many kernels touch only a few bytes.
static void move_across_4gib(const Launch *launch, const Input *input, Object *object)
{
    uint64_t lead = MAX(input->parameter->alignment, launch->id.seed % 3 == 2 ? 16 : 256);
    object->base += (uint32_t)-(object->base + input->origin + lead);
}

static uint64_t place_buffer(const Arguments *arguments, uint32_t argument, uint32_t slot)
{
    const Launch *launch = arguments->launch;
    const Input *input = &launch->inputs[argument];
    if (input->spec.kind == ARGUMENT_SHARED)
        return 0; // until arguments_give_contents
    if (!input->is_buffer)
        return input->spec.address;
    if (input->shares)
        return arguments->addresses[input->shares - launch->inputs];
    if (input->region != REGION_GLOBAL)
        return slot_address(input->region, argument_slot(argument));
    Object *object = memory_place(arguments->memory, slot,
                                  &(Object){.name = arguments->signature->parameters[argument].name,
                                            .limit = input->limit,
                                            .origin = input->origin + input->offset,
                                            .is_output = true,
                                            .inventor = inventor_of(launch, argument),
                                            .key = argument,
                                            .record = &input->contents});
    if (launch->crosses_4gib && parameter_space(input->parameter) != SPACE_CONSTANT_32)
        move_across_4gib(launch, input, object);
    fill_if_specified(arguments, argument, object);
    return object->base + input->origin;
}

static Object *place_spare(const Arguments *arguments, FixedSlot slot, const char *name)
{
    Shape words = {&(Element){integer_type(32)}, .count = 1, .stride = 4};
    return memory_place(arguments->memory, slot,
                        &(Object){.name = name,
                                  .limit = SPARE_BYTES,
                                  .is_output = true,
                                  .inventor = &arguments->launch->inventor,
                                  .key = SPARE_KEY + (slot == SLOT_NULL),
                                  .record = &words});
}

void arguments_spare_unread_buffers(const Arguments *arguments)
{
    const Launch *launch = arguments->launch;
    if (launch_has_aliases(launch))
        return;
    for (uint32_t i = 0; i < launch->input_count; i++)
        if (arguments->signature->parameters[i].is_never_read && inventor_of(launch, i) &&
            arguments_have_buffer(arguments, i, REGION_GLOBAL) &&
            !launch->inputs[i].parameter->by_reference)
            memory_object(arguments->memory, arguments->first_slot + i)->starts_as_zero = true;
}

void arguments_place_at_null(const Arguments *arguments)
{
    place_spare(arguments, SLOT_NULL, NULL_MEMORY_NAME)->base = 0;
}

static void place_fixed_objects(const Arguments *arguments)
{
    const Launch *launch = arguments->launch;
    if (!launch->host)
        place_spare(arguments, SLOT_SPARE, "the buffer behind invented pointers");
    const Shape *returned = &arguments->signature->returned;
    uint64_t items = volume(launch->grid) * volume(launch->block);
    memory_place(arguments->memory, SLOT_RETURNED,
                 &(Object){.name = "the returned value",
                           .limit = MIN(items * returned->stride, MAX_BUFFER_BYTES),
                           .is_output = true,
                           .record = returned});
}

Arguments arguments_bind(const Launch *launch, const Signature *signature, Memory *memory,
                         Filling filling)
{
    // With a slot for each argument, giving one a value instead of a buffer moves no other buffer.
    uint32_t first = memory_reserve(memory, launch->input_count);
    guint object_count = launch->objects ? launch->objects->len : 0;
    Arguments arguments = {launch,
                           signature,
                           memory_ref(memory),
                           first,
                           g_new0(uint64_t, launch->input_count + object_count),
                           filling};
    for (uint32_t i = 0; i < launch->input_count; i++)
        arguments.addresses[i] = place_buffer(&arguments, i, first + i) + launch->inputs[i].offset;
    place_fixed_objects(&arguments);
    if (launch->host)
        arguments_place_host_buffers(&arguments);
    return arguments;
}

void arguments_clear(Arguments *arguments)
{
    g_clear_pointer(&arguments->memory, memory_unref);
    g_clear_pointer(&arguments->addresses, g_free);
}

// An address in local or private memory lies in the empty slot 0 of global memory.
Object *arguments_buffer(const Arguments *arguments, uint32_t argument)
{
    return memory_object(arguments->memory,
                         slot_of((Address){REGION_GLOBAL, arguments->addresses[argument]}));
}

static Word pointer_bits(const Arguments *arguments, uint32_t argument, unsigned space,
                         uint64_t item)
{
    const Input *input = &arguments->launch->inputs[argument];
    uint64_t address = arguments->addresses[argument];
    if (space == SPACE_BUFFER_FAT)
        return item * input->lane_stride;
    if (space == SPACE_BUFFER_RESOURCE) {
        const Object *buffer = arguments_buffer(arguments, argument);
        return resource_for_buffer(input->inventor.gfx, address,
                                   buffer ? buffer->base + buffer->limit - address : 0,
                                   input->spec.kind == ARGUMENT_INVENTED);
    }
    if (space == SPACE_CONSTANT_32 && input->is_buffer && input->region == REGION_GLOBAL)
        return alias_of((Address){REGION_GLOBAL, address}) + item * input->lane_stride;
    uint64_t aperture = space != SPACE_FLAT || input->region == REGION_GLOBAL ? 0
                        : input->region == REGION_LOCAL                       ? LOCAL_APERTURE
                                                                              : PRIVATE_APERTURE;
    return (aperture << 32) + address + item * input->lane_stride;
}

static Word element_bits(const Arguments *arguments, uint32_t argument, uint32_t element,
                         uint64_t item)
{
    const Input *input = &arguments->launch->inputs[argument];
    Element own = input->parameter->shape.elements[element];
    if (input->is_buffer || input->spec.kind == ARGUMENT_POINTER ||
        input->spec.kind == ARGUMENT_SHARED)
        return pointer_bits(arguments, argument, own.type.space, item);
    const Patch *patch = patch_at(arguments->launch->patches, (ObjectOffset){argument, own.offset});
    return patch ? patch_bits(patch, arguments)
                 : launch_scalar(arguments->launch, argument, element, item);
}

// The kernel that runs may promise more than the one that the launch was made for.
static bool breaks_promise(const Parameter *own, const Parameter *launched, Word bits,
                           ScalarType type)
{
    Word span = (own->range.high - own->range.low) & low_bits(type.width);
    return (own->has_range && span && ((bits - own->range.low) & low_bits(type.width)) >= span) ||
           (is_float(type) && float_class(bits, type) & own->excluded_classes) ||
           (own->non_null && !launched->non_null && !bits && type.space != SPACE_BUFFER_FAT) ||
           (own->alignment > launched->alignment && bits % own->alignment);
}

Lane arguments_value(const Arguments *arguments, uint32_t argument, uint32_t element, uint64_t item)
{
    const Input *input = &arguments->launch->inputs[argument];
    const Parameter *own = &arguments->signature->parameters[argument];
    ScalarType type = input->parameter->shape.elements[element].type;
    if (type.kind == KIND_OPAQUE)
        return with_marks(defined_lane(0), MARK_UNDEF | MARK_UNMODELLED, type.width);
    Word bits = element_bits(arguments, argument, element, item) & low_bits(type.width);
    bool is_poison = input->is_poison ||
                     (own != input->parameter && breaks_promise(own, input->parameter, bits, type));
    return with_marks(defined_lane(bits), is_poison ? MARK_POISON : 0, type.width);
}
