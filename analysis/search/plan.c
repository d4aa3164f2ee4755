#include "analysis/search/inputs.h"
#include "sim/memory/object.h"

#include <math.h>

enum {
    SEED_PERIOD = 21,
    PLANNED_SHAPES = 4,
    PLANNED_PAIRS = 6,
    PLANNED_ARGUMENTS = 4,
    GROUPS = 3,
    MANY_GROUPS = 9
};

static bool is_invented(const InputSpace *space, uint32_t argument)
{
    const ArgumentSpec *given = space->request->arguments;
    return !given || given[argument].kind == ARGUMENT_INVENTED;
}

bool is_size_parameter(const InputSpace *space, uint32_t argument)
{
    const Parameter *parameter = &space->signature->parameters[argument];
    return is_invented(space, argument) && !parameter->per_lane && parameter->shape.count == 1 &&
           parameter->shape.elements[0].type.kind == KIND_INTEGER &&
           parameter->shape.elements[0].type.width > 8;
}

void input_set_values(const InputSpace *space, InputId *input, uint32_t argument,
                      ValuePattern pattern, Number number)
{
    if (is_invented(space, argument))
        tweaks_set(&input->tweaks, (Tweak){TWEAK_VALUES, pattern, argument, number});
}

void input_set_sizes(const InputSpace *space, InputId *input, int64_t value)
{
    for (uint32_t i = 0; i < space->signature->parameter_count; i++)
        if (is_size_parameter(space, i))
            input_set_values(space, input, i, VALUES_ALL, (Number){.integer = value});
}

void input_set_block(const InputSpace *space, InputId *input, const uint32_t block[3])
{
    if (!space->request->block[0] && volume(block) <= GPU_MAX_WORKGROUP_SIZE &&
        gpu_target_allows(&space->signature->target, block))
        memmove(input->tweaks.block, block, sizeof input->tweaks.block);
}

// A user who sized the workgroup has sized the buffers for one.
void input_set_grid(const InputSpace *space, InputId *input, uint32_t count)
{
    if (space->request->block[0] || space->request->grid[0] || space->signature->has_one_workgroup)
        return;
    for (unsigned i = 0; i < 3; i++)
        input->tweaks.grid[i] = i < space->facts.dimensions && space->facts.uses_grid ? count : 1;
}

bool input_make_single(const InputSpace *space, InputId *input)
{
    input_set_block(space, input, (const uint32_t[]){1, 1, 1});
    input_set_grid(space, input, 1);
    return volume(input->tweaks.block) == 1;
}

// Sizes are most often the width of the launch, or a little less.
static void plan_shape(const InputSpace *space, InputId base, const uint32_t block[3],
                       GArray *inputs)
{
    base.tweaks.room = ROOM_WIDE;
    input_set_block(space, &base, block);
    const uint32_t counts[] = {GROUPS, 1, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        InputId input = base;
        input_set_grid(space, &input, counts[i]);
        int64_t width = (int64_t)block[0] * MAX(input.tweaks.grid[0], 1);
        input_set_sizes(space, &input, counts[i] == 2 ? MAX(width - 3, 1) : width);
        if (!i || input.tweaks.count)
            g_array_append_val(inputs, input);
    }
}

// High ids in the last dimension, which the seeds give only in the first.
static void plan_high_ids(const InputSpace *space, InputId base, GArray *inputs)
{
    uint32_t block[3] = {1, 1, 1};
    block[space->facts.dimensions - 1] = space->signature->target.max_workgroup_size;
    base.tweaks.room = ROOM_WIDE;
    InputId deep = base, many = base;
    input_set_block(space, &deep, block);
    if (space->facts.dimensions > 1 && deep.tweaks.block[0])
        g_array_append_val(inputs, deep);
    if (space->facts.uses_grid && input_make_single(space, &many)) {
        input_set_grid(space, &many, MANY_GROUPS);
        g_array_append_val(inputs, many);
    }
}

// One input for each of the first arguments that can take the tweak.
static void plan_each(const InputSpace *space, InputId base, TweakKind kind, int64_t number,
                      GArray *inputs)
{
    for (uint32_t i = 0, count = 0;
         i < space->signature->parameter_count && count < PLANNED_ARGUMENTS; i++) {
        Tweak tweak = {kind, .argument = i, .number.integer = number};
        if (!launch_allows_tweak(space->signature, space->request, &tweak))
            continue;
        InputId input = base;
        tweaks_set(&input.tweaks, tweak);
        g_array_append_val(inputs, input);
        count++;
    }
}

// Each pointer is one element off the start of its buffer, so it is less aligned than buffers are.
static void set_offsets(const InputSpace *space, InputId *input, uint32_t first, int sign)
{
    for (uint32_t i = first; i < space->signature->parameter_count; i++) {
        const Parameter *parameter = &space->signature->parameters[i];
        uint64_t size =
            parameter->pointee.count ? size_in_memory(parameter->pointee.elements[0].type) : 0;
        Tweak tweak = {TWEAK_OFFSET, .argument = i,
                       .number.integer = sign * (int64_t)MAX(size, parameter->alignment)};
        if (size && llabs(tweak.number.integer) <= PAGE_BYTES &&
            launch_allows_tweak(space->signature, space->request, &tweak))
            tweaks_set(&input->tweaks, tweak);
    }
}

static void plan_shared_buffers(const InputSpace *space, InputId base, GArray *inputs)
{
    unsigned pairs = 0;
    for (uint32_t second = 1; second < space->signature->parameter_count; second++) {
        for (uint32_t first = 0; first < second && pairs < PLANNED_PAIRS; first++) {
            if (!launch_may_share(space->signature, space->request, first, second))
                continue;
            InputId input = base;
            tweaks_set(&input.tweaks,
                       (Tweak){TWEAK_SHARES, .argument = second, .number.integer = first});
            g_array_append_val(inputs, input);
            // They may also overlap in part. One work-item cannot race there.
            input_make_single(space, &input);
            input.tweaks.room = ROOM_WIDE;
            for (int sign = -1; sign <= 1; sign += 2) {
                set_offsets(space, &input, second, sign);
                g_array_append_val(inputs, input);
            }
            pairs++;
        }
    }
}

// Few lanes, since each far access brings in a page.
static void plan_far_indices(const InputSpace *space, InputId input, int64_t index, GArray *inputs)
{
    input.tweaks.room = ROOM_HUGE;
    input_set_block(space, &input, (const uint32_t[]){8, 1, 1});
    Number far = {.integer = index};
    for (uint32_t i = 0; i < space->signature->parameter_count; i++)
        input_set_values(space, &input, i, is_size_parameter(space, i) ? VALUES_ALL : VALUES_SOME,
                         far);
    g_array_append_val(inputs, input);
}

static bool has_wide_size(const InputSpace *space)
{
    for (uint32_t i = 0; i < space->signature->parameter_count; i++) {
        const Shape *shape = &space->signature->parameters[i].shape;
        if (shape->count == 1 && shape->elements[0].type.kind == KIND_INTEGER &&
            shape->elements[0].type.width > 32)
            return true;
    }
    return false;
}

// With small whole numbers no float operation rounds.
static void plan_exact_floats(const InputSpace *space, InputId input, GArray *inputs)
{
    for (uint32_t i = 0; i < space->signature->parameter_count; i++)
        if (!is_size_parameter(space, i))
            input_set_values(space, &input, i, VALUES_BELOW, (Number){.integer = 8});
    g_array_append_val(inputs, input);
}

// A uniform float has one value in a run, so the seeds seldom give it these.
static void plan_special_floats(const InputSpace *space, InputId base, GArray *inputs)
{
    const double specials[] = {NAN, INFINITY, -INFINITY, -0.0};
    for (uint32_t i = 0, count = 0;
         i < space->signature->parameter_count && count < PLANNED_ARGUMENTS; i++) {
        const Parameter *parameter = &space->signature->parameters[i];
        if (!is_invented(space, i) || parameter->per_lane || !parameter->shape.count ||
            !is_float(parameter->shape.elements[0].type))
            continue;
        for (size_t j = 0; j < G_N_ELEMENTS(specials); j++) {
            InputId input = base;
            input_set_values(space, &input, i, VALUES_ALL, (Number){true, .real = specials[j]});
            g_array_append_val(inputs, input);
        }
        count++;
    }
}

static void plan_for_comparing(const InputSpace *space, InputId base, InputId shaped,
                               GArray *inputs)
{
    const SearchFacts *facts = &space->facts;
    if (facts->has_floats)
        plan_exact_floats(space, shaped, inputs);
    plan_special_floats(space, shaped, inputs);
    if (facts->stops_poison)
        plan_each(space, base, TWEAK_POISON, 1, inputs);
    plan_shared_buffers(space, shaped, inputs);
    plan_high_ids(space, base, inputs);
    InputId moved = base;
    set_offsets(space, &moved, 0, 1);
    if (moved.tweaks.count)
        g_array_append_val(inputs, moved);
    if (!facts->has_variable_index || !launch_has_huge_room(space->signature))
        return;
    plan_far_indices(space, base, (int64_t)INT32_MAX + 17, inputs);
    if (has_wide_size(space))
        plan_far_indices(space, base, (int64_t)UINT32_MAX + 17, inputs);
}

void plan_inputs(const InputSpace *space, uint64_t seed, GArray *inputs)
{
    // This seed gives one full wave and small numbers.
    InputId base = {seed - seed % SEED_PERIOD};
    const SearchFacts *facts = &space->facts;
    for (guint i = 0; facts->uses_ids && i < MIN(facts->shapes->len, PLANNED_SHAPES); i++)
        plan_shape(space, base, g_array_index(facts->shapes, BlockShape, i).size, inputs);
    InputId shaped = inputs->len ? g_array_index(inputs, InputId, MIN(inputs->len - 1, 1)) : base;
    if (facts->tests_null)
        plan_each(space, shaped, TWEAK_NULL, 1, inputs);
    if (facts->tells_spaces) {
        plan_each(space, base, TWEAK_SPACE, SPACE_LOCAL, inputs);
        plan_each(space, base, TWEAK_SPACE, SPACE_PRIVATE, inputs);
    }
    if (space->compares_memory)
        plan_for_comparing(space, base, shaped, inputs);
}
