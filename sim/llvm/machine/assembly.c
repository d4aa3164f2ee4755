// Machine code has no undef. So assembly that has no effect runs twice, with all the bits
// inverted that it is not given, and what comes out differently is undef.
#include "sim/llvm/machine/assembly.h"

#include "sim/llvm/machine/wave.h"

#include <string.h>

enum { MAX_TRIAL_STEPS = 1 << 16 };

struct AssemblyRun {
    MachineWave *machine;
    bool is_under_way; // it waits at a barrier, or for fuel
    uint32_t first_scalars[SGPR_COUNT];
    Marks marks[MAX_LANES], shared_marks; // of each lane's inputs, and those that reach all lanes
};

void assembly_run_free(AssemblyRun *run)
{
    fragment_wave_free(run->machine);
    g_free(run);
}

static void pass_word(AssemblyRun *run, AssemblyWord word, unsigned lane, Lane value, uint32_t flip)
{
    uint32_t *place = fragment_word(run->machine, word.number, lane), own = low_bits(word.width);
    *place = (*place & ~own) | ((value.bits ^ (is_defined(value) ? 0 : flip)) & own);
    run->marks[lane] |= poison_as_undef(value.marks);
    run->shared_marks |= word.number < FIRST_VGPR
                             ? poison_as_undef(value.marks)
                             : value.marks & (MARKS_NONDETERMINISTIC | MARK_UNMODELLED);
}

static void start(Wave *wave, const Op *op, uint32_t flip)
{
    const AssemblyCall *call = op->detail;
    AssemblyRun *run = ir_wave(wave)->assembly;
    fragment_start(run->machine, call->fragment, wave, op_site(op), flip);
    run->machine->mode |= (uint32_t)ir_wave(wave)->saturates << MODE_HALF_OVERFLOW;
    for (uint32_t i = 0; i < op->outputs.count; i++)
        if (call->outputs[i].number >= FIRST_VGPR &&
            !call->fragment->first_use[call->outputs[i].number])
            fragment_spoil(run->machine, call->outputs[i].number, flip);

    memset(run->marks, 0, sizeof run->marks);
    run->shared_marks =
        call->takes_pointer && !call->fragment->access && op->flags & FLAG_TRACK_NONDETERMINISM
            ? MARK_ADDRESS
            : 0;
    if (call->reads_unset || (call->fragment->has_matrix && wave->exec != wave->all))
        run->shared_marks |= MARK_UNDEF;
    for (uint32_t i = 0; i < op->inputs.count; i++) {
        AssemblyWord word = call->inputs[i];
        if (word.number < FIRST_VGPR)
            pass_word(run, word, first_lane(wave->exec),
                      wave_read_uniform(wave, op, op->inputs.regs[i], word.position), flip);
        FOR_EACH_LANE (lane, word.number < FIRST_VGPR ? 0 : wave->exec)
            pass_word(run, word, lane, wave_read(wave, op->inputs.regs[i], lane), flip);
    }
    memcpy(run->first_scalars, run->machine->scalars, sizeof run->first_scalars);
    wave_count_overhead_steps(wave, (uint64_t)count_lanes(wave->exec) *
                                        (op->inputs.count + op->outputs.count) / 4);
}

static Marks marks_in(const AssemblyRun *run, Mask lanes)
{
    Marks marks = run->shared_marks;
    FOR_EACH_LANE (lane, lanes)
        marks |= run->marks[lane] | poison_as_undef(run->machine->loaded_marks[lane]);
    return marks;
}

static bool can_run_twice(const Fragment *fragment)
{
    return !(fragment->access & ACCESS_WRITE) && !fragment->has_barrier;
}

// With `after_trial` the results hold those of the other run.
static void take_outputs(Wave *wave, const Op *op, bool after_trial)
{
    const AssemblyCall *call = op->detail;
    const AssemblyRun *run = ir_wave(wave)->assembly;
    Marks all = marks_in(run, wave->exec);
    bool mixes_lanes =
        call->fragment->has_matrix || (call->fragment->crosses_lanes && call->fragment->access);
    for (uint32_t i = 0; i < op->outputs.count; i++) {
        AssemblyWord word = call->outputs[i];
        FOR_EACH_LANE (lane, wave->exec) {
            Word bits = *fragment_word(run->machine, word.number, lane) & low_bits(word.width);
            Marks marks =
                word.number < FIRST_VGPR || mixes_lanes ? all : marks_in(run, lane_bit(lane));
            if (marks & MARK_UNMODELLED ||
                (after_trial && wave_read(wave, op->outputs.regs[i], lane).bits != bits))
                marks |= MARK_UNDEF;
            wave_write(wave, op->outputs.regs[i], lane,
                       with_marks(defined_lane(bits), marks, word.width));
        }
    }
}

static bool changes_undeclared_scalar(const Wave *wave, const Op *op)
{
    const AssemblyCall *call = op->detail;
    const AssemblyRun *run = ir_wave(wave)->assembly;
    bool changes = false;
    for (unsigned number = 0; number <= SGPR_SCC; number++)
        changes |= !call->may_change[number] &&
                   run->machine->scalars[number] != run->first_scalars[number];
    return changes;
}

static bool changes_undeclared(const Wave *wave, const Op *op)
{
    const AssemblyCall *call = op->detail;
    const AssemblyRun *run = ir_wave(wave)->assembly;
    bool changes = changes_undeclared_scalar(wave, op);
    for (uint32_t i = 0; i < op->inputs.count; i++) {
        AssemblyWord word = call->inputs[i];
        FOR_EACH_LANE (lane,
                       word.number < FIRST_VGPR || call->may_change[word.number] ? 0 : wave->exec)
            changes |= (*fragment_word(run->machine, word.number, lane) & low_bits(word.width)) !=
                       wave_read(wave, op->inputs.regs[i], lane).bits;
    }
    return changes;
}

static const Op *give_up(Wave *wave, const Op *op, const char *cause)
{
    wave_leave_unmodelled(wave, op, cause, true);
    return op + 1;
}

static const Op *finish(Wave *wave, const Op *op)
{
    const AssemblyCall *call = op->detail;
    const AssemblyRun *run = ir_wave(wave)->assembly;
    Outcome *outcome = wave->worker->outcome;
    if (run->machine->wave.exec != wave->exec ||
        (run->machine->mode ^ run->machine->code->descriptor.mode) & ~(1U << MODE_HALF_OVERFLOW))
        return give_up(wave, op, "inline assembly that leaves EXEC or MODE changed");
    if (call->fragment->access & ACCESS_WRITE && marks_in(run, wave->exec))
        return give_up(wave, op,
                       "a store by inline assembly that reads undefined or inexact values");

    take_outputs(wave, op, can_run_twice(call->fragment));
    if (call->fragment->has_matrix)
        wave_note_write(wave, op_site(op), wave->all);
    if (run->machine->waits.count) {
        outcome->leaves_loads_pending = true;
        outcome->left_to_backend = "a load in inline assembly that it does not wait for";
    }
    if (call->left_to_passes)
        outcome->left_to_passes = call->left_to_passes;
    if (call->left_to_backend ||
        (wave_program(wave)->options.as_in_llc && changes_undeclared(wave, op)))
        outcome->left_to_backend =
            call->left_to_backend ? call->left_to_backend : UNDECLARED_REGISTER;
    return op + 1;
}

// False if it does not end soon.
static bool run_trial(Wave *wave, const Op *op)
{
    int64_t fuel = wave->fuel;
    start(wave, op, UINT32_MAX);
    wave->fuel = MAX_TRIAL_STEPS;
    bool has_ended = fragment_resume(ir_wave(wave)->assembly->machine, wave);
    wave_count_overhead_steps(wave, MAX_TRIAL_STEPS - wave->fuel);
    wave->fuel = fuel;
    // SCC has one bit, so the other run may leave it as it was by chance.
    if (has_ended && wave_program(wave)->options.as_in_llc && changes_undeclared_scalar(wave, op))
        wave->worker->outcome->left_to_backend = UNDECLARED_REGISTER;
    take_outputs(wave, op, false);
    return has_ended;
}

// Returns why it cannot run, or NULL.
static const char *begin(Wave *wave, const Op *op)
{
    const AssemblyCall *call = op->detail;
    const Fragment *fragment = call->fragment;
    if (wave->exec & wave->helpers && (fragment->access || call->crosses_lanes))
        return "inline assembly that accesses memory or other lanes, with helper lanes";
    start(wave, op, 0);
    Marks marks = fragment->access ? marks_in(ir_wave(wave)->assembly, wave->exec) : 0;
    if (marks & MARK_UNDEF) {
        // Other inputs may do, unless the assembly itself is the cause.
        if (!call->reads_unset && wave->worker->options.mode == MODE_JUDGING)
            wave_may_rely_on(wave, op_site(op), first_lane(wave->exec), marks,
                             "an access by inline assembly");
        return "an access by inline assembly that reads an undefined operand, or a register that "
               "is no operand";
    }
    if (!can_run_twice(fragment) || !(op->outputs.count || wave_program(wave)->options.as_in_llc))
        return NULL;
    if (!run_trial(wave, op))
        return "a long loop in inline assembly";
    start(wave, op, 0);
    return NULL;
}

const Op *run_assembly(Wave *wave, const Op *op)
{
    if (!ir_wave(wave)->assembly)
        ir_wave(wave)->assembly =
            g_memdup2(&(AssemblyRun){fragment_wave_new()}, sizeof(AssemblyRun));
    AssemblyRun *run = ir_wave(wave)->assembly;
    if (!run->is_under_way) {
        const char *obstacle = begin(wave, op);
        if (obstacle)
            return wave->worker->outcome->stop.kind ? NULL : give_up(wave, op, obstacle);
    }
    run->is_under_way = !fragment_resume(run->machine, wave);
    wave_pause_at(wave, op, op->origin);
    return run->is_under_way ? NULL : finish(wave, op);
}
