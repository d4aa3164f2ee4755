#include "sim/llvm/machine/handlers.h"

#include "ir/attributes.h"
#include "sim/llvm/machine/access.h"
#include "sim/llvm/machine/schedule.h"
#include "sim/llvm/machine/stand_in.h"

// Calls `code` for `lanes`. `uncalled` call something else afterwards, and `all` then rejoin.
static const Op *enter(Wave *wave, const Op *op, const Code *code, Mask lanes, Mask uncalled,
                       Mask all)
{
    if (wave->depth >= MAX_CALL_DEPTH)
        return wave_fault(wave, op_site(op), NO_LANE, FAULT_LIMIT,
                          "calls nest deeper than the limit of %d", MAX_CALL_DEPTH);
    uint8_t *caller = ir_wave(wave)->registers;
    Frame *frame = frame_push(wave, code, lanes);
    frame->call = op;
    frame->has_arguments = false;
    frame->call_lanes = all;
    frame->uncalled = uncalled;
    for (uint32_t i = 0; i < code->parameters.count; i++)
        register_copy(wave_register(wave, code->parameters.regs[i]),
                      register_at(caller, op->inputs.regs[i]), op->inputs.regs[i].type, lanes,
                      false);
    return schedule_entry(wave);
}

const Op *run_call(Wave *wave, const Op *op)
{
    return enter(wave, op, op->detail, wave->exec, 0, wave->exec);
}

static LLVMValueRef function_at(const Program *program, Word pointer)
{
    uint64_t offset = (uint64_t)pointer - slot_address(REGION_GLOBAL, SLOT_FUNCTIONS);
    bool valid =
        offset % FUNCTION_SPACING == 0 && offset / FUNCTION_SPACING < program->functions->len;
    return valid ? program->functions->pdata[offset / FUNCTION_SPACING] : NULL;
}

// Lanes with the same target call it together, one target after another.
static const Op *call_next_target(Wave *wave, const Op *op, Mask uncalled, Mask all)
{
    const Program *program = wave_program(wave);
    LLVMValueRef call = op->origin->llvm;
    while (uncalled) {
        unsigned leader = take_lane(wave, &(Mask){uncalled});
        Word pointer = wave_read(wave, op->operands[0], leader).bits;
        Mask lanes = 0;
        FOR_EACH_LANE (lane, uncalled)
            lanes |= (Mask)(wave_read(wave, op->operands[0], lane).bits == pointer) << lane;
        uncalled &= ~lanes;
        LLVMValueRef callee = function_at(program, pointer);
        if (!callee)
            return wave_fault(wave, op_site(op), leader, FAULT_UNDEFINED_BEHAVIOUR,
                              "a call through a pointer that is no function");
        if (!ir_call_matches(call, callee))
            return wave_fault(wave, op_site(op), leader, FAULT_UNDEFINED_BEHAVIOUR,
                              "a call of @%s with another signature or calling convention",
                              ir_raw_name(callee));
        const Code *code =
            g_hash_table_lookup(program->code_of, ir_module_function(program->module, callee));
        if (code)
            return enter(wave, op, code, lanes, uncalled, all);
        if (!call_stand_in(wave, op, callee, lanes))
            return NULL;
    }
    wave_set_exec(wave, all & wave->alive);
    return wave->exec ? op + 1 : schedule_next(wave);
}

const Op *run_indirect_call(Wave *wave, const Op *op)
{
    FOR_EACH_LANE (lane, wave->exec)
        if (!wave_may_rely_on(wave, op_site(op), lane, wave_read(wave, op->operands[0], lane).marks,
                              "a call"))
            return NULL;
    return call_next_target(wave, op, wave->exec, wave->exec);
}

const Op *call_finish(Wave *wave)
{
    const Frame *finished = ir_wave(wave)->frame;
    frame_pop(wave);
    if (!finished->call) {
        wave->state = WAVE_DONE;
        return NULL;
    }
    ir_wave(wave)->frame->live &= wave->alive;
    return call_next_target(wave, finished->call, finished->uncalled, finished->call_lanes);
}

static void keep_returned(Wave *wave, const Op *op)
{
    const Shape *shape = &wave->worker->executable->signature->returned;
    Object *object = memory_object(wave->memory.global, SLOT_RETURNED);
    FOR_EACH_LANE (lane, shape->stride ? wave->exec & ~wave->helpers : 0) {
        uint64_t start = (wave->place.first_item + lane) * shape->stride;
        if (!object_reach(object, start + shape->stride))
            continue;
        for (uint32_t i = 0; i < op->inputs.count; i++)
            store_element(wave, op, (Location){object, start + shape->elements[i].offset}, lane,
                          op->inputs.regs[i]);
    }
}

const Op *run_return(Wave *wave, const Op *op)
{
    Frame *frame = ir_wave(wave)->frame;
    if (!frame->call && op->inputs.count)
        keep_returned(wave, op);
    for (uint32_t i = 0; frame->call && i < op->inputs.count; i++) {
        Reg result = frame->call->outputs.regs[i];
        bool keep = wave->exec != frame->call_lanes ||
                    (frame->call->keep && wave->exec != frame->caller->live);
        register_copy(register_at(frame->caller->registers, result),
                      wave_register(wave, op->inputs.regs[i]), result.type, wave->exec, keep);
    }
    frame->live &= ~wave->exec;
    return frame->live ? schedule_next(wave) : call_finish(wave);
}
