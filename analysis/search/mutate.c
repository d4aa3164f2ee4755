#include "analysis/search/inputs.h"

#include <math.h>

enum { MAX_SEED = 21 * 1000 };

// One change on its way.
typedef struct {
    InputSpace *space;
    const Launch *launch;
    InputId *input;
} Mutation;

static uint64_t draw(const Mutation *m, uint64_t count)
{
    return space_draw(m->space, count);
}

static int64_t launch_size(const Mutation *m)
{
    const Tweaks *tweaks = &m->input->tweaks;
    const uint32_t *block = tweaks->block[0] ? tweaks->block : m->launch->block,
                   *grid = tweaks->grid[0] ? tweaks->grid : m->launch->grid;
    unsigned dimension = draw(m, m->space->facts.dimensions);
    int64_t width = (int64_t)block[dimension] * grid[dimension],
            items = (int64_t)(volume(block) * volume(grid));
    const int64_t sizes[] = {width,     width,     width - 1 - (int64_t)draw(m, 5),
                             2 * width, width + 1, block[dimension],
                             items,     width / 2};
    return sizes[draw(m, G_N_ELEMENTS(sizes))];
}

static Number some_constant(const Mutation *m)
{
    const GArray *constants = m->space->facts.constants;
    if (!constants->len)
        return (Number){0};
    Number number = g_array_index(constants, Number, draw(m, constants->len));
    if (!number.is_float && draw(m, 2))
        number.integer = (int64_t)((uint64_t)number.integer + (draw(m, 2) ? 1 : UINT64_MAX));
    return number;
}

static Number some_number(const Mutation *m)
{
    switch (draw(m, 6)) {
    case 0:
    case 1: return (Number){.integer = launch_size(m)};
    case 2: return some_constant(m);
    case 3: return (Number){.integer = (int64_t)1 << draw(m, 11)};
    case 4: return (Number){.integer = (int64_t)draw(m, 4)};
    default: return (Number){.integer = (int64_t)draw(m, 48) - 8};
    }
}

static bool has_many_values(const Mutation *m, uint32_t argument)
{
    const Parameter *parameter = &m->space->signature->parameters[argument];
    return parameter->is_pointer || parameter->per_lane;
}

static void change_values(const Mutation *m, uint32_t argument)
{
    static const ValuePattern patterns[] = {VALUES_BELOW, VALUES_BELOW, VALUES_RISING,
                                            VALUES_SOME,  VALUES_SOME,  VALUES_ALL};
    ValuePattern pattern =
        has_many_values(m, argument) ? patterns[draw(m, G_N_ELEMENTS(patterns))] : VALUES_ALL;
    Number number = some_number(m);
    if (pattern == VALUES_RISING)
        number = (Number){.integer = 1 + (int64_t)draw(m, 5)};
    else if (pattern == VALUES_BELOW && (number.is_float || number.integer < 2))
        number = (Number){.integer = 2};
    input_set_values(m->space, m->input, argument, pattern, number);
}

static void change_argument(const Mutation *m)
{
    const LaunchRequest *request = m->space->request;
    uint32_t count = m->space->signature->parameter_count, argument = count ? draw(m, count) : 0,
             other = count ? draw(m, count) : 0;
    if (!count || (request->arguments && request->arguments[argument].kind != ARGUMENT_INVENTED))
        return;
    uint64_t way = draw(m, 8);
    if (way == 0 && m->space->compares_memory &&
        launch_may_share(m->space->signature, request, other, argument))
        tweaks_set(&m->input->tweaks,
                   (Tweak){TWEAK_SHARES, .argument = argument, .number.integer = other});
    else if (way <= 2)
        tweaks_set(&m->input->tweaks, (Tweak){TWEAK_SEED, .argument = argument,
                                              .number.integer = (int64_t)draw(m, MAX_SEED)});
    else
        change_values(m, argument);
}

static void change_shape(const Mutation *m)
{
    const SearchFacts *facts = &m->space->facts;
    uint32_t side = 1U << draw(m, facts->block_dimensions == 1 ? 11 : 6);
    BlockShape shape = {{side,
                         facts->block_dimensions == 1 ? 1
                         : draw(m, 2)                 ? side
                                                      : 1U << draw(m, 5),
                         facts->block_dimensions == 3 ? 1 + draw(m, 4) : 1}};
    if (facts->shapes->len && draw(m, 2))
        shape = g_array_index(facts->shapes, BlockShape, draw(m, facts->shapes->len));
    if (draw(m, 3))
        input_set_block(m->space, m->input, shape.size);
    else
        input_set_grid(m->space, m->input, 1 + draw(m, 4));
    if (draw(m, 2))
        input_set_sizes(m->space, m->input, launch_size(m));
}

// The seed also decides the shape and the sizes, which are worth keeping.
static void change_seed(const Mutation *m)
{
    input_set_block(m->space, m->input,
                    m->input->tweaks.block[0] ? m->input->tweaks.block : m->launch->block);
    if (!m->input->tweaks.grid[0])
        input_set_grid(m->space, m->input, m->launch->grid[0]);
    m->input->seed = draw(m, MAX_SEED);
    m->input->seed -= draw(m, 2) ? m->input->seed % 3 : 0;
}

static void change_once(const Mutation *m)
{
    Tweaks *tweaks = &m->input->tweaks;
    uint64_t way = draw(m, 16);
    if (way < 3 && m->space->facts.uses_ids)
        change_shape(m);
    else if (way < 6)
        change_seed(m);
    else if (way == 6)
        tweaks->room = ROOM_WIDE;
    else if (way == 7 && tweaks->count)
        tweaks_remove(tweaks, draw(m, tweaks->count));
    else
        change_argument(m);
}

void mutate_input(InputSpace *space, const Launch *launch, InputId *input)
{
    Mutation m = {space, launch, input};
    if (input->tweaks.room == ROOM_HUGE)
        input->tweaks.room = ROOM_WIDE;
    for (uint64_t left = 1 + draw(&m, 3); left; left--)
        change_once(&m);
}

// False if the argument has no one value.
static bool current_number(const Mutation *m, uint32_t argument, Number *number)
{
    const Input *input = &m->launch->inputs[argument];
    if (has_many_values(m, argument) || input->parameter->shape.count != 1) {
        *number = input->inventor.number;
        return input->inventor.pattern == VALUES_ALL || input->inventor.pattern == VALUES_SOME;
    }
    ScalarType type = input->parameter->shape.elements[0].type;
    Word bits = launch_scalar(m->launch, argument, 0, 0);
    *number = number_of_bits(bits, type);
    return true;
}

// `number` plus `to` less `from`, and perhaps a little more or less.
static Number shifted(const Mutation *m, Number number, Number from, Number to)
{
    int64_t nudge = draw(m, 2) ? 0 : draw(m, 2) ? 1 : -1;
    if (number.is_float || from.is_float)
        return (Number){true, .real = number_real(number) + (number_real(to) - number_real(from)) +
                                      (double)nudge * fmax(fabs(number_real(to)) / 8, 0x1p-10)};
    return (Number){.integer = (int64_t)((uint64_t)number.integer + (uint64_t)to.integer -
                                         (uint64_t)from.integer + (uint64_t)nudge)};
}

// An operand is often an input as it is, or one that a constant was added to.
void mutate_towards(InputSpace *space, const Launch *launch, const Gap *gap, InputId *input)
{
    Mutation m = {space, launch, input};
    if (!space->signature->parameter_count)
        return;
    uint32_t argument = draw(&m, space->signature->parameter_count);
    // LLVM puts a constant on the right.
    bool moves_left = draw(&m, 4);
    Number from = moves_left ? gap->left : gap->right, to = moves_left ? gap->right : gap->left,
           number;
    if (!current_number(&m, argument, &number) || !draw(&m, 4))
        number = from;
    input_set_values(space, input, argument,
                     has_many_values(&m, argument) && draw(&m, 4) ? VALUES_SOME : VALUES_ALL,
                     shifted(&m, number, from, to));
}
