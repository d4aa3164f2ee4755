#include "analysis/diagnose/race_launch.h"

#include "analysis/diagnose/overlaps.h"
#include "analysis/diagnose/race_trial.h"
#include "analysis/diagnose/used_ids.h"
#include "analysis/search/facts.h"

#include <inttypes.h>

enum {
    GROUPS = 2, // in each dimension whose id is used
    USUAL_BLOCK = 256,
    LEAST_BLOCK = 32, // that a kernel is likely to be written for
    // Fewer addresses that are written twice are rather a race than a wrong size.
    MANY_OVERLAPS = 16,
};

// What invented numbers are, in the order in which that is tried.
typedef enum { NUMBERS_WIDE, NUMBERS_FITTED, NUMBERS_RISING, NUMBERS_SEEDED } Numbers;

typedef struct {
    BlockShape block;
    uint32_t groups;
    Numbers numbers;
} Choice;

typedef enum { FIT_NOT, FIT_TOO_LONG, FIT_WITHOUT_RACE, FIT_WITH_RACE } Fit;

typedef struct {
    const RequestedKernel *kernel;
    const Signature *signature;
    const Executable *executable; // the IR if there is any, which has the bounds of each array
    uint64_t seed;
    UsedIds ids;
    GArray *blocks;        // BlockShape, the best first
    BlockShape likeliest;  // that the kernel was written for
    uint64_t fewest, most; // elements in the given buffers; 0 if there are none
    char obstacle[160];    // the last thing that ruled a launch out
} Chooser;

static InputId input_of(const Chooser *chooser, Choice choice)
{
    const LaunchRequest *request = chooser->kernel->request;
    InputId input = {chooser->seed};
    Tweaks *tweaks = &input.tweaks;
    memcpy(tweaks->block, choice.block.size, sizeof tweaks->block);
    for (int i = 0; i < 3 && !request->grid[0]; i++)
        tweaks->grid[i] = chooser->ids.group >> i & 1 ? choice.groups : 1;
    uint64_t width = launch_width(request->grid[0] ? request->grid : tweaks->grid, tweaks->block);
    if (choice.numbers != NUMBERS_SEEDED)
        spread_buffers(chooser->signature, request, tweaks);
    if (choice.numbers <= NUMBERS_FITTED)
        spread_sizes(chooser->signature, request,
                     (int64_t)(choice.numbers == NUMBERS_WIDE ? width : chooser->most), tweaks);
    return input;
}

static Launch *launch_of(const Chooser *chooser, Choice choice)
{
    InputId input = input_of(chooser, choice);
    return launch_new(chooser->signature, chooser->kernel->request, &input, NULL);
}

G_GNUC_PRINTF(3, 4)
static void note_obstacle(Chooser *chooser, Choice choice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const uint32_t *size = choice.block.size;
    g_snprintf(chooser->obstacle, sizeof chooser->obstacle, "with %s of %u,%u,%u, %s",
               chooser->ids.group && choice.groups > 1 ? "several workgroups" : "a workgroup",
               size[0], size[1], size[2], text);
}

static bool is_of_kernel(FindingKind kind)
{
    return kind == FINDING_OUT_OF_BOUNDS || kind == FINDING_POISON ||
           kind == FINDING_UNDEFINED_BEHAVIOUR || kind == FINDING_BARRIER || kind == FINDING_TRAP;
}

// The kind of the first error that speaks against the launch, or NULL. A race can explain a read of
// what is not yet written.
static const char *find_error(const Diagnosis *diagnosis, bool *has_race)
{
    const GPtrArray *lists[] = {diagnosis->report->findings, diagnosis->report->warnings};
    FaultKind stop = diagnosis->outcome->stop.kind;
    bool is_unwritten = stop == FAULT_UNINITIALISED;
    if (fault_is_in_kernel(stop) && !is_unwritten)
        return fault_kind_name(stop);
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            FindingKind kind = ((const Finding *)lists[list]->pdata[i])->kind;
            if (is_of_kernel(kind))
                return finding_kind_name(kind);
            *has_race |= kind == FINDING_DATA_RACE;
            is_unwritten |= kind == FINDING_UNINITIALISED;
        }
    }
    return is_unwritten && !*has_race ? finding_kind_name(FINDING_UNINITIALISED) : NULL;
}

// Sets *error to the kind of what went wrong, if anything did.
static Fit try_choice(const Chooser *chooser, Choice choice, const char **error)
{
    g_autoptr(Launch) launch = launch_of(chooser, choice);
    g_auto(Diagnosis) diagnosis = {0};
    bool has_race = false;
    *error = NULL;
    if (!launch)
        return FIT_NOT;
    // The real run will say why this one cannot be made.
    if (!race_trial_run(chooser->executable, chooser->kernel->program, launch, race_trial_options(),
                        &diagnosis))
        return FIT_WITHOUT_RACE;
    if ((*error = find_error(&diagnosis, &has_race)))
        return FIT_NOT;
    return diagnosis.outcome->stop.kind == FAULT_STEPS ? FIT_TOO_LONG
           : has_race                                  ? FIT_WITH_RACE
                                                       : FIT_WITHOUT_RACE;
}

static Overlaps overlaps_of(const Chooser *chooser, Choice choice)
{
    g_autoptr(Launch) launch = launch_of(chooser, choice);
    return find_overlaps(chooser->executable, launch, race_trial_options());
}

// Whether a smaller launch runs, and has none of the overlaps at this offset in Overlaps.
static bool ends_overlaps(const Chooser *chooser, Choice smaller, size_t which)
{
    const char *error;
    if (try_choice(chooser, smaller, &error) < FIT_WITHOUT_RACE)
        return false;
    Overlaps overlaps = overlaps_of(chooser, smaller);
    return !*(const uint64_t *)((const char *)&overlaps + which);
}

static Choice with_block(Choice choice, uint64_t x, uint64_t y, uint64_t z)
{
    choice.block = (BlockShape){{MAX(x, 1), MAX(y, 1), MAX(z, 1)}};
    return choice;
}

// A kernel may have its workgroup's size built in, as in blockIdx.x * 64 or id % 64. One that asks
// for all three local ids may only be making a linear id of them.
static Choice find_smaller(const Chooser *chooser, Choice choice, Overlaps overlaps)
{
    const uint32_t *size = choice.block.size;
    Choice flat = with_block(choice, volume(size), 1, 1),
           as_array = with_block(choice, overlaps.local_length, 1, 1), half = choice;
    if (size[2] > 1 && overlaps.global && ends_overlaps(chooser, flat, offsetof(Overlaps, global)))
        return flat;
    if (overlaps.local >= MANY_OVERLAPS && overlaps.local_length >= LEAST_BLOCK &&
        overlaps.local_length < size[0] &&
        ends_overlaps(chooser, as_array, offsetof(Overlaps, local)))
        return as_array;
    while (overlaps.displaced >= MANY_OVERLAPS) {
        half = with_block(half, half.block.size[0] / 2, half.block.size[1] / 2,
                          half.block.size[2] / 2);
        if (volume(half.block.size) < LEAST_BLOCK)
            break;
        if (ends_overlaps(chooser, half, offsetof(Overlaps, displaced)))
            return half;
    }
    return choice;
}

// A race may show only that the launch is too large. A code object does not tell whether it uses
// the ids of workgroups.
static Choice narrow(Chooser *chooser, Choice choice)
{
    Overlaps overlaps = overlaps_of(chooser, choice);
    if (!chooser->kernel->program && overlaps.has_twin_workgroups && choice.groups > 1) {
        note_obstacle(chooser, choice, "they access the same addresses");
        choice.groups = 1;
        overlaps = overlaps_of(chooser, choice);
    }
    Choice smaller = find_smaller(chooser, choice, overlaps);
    if (memcmp(&smaller.block, &choice.block, sizeof choice.block) != 0)
        note_obstacle(chooser, choice, "the stores of work-items overlap");
    return smaller;
}

static Fit try_numbers(Chooser *chooser, Choice *choice)
{
    const char *error, *other;
    Fit fit = try_choice(chooser, *choice, &error);
    Choice fitted = {choice->block, choice->groups, NUMBERS_FITTED};
    if (error && choice->numbers == NUMBERS_WIDE && chooser->most &&
        (fit = try_choice(chooser, fitted, &other)) != FIT_NOT)
        *choice = fitted;
    else if (error)
        note_obstacle(chooser, *choice, "it has an error (%s)", error);
    return fit;
}

// False if the kernel is fit for no shape with these numbers.
static bool choose_shape(Chooser *chooser, Numbers numbers, Choice *choice)
{
    *chooser->obstacle = '\0';
    uint32_t most_groups = chooser->ids.group && !chooser->kernel->request->grid[0] ? GROUPS : 1;
    for (guint i = 0; i < chooser->blocks->len; i++) {
        for (uint32_t groups = most_groups; groups; groups--) {
            *choice = (Choice){g_array_index(chooser->blocks, BlockShape, i), groups, numbers};
            Fit fit = try_numbers(chooser, choice);
            if (fit == FIT_WITH_RACE)
                *choice = narrow(chooser, *choice);
            if (fit != FIT_NOT)
                return fit != FIT_TOO_LONG || numbers >= NUMBERS_RISING;
        }
    }
    return false;
}

// It has one work-item in each dimension whose id is not used.
static void add_block(Chooser *chooser, const uint32_t size[3])
{
    const GpuTarget *target = &chooser->signature->target;
    BlockShape block = {{1, 1, 1}};
    for (int i = 0, next = 0; i < 3; i++)
        if (chooser->ids.local >> i & 1)
            block.size[i] = count_lanes(chooser->ids.local) == 1 ? volume(size) : size[next++];
    if (target->required_size[0])
        memcpy(block.size, target->required_size, sizeof block.size);
    for (guint i = 0; i < chooser->blocks->len; i++)
        if (memcmp(&block, &g_array_index(chooser->blocks, BlockShape, i), sizeof block) == 0)
            return;
    if (gpu_target_allows(target, block.size))
        g_array_append_val(chooser->blocks, block);
}

// Shares out about so many work-items among the dimensions that are used.
static void add_block_of(Chooser *chooser, uint32_t count)
{
    uint32_t size[3] = {count, 1, 1};
    unsigned dimensions = count_lanes(chooser->ids.local);
    for (unsigned i = 1; i < dimensions; i++)
        while (size[0] % 2 == 0 && size[0] >= 4 * size[i] && (dimensions < 3 || size[i] < 4))
            size[0] /= 2, size[i] *= 2;
    add_block(chooser, size);
}

// `suggested` holds BlockShape, or is NULL.
static void add_suggested(Chooser *chooser, const GArray *suggested, uint64_t least)
{
    for (guint i = 0; suggested && i < suggested->len; i++)
        if (volume(g_array_index(suggested, BlockShape, i).size) >= least)
            add_block(chooser, g_array_index(suggested, BlockShape, i).size);
}

static void list_blocks(Chooser *chooser, const GArray *suggested)
{
    const GpuTarget *target = &chooser->signature->target;
    add_suggested(chooser, suggested, 2 * MAX_LANES);
    add_block_of(chooser,
                 CLAMP(USUAL_BLOCK, target->min_workgroup_size, target->max_workgroup_size));
    add_block_of(chooser, 2 * MAX_LANES);
    add_block_of(chooser, MAX_LANES);
    add_suggested(chooser, suggested, 1);
    add_block_of(chooser, LEAST_BLOCK);
    for (int i = 0; chooser->most && i < 2; i++)
        add_block_of(chooser, MIN(i ? chooser->fewest : chooser->most, GPU_MAX_WORKGROUP_SIZE));
}

static void count_given_elements(Chooser *chooser)
{
    const LaunchRequest *request = chooser->kernel->request;
    for (uint32_t i = 0; i < request->argument_count; i++) {
        const ArgumentSpec *spec = &request->arguments[i];
        const Parameter *parameter = &chooser->signature->parameters[i];
        if (spec->kind != ARGUMENT_BUFFER || parameter->by_reference)
            continue;
        uint64_t count = MAX(spec->size / MAX(parameter->pointee.stride, 1), 1);
        chooser->most = MAX(chooser->most, count);
        chooser->fewest = chooser->fewest ? MIN(chooser->fewest, count) : count;
    }
}

// True if the kernel uses no id.
static bool read_kernel(Chooser *chooser, unsigned item_dimensions)
{
    const Program *program = chooser->kernel->program;
    SearchFacts facts = program ? kernel_facts_of(program, NULL) : (SearchFacts){0};
    UsedIds ids = program ? find_used_ids(program)
                          : (UsedIds){low_bits(item_dimensions), low_bits(MIN(item_dimensions, 2))};
    bool uses_no_id = !ids.local && !ids.group;
    chooser->ids = uses_no_id ? (UsedIds){1, 1} : ids;
    if (chooser->signature->has_one_workgroup)
        chooser->ids.group = 0;
    count_given_elements(chooser);
    list_blocks(chooser, facts.shapes);
    // Without a tweak of its own, the seed's shape is taken.
    if (!chooser->blocks->len)
        g_array_append_vals(chooser->blocks, &(BlockShape){0}, 1);
    chooser->likeliest = facts.shapes && facts.shapes->len && chooser->ids.local
                             ? g_array_index(facts.shapes, BlockShape, 0)
                             : (BlockShape){0};
    kernel_facts_clear(&facts);
    return uses_no_id;
}

static void describe_choice(const Chooser *chooser, Choice choice, RaceLaunch *chosen)
{
    g_autoptr(Launch) launch = launch_of(chooser, choice);
    if (!launch)
        return;
    static const char *const numbers[] = {
        [NUMBERS_WIDE] = ", with invented buffers that count up from 0",
        [NUMBERS_FITTED] = ", with invented buffers that count up from 0",
        [NUMBERS_RISING] = ", with small invented integers, which may leave most work-items idle",
        [NUMBERS_SEEDED] = ""};
    uint64_t groups = volume(launch->grid),
             waves = (volume(launch->block) - 1) / chooser->signature->target.wave_size + 1;
    g_snprintf(chosen->note, sizeof chosen->note,
               "to look for races, %" PRIu64 " workgroup%s of %" PRIu64 " wave%s ran%s%s%s%s%s",
               groups, plural(groups), waves, plural(waves), numbers[choice.numbers],
               chooser->ids.group || groups > 1 ? "" : "; the kernel uses no workgroup id",
               chooser->ids.local ? "" : "; the kernel uses no local id",
               *chooser->obstacle ? "; " : "", chooser->obstacle);
}

RaceLaunch race_launch_choose(const RequestedKernel *kernel, unsigned item_dimensions,
                              uint64_t seed)
{
    g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(BlockShape));
    Chooser chooser = {kernel, kernel->executable->signature,
                       kernel->program ? program_executable(kernel->program) : kernel->executable,
                       seed, .blocks = blocks};
    RaceLaunch chosen = {.uses_no_id = read_kernel(&chooser, item_dimensions)};
    Choice choice;
    // An error that every launch has is the kernel's own, and shows best in the likeliest.
    if (!choose_shape(&chooser, NUMBERS_WIDE, &choice) &&
        !choose_shape(&chooser, NUMBERS_RISING, &choice) &&
        !choose_shape(&chooser, NUMBERS_SEEDED, &choice)) {
        choice = (Choice){chooser.likeliest, 1, NUMBERS_SEEDED};
        g_strlcpy(chooser.obstacle, "every launch that was tried has an error",
                  sizeof chooser.obstacle);
    }
    chosen.input = input_of(&chooser, choice);
    describe_choice(&chooser, choice, &chosen);
    return chosen;
}
