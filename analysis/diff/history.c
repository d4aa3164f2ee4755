#include "analysis/diff/history.h"

#include "analysis/diff/assumptions.h"
#include "analysis/races/races.h"
#include "ir/attributes.h"
#include "ir/settled.h"

typedef struct {
    uint64_t key; // first, for g_int64_hash
    Writer writer;
    const IrValue *reader; // the latest
    uint64_t reader_item;
} ByteHistory;

static uint64_t key_of(const Object *object, uint64_t byte, uint64_t owner)
{
    return object->region == REGION_GLOBAL ? object->base + byte
                                           : stir(stir(object->region, owner), object->base + byte);
}

static ByteHistory *byte_at(AccessHistory *history, const Wave *wave, const Access *access,
                            uint64_t offset)
{
    const Place *place = &wave->place;
    bool is_private = access->object->region == REGION_PRIVATE;
    uint64_t key =
        key_of(access->object, offset,
               is_private ? ~(place->first_item + access->lane) : place->workgroup_index);
    ByteHistory *byte = g_hash_table_lookup(history->bytes, &key);
    if (!byte) {
        byte = g_memdup2(&(ByteHistory){.key = key}, sizeof *byte);
        g_hash_table_add(history->bytes, byte);
    }
    return byte;
}

// Atomics of one family leave the same value in any order. An exchange stands for those in none.
static LLVMAtomicRMWBinOp commuting_family(const IrValue *access)
{
    LLVMAtomicRMWBinOp kind = access->opcode == LLVMAtomicRMW ? LLVMGetAtomicRMWBinOp(access->llvm)
                                                              : LLVMAtomicRMWBinOpXchg;
    switch (kind) {
    case LLVMAtomicRMWBinOpSub: return LLVMAtomicRMWBinOpAdd;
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
    bool both_write = race->later.kind & race->earlier.kind & ACCESS_WRITE;
    if (!both_write || (race->later.kind == ACCESS_UPDATE && !race->earlier.is_atomic))
        history->race = instruction;
    if (both_write) {
        Writer *writer = &byte_at(history, race->wave, race->access, race->offset)->writer;
        writer->contested |= !commute(writer->instruction, instruction);
    }
}

static bool overlaps_unexpectedly(const IrValue *earlier, const Access *access)
{
    const IrValue *later = site_ir_value(access->site);
    // Another function's alloca may have had this address before.
    return earlier &&
           (access->object->region != REGION_PRIVATE || earlier->function == later->function) &&
           may_be_assumed_apart(earlier, later);
}

static bool breaks_aliasing(const ByteHistory *byte, const Access *access, uint64_t item)
{
    bool own_write = byte->writer.place.first_item + byte->writer.lane == item;
    bool own_read = access->kind & ACCESS_WRITE && byte->reader_item == item;
    return (own_write && overlaps_unexpectedly(byte->writer.instruction, access)) ||
           (own_read && overlaps_unexpectedly(byte->reader, access));
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    AccessHistory *history = context;
    if (access->object->read_only)
        return;
    const IrValue *instruction = site_ir_value(access->site);
    uint64_t item = wave->place.first_item + access->lane;
    if (access->kind & ACCESS_WRITE && access->object->region != REGION_PRIVATE &&
        instruction->opcode != LLVMRet && !ir_call_may_write(instruction->function->llvm))
        history->broken_promise = instruction;
    for (unsigned i = 0; i < access->size; i++) {
        ByteHistory *byte = byte_at(history, wave, access, access->offset + i);
        if (!history->broken_promise && breaks_aliasing(byte, access, item))
            history->broken_promise = instruction;
        if (access->kind == ACCESS_READ) {
            byte->reader = instruction;
            byte->reader_item = item;
        } else {
            byte->writer = (Writer){instruction, wave->place, access->lane, byte->writer.contested};
        }
    }
}

static void watch_value(void *context, const Sample *sample)
{
    const IrValue *value = site_ir_value(sample->site);
    if (ir_is_cross_lane_call(value))
        g_array_append_vals(((AccessHistory *)context)->converged_calls,
                            &(ConvergedCall){value, sample->wave->place.first_item, sample->exec},
                            1);
}

AccessHistory *history_record(const Behaviour *behaviour)
{
    AccessHistory *history = g_new(AccessHistory, 1);
    *history =
        (AccessHistory){.bytes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                        .converged_calls = g_array_new(false, false, sizeof(ConvergedCall))};
    g_autoptr(Races) races = races_new(RACES_OF_ORDER, note_race, history);
    RunOptions run = behaviour->options;
    // Races come first, while a byte's writer is still the earlier one.
    run.observers =
        OBSERVERS(races_observer(races), {history, watch_value, .access = watch_access});
    outcome_free(run_program(behaviour->program, behaviour->launch, run));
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

const Writer *history_writer(const AccessHistory *history, const Object *object, uint64_t byte)
{
    const ByteHistory *found =
        object ? g_hash_table_lookup(history->bytes, &(uint64_t){key_of(object, byte, 0)}) : NULL;
    return found && found->writer.instruction ? &found->writer : NULL;
}
