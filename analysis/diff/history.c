#include "analysis/diff/history.h"

#include "analysis/diff/assumptions.h"
#include "ir/attributes.h"
#include "ir/settled.h"

// When a lane did something. Barriers order the lanes of a workgroup, and fences those of a wave.
typedef struct {
    uint64_t workgroup, item;
    uint32_t wave, barriers, fences;
    bool valid, atomic;
} Moment;

typedef struct {
    uint64_t key; // first, for g_int64_hash
    Writer writer;
    const IrValue *reader;
    Moment change;   // the latest write that may have changed the byte
    Moment reads[2]; // the latest read, and the latest by another lane
} Byte;

typedef struct {
    AccessHistory *history;
    uint32_t barriers, fences[GPU_MAX_WORKGROUP_SIZE / 32];
} Recorder;

static uint64_t key_of(const Object *object, uint64_t byte, uint64_t owner)
{
    return object->region == REGION_GLOBAL ? object->base + byte
                                           : stir(stir(object->region, owner), object->base + byte);
}

static bool are_unordered(const Moment *earlier, const Moment *later)
{
    if (!earlier->valid || earlier->item == later->item)
        return false;
    return earlier->workgroup != later->workgroup ||
           (earlier->barriers == later->barriers &&
            (earlier->wave != later->wave || earlier->fences == later->fences));
}

// Atomics of one kind that commute leave the same value in any order.
static bool commute(const IrValue *first, const IrValue *second)
{
    if (first->opcode != LLVMAtomicRMW || second->opcode != LLVMAtomicRMW)
        return false;
    LLVMAtomicRMWBinOp a = LLVMGetAtomicRMWBinOp(first->llvm),
                       b = LLVMGetAtomicRMWBinOp(second->llvm);
    a = a == LLVMAtomicRMWBinOpSub ? LLVMAtomicRMWBinOpAdd : a;
    b = b == LLVMAtomicRMWBinOpSub ? LLVMAtomicRMWBinOpAdd : b;
    return a == b && a != LLVMAtomicRMWBinOpXchg && a != LLVMAtomicRMWBinOpNand &&
           a <= LLVMAtomicRMWBinOpUMin;
}

static void note_read(AccessHistory *history, Byte *byte, const Access *access, Moment now)
{
    // An atomic load is no race, but what it sees depends on the order all the same.
    if (are_unordered(&byte->change, &now) && (access->kind == ACCESS_READ || !byte->change.atomic))
        history->race = access->instruction;
    if (access->kind != ACCESS_READ)
        return;
    if (byte->reads[0].item != now.item)
        byte->reads[1] = byte->reads[0];
    byte->reads[0] = now;
}

static void note_write(AccessHistory *history, Byte *byte, const Access *access, Moment now,
                       Writer writer, bool changes)
{
    writer.contested = byte->writer.contested;
    if (changes) {
        if (are_unordered(&byte->reads[0], &now) || are_unordered(&byte->reads[1], &now))
            history->race = access->instruction;
        writer.contested |= are_unordered(&byte->change, &now) &&
                            !commute(byte->writer.instruction, access->instruction);
        byte->change = now;
    }
    byte->writer = writer;
}

static bool write_changes(const Access *access, unsigned i, const Byte *byte)
{
    // The first write counts even if it stores what was there: another lane may store otherwise.
    Lane old = object_read(access->object, access->offset + i, 1, access->lane, 0);
    return access->kind == ACCESS_UPDATE || !byte->writer.instruction || !is_defined(old) ||
           old.bits != (uint8_t)(access->value.bits >> 8 * i);
}

static bool overlaps_unexpectedly(const IrValue *earlier, const Access *access)
{
    // Another function's alloca may have had this address before.
    return earlier &&
           (access->object->region != REGION_PRIVATE ||
            earlier->function == access->instruction->function) &&
           may_be_assumed_apart(earlier, access->instruction);
}

static void check_aliasing(AccessHistory *history, Byte *byte, const Access *access, Moment now)
{
    bool own_write = byte->writer.place.first_item + byte->writer.lane == now.item;
    bool own_read = access->kind & ACCESS_WRITE && byte->reads[0].item == now.item;
    if (!history->broken_promise &&
        ((own_write && overlaps_unexpectedly(byte->writer.instruction, access)) ||
         (own_read && overlaps_unexpectedly(byte->reader, access))))
        history->broken_promise = access->instruction;
    if (access->kind == ACCESS_READ)
        byte->reader = access->instruction;
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    Recorder *recorder = context;
    AccessHistory *history = recorder->history;
    if (access->object->read_only)
        return;
    const Place *place = wave_place(wave);
    Moment now = {place->workgroup_index, place->first_item + access->lane, place->wave,
                  recorder->barriers,     recorder->fences[place->wave],    true,
                  access->atomic};
    const IrValue *instruction = access->instruction;
    if (access->kind & ACCESS_WRITE && access->object->region != REGION_PRIVATE &&
        instruction->opcode != LLVMRet && !ir_call_may_write(instruction->function->llvm))
        history->broken_promise = instruction;
    for (unsigned i = 0; i < access->size; i++) {
        uint64_t key =
            key_of(access->object, access->offset + i,
                   access->object->region == REGION_PRIVATE ? ~now.item : place->workgroup_index);
        Byte *byte = g_hash_table_lookup(history->bytes, &key);
        if (!byte) {
            byte = g_memdup2(&(Byte){.key = key}, sizeof *byte);
            g_hash_table_add(history->bytes, byte);
        }
        check_aliasing(history, byte, access, now);
        if (access->kind & ACCESS_READ)
            note_read(history, byte, access, now);
        if (access->kind & ACCESS_WRITE)
            note_write(history, byte, access, now, (Writer){instruction, *place, access->lane},
                       write_changes(access, i, byte));
    }
}

static void watch_barrier(void *context, G_GNUC_UNUSED const Wave *wave)
{
    ((Recorder *)context)->barriers++;
}

static void watch_fence(void *context, const Wave *wave, G_GNUC_UNUSED const IrValue *instruction)
{
    ((Recorder *)context)->fences[wave_place(wave)->wave]++;
}

static void watch_value(void *context, const Sample *sample)
{
    if (ir_is_cross_lane_call(sample->value))
        g_array_append_vals(
            ((Recorder *)context)->history->converged_calls,
            &(ConvergedCall){sample->value, wave_place(sample->wave)->first_item, sample->exec}, 1);
}

AccessHistory *history_record(const Behaviour *behaviour, ProgramOptions options)
{
    AccessHistory *history = g_new(AccessHistory, 1);
    *history =
        (AccessHistory){.bytes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                        .converged_calls = g_array_new(false, false, sizeof(ConvergedCall))};
    options.observe_values = options.observe_memory = true;
    g_autoptr(Program) program =
        program_new(program_function(behaviour->program, 0), options, NULL);
    Recorder recorder = {history};
    RunOptions run = behaviour->options;
    run.observer = &(Observer){&recorder, watch_value, .access = watch_access, .fence = watch_fence,
                               .barrier = watch_barrier};
    outcome_free(run_program(program, behaviour->launch, run));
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
    const Byte *found =
        object ? g_hash_table_lookup(history->bytes, &(uint64_t){key_of(object, byte, 0)}) : NULL;
    return found && found->writer.instruction ? &found->writer : NULL;
}
