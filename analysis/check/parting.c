// Finds where two lanes parted before a value showed them to differ.
#include "analysis/check/evidence.h"

#include "ir/cycles.h"

typedef struct {
    const Counterexample *example;
    Mask pair;
    const IrValue *last;         // the latest branch of the value's function that parted them
    const IrValue *last_in_loop; // the same, within a cycle whose value is used outside it
    bool apart;                  // only one of them is in the current block
    bool done;
} Search;

static bool is_example_wave(const Search *search, const Wave *wave)
{
    const Place *here = wave_place(wave), *wanted = &search->example->place;
    return !search->done && here->workgroup_index == wanted->workgroup_index &&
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

static void watch_edge(void *context, const Wave *wave, const IrBlock *from,
                       G_GNUC_UNUSED const IrBlock *to, Mask lanes)
{
    Search *search = context;
    const IrValue *value = search->example->value;
    if (!is_example_wave(search, wave) || from->function != value->function ||
        (wave_exec(wave) & search->pair) != search->pair || count_lanes(lanes & search->pair) != 1)
        return;
    search->last = ir_block_terminator(from);
    if (reads_from_cycle_around(value, from))
        search->last_in_loop = search->last;
}

static void watch_block(void *context, const Wave *wave, G_GNUC_UNUSED const IrBlock *block)
{
    Search *search = context;
    if (is_example_wave(search, wave))
        search->apart = count_lanes(wave_exec(wave) & search->pair) == 1;
}

static void watch_value(void *context, const Sample *sample)
{
    Search *search = context;
    LaneDifference difference;
    if (sample->value == search->example->value && is_example_wave(search, sample->wave))
        search->done = compare_lanes(sample, &difference) == SEEN_DIVERGENT;
}

const IrValue *find_parting_branch(const Counterexample *example, const Trials *trials)
{
    // All of this has succeeded once already.
    g_autoptr(LaunchRequest) request = request_new(example->entry, &trials->spec, NULL);
    g_autoptr(Program) program =
        program_new(example->entry, (ProgramOptions){.observe_values = true}, NULL);
    g_autoptr(Launch) launch =
        request ? launch_new(example->entry, request, example->seed, NULL) : NULL;
    if (!launch)
        return NULL;
    const unsigned *lanes = example->difference.lanes;
    Search search = {.example = example, .pair = lane_bit(lanes[0]) | lane_bit(lanes[1])};
    Observer observer = {&search, watch_value, .block = watch_block, .edge = watch_edge};
    outcome_free(
        run_program(program, launch, (RunOptions){MODE_JUDGING, trials->max_steps, &observer}));
    if (search.last_in_loop)
        return search.last_in_loop;
    return example->value->opcode == LLVMPHI || search.apart ? search.last : NULL;
}
