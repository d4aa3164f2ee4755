#include "analysis/search/inputs.h"

enum { SEED_PERIOD = 21, PLANNED_SHAPES = 4, PLANNED_PAIRS = 6, GROUPS = 3 };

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
            pairs++;
        }
    }
}

// Few lanes, since each far access brings in a page.
static void plan_far_indices(const InputSpace *space, InputId input, GArray *inputs)
{
    input.tweaks.room = ROOM_HUGE;
    input_set_block(space, &input, (const uint32_t[]){8, 1, 1});
    Number far = {.integer = (int64_t)INT32_MAX + 17};
    for (uint32_t i = 0; i < space->signature->parameter_count; i++)
        input_set_values(space, &input, i, is_size_parameter(space, i) ? VALUES_ALL : VALUES_SOME,
                         far);
    g_array_append_val(inputs, input);
}

// With small whole numbers no float operation rounds.
static void plan_exact_floats(const InputSpace *space, InputId input, GArray *inputs)
{
    for (uint32_t i = 0; i < space->signature->parameter_count; i++)
        if (!is_size_parameter(space, i))
            input_set_values(space, &input, i, VALUES_BELOW, (Number){.integer = 8});
    g_array_append_val(inputs, input);
}

void plan_inputs(const InputSpace *space, uint64_t seed, GArray *inputs)
{
    // This seed gives one full wave and small numbers.
    InputId base = {seed - seed % SEED_PERIOD};
    const KernelFacts *facts = &space->facts;
    for (guint i = 0; facts->uses_ids && i < MIN(facts->shapes->len, PLANNED_SHAPES); i++)
        plan_shape(space, base, g_array_index(facts->shapes, BlockShape, i).size, inputs);
    if (!space->compares_memory)
        return;
    InputId shaped = inputs->len ? g_array_index(inputs, InputId, MIN(inputs->len - 1, 1)) : base;
    if (facts->has_floats)
        plan_exact_floats(space, shaped, inputs);
    plan_shared_buffers(space, shaped, inputs);
    if (facts->has_variable_index && launch_has_huge_room(space->signature))
        plan_far_indices(space, base, inputs);
}
