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

// NULL for a byte that is in no output.
static Writer *writer_at(AccessHistory *history, const Access *access, uint64_t offset)
{
    Location at = access->object->is_output ? access_output(access) : (Location){0};
    if (!at.object)
        return NULL;
    void *key = GSIZE_TO_POINTER(at.object->base + at.offset + offset - access->offset);
    Writer *writer = g_hash_table_lookup(history->bytes, key);
    if (!writer)
        g_hash_table_insert(history->bytes, key, writer = g_new0(Writer, 1));
    return writer;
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
    Writer *writer = both_write ? writer_at(history, race->access, race->offset) : NULL;
    if (writer)
        writer->contested |= !commute(site_ir_value(writer->site), instruction);
    else if (both_write && !race->later.is_atomic)
        history->race = instruction;
}

static void watch_write(void *context, const Wave *wave, const Access *access)
{
    wave_count_overhead_steps(wave, access->size);
    for (unsigned i = 0; i < access->size; i++) {
        Writer *writer =
            writer_at(((HistoryRecorder *)context)->history, access, access->offset + i);
        if (writer)
            *writer = (Writer){access->site, wave->place, access->lane, writer->contested};
    }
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

// That is all there is to know of machine code.
static AccessHistory *record_writers(const Behaviour *behaviour, AccessHistory *history)
{
    if (behaviour_is_whole(behaviour))
        behaviour_free(behaviour_record_like(
            behaviour, behaviour->options,
            (Observer){&(HistoryRecorder){history}, .output_write = watch_write}));
    return history;
}

AccessHistory *history_record(const Behaviour *behaviour)
{
    AccessHistory *history = g_new(AccessHistory, 1);
    *history = (AccessHistory){.bytes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                               .converged_calls = g_array_new(false, false, sizeof(ConvergedCall))};
    if (!behaviour->program)
        return record_writers(behaviour, history);
    g_autoptr(Races) races = races_new(RACES_OF_ORDER, note_race, history);
    HistoryRecorder recorder = {history, races_observer(races)};
    RunOptions options = behaviour->options;
    // Races are told of an access first, while a byte's writer is still the earlier one.
    options.observers =
        OBSERVERS(recorder.races, {&recorder, watch_value, .output_write = watch_write,
                                   .external_call = watch_call});
    RunOptions calls_only = behaviour->options;
    // That is still several times as long as the run that it is compared with.
    calls_only.max_steps /= behaviour->outcome->stop.kind == FAULT_STEPS ? 4 : 1;
    calls_only.observers = OBSERVERS({&recorder, watch_value});
    g_autoptr(Outcome) outcome =
        behaviour_is_whole(behaviour)
            ? run_checking_promises(behaviour->program, behaviour->launch, options,
                                    &history->breaches)
            : run_program(behaviour->program, behaviour->launch, calls_only);
    behaviour->effort->spent += outcome_work(outcome);
    return history;
}

AccessHistory *history_of_new_code(const Behaviour *behaviour, const MachineRival *machine)
{
    AccessHistory *history = history_record(behaviour);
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
    g_hash_table_unref(history->bytes);
    g_array_unref(history->converged_calls);
    g_free(history);
}

const Writer *history_writer(const AccessHistory *history, const Behaviour *behaviour,
                             const Mismatch *mismatch)
{
    const Object *object = mismatch->object ? behaviour_object(behaviour, mismatch->object) : NULL;
    return object ? g_hash_table_lookup(history->bytes,
                                        GSIZE_TO_POINTER(object->base + mismatch->byte))
                  : NULL;
}
