#include "sim/crosslane/crossing.h"

#include "sim/machine/handlers.h"

const CrossLaneOp *const cross_lane_tables[] = {route_operations, mask_operations,
                                                reduction_operations, NULL};

const CrossLaneOp *cross_lane_find(const char *name, size_t length)
{
    for (size_t i = 0; cross_lane_tables[i]; i++)
        for (const CrossLaneOp *row = cross_lane_tables[i]; row->name; row++)
            if (strncmp(row->name, name, length) == 0 && !row->name[length])
                return row;
    return NULL;
}

bool crossing_is_available(const CrossLaneOp *cross_lane, const GpuTarget *target)
{
    if (!target->gfx)
        return true;
    switch (cross_lane->availability) {
    case FROM_GFX8: return target->generation >= 8;
    case FROM_GFX10: return target->generation >= 10;
    case FROM_GFX11: return target->generation >= 11;
    case FROM_GFX12: return target->generation >= 12;
    case ON_GFX950: return target->gfx == 0x950;
    case ON_GFX950_AND_GFX1250: return target->gfx == 0x950 || target->gfx >= 0x1250;
    default: return true;
    }
}

enum { REMEMBERED_ROUTES = 31 };

// Never 0, which some operations give.
static Lane trace_of(unsigned operand, unsigned lane)
{
    return defined_lane((operand + 1) * MAX_LANES + lane);
}

Lane exchange_own(const Exchange *x, unsigned operand)
{
    if (x->tracing && x->cross_lane->data & OPERAND(operand))
        return trace_of(operand, x->lane);
    return wave_read(x->wave, x->op->operands[operand], x->lane);
}

Word exchange_steer(Exchange *x, unsigned operand)
{
    Lane value = exchange_own(x, operand);
    x->steering |= value.marks;
    return value.bits;
}

static void observe_route(const Exchange *x, unsigned source)
{
    const Observer *observer = &x->wave->worker->observer;
    if (observer->route)
        FOR_EACH_LANE (lane, x->cross_lane->wave_wide ? x->wave->exec : lane_bit(x->lane))
            observer->route(observer->context, x->wave, x->op->origin, lane, source);
}

Lane exchange_from(Exchange *x, unsigned operand, unsigned source)
{
    if (x->tracing && exchange_is_active(x, source))
        return trace_of(operand, source);
    observe_route(x, source);
    return exchange_is_active(x, source)
               ? wave_read(x->wave, x->op->operands[operand], source)
               : wave_garbage(x->wave, x->op, source, MARK_UNDEF | MARK_STALE);
}

Lane exchange_undefined(const Exchange *x, Marks marks)
{
    return wave_garbage(x->wave, x->op, x->lane, marks);
}

// A pass may drop a cross-lane call on a phi that is uniform only because its other lanes are
// undef.
static Marks convention_marks(const Wave *wave, const Op *op)
{
    Marks marks = 0;
    for (unsigned i = 0; i < op->operand_count; i++)
        FOR_EACH_LANE (lane, wave_register(wave, op->operands[i])->marked & wave->exec)
            marks |= wave_read(wave, op->operands[i], lane).marks & MARK_CONVENTION;
    return marks;
}

const Op *run_cross_lane_in(Wave *wave, const Op *op, Mask lanes)
{
    const CrossLaneOp *cross_lane = op->detail;
    Exchange x = {
        .wave = wave, .op = op, .cross_lane = cross_lane, .for_all = cross_lane->wave_wide};
    Marks common = op->flags & FLAG_TRACK_NONDETERMINISM ? convention_marks(wave, op) : 0;
    for (unsigned i = 0; i < op->operand_count; i++) {
        if (cross_lane->uniform & OPERAND(i)) {
            Lane scalar = wave_uniform_operand(wave, op, op->operands[i], i);
            x.scalars[i] = scalar.bits;
            // A poison lane select makes the result unknown, but LLVM does not promise poison.
            common |= (scalar.marks & ~MARK_POISON) | (is_defined(scalar) ? 0 : MARK_UNDEF);
        }
    }
    FOR_EACH_LANE (lane, lanes) {
        x.lane = lane;
        x.steering = common;
        Lane result = cross_lane->meaning(&x);
        result = with_marks(result, x.steering, op->result.type.width);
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

static void trace_route(Exchange *x, Route *route)
{
    FOR_EACH_LANE (lane, route->exec) {
        x->lane = lane;
        Lane trace = x->cross_lane->meaning(x);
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
    Exchange x = {.wave = wave, .op = op, .cross_lane = op->detail, .tracing = true};
    uint64_t selects = 0;
    FOR_EACH_LANE (i, x.cross_lane->uniform) {
        x.scalars[i] = wave_read(wave, op->operands[i], first_lane(wave->exec)).bits;
        selects = selects << 32 | x.scalars[i];
    }
    Worker *worker = wave->worker;
    if (!worker->routes)
        worker->routes = g_new0(Route, REMEMBERED_ROUTES);
    Route *route = &worker->routes[(uintptr_t)op % REMEMBERED_ROUTES];
    if (route->op != op || route->exec != wave->exec || route->selects != selects) {
        *route = (Route){op, wave->exec, selects};
        trace_route(&x, route);
    }
    return route;
}
