#include "sim/launch/launch.h"

#include "sim/launch/contents.h"
#include "sim/launch/geometry.h"
#include "sim/memory/storage.h"
#include "sim/value/address.h"
#include "sim/value/floats.h"

#include <math.h>

enum {
    INVENTED_BYTES_PER_ITEM = 64,
    WIDE_BYTES = 1 << 28,
    WIDE_MARGIN = 1 << 12,
    POINTER_ALIGNMENT = 256, // of one that points into its buffer
};

// Room for any 32-bit index of up to eight bytes.
#define HUGE_MARGIN ((uint64_t)1 << 34)
#define HUGE_BYTES (3 * HUGE_MARGIN)

static void make_room(Input *input, Room room)
{
    const Parameter *parameter = input->parameter;
    if (room == ROOM_PLAIN || parameter->by_reference ||
        space_has_resource(parameter_space(parameter)))
        return;
    uint64_t unit = input->contents.stride * MAX(parameter->alignment, POINTER_ALIGNMENT);
    uint64_t margin = room == ROOM_HUGE ? HUGE_MARGIN : WIDE_MARGIN;
    input->origin = unit > WIDE_BYTES / 16 ? 0 : (margin + unit - 1) / unit * unit;
    input->limit = room == ROOM_HUGE ? HUGE_BYTES : MAX(input->limit, WIDE_BYTES);
}

static void describe_buffer(const Launch *launch, Input *input)
{
    const Parameter *parameter = input->parameter;
    input->is_buffer = true;
    bool is_given = input->spec.kind == ARGUMENT_BUFFER;
    input->contents = is_given && input->spec.element.width ? shape_of_scalar(input->spec.element)
                                                            : shape_copy(&parameter->pointee);
    if (is_given) {
        input->limit = input->spec.size;
        return;
    }
    Region region = input->region;
    uint64_t alignment = MAX(parameter->alignment, INVENTED_BYTES_PER_ITEM);
    if (parameter->per_lane && region != REGION_PRIVATE)
        input->lane_stride = (input->contents.stride + alignment - 1) / alignment * alignment;
    uint64_t items = volume(launch->grid) * volume(launch->block);
    uint64_t wanted =
        MAX(items * MAX(input->lane_stride, INVENTED_BYTES_PER_ITEM), parameter->dereferenceable);
    input->limit = region == REGION_GLOBAL ? CLAMP(wanted, INVENTED_BYTES, MAX_BUFFER_BYTES)
                                           : DEFAULT_LOCAL_BYTES;
    if (region == REGION_GLOBAL)
        make_room(input, launch->id.tweaks.room);
}

static ArgumentSpec spec_of(const LaunchRequest *request, uint32_t argument)
{
    return request->arguments ? request->arguments[argument] : (ArgumentSpec){0};
}

static bool can_have_buffer(const Parameter *parameter)
{
    return parameter->is_pointer && parameter->shape.elements[0].type.kind == KIND_POINTER;
}

bool launch_invents_buffer(const Signature *signature, const LaunchRequest *request,
                           uint32_t argument)
{
    return can_have_buffer(&signature->parameters[argument]) &&
           spec_of(request, argument).kind == ARGUMENT_INVENTED;
}

static bool is_shareable(const Signature *signature, const LaunchRequest *request,
                         uint32_t argument)
{
    const Parameter *parameter = &signature->parameters[argument];
    return launch_invents_buffer(signature, request, argument) && !parameter->no_alias &&
           !parameter->by_reference && parameter->alignment <= POINTER_ALIGNMENT &&
           parameter->dereferenceable <= INVENTED_BYTES && !request_relies_on(request, argument);
}

bool launch_may_share(const Signature *signature, const LaunchRequest *request, uint32_t first,
                      uint32_t second)
{
    return first < second && is_shareable(signature, request, first) &&
           is_shareable(signature, request, second) &&
           region_of_space(parameter_space(&signature->parameters[first])) ==
               region_of_space(parameter_space(&signature->parameters[second]));
}

// An object has up to three arrays, and two runs' outcomes or more are held at once.
bool launch_has_huge_room(const Signature *signature)
{
    return signature->parameter_count <= MAX_TWEAKS &&
           storage_is_available(HUGE_BYTES * 3 * 8 * MAX(signature->parameter_count, 1));
}

static Inventor tweaked_inventor(const Launch *launch, uint32_t argument)
{
    Inventor inventor = launch->inventor;
    const Tweak *seed = tweaks_find(&launch->id.tweaks, argument, TWEAK_SEED),
                *values = tweaks_find(&launch->id.tweaks, argument, TWEAK_VALUES);
    if (seed)
        inventor.seed = seed->number.integer;
    if (values) {
        inventor.pattern = values->pattern;
        inventor.number = values->number;
    }
    return inventor;
}

static int64_t tweak_number(const Launch *launch, uint32_t argument, TweakKind kind,
                            int64_t otherwise)
{
    const Tweak *tweak = tweaks_find(&launch->id.tweaks, argument, kind);
    return tweak ? tweak->number.integer : otherwise;
}

static void describe_input(Launch *launch, const Parameter *parameter, uint32_t argument,
                           ArgumentSpec spec)
{
    if (tweak_number(launch, argument, TWEAK_NULL, 0))
        spec = (ArgumentSpec){ARGUMENT_POINTER};
    Input *input = &launch->inputs[argument];
    *input = (Input){spec, parameter, tweaked_inventor(launch, argument),
                     .is_poison = tweak_number(launch, argument, TWEAK_POISON, 0),
                     .offset = tweak_number(launch, argument, TWEAK_OFFSET, 0)};
    if (spec.kind == ARGUMENT_SHARED)
        input->region = region_of_space(parameter_space(parameter));
    if (!can_have_buffer(parameter) ||
        (spec.kind != ARGUMENT_INVENTED && spec.kind != ARGUMENT_BUFFER))
        return;
    unsigned space = tweak_number(launch, argument, TWEAK_SPACE, parameter_space(parameter));
    // It is copied among the kernel arguments, so the launch has one of it.
    bool is_copied = parameter->by_reference && space == SPACE_CONSTANT_32;
    input->region = is_copied ? REGION_GLOBAL : region_of_space(space);
    describe_buffer(launch, input);
    int64_t other = tweak_number(launch, argument, TWEAK_SHARES, -1);
    if (other >= 0 && launch->inputs[other].is_buffer &&
        launch->inputs[other].region == input->region)
        input->shares = &launch->inputs[other];
}

bool launch_allows_tweak(const Signature *signature, const LaunchRequest *request,
                         const Tweak *tweak)
{
    const Parameter *parameter = &signature->parameters[tweak->argument];
    bool is_free = launch_invents_buffer(signature, request, tweak->argument) &&
                   !parameter->by_reference && !parameter->is_callees_own &&
                   !space_has_resource(parameter_space(parameter)) &&
                   !request_relies_on(request, tweak->argument);
    bool is_called = signature->target.convention == CONVENTION_FUNCTION;
    uint64_t number = tweak->number.integer;
    switch (tweak->kind) {
    case TWEAK_SHARES:
        return number < tweak->argument &&
               launch_may_share(signature, request, number, tweak->argument);
    case TWEAK_OFFSET: return is_free && number % MAX(parameter->alignment, 1) == 0;
    case TWEAK_SPACE:
        return is_free && signature->takes_any_flat && parameter_space(parameter) == SPACE_FLAT &&
               number != SPACE_CONSTANT;
    case TWEAK_NULL:
        return is_free && !parameter->non_null && !parameter->dereferenceable &&
               region_of_space(parameter_space(parameter)) == REGION_GLOBAL;
    case TWEAK_POISON:
        return is_called && !parameter->is_noundef && !parameter->is_pointer &&
               spec_of(request, tweak->argument).kind == ARGUMENT_INVENTED;
    default: return true;
    }
}

static bool check_tweaks(const Signature *signature, const LaunchRequest *request,
                         const Tweaks *tweaks, GError **error)
{
    const KernelName *name = &signature->name;
    for (const Tweak *tweak = tweaks->items; tweak < tweaks->items + tweaks->count; tweak++) {
        if (tweak->argument >= signature->parameter_count ||
            spec_of(request, tweak->argument).kind != ARGUMENT_INVENTED)
            return error_fail(error, ERROR_USAGE, "%s: --input: @%s has no invented argument %u",
                              name->file, name->label, tweak->argument);
        if (!launch_allows_tweak(signature, request, tweak))
            return error_fail(
                error, ERROR_USAGE,
                "%s: --input: the type or the attributes of argument %u of @%s do not allow that",
                name->file, tweak->argument, name->label);
    }
    return tweaks->room != ROOM_HUGE || launch_has_huge_room(signature) ||
           error_fail(error, ERROR_USAGE,
                      "%s: --input: there is not enough address space for room=huge", name->file);
}

Launch *launch_new(const Signature *signature, const LaunchRequest *request, const InputId *id,
                   GError **error)
{
    uint64_t seed = id->seed;
    g_autoptr(Launch) launch = g_new0(Launch, 1);
    GpuTarget target = signature->target;
    if (!launch_choose_shape(launch, signature, request, id, error) ||
        !check_tweaks(signature, request, &id->tweaks, error))
        return NULL;
    launch->id = *id;
    launch->crosses_4gib = request->crosses_4gib;
    launch->objects = request->objects;
    launch->patches = request->patches;
    launch->uses_null = signature->uses_null && !request->host;
    launch->host = request->host;
    launch->has_dynamic_local = request->dynamic_local_bytes || request->host;
    launch->dynamic_local_bytes =
        launch->has_dynamic_local ? request->dynamic_local_bytes : DEFAULT_LOCAL_BYTES;
    launch->inventor = (Inventor){seed, .favourites = signature->favourites, target.gfx};
    launch->input_count = signature->parameter_count;
    launch->inputs = g_new0(Input, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        describe_input(launch, &signature->parameters[i], i, spec_of(request, i));
    for (Input *input = launch->inputs; input < launch->inputs + launch->input_count; input++)
        if (input->spec.kind == ARGUMENT_SHARED &&
            input->spec.target.object < launch->input_count && input->parameter->per_lane)
            input->lane_stride = launch->inputs[input->spec.target.object].lane_stride;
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

static bool points_as_an_earlier_one(const Launch *launch, const Input *input)
{
    uint64_t slot = slot_of((Address){REGION_GLOBAL, input->spec.address});
    for (const Input *earlier = launch->inputs; slot && earlier < input; earlier++)
        if (slot_of((Address){REGION_GLOBAL, earlier->spec.address}) == slot)
            return true;
    return false;
}

bool launch_has_aliases(const Launch *launch)
{
    for (uint32_t i = 0; i < launch->input_count; i++)
        if (launch->inputs[i].shares || launch->inputs[i].spec.kind == ARGUMENT_SHARED ||
            points_as_an_earlier_one(launch, &launch->inputs[i]))
            return true;
    for (guint i = 0; launch->patches && i < launch->patches->len; i++)
        if (g_array_index(launch->patches, Patch, i).is_pointer)
            return true;
    return false;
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
    const Inventor *inventor = &input->inventor;
    if (parameter->is_resource) {
        ScalarType resource = {KIND_POINTER, 128, SPACE_BUFFER_RESOURCE};
        return invent_scalar(inventor, argument, 0, resource) >> type.width * element &
               low_bits(type.width);
    }
    uint64_t key = stir(stir(inventor->seed, argument), element);
    // Now and then a per-lane argument is the same in all lanes, as callers often make it.
    if (parameter->per_lane && inventor->seed % 5 != 4)
        key = stir(key, item);
    Word bits = invent_scalar(inventor, key, item, type);
    uint64_t draw = stir(key, parameter->trigger_count);
    if (parameter->trigger_count && !inventor_is_tame(inventor) &&
        inventor->pattern == VALUES_SEEDED && draw % 2)
        bits = parameter->triggers[draw / 2 % parameter->trigger_count];
    if (is_float(type))
        bits = avoid_classes(bits, type, parameter->excluded_classes, key);
    Word span = (parameter->range.high - parameter->range.low) & low_bits(type.width);
    if (parameter->has_range && span)
        bits = parameter->range.low + ((bits - parameter->range.low) & low_bits(type.width)) % span;
    return bits & low_bits(type.width);
}
