#include "viz/record/profile.h"

#include "viz/listing/cursor.h"

// One instruction, as reached from one line of the user's.
typedef struct {
    BranchCost cost;           // its `branch` and `line` are the key
    uint64_t executions, used; // in IR only of the first in a block, for all of that
} InstructionTally;

// Lanes that ran a branch together and have not all met since.
typedef struct {
    BranchCost *cost;
    Mask lanes;
} Parting;

enum { MAX_PARTINGS = 4 * MAX_LANES };

typedef struct {
    Mask launched;
    Parting partings[MAX_PARTINGS]; // the oldest first
    uint32_t parting_count;
    // For machine code:
    uint64_t first_item;
    MachineCursor cursor;
    BranchCost *blamed[MAX_LANES]; // what took each lane out of EXEC last
} WaveProgress;

struct Profiler {
    VizProfile *profile;
    Listing *listing;
    GHashTable *tallies;
    GPtrArray *ordered; // the same, as they came
    WaveProgress waves[GPU_MAX_WORKGROUP_SIZE / 32];
    bool done; // for a profile of a recording
};

static guint hash_tally(const void *tally)
{
    const BranchCost *cost = tally;
    return g_direct_hash(cost->branch) + 31 * cost->line;
}

static gboolean same_tally(const void *left, const void *right)
{
    const BranchCost *a = left, *b = right;
    return a->branch == b->branch && a->line == b->line;
}

static InstructionTally *tally_of(Profiler *profiler, const VizInstruction *instruction,
                                  const VizInstruction *caller)
{
    InstructionTally wanted = {{instruction, line_with_caller(instruction, caller)}};
    InstructionTally *tally = g_hash_table_lookup(profiler->tallies, &wanted);
    if (!tally) {
        g_hash_table_add(profiler->tallies, tally = g_memdup2(&wanted, sizeof wanted));
        g_ptr_array_add(profiler->ordered, tally);
    }
    return tally;
}

static void count_instructions(Profiler *profiler, const Wave *wave, InstructionTally *tally,
                               uint64_t count, Mask exec)
{
    VizProfile *profile = profiler->profile;
    tally->executions++;
    tally->used += count_lanes(exec);
    profile->instructions += count;
    profile->slots += count * wave->size;
    profile->used += count * count_lanes(exec);
    profile->unfilled +=
        count * (wave->size - count_lanes(profiler->waves[wave->place.wave].launched));
    profiler->done = profile->instructions >= MAX_PROFILED_INSTRUCTIONS;
}

static void count_split(BranchCost *cost, const Wave *wave)
{
    if (!cost->splits++)
        cost->place = wave->place;
}

static void charge_idle_lanes(WaveProgress *state, Mask exec, uint64_t instructions)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->parting_count; i++)
        if (state->partings[i].lanes & ~exec)
            state->partings[kept++] = state->partings[i];
    state->parting_count = kept;
    for (Mask idle = state->launched & ~exec; idle && kept-- > 0;) {
        const Parting *parting = &state->partings[kept];
        if (parting->lanes & exec) {
            parting->cost->idle += instructions * count_lanes(parting->lanes & idle);
            idle &= ~parting->lanes;
        }
    }
}

static InstructionTally *tally_in_ir(Profiler *profiler, const Wave *wave, Site site)
{
    const VizInstruction *instruction = listing_find(profiler->listing, site);
    return tally_of(profiler, instruction,
                    instruction->line ? NULL : listing_caller(profiler->listing, wave));
}

static void watch_block(void *context, const Wave *wave, Site start)
{
    Profiler *profiler = context;
    const IrBlock *block = site_ir_value(start)->block;
    WaveProgress *state = &profiler->waves[wave->place.wave];
    if (block->index == 0 && wave->depth == 0) {
        state->launched = wave->exec;
        state->parting_count = 0;
        profiler->profile->waves++;
    }
    count_instructions(profiler, wave, tally_in_ir(profiler, wave, start), block->instruction_count,
                       wave->exec);
    charge_idle_lanes(state, wave->exec, block->instruction_count);
}

static void watch_edge(void *context, const Wave *wave, Site branch, G_GNUC_UNUSED Site target,
                       Mask lanes)
{
    Profiler *profiler = context;
    // The edge of the first lane stands for the branch.
    if (site_ir_value(branch)->block->successor_count < 2 ||
        !has_lane(lanes, first_lane(wave->exec)))
        return;
    BranchCost *cost = &tally_in_ir(profiler, wave, branch)->cost;
    cost->executions++;
    if (lanes == wave->exec)
        return;
    count_split(cost, wave);
    WaveProgress *state = &profiler->waves[wave->place.wave];
    if (state->parting_count == MAX_PARTINGS)
        memmove(state->partings, state->partings + 1, --state->parting_count * sizeof(Parting));
    state->partings[state->parting_count++] = (Parting){cost, wave->exec};
}

static void watch_instruction(void *context, const Sample *sample)
{
    Profiler *profiler = context;
    const Wave *wave = sample->wave;
    WaveProgress *state = &profiler->waves[wave->place.wave];
    if (!state->launched || state->first_item != wave->place.first_item) {
        cursor_clear(&state->cursor);
        state->launched = wave->launched;
        state->first_item = wave->place.first_item;
        profiler->profile->waves++;
    }
    cursor_advance(&state->cursor, profiler->listing, sample);
    InstructionTally *tally = tally_of(profiler, state->cursor.instruction, state->cursor.caller);
    count_instructions(profiler, wave, tally, 1, sample->exec & state->launched);
    FOR_EACH_LANE (lane, state->launched & ~sample->exec)
        if (state->blamed[lane])
            state->blamed[lane]->idle++;
    tally->cost.executions++;
    if (state->cursor.splits)
        count_split(&tally->cost, wave);
    // Where an `else` takes over, the lanes wait for the branch that made the others wait.
    Mask enabled = wave->exec & ~sample->exec & state->launched;
    BranchCost *cause =
        enabled && !state->cursor.splits ? state->blamed[first_lane(enabled)] : &tally->cost;
    FOR_EACH_LANE (lane, state->cursor.dropped)
        state->blamed[lane] = cause;
}

static LineCost *line_cost(VizProfile *profile, uint32_t line)
{
    if (profile->lines->len <= line)
        g_array_set_size(profile->lines, line + 1);
    return &g_array_index(profile->lines, LineCost, line);
}

// A line past the end of the file, which has changed since, counts for none.
static void add_lines(VizProfile *profile, const Listing *listing, const InstructionTally *tally)
{
    const VizInstruction *first = tally->cost.branch;
    uint32_t count = !tally->executions ? 0 : listing->code ? 1 : listing_block(first)->count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t line = first[i].line ? first[i].line : tally->cost.line;
        LineCost *cost = line_cost(profile, line <= listing->source->lines->len ? line : 0);
        cost->instructions += tally->executions;
        cost->used += tally->used;
    }
    if (tally->cost.splits && tally->cost.line <= listing->source->lines->len)
        line_cost(profile, tally->cost.line)->idle += tally->cost.idle;
}

// They come with the costliest first.
static void add_branch(GArray *branches, GHashTable *by_line, const BranchCost *cost)
{
    FilePosition own = instruction_position(cost->branch);
    g_autofree char *key = own.file ? g_strdup_printf("%u %u %s", cost->line, own.line, own.file)
                           : cost->line ? g_strdup_printf("%u", cost->line)
                                        : NULL;
    void *index;
    if (key && g_hash_table_lookup_extended(by_line, key, NULL, &index)) {
        BranchCost *sum = &g_array_index(branches, BranchCost, GPOINTER_TO_UINT(index));
        sum->executions += cost->executions;
        sum->splits += cost->splits;
        sum->idle += cost->idle;
        return;
    }
    if (key)
        g_hash_table_insert(by_line, g_steal_pointer(&key), GUINT_TO_POINTER(branches->len));
    g_array_append_vals(branches, cost, 1);
}

static int by_falling_cost(const void *left, const void *right)
{
    uint64_t a = ((const BranchCost *)left)->idle, b = ((const BranchCost *)right)->idle;
    return (a < b) - (a > b);
}

static void sum_up(VizProfile *profile, const Listing *listing, const GPtrArray *tallies)
{
    g_autoptr(GArray) split = g_array_new(false, false, sizeof(BranchCost));
    for (guint i = 0; i < tallies->len; i++) {
        const InstructionTally *tally = tallies->pdata[i];
        if (listing->source)
            add_lines(profile, listing, tally);
        if (tally->cost.splits)
            g_array_append_val(split, tally->cost);
    }
    g_array_sort(split, by_falling_cost);
    g_autoptr(GHashTable) by_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < split->len; i++)
        add_branch(profile->branches, by_line, &g_array_index(split, BranchCost, i));
    g_array_sort(profile->branches, by_falling_cost);
    LineCost most = {0};
    for (uint32_t line = 1; line < profile->lines->len; line++) {
        LineCost cost = profile_line(profile, line);
        profile->busiest = cost.instructions > most.instructions ? line : profile->busiest;
        profile->idlest = cost.idle > most.idle ? line : profile->idlest;
        most = (LineCost){MAX(most.instructions, cost.instructions),
                          .idle = MAX(most.idle, cost.idle)};
    }
}

Profiler *profiler_new(Listing *listing)
{
    Profiler *profiler = g_new0(Profiler, 1);
    profiler->profile = g_new(VizProfile, 1);
    *profiler->profile = (VizProfile){.branches = g_array_new(false, false, sizeof(BranchCost)),
                                      .lines = g_array_new(false, true, sizeof(LineCost))};
    profiler->listing = listing;
    profiler->tallies = g_hash_table_new(hash_tally, same_tally);
    profiler->ordered = g_ptr_array_new_with_free_func(g_free);
    return profiler;
}

Observer profiler_observer(Profiler *profiler)
{
    for (size_t i = 0; i < G_N_ELEMENTS(profiler->waves); i++)
        profiler->waves[i].launched = 0;
    return profiler->listing->code ? (Observer){profiler, .value = watch_instruction}
                                   : (Observer){profiler, .block = watch_block, .edge = watch_edge};
}

VizProfile *profiler_finish(Profiler *profiler)
{
    VizProfile *profile = profiler->profile;
    sum_up(profile, profiler->listing, profiler->ordered);
    for (size_t i = 0; i < G_N_ELEMENTS(profiler->waves); i++)
        cursor_clear(&profiler->waves[i].cursor);
    g_hash_table_unref(profiler->tallies);
    g_ptr_array_unref(profiler->ordered);
    g_free(profiler);
    return profile;
}

VizProfile *profile_new(const Recording *recording)
{
    Profiler *profiler = profiler_new(recording_listing(recording));
    Observer observer = profiler_observer(profiler);
    observer.has_enough = &profiler->done;
    g_autoptr(Outcome) outcome = recording_replay(recording, &observer);
    profiler->profile->partial = profiler->done || outcome->stop.kind != FAULT_NONE;
    return profiler_finish(profiler);
}

void profile_free(VizProfile *profile)
{
    if (!profile)
        return;
    g_array_unref(profile->branches);
    g_array_unref(profile->lines);
    g_free(profile);
}

double profile_time_percent(const VizProfile *profile, LineCost line)
{
    return 100.0 * (double)line.instructions / (double)profile->instructions;
}

double profile_lanes_percent(const VizProfile *profile, LineCost line)
{
    return profile_percent(profile, line.used) * (double)profile->instructions /
           (double)line.instructions;
}

uint32_t profile_find_split(const Recording *recording, const BranchCost *cost)
{
    for (guint i = 0; i < recording->splits->len; i++) {
        uint32_t step = g_array_index(recording->splits, uint32_t, i);
        if (recording->steps[step].instruction == cost->branch &&
            step_line(recording, step) == cost->line)
            return step;
    }
    return NO_STEP;
}
