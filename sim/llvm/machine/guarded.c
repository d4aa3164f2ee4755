// Accesses that only the lanes with a true guard make. The other lanes of a result mean nothing.
#include "sim/llvm/machine/handlers.h"

static const Op *run_guarded(Wave *wave, const Op *op, Handler *access)
{
    Mask exec = wave->exec, guarded = 0;
    FOR_EACH_LANE (lane, exec) {
        Lane guard = wave_read(wave, op->operands[op->operand_count - 1], lane);
        if (guard.marks & MARK_UNMODELLED) {
            if (!wave->worker->outcome->unmodelled->len)
                wave_note_gap(wave, op_site(op), NULL);
            wave->worker->outcome->skipped_effect |= access != run_load;
            continue;
        }
        if (guard.marks && !is_idle_lane(wave, lane) &&
            !wave_may_rely_on(wave, op_site(op), lane, guard.marks, "an address or a mask"))
            return NULL;
        guarded |= (Mask)guard.bits << lane;
    }
    wave->exec = guarded;
    const Op *next = guarded ? access(wave, op) : op + 1;
    wave->exec = exec;
    return next;
}

const Op *run_guarded_load(Wave *wave, const Op *op)
{
    return run_guarded(wave, op, run_load);
}

const Op *run_guarded_store(Wave *wave, const Op *op)
{
    return run_guarded(wave, op, run_store);
}

const Op *run_guarded_update(Wave *wave, const Op *op)
{
    return run_guarded(wave, op, run_atomic_update);
}

const Op *run_guarded_compare_exchange(Wave *wave, const Op *op)
{
    return run_guarded(wave, op, run_compare_exchange);
}
