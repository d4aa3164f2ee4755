#include "sim/llvm/machine/stand_in.h"

#include "ir/attributes.h"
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

static Lane answer(const Wave *wave, const Op *op, Lane digest, uint32_t element,
                   bool may_be_folded)
{
    ScalarType type = op->outputs.regs[element].type;
    uint64_t key = stir(digest.bits, element);
    Marks marks = (digest.marks & MARK_POISON ? MARK_UNDEF : 0) | (digest.marks & ~MARK_POISON);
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

bool call_stand_in(Wave *wave, const Op *op, LLVMValueRef callee, Mask lanes)
{
    const char *name = ir_raw_name(callee);
    if (wave->worker->options.mode == MODE_DIAGNOSING)
        return wave_fault(wave, op_site(op), NO_LANE, FAULT_EXTERNAL,
                          "@%s is called but not defined", name);
    wave_note(wave, op_site(op), wave->worker->outcome->stand_ins);
    wave_count_lane_steps(wave, (uint64_t)count_lanes(lanes) *
                                    (1 + op->inputs.count + op->outputs.count));
    Sample arguments = op_sample(wave, op, lanes);
    if (op->immediate & STAND_IN_HAS_EFFECT)
        NOTIFY(wave, external_call, &arguments, name);
    uint64_t key = stir(wave_seed(wave), g_str_hash(name));
    // A pass that knows a math function by name may fold it.
    bool may_be_folded = op->inputs.count;
    FOR_EACH_LANE (lane, op->outputs.count ? lanes : 0) {
        Lane digest = op->immediate & STAND_IN_VARIES ? digest_of_call(wave, key, lane)
                                                      : digest_of_arguments(wave, op, key, lane);
        for (uint32_t i = 0; i < op->outputs.count; i++)
            wave_write(wave, op->outputs.regs[i], lane, answer(wave, op, digest, i, may_be_folded));
    }
    return true;
}

const Op *run_external_call(Wave *wave, const Op *op)
{
    return call_stand_in(wave, op, ir_callee(op->origin->llvm), wave->exec) ? op + 1 : NULL;
}

// There is no pipeline to export to. Two runs can be compared all the same.
const Op *run_export(Wave *wave, const Op *op)
{
    if (wave->worker->options.mode == MODE_DIAGNOSING)
        return run_unmodelled(wave, op);
    Sample values = op_sample(wave, op, wave->exec);
    NOTIFY(wave, external_call, &values, "llvm.amdgcn.exp");
    return op + 1;
}
