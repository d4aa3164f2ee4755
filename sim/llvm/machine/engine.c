#include "sim/llvm/machine/engine.h"

#include "sim/llvm/machine/assembly.h"
#include "sim/llvm/machine/handlers.h"
#include "sim/llvm/machine/schedule.h"

void machine_attach(Worker *worker)
{
    const Program *program = wave_program(worker->waves[0]);
    IrWorker *own = worker->engine_state = g_new(IrWorker, 1);
    *own = (IrWorker){.spare_frames = g_new0(Frame *, program->codes->len),
                      .scratch = register_new(integer_type(64)),
                      .indices = g_aligned_alloc(MAX_LANES, sizeof(uint32_t), VECTOR_BYTES)};
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        ir_wave(worker->waves[i])->scratch = own->scratch;
        ir_wave(worker->waves[i])->taken = g_new(Mask, program->max_edges + 1);
    }
}

static void forget_item_ids(Wave *wave)
{
    for (int dimension = 0; dimension < 3; dimension++)
        g_clear_pointer(&ir_wave(wave)->item_ids[dimension], g_aligned_free);
}

void machine_detach(Worker *worker)
{
    g_autofree IrWorker *own = worker->engine_state;
    frames_free(worker);
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        g_free(ir_wave(worker->waves[i])->taken);
        g_clear_pointer(&ir_wave(worker->waves[i])->assembly, assembly_run_free);
        forget_item_ids(worker->waves[i]);
    }
    g_aligned_free(own->scratch);
    g_aligned_free(own->indices);
    g_clear_pointer(&own->messages, g_hash_table_unref);
    g_clear_pointer(&own->call_counts, g_hash_table_unref);
    g_free(own->routes);
}

// A function's caller sets no registers of helper lanes.
static Lane lane_argument(const Wave *wave, uint32_t argument, uint32_t element, unsigned lane,
                          ScalarType type)
{
    bool is_unset = has_lane(wave->helpers, lane) &&
                    wave_program(wave)->target.convention == CONVENTION_FUNCTION;
    return with_marks(
        arguments_value(wave->worker->arguments, argument, element, wave->place.first_item + lane),
        is_unset ? MARK_UNDEF | MARK_STALE : 0, type.width);
}

static __attribute__((noinline)) void pass_arguments(Wave *wave, Frame *frame)
{
    const Arguments *arguments = wave->worker->arguments;
    const Reg *reg = frame->code->parameters.regs;
    frame->has_arguments = true;
    frame->has_invariants = false;
    for (uint32_t i = 0; i < arguments->launch->input_count; i++) {
        const Parameter *parameter = arguments->launch->inputs[i].parameter;
        frame->has_arguments &= !parameter->per_lane;
        for (uint32_t element = 0; element < parameter->shape.count; element++, reg++) {
            if (!parameter->per_lane)
                register_fill(wave_register(wave, *reg), reg->type, wave->all, false,
                              arguments_value(arguments, i, element, 0));
            FOR_EACH_LANE (lane, parameter->per_lane ? wave->launched | wave->helpers : 0)
                wave_write(wave, *reg, lane, lane_argument(wave, i, element, lane, reg->type));
        }
    }
}

// For a frame in which an earlier wave has run the code's invariant ops. Only a uniform result
// is unmarked and right for lanes which that wave lacked, and an observer must see each load.
static bool can_keep_invariants(const Wave *wave, const Code *code)
{
    bool can = !(wave->events & EVENT_ACCESS);
    for (uint32_t i = 0; can && i < code->invariant_count; i++)
        can = !register_varies(wave_register(wave, code->ops[i].result));
    return can;
}

void machine_start(Wave *wave)
{
    if (wave->has_new_ids)
        forget_item_ids(wave);
    wave->helpers = wave_program(wave)->has_helpers ? whole_quads(wave->alive) & ~wave->alive : 0;
    wave->alive |= wave->helpers;
    Frame *frame = frame_push(wave, wave_program(wave)->codes->pdata[0], wave->alive);
    ir_wave(wave)->saturates = false;
    if (!frame->has_arguments)
        pass_arguments(wave, frame);
    else if (!frame->has_invariants)
        frame->has_invariants = can_keep_invariants(wave, frame->code);
    schedule_start(wave, frame->has_invariants ? frame->code->invariant_count : 0);
}

// Those of the one observer that listens to values, if there is just one; else NULL.
static Interest *const *sole_interests(ObserverList observers)
{
    Interest *const *interests = NULL;
    unsigned listeners = 0;
    for (size_t i = 0; i < observers.count; i++) {
        listeners += observers.items[i].value != NULL;
        interests = observers.items[i].value ? observers.items[i].interest : interests;
    }
    return listeners == 1 ? interests : NULL;
}

// Processors predict a call best if it has few targets. So each place in a block has a call of its
// own, and a jump starts again from the first.
static void run_ops(Wave *wave, const Op *op)
{
    enum { CALL_SITES = 32 };
    while (op) {
#pragma GCC unroll 32
        for (unsigned i = 0; i < CALL_SITES; i++) {
            const Op *following = op + 1;
            op = op->run(wave, op);
            if (G_UNLIKELY(op != following))
                break;
        }
    }
}

void machine_resume(Wave *wave)
{
    Interest *const *interests =
        wave->events & EVENT_VALUE ? sole_interests(wave->worker->options.observers) : NULL;
    if (interests)
        run_sparing_observer(wave, ir_wave(wave)->resume, interests);
    else
        run_ops(wave, ir_wave(wave)->resume);
}

Site machine_next_site(const Wave *wave)
{
    return ir_site(ir_wave(wave)->resume_origin);
}

Site machine_caller(const Wave *wave, unsigned up)
{
    const Frame *frame = ir_wave(wave)->frame;
    while (up--)
        frame = frame->caller;
    return op_site(frame->call);
}
