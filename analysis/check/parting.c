// Finds where two lanes parted before a value showed them to differ.
#include "analysis/check/evidence.h"

#include "ir/cycles.h"
#include "sim/runtime/splits.h"

// Where one pair of lanes of one wave parted in one function.
typedef struct PairLog {
    SplitLog log;
    uint64_t wave; // its first work-item
    struct PairLog *next;
} PairLog;

typedef struct {
    GHashTable *open;     // by IrValue: its Counterexample, until the replay comes to that
    GHashTable *logs;     // by IrFunction: a list of PairLog
    GHashTable *branches; // the result
    Mask entered[GPU_MAX_WORKGROUP_SIZE]; // by wave: the lanes in its current block
    bool is_done;
} PartingWatch;

static Mask pair_of(const Counterexample *example)
{
    return lane_bit(example->difference.lanes[0]) | lane_bit(example->difference.lanes[1]);
}

static const SplitLog *log_of(PartingWatch *watch, const Counterexample *example)
{
    PairLog *first = g_hash_table_lookup(watch->logs, example->value->function);
    for (PairLog *log = first; log; log = log->next)
        if (log->wave == example->place.first_item && log->log.pair == pair_of(example))
            return &log->log;
    PairLog *log = g_new(PairLog, 1);
    *log = (PairLog){split_log_new(pair_of(example)), example->place.first_item, first};
    g_hash_table_steal(watch->logs, example->value->function);
    g_hash_table_insert(watch->logs, example->value->function, log);
    return &log->log;
}

static void free_logs(void *first)
{
    for (PairLog *log = first, *next; log; log = next) {
        next = log->next;
        split_log_clear(&log->log);
        g_free(log);
    }
}

// Whether the value reads something from a cycle that it stands outside of: from one around
// `block`, unless that is NULL.
static bool reads_from_cycle_around(const IrValue *value, const IrBlock *block)
{
    const IrCycles *cycles = ir_cycles(value->function);
    for (int i = 0; value->block && i < LLVMGetNumOperands(value->llvm); i++) {
        const IrValue *operand = ir_function_value(value->function, LLVMGetOperand(value->llvm, i));
        const IrCycle *cycle =
            operand && operand->block ? cycles->innermost[operand->block->index] : NULL;
        for (; cycle && !ir_cycle_contains(cycles, cycle, value->block); cycle = cycle->parent)
            if (!block || ir_cycle_contains(cycles, cycle, block))
                return true;
    }
    return false;
}

// A value that is read after a cycle differs because of where the lanes left that cycle.
static const IrValue *choose_branch(PartingWatch *watch, const Counterexample *example)
{
    const IrValue *value = example->value;
    const SplitLog *log = log_of(watch, example);
    const Split *last = split_log_parting(log, log->pair, NULL);
    for (const Split *split = reads_from_cycle_around(value, NULL) ? last : NULL; split;
         split = split_log_parting(log, log->pair, split))
        if (reads_from_cycle_around(value, site_ir_value(split->branch)->block))
            return site_ir_value(split->branch);
    bool are_apart = count_lanes(watch->entered[example->place.wave] & log->pair) == 1;
    return last && (value->opcode == LLVMPHI || are_apart) ? site_ir_value(last->branch) : NULL;
}

static void watch_edge(void *context, const Wave *wave, Site branch, G_GNUC_UNUSED Site target,
                       Mask lanes)
{
    const PartingWatch *watch = context;
    for (PairLog *log = g_hash_table_lookup(watch->logs, site_ir_value(branch)->function); log;
         log = log->next)
        if (log->wave == wave->place.first_item)
            split_log_add(&log->log, wave, branch, lanes, 0);
}

static void watch_block(void *context, const Wave *wave, G_GNUC_UNUSED Site start)
{
    ((PartingWatch *)context)->entered[wave->place.wave] = wave->exec;
}

static void watch_value(void *context, const Sample *sample)
{
    PartingWatch *watch = context;
    Counterexample *example = g_hash_table_lookup(watch->open, site_ir_value(sample->site));
    LaneDifference difference;
    if (!example || example->place.first_item != sample->wave->place.first_item ||
        compare_lanes(sample, &difference) != SEEN_DIVERGENT)
        return;
    g_hash_table_insert(watch->branches, example, (void *)choose_branch(watch, example));
    g_hash_table_remove(watch->open, example->value);
    watch->is_done = !g_hash_table_size(watch->open);
}

static void replay(const Counterexample *example, const Trials *trials, PartingWatch *watch)
{
    // All of this has succeeded once already, but a file of arguments may be gone.
    g_autoptr(Program) program =
        program_new(example->entry, (ProgramOptions){.events = EVENT_VALUE | EVENT_BLOCK}, NULL);
    g_autoptr(LaunchRequest) request = request_new(program_signature(program), &trials->spec, NULL);
    g_autoptr(Launch) launch =
        request ? launch_new(program_signature(program), request, &example->input, NULL) : NULL;
    Observer observer = {watch, watch_value, .block = watch_block, .edge = watch_edge,
                         .has_enough = &watch->is_done};
    if (launch)
        outcome_free(run_program(
            program, launch, (RunOptions){MODE_JUDGING, trials->max_steps, OBSERVERS(observer)}));
}

// A run has one counterexample for a value, so a second comes from a repetition of it.
static bool is_of_same_run(const PartingWatch *watch, const Counterexample *first,
                           const Counterexample *other)
{
    return other->entry == first->entry &&
           input_digest(&other->input) == input_digest(&first->input) &&
           !(other->kind == FINDING_FALSE_UNIFORM &&
             g_hash_table_contains(watch->open, other->value));
}

void find_parting_branches(const Counterexample *examples, guint count, const Trials *trials,
                           GHashTable *branches)
{
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL),
                          logs = g_hash_table_new_full(NULL, NULL, NULL, free_logs);
    PartingWatch watch = {open, logs, branches};
    for (guint i = 0; i < count && is_of_same_run(&watch, examples, &examples[i]); i++) {
        if (examples[i].kind != FINDING_FALSE_UNIFORM)
            continue;
        g_hash_table_insert(open, (void *)examples[i].value, (void *)&examples[i]);
        g_hash_table_insert(branches, (void *)&examples[i], NULL);
        log_of(&watch, &examples[i]);
    }
    replay(examples, trials, &watch);
}
