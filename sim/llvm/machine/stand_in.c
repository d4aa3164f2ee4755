#include "sim/llvm/machine/stand_in.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/variant.h"
#include "sim/llvm/describe/types.h"
#include "sim/llvm/machine/access.h"
#include "sim/llvm/machine/handlers.h"
#include "sim/runtime/access.h"

static Lane digest_of_arguments(const Wave *wave, const Op *op, uint64_t callee, unsigned lane)
{
    Lane digest = defined_lane(callee);
    for (uint32_t i = 0; i < op->inputs.count; i++) {
        Lane value = wave_read(wave, op->inputs.regs[i], lane);
        Word bits = wave_stable_bits(wave, value.bits, op->inputs.regs[i].type);
        digest.bits = stir(stir(digest.bits, bits), bits >> 64);
        digest = with_marks(digest, value.marks, 64);
    }
    return digest;
}

// The pointers that a call may read or write through, as positions among its inputs.
typedef struct {
    GArray *read, *written; // uint32_t
} CallPointers;

static CallPointers find_pointers(const Op *op)
{
    LLVMValueRef call = op->origin->llvm;
    CallPointers pointers = {g_array_new(false, false, sizeof(uint32_t)),
                             g_array_new(false, false, sizeof(uint32_t))};
    for (uint32_t i = 0, input = 0; i < LLVMGetNumArgOperands(call) && input < op->inputs.count;
         i++) {
        if (op->immediate & STAND_IN_READS && ir_call_may_read_through(call, i))
            g_array_append_val(pointers.read, input);
        if (ir_call_may_write_through(call, i))
            g_array_append_val(pointers.written, input);
        input += shape_count(LLVMTypeOf(LLVMGetOperand(call, i)));
    }
    return pointers;
}

// The word that an input points to. It has no object if the callee could not use it.
static Location word_behind(Wave *wave, const Op *op, uint32_t input, unsigned lane,
                            AccessKind kind)
{
    Reg reg = op->inputs.regs[input];
    Lane pointer = wave_read(wave, reg, lane);
    AccessRange range = {address_of(pointer.bits, reg.type.space), .size = sizeof(uint32_t),
                         .kind = kind};
    Location at;
    // Other lanes could race with a write to any other memory.
    if (!is_defined(pointer) || reg.type.width > 64 ||
        (kind == ACCESS_WRITE && range.pointer.region != REGION_PRIVATE) ||
        view_check(&wave->memory, &range, &at) != ACCESS_ALLOWED)
        return (Location){0};
    location_open(at, &range);
    return at;
}

static Lane with_memory(Wave *wave, const Op *op, const GArray *pointers, unsigned lane,
                        Lane digest)
{
    for (guint i = 0; i < pointers->len; i++) {
        Location at =
            word_behind(wave, op, g_array_index(pointers, uint32_t, i), lane, ACCESS_READ);
        Lane word =
            at.object ? load_element(wave, op, at, lane, integer_type(32)) : defined_lane(0);
        digest.bits = stir(digest.bits, word.bits);
        digest = with_marks(digest, word.marks, 64);
    }
    return digest;
}

// Differs for each work-item, and for each of its calls of this callee.
static Lane digest_of_call(const Wave *wave, uint64_t callee, unsigned lane)
{
    IrWorker *worker = ir_worker(wave);
    if (!worker->call_counts)
        worker->call_counts = g_hash_table_new(NULL, NULL);
    void *key = GSIZE_TO_POINTER(stir(callee, wave->place.first_item + lane));
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(worker->call_counts, key));
    g_hash_table_insert(worker->call_counts, key, GSIZE_TO_POINTER(count + 1));
    return defined_lane(stir(GPOINTER_TO_SIZE(key), count));
}

static Lane answer(const Wave *wave, const Op *op, Lane digest, uint32_t element, ScalarType type,
                   bool may_be_folded)
{
    uint64_t key = stir(digest.bits, element);
    Marks marks = poison_as_undef(digest.marks);
    if (may_be_folded && is_float(type) && wave->worker->executable->tracks_nondeterminism)
        marks |= MARK_FLOAT | (wave->worker->options.perturbation.direction ? MARK_UNDEF : 0);
    if (!(op->immediate & STAND_IN_VARIES))
        return garbage_lane(key, marks, type.width);
    // Zero is what most loops on an answer wait for.
    bool is_zero = type.kind == KIND_INTEGER && type.width > 1 && (key >> 48) % 8 == 0;
    return with_marks(
        defined_lane(is_zero ? 0 : invent_scalar(&wave->worker->launch->inventor, key, 0, type)),
        marks, type.width);
}

static void write_memory(Wave *wave, const Op *op, const GArray *pointers, unsigned lane,
                         Lane digest)
{
    ScalarType word = integer_type(32);
    for (guint i = 0; i < pointers->len; i++) {
        Location at =
            word_behind(wave, op, g_array_index(pointers, uint32_t, i), lane, ACCESS_WRITE);
        if (at.object)
            store_lane(wave, op, at, lane, word, answer(wave, op, digest, ~i, word, false));
    }
}

static void answer_lanes(Wave *wave, const Op *op, const char *name, Mask lanes)
{
    uint64_t key = stir(wave_seed(wave), g_str_hash(name));
    bool may_be_folded = op->inputs.count && ir_is_known_by_name(name);
    CallPointers pointers = find_pointers(op);
    FOR_EACH_LANE (lane, op->outputs.count || pointers.written->len ? lanes : 0) {
        Lane digest = op->immediate & STAND_IN_VARIES ? digest_of_call(wave, key, lane)
                                                      : digest_of_arguments(wave, op, key, lane);
        digest = with_memory(wave, op, pointers.read, lane, digest);
        write_memory(wave, op, pointers.written, lane, digest);
        for (uint32_t i = 0; i < op->outputs.count; i++)
            wave_write(wave, op->outputs.regs[i], lane,
                       answer(wave, op, digest, i, op->outputs.regs[i].type, may_be_folded));
    }
    g_array_unref(pointers.read);
    g_array_unref(pointers.written);
}

bool call_stand_in(Wave *wave, const Op *op, LLVMValueRef callee, Mask lanes)
{
    const char *name = ir_raw_name(callee);
    if (wave->worker->options.mode == MODE_DIAGNOSING)
        return wave_fault(wave, op_site(op), NO_LANE, FAULT_EXTERNAL,
                          "@%s is called but not defined", name);
    if (!ir_is_random_condition(op->origin))
        wave_note_stand_in(wave, op_site(op));
    wave_count_lane_steps(wave, (uint64_t)count_lanes(lanes) *
                                    (1 + op->inputs.count + op->outputs.count));
    Sample arguments = op_sample(wave, op, lanes);
    if (op->immediate & STAND_IN_HAS_EFFECT)
        NOTIFY(wave, external_call, &arguments, name);
    answer_lanes(wave, op, name, lanes);
    return true;
}

const Op *run_external_call(Wave *wave, const Op *op)
{
    return call_stand_in(wave, op, ir_callee(op->origin->llvm), wave->exec) ? op + 1 : NULL;
}

// Nothing is there to hear it. Two runs can be compared all the same.
const Op *run_message(Wave *wave, const Op *op)
{
    Sample values = op_sample(wave, op, wave->exec);
    if (wave->worker->options.mode != MODE_DIAGNOSING)
        NOTIFY(wave, external_call, &values, op->detail);
    else if (op->immediate)
        wave_note_gap(wave, op_site(op), NULL);
    return op + 1;
}

// LLVM's tests make values so. A pass knows no more of them than of a stand-in's answers.
const Op *run_unset_outputs(Wave *wave, const Op *op)
{
    uint64_t key = stir(wave_seed(wave), g_str_hash(op->detail));
    bool is_undef =
        wave->worker->options.mode == MODE_DIAGNOSING || wave_program(wave)->options.as_in_llc;
    wave_count_overhead_steps(wave, (uint64_t)count_lanes(wave->exec) * op->outputs.count);
    FOR_EACH_LANE (lane, wave->exec) {
        Lane digest = op->immediate & STAND_IN_VARIES ? digest_of_call(wave, key, lane)
                                                      : digest_of_arguments(wave, op, key, lane);
        digest.marks |= is_undef ? MARK_UNDEF : 0;
        for (uint32_t i = 0; i < op->outputs.count; i++)
            wave_write(wave, op->outputs.regs[i], lane,
                       answer(wave, op, digest, i, op->outputs.regs[i].type, false));
    }
    return op + 1;
}
