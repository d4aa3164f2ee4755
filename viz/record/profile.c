#include "viz/record/profile.h"

#include "ir/position.h"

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
} WaveProgress;

typedef struct {
    VizProfile *profile;
    BranchCost **costs; // by function index and block index
    WaveProgress *waves;
    bool done;
} Profiler;

static BranchCost *cost_of(Profiler *profiler, const IrBlock *block)
{
    BranchCost **costs = &profiler->costs[block->function->index];
    if (!*costs)
        *costs = g_new0(BranchCost, block->function->block_count);
    return &(*costs)[block->index];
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

static void watch_block(void *context, const Wave *wave, Site start)
{
    const IrBlock *block = site_ir_value(start)->block;
    Profiler *profiler = context;
    VizProfile *profile = profiler->profile;
    WaveProgress *state = &profiler->waves[wave->place.wave];
    Mask exec = wave->exec;
    if (block->index == 0 && wave->depth == 0) {
        state->launched = exec;
        state->parting_count = 0;
        profile->waves++;
    }
    uint64_t count = block->instruction_count;
    profile->instructions += count;
    profile->slots += count * wave->size;
    profile->used += count * count_lanes(exec);
    profile->unfilled += count * (wave->size - count_lanes(state->launched));
    charge_idle_lanes(state, exec, count);
    profiler->done = profile->instructions >= MAX_PROFILED_INSTRUCTIONS;
}

static void watch_edge(void *context, const Wave *wave, Site branch, G_GNUC_UNUSED Site target,
                       Mask lanes)
{
    const IrBlock *from = site_ir_value(branch)->block;

    Profiler *profiler = context;
    Mask exec = wave->exec;
    // The edge of the first lane stands for the branch.
    if (from->successor_count < 2 || !has_lane(lanes, first_lane(exec)))
        return;
    BranchCost *cost = cost_of(profiler, from);
    cost->branch = ir_block_terminator(from);
    cost->executions++;
    WaveProgress *state = &profiler->waves[wave->place.wave];
    if (lanes == exec)
        return;
    cost->splits++;
    if (state->parting_count == MAX_PARTINGS)
        memmove(state->partings, state->partings + 1, --state->parting_count * sizeof(Parting));
    state->partings[state->parting_count++] = (Parting){cost, exec};
}

static void add_branch(GArray *branches, GHashTable *by_line, const BranchCost *cost)
{
    FilePosition position = ir_source_position(cost->branch);
    position.column = 0;
    g_autofree char *line = position_format(position);
    void *index;
    if (line && g_hash_table_lookup_extended(by_line, line, NULL, &index)) {
        BranchCost *sum = &g_array_index(branches, BranchCost, GPOINTER_TO_UINT(index));
        sum->executions += cost->executions;
        sum->splits += cost->splits;
        sum->idle += cost->idle;
        return;
    }
    if (line)
        g_hash_table_insert(by_line, g_steal_pointer(&line), GUINT_TO_POINTER(branches->len));
    g_array_append_vals(branches, cost, 1);
}

static int by_falling_cost(const void *left, const void *right)
{
    uint64_t a = ((const BranchCost *)left)->idle, b = ((const BranchCost *)right)->idle;
    return (a < b) - (a > b);
}

VizProfile *profile_new(const Recording *recording)
{
    const IrModule *module = program_function(recording->subject->program, 0)->module;
    VizProfile *profile = g_new0(VizProfile, 1);
    g_autofree BranchCost **costs = g_new0(BranchCost *, module->function_count);
    g_autofree WaveProgress *waves = g_new0(WaveProgress, recording->wave_count);
    Profiler profiler = {profile, costs, waves};
    Observer observer = {&profiler, .block = watch_block, .edge = watch_edge,
                         .has_enough = &profiler.done};
    g_autoptr(Outcome) outcome = recording_replay(recording, &observer);
    profile->partial = profiler.done || outcome->stop.kind != FAULT_NONE;
    profile->branches = g_array_new(false, false, sizeof(BranchCost));
    g_autoptr(GHashTable) by_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < module->function_count; i++) {
        for (uint32_t j = 0; costs[i] && j < module->functions[i]->block_count; j++)
            if (costs[i][j].splits)
                add_branch(profile->branches, by_line, &costs[i][j]);
        g_free(costs[i]);
    }
    g_array_sort(profile->branches, by_falling_cost);
    return profile;
}

void profile_free(VizProfile *profile)
{
    if (!profile)
        return;
    g_array_unref(profile->branches);
    g_free(profile);
}
