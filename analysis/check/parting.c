// Finds where two lanes parted before a value showed them to differ.
#include "analysis/check/evidence.h"

#include "ir/cycles.h"
#include "sim/runtime/splits.h"

typedef struct {
    const Counterexample *example;
    SplitLog log;
    bool apart; // only one of them is in the current block
    bool done;
} PartingWatch;

static bool is_example_wave(const PartingWatch *watch, const Wave *wave)
{
    const Place *here = &wave->place, *wanted = &watch->example->place;
    return !watch->done && here->workgroup_index == wanted->workgroup_index &&
           here->wave == wanted->wave;
}

// Whether the value reads something from a cycle around `block` that it stands outside of.
static bool reads_from_cycle_around(const IrValue *value, const IrBlock *block)
{
    const IrCycles *cycles = ir_cycles(value->function);
    for (int i = 0; value->block && i < LLVMGetNumOperands(value->llvm); i++) {
        const IrValue *operand = ir_function_value(value->function, LLVMGetOperand(value->llvm, i));
        const IrCycle *cycle =
            operand && operand->block ? cycles->innermost[operand->block->index] : NULL;
        for (; cycle && !ir_cycle_contains(cycles, cycle, value->block); cycle = cycle->parent)
            if (ir_cycle_contains(cycles, cycle, block))
                return true;
    }
    return false;
}

static void watch_edge(void *context, const Wave *wave, Site branch, G_GNUC_UNUSED Site target,
                       Mask lanes)
{
    PartingWatch *watch = context;
    if (is_example_wave(watch, wave) &&
        site_ir_value(branch)->function == watch->example->value->function)
        split_log_add(&watch->log, wave, branch, lanes, 0);
}

static void watch_block(void *context, const Wave *wave, G_GNUC_UNUSED Site start)
{
    PartingWatch *watch = context;
    if (is_example_wave(watch, wave))
        watch->apart = count_lanes(wave->exec & watch->log.pair) == 1;
}

static void watch_value(void *context, const Sample *sample)
{
    PartingWatch *watch = context;
    LaneDifference difference;
    if (site_ir_value(sample->site) == watch->example->value &&
        is_example_wave(watch, sample->wave))
        watch->done = compare_lanes(sample, &difference) == SEEN_DIVERGENT;
}

// A value that is read after a cycle differs because of where the lanes left that cycle.
static const IrValue *choose_branch(const PartingWatch *watch)
{
    const IrValue *value = watch->example->value;
    const SplitLog *log = &watch->log;
    const Split *last = split_log_parting(log, log->pair, NULL);
    for (const Split *split = last; split; split = split_log_parting(log, log->pair, split))
        if (reads_from_cycle_around(value, site_ir_value(split->branch)->block))
            return site_ir_value(split->branch);
    return last && (value->opcode == LLVMPHI || watch->apart) ? site_ir_value(last->branch) : NULL;
}

const IrValue *find_parting_branch(const Counterexample *example, const Trials *trials)
{
    // All of this has succeeded once already, but a file of arguments may be gone.
    g_autoptr(Program) program =
        program_new(example->entry, (ProgramOptions){.events = EVENT_VALUE | EVENT_BLOCK}, NULL);
    g_autoptr(LaunchRequest) request = request_new(program_signature(program), &trials->spec, NULL);
    g_autoptr(Launch) launch =
        request ? launch_new(program_signature(program), request, &example->input, NULL) : NULL;
    if (!launch)
        return NULL;
    const unsigned *lanes = example->difference.lanes;
    PartingWatch watch = {example, split_log_new(lane_bit(lanes[0]) | lane_bit(lanes[1]))};
    Observer observer = {&watch, watch_value, .block = watch_block, .edge = watch_edge};
    outcome_free(run_program(program, launch,
                             (RunOptions){MODE_JUDGING, trials->max_steps, OBSERVERS(observer)}));
    const IrValue *branch = choose_branch(&watch);
    split_log_clear(&watch.log);
    return branch;
}
