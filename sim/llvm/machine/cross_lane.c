#include "sim/llvm/machine/cross_lane.h"

#include "sim/llvm/machine/handlers.h"

enum { REMEMBERED_ROUTES = 31 };

// What Exchange.context points to.
typedef struct {
    Wave *wave;
    const Op *op;
    Mask unsure; // lanes that may or may not take part
} Execution;

static Lane read_operand(const Exchange *x, unsigned operand, unsigned lane)
{
    const Execution *execution = x->context;
    return wave_read(execution->wave, execution->op->operands[operand], lane);
}

static Mask marked_lanes(const Exchange *x, unsigned operand)
{
    const Execution *execution = x->context;
    return wave_register(execution->wave, execution->op->operands[operand])->marked;
}

static Lane garbage(const Exchange *x, unsigned lane, Marks marks)
{
    const Execution *execution = x->context;
    return wave_garbage_of(execution->wave, execution->op, lane, marks, x->type);
}

static void announce_route(const Exchange *x, unsigned source)
{
    const Execution *execution = x->context;
    const Wave *wave = execution->wave;
    if (wave->events & EVENT_ROUTE)
        FOR_EACH_LANE (lane, x->operation->wave_wide ? wave->exec : lane_bit(x->lane))
            NOTIFY(wave, route, wave, op_site(execution->op), lane, source);
}

static Exchange exchange_of(Execution *execution, const LaneAccess *access)
{
    const Wave *wave = execution->wave;
    const Op *op = execution->op;
    const CrossLaneCall *call = op->detail;
    return (Exchange){.operation = call->operation,
                      .access = access,
                      .context = execution,
                      .exec = wave->exec,
                      .idle = wave->outer_exec ? ~wave->outer_exec : 0,
                      .size = wave->size,
                      .gfx = wave_program(wave)->target.gfx,
                      .type = op->result.type,
                      .source = op->operands[0].type,
                      .operand_count = call->operand_count,
                      .flags = op->flags,
                      .perturbation = op_perturbation(wave, op),
                      .old_is_unspecified = call->old_is_unspecified,
                      .element = op->immediate};
}

// A pass may drop a cross-lane call on a phi that is uniform only because its other lanes are
// undef.
static Marks convention_marks(const Wave *wave, const Op *op)
{
    Marks marks = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        FOR_EACH_LANE (lane, wave_register(wave, op->operands[i])->marked & wave->exec)
            marks |= wave_read(wave, op->operands[i], lane).marks & MARK_CONVENTION;
    return marks;
}

// Reads the operands that must be uniform. Returns the marks that all lanes of the result get.
static Marks read_scalars(Wave *wave, const Op *op, Exchange *x)
{
    Marks common = op->flags & FLAG_TRACK_NONDETERMINISM ? convention_marks(wave, op) : 0;
    FOR_EACH_LANE (i, ((const CrossLaneCall *)op->detail)->uniform) {
        Lane scalar = wave_read_uniform(wave, op, op->operands[i], i);
        x->scalars[i] = scalar.bits;
        common |= poison_as_undef(scalar.marks);
    }
    return common;
}

static const LaneAccess plain_access = {read_operand, marked_lanes, garbage, announce_route};

const Op *run_cross_lane_in(Wave *wave, const Op *op, Mask lanes)
{
    Exchange x = exchange_of(&(Execution){wave, op}, &plain_access);
    Marks common = read_scalars(wave, op, &x);
    if (x.operation->kind == CROSS_WRITE_LANE)
        wave_note_write(wave, op_site(op), lane_bit(x.scalars[1] % wave->size));
    wave_count_lane_steps(wave, count_lanes(lanes));
    FOR_EACH_LANE (lane, lanes) {
        Lane result = cross_lane_evaluate(&x, lane, common);
        if (x.for_all) {
            wave_fill(wave, op, result);
            break;
        }
        wave_write(wave, op->result, lane, result);
    }
    return op + 1;
}

const Op *run_cross_lane(Wave *wave, const Op *op)
{
    return run_cross_lane_in(wave, op, wave->exec);
}

// Such a lane may not have computed its operands either.
static Lane read_if_sure(const Exchange *x, unsigned operand, unsigned lane)
{
    const Execution *execution = x->context;
    bool is_sure =
        lane == x->lane || !has_lane(execution->unsure, lane) || execution->wave->outer_exec;
    return with_marks(read_operand(x, operand, lane), is_sure ? 0 : MARK_UNDEF | MARK_STALE,
                      execution->op->operands[operand].type.width);
}

static Exchange with_lanes(Exchange x, const Wave *wave, Mask lanes)
{
    *(wave->outer_exec ? &x.idle : &x.exec) = wave->outer_exec ? ~lanes : lanes;
    return x;
}

// The backend turns helper lanes on and off as it likes, outside what llvm.amdgcn.wqm reads. It may
// also turn killed lanes on again to fill a quad. Only what holds either way is defined.
const Op *run_cross_lane_with_helpers(Wave *wave, const Op *op)
{
    static const LaneAccess access = {read_if_sure, marked_lanes, garbage, announce_route};
    Mask active = wave->outer_exec ? wave->outer_exec : wave->exec,
         live = wave->alive & ~wave->helpers;
    Mask least = active &
                 (((const CrossLaneCall *)op->detail)->is_whole_quad ? whole_quads(live) : live),
         most = active | (whole_quads(active) & ~wave->alive);
    if (least == most)
        return run_cross_lane(wave, op);

    Exchange x = exchange_of(&(Execution){wave, op, most & ~least}, &access);
    Marks common = read_scalars(wave, op, &x);
    Exchange few = with_lanes(x, wave, least), many = with_lanes(x, wave, most);
    wave_count_lane_steps(wave, 2 * (uint64_t)count_lanes(wave->exec));
    FOR_EACH_LANE (lane, wave->exec) {
        Lane other = cross_lane_evaluate(&many, lane, common),
             result = has_lane(few.exec, lane) ? cross_lane_evaluate(&few, lane, common) : other;
        result.marks |= other.marks & ~MARK_POISON;
        Word open = other.marks & MARK_POISON ? low_bits(x.type.width)
                                              : other.undefined | (other.bits ^ result.bits);
        wave_write(wave, op->result, lane, with_undefined_bits(result, result.undefined | open));
    }
    return op + 1;
}

// Stands for a lane of an operand. Never 0, which some operations give.
static Lane trace_of(unsigned operand, unsigned lane)
{
    return defined_lane((operand + 1) * MAX_LANES + lane);
}

static Lane read_trace(const Exchange *x, unsigned operand, unsigned lane)
{
    const CrossLaneCall *call = ((const Execution *)x->context)->op->detail;
    // ds.swizzle moves a first operand that is always one word.
    bool is_moved = operand == 0 || call->data & OPERAND(operand);
    return is_moved ? trace_of(operand, lane) : read_operand(x, operand, lane);
}

static void trace_route(Exchange *x, Route *route)
{
    FOR_EACH_LANE (lane, route->exec) {
        x->lane = lane;
        Lane trace = x->operation->meaning(x);
        if (trace.marks) {
            route->undefined |= lane_bit(lane);
        } else if (trace.bits == trace_of(0, lane).bits) {
            route->kept |= lane_bit(lane);
        } else if (trace.bits) {
            route->moved |= lane_bit(lane);
            route->data = trace.bits / MAX_LANES - 1;
            route->sources[lane] = trace.bits % MAX_LANES;
        }
    }
}

const Route *cross_lane_route(Wave *wave, const Op *op)
{
    static const LaneAccess tracing = {read_trace, marked_lanes, garbage};
    Word scalars[MAX_OPERANDS] = {0};
    uint64_t selects = 0;
    FOR_EACH_LANE (i, ((const CrossLaneCall *)op->detail)->uniform) {
        scalars[i] = wave_read(wave, op->operands[i], first_lane(wave->exec)).bits;
        selects = selects << 32 | scalars[i];
    }
    IrWorker *worker = ir_worker(wave);
    if (!worker->routes)
        worker->routes = g_new0(Route, REMEMBERED_ROUTES);
    Route *route = &worker->routes[(uintptr_t)op % REMEMBERED_ROUTES];
    if (route->op != op || route->exec != wave->exec || route->selects != selects) {
        *route = (Route){op, wave->exec, selects};
        Exchange x = exchange_of(&(Execution){wave, op}, &tracing);
        memcpy(x.scalars, scalars, sizeof scalars);
        trace_route(&x, route);
    }
    return route;
}
