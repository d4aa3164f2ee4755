#include "sim/llvm/machine/schedule.h"

static uint32_t pending_words(const Code *code)
{
    return (code->slot_count + 63) / 64;
}

static void place_constant(Frame *frame, const Constant *constant, uint64_t seed)
{
    Lane value = constant->value;
    if (!is_defined(value))
        value.bits ^= random_bits(stir(seed, constant->key), constant->reg.type.width) &
                      (value.marks & MARK_POISON ? ~(Word)0 : value.undefined);
    register_fill(register_at(frame->registers, constant->reg), constant->reg.type, ~(Mask)0, false,
                  value);
}

static Frame *frame_new(const Code *code, uint64_t seed)
{
    Frame *frame = g_new(Frame, 1);
    *frame = (Frame){.code = code,
                     .registers = g_aligned_alloc(3, code->frame_bytes + 1, VECTOR_BYTES),
                     .waiting = g_new0(Mask, code->slot_count),
                     .pending = g_new0(uint64_t, pending_words(code))};
    for (guint i = 0; i < code->registers->len; i++) {
        Register *fresh = register_at(frame->registers, g_array_index(code->registers, Reg, i));
        memset(fresh, 0, sizeof *fresh + VECTOR_BYTES);
        fresh->shadow = code->frame_bytes;
    }
    for (guint i = 0; i < code->constants->len; i++)
        place_constant(frame, &g_array_index(code->constants, Constant, i), seed);
    return frame;
}

Frame *frame_push(Wave *wave, const Code *code, Mask lanes)
{
    Frame **spare = &ir_worker(wave)->spare_frames[code->index];
    Frame *frame = *spare;
    if (frame)
        *spare = frame->caller;
    else
        frame = frame_new(code, wave_seed(wave));
    frame->caller = ir_wave(wave)->frame;
    frame->call = NULL;
    frame->live = lanes;
    frame->first_word = pending_words(code);
    frame->private_count = wave->memory.private_count;
    wave->depth += ir_wave(wave)->frame != NULL;
    ir_wave(wave)->frame = frame;
    ir_wave(wave)->registers = frame->registers;
    return frame;
}

void frame_pop(Wave *wave)
{
    Frame *frame = ir_wave(wave)->frame;
    ir_wave(wave)->frame = frame->caller;
    ir_wave(wave)->registers = frame->caller ? frame->caller->registers : NULL;
    wave->depth -= frame->caller != NULL;
    wave->memory.private_count = frame->private_count;
    frame->caller = ir_worker(wave)->spare_frames[frame->code->index];
    ir_worker(wave)->spare_frames[frame->code->index] = frame;
}

void frames_free(Worker *worker)
{
    IrWorker *own = worker->engine_state;
    for (uint32_t i = 0; i < worker->wave_count; i++)
        while (ir_wave(worker->waves[i])->frame)
            frame_pop(worker->waves[i]);
    for (guint i = 0; i < wave_program(worker->waves[0])->codes->len; i++) {
        for (Frame *frame = own->spare_frames[i], *next; frame; frame = next) {
            next = frame->caller;
            g_aligned_free(frame->registers);
            g_free(frame->waiting);
            g_free(frame->pending);
            g_free(frame);
        }
    }
    g_free(own->spare_frames);
}
