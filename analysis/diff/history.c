#include "analysis/diff/history.h"

#include "analysis/promises/promises.h"
#include "analysis/races/races.h"
#include "ir/attributes.h"
#include "ir/settled.h"
#include "sim/runtime/access.h"

typedef struct {
    AccessHistory *history;
    Observer races;
} HistoryRecorder;

// Where an access starts in global memory; 0 if it is in no output.
static uint64_t output_address(const Access *access)
{
    Location at = access->object->is_output ? access_output(access) : (Location){0};
    return at.object ? at.object->base + at.offset : 0;
}

// Atomics of one family leave the same value in any order, but for rounding. An exchange stands for
// those in none.
static LLVMAtomicRMWBinOp commuting_family(const IrValue *access)
{
    LLVMAtomicRMWBinOp kind = access->opcode == LLVMAtomicRMW ? LLVMGetAtomicRMWBinOp(access->llvm)
                                                              : LLVMAtomicRMWBinOpXchg;
    switch (kind) {
    case LLVMAtomicRMWBinOpSub: return LLVMAtomicRMWBinOpAdd;
    case LLVMAtomicRMWBinOpFSub: return LLVMAtomicRMWBinOpFAdd;
    case LLVMAtomicRMWBinOpFAdd:
    case LLVMAtomicRMWBinOpFMax:
    case LLVMAtomicRMWBinOpFMin:
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpMax:
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpUMax:
    case LLVMAtomicRMWBinOpUMin: return kind;
    default: return LLVMAtomicRMWBinOpXchg;
    }
}

static bool commute(const IrValue *first, const IrValue *second)
{
    return commuting_family(first) != LLVMAtomicRMWBinOpXchg &&
           commuting_family(first) == commuting_family(second);
}

// An atomic load is no data race, but what it sees depends on the order all the same.
static void note_race(void *context, const Race *race)
{
    AccessHistory *history = context;
    const IrValue *instruction = site_ir_value(race->access->site);
    history->has_atomics |= race->later.is_atomic && race->earlier.is_atomic;
    bool both_write = race->later.kind & race->earlier.kind & ACCESS_WRITE;
    if (!both_write || (race->later.kind == ACCESS_UPDATE && !race->earlier.is_atomic))
        history->race = instruction;
    uint64_t start = both_write ? output_address(race->access) : 0,
             address = start + race->offset - race->access->offset;
    if (start && !commute(site_ir_value(writers_find(history->writers, address).site), instruction))
        writers_contest(history->writers, address);
    else if (!start && both_write && !race->later.is_atomic)
        history->race = instruction;
}

static void watch_write(void *context, const Wave *wave, const Access *access)
{
    wave_count_overhead_steps(wave, access->size);
    uint64_t address = output_address(access);
    if (address)
        writers_note(((HistoryRecorder *)context)->history->writers, address, access->size,
                     access->site, wave->place.first_item + access->lane);
}

static void pass_to_races(void *context, const Wave *wave, const Access *access,
                          G_GNUC_UNUSED uint64_t key)
{
    const Observer *races = &((HistoryRecorder *)context)->races;
    races->access(races->context, wave, access);
}

static void watch_call(void *context, const Sample *sample, G_GNUC_UNUSED const char *callee)
{
    FOR_EACH_LANE (lane, sample->exec)
        for_each_reachable(sample, lane, pass_to_races, context);
}

static void watch_value(void *context, const Sample *sample)
{
    const IrValue *value = site_ir_value(sample->site);
    if (ir_is_cross_lane_call(value))
        g_array_append_vals(((HistoryRecorder *)context)->history->converged_calls,
                            &(ConvergedCall){value, sample->wave->place.first_item, sample->exec,
                                             sample->exec != sample->wave->launched},
                            1);
}

static AccessHistory *history_new(const Behaviour *behaviour)
{
    AccessHistory *history = g_new(AccessHistory, 1);
    *history = (AccessHistory){
        writers_new(behaviour->launch, behaviour->executable->signature->target.wave_size),
        g_array_new(false, false, sizeof(ConvergedCall))};
    return history;
}

static AccessHistory *record_without_races(const Behaviour *behaviour)
{
    AccessHistory *history = history_new(behaviour);
    bool is_whole = behaviour_is_whole(behaviour);
    if (!behaviour->program && !is_whole)
        return history;
    Observer observer = {&(HistoryRecorder){history}, behaviour->program ? watch_value : NULL,
                         .output_write = is_whole ? watch_write : NULL};
    RunOptions options = behaviour->options;
    if (!behaviour->program) {
        behaviour_free(behaviour_record_like(behaviour, options, observer));
        return history;
    }
    // That is still several times as long as the run that it is compared with.
    options.max_steps /= behaviour->outcome->stop.kind == FAULT_STEPS ? 4 : 1;
    options.observers = OBSERVERS(observer);
    g_autoptr(Outcome) outcome = run_program(behaviour->program, behaviour->launch, options);
    behaviour->effort->spent += outcome_work(outcome);
    return history;
}

AccessHistory *history_record(const Behaviour *behaviour)
{
    if (!behaviour->program || !behaviour_is_whole(behaviour))
        return record_without_races(behaviour);
    AccessHistory *history = history_new(behaviour);
    g_autoptr(Races) races = races_new(RACES_OF_ORDER, note_race, history);
    HistoryRecorder recorder = {history, races_observer(races)};
    RunOptions options = behaviour->options;
    // Races are told of an access first, while a byte's writer is still the earlier one.
    options.observers =
        OBSERVERS(recorder.races, {&recorder, watch_value, .output_write = watch_write,
                                   .external_call = watch_call});
    g_autoptr(Outcome) outcome =
        run_checking_promises(behaviour->program, behaviour->launch, options, &history->breaches);
    behaviour->effort->spent += outcome_work(outcome);
    return history;
}

AccessHistory *history_of_new_code(const Behaviour *behaviour, const MachineRival *machine)
{
    AccessHistory *history = record_without_races(behaviour);
    const IrFunction *function =
        machine && machine->before_selection ? machine->before_selection(machine->context) : NULL;
    g_autoptr(Program) program =
        function ? program_new(function, (ProgramOptions){EVENT_VALUE}, NULL) : NULL;
    if (program)
        behaviour_free(behaviour_record(program, behaviour->launch, behaviour->options,
                                        (Observer){&(HistoryRecorder){history}, watch_value},
                                        behaviour->effort));
    return history;
}

void history_free(AccessHistory *history)
{
    if (!history)
        return;
    writers_free(history->writers);
    g_array_unref(history->converged_calls);
    g_free(history);
}

Writer history_writer(const AccessHistory *history, const Behaviour *behaviour,
                      const Mismatch *mismatch)
{
    const Object *object = mismatch->object ? behaviour_object(behaviour, mismatch->object) : NULL;
    return object ? writers_find(history->writers, object->base + mismatch->byte) : (Writer){0};
}
