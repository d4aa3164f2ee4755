// The common cross-lane operations, while no active lane of an operand is marked.
#include "sim/llvm/machine/cross_lane.h"
#include "sim/llvm/vector/parts.h"
#include "sim/value/routes.h"

// Looks at the operands from `first` on.
static bool is_unusual_from(const Wave *wave, const Op *op, unsigned first)
{
    const CrossLaneCall *call = op->detail;
    for (unsigned i = first; i < op->operand_count; i++) {
        const Register *source = wave_register(wave, op->operands[i]);
        if (source->marked & wave->exec ||
            (call->uniform & OPERAND(i) &&
             !register_is_uniform(source, op->operands[i].type, wave->exec)))
            return true;
    }
    return wave->events & EVENT_ROUTE;
}

static bool is_unusual(const Wave *wave, const Op *op)
{
    return is_unusual_from(wave, op, 0);
}

static uint32_t word_at(const Wave *wave, const Op *op, unsigned operand, unsigned lane)
{
    return read_lane(wave_register(wave, op->operands[operand]), lane, 4);
}

static const Op *spread_lane(Wave *wave, const Op *op, unsigned lane)
{
    if (is_unusual(wave, op) || !has_lane(wave->exec, lane))
        return op->reference(wave, op);
    const Register *source = wave_register(wave, op->operands[0]);
    return finish_uniform(wave, op,
                          op->result.type.width > 32 ? splat(read_lane(source, lane, 8), 8)
                                                     : splat(read_lane(source, lane, 4), 4));
}

static const Op *read_first(Wave *wave, const Op *op)
{
    return spread_lane(wave, op, first_lane(wave->exec));
}

static const Op *read_selected(Wave *wave, const Op *op)
{
    return spread_lane(wave, op, word_at(wave, op, 1, first_lane(wave->exec)) & (wave->size - 1));
}

static const Op *finish_votes(Wave *wave, const Op *op, Mask votes)
{
    votes &= wave->exec & low_bits(op->result.type.width);
    return finish_uniform(wave, op, op->result.type.width > 32 ? splat(votes, 8) : splat(votes, 4));
}

static const Op *ballot(Wave *wave, const Op *op)
{
    return is_unusual(wave, op)
               ? op->reference(wave, op)
               : finish_votes(wave, op, wave_register(wave, op->operands[0])->truth);
}

// llvm.amdgcn.icmp on 32 bits with eq or ne, which is how older libraries write a ballot.
static const Op *compare(Wave *wave, const Op *op)
{
    uint32_t predicate = word_at(wave, op, 2, 0);
    if (is_unusual(wave, op) || !is_equality(predicate))
        return op->reference(wave, op);
    const Register *a = wave_register(wave, op->operands[0]),
                   *b = wave_register(wave, op->operands[1]);
    Mask equal = 0;
    LOOP_OVER_CHUNKS (lane, wave->exec, 4)
        equal |= (Mask)sign_bits((Chunk)(read_chunk(a->lanes, reach_of(a), lane, 4, 4) ==
                                         read_chunk(b->lanes, reach_of(b), lane, 4, 4)),
                                 4)
                 << lane;
    return finish_votes(wave, op, predicate == INT_EQ ? equal : ~equal);
}

SPECIALIZED const Op *count_below(Wave *wave, const Op *op, int first)
{
    if (is_unusual(wave, op))
        return op->reference(wave, op);
    const Register *masks = wave_register(wave, op->operands[0]),
                   *bases = wave_register(wave, op->operands[1]);
    Register *room = result_room(wave, op);
    LOOP_OVER_CHUNKS (lane, wave->exec, 4) {
        S32 count = (S32)lane_numbers(4) + ((int)lane - first);
        U32 below =
            (((splat(1, 4) << ((U32)count & 31)) - 1) | (U32)(count > 31)) & (U32)(count > 0);
        U32 bits = read_chunk(masks->lanes, reach_of(masks), lane, 4, 4) & below;
        bits -= bits >> 1 & 0x55555555;
        bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
        *(Chunk *)(room->lanes + lane * 4) =
            read_chunk(bases->lanes, reach_of(bases), lane, 4, 4) +
            (((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
    }
    return finish_lanes(wave, op, room, 0);
}

static const Op *count_low(Wave *wave, const Op *op)
{
    return count_below(wave, op, 0);
}

static const Op *count_high(Wave *wave, const Op *op)
{
    return count_below(wave, op, HALF_WAVE);
}

static const Op *pull(Wave *wave, const Op *op)
{
    if (is_unusual(wave, op))
        return op->reference(wave, op);
    const Register *addresses = wave_register(wave, op->operands[0]),
                   *data = wave_register(wave, op->operands[1]);
    const uint32_t within = cross_lane_permute_span(wave_program(wave)->target.gfx, wave->size) - 1,
                   reach = reach_of(data);
    const Mask exec = wave->exec;
    Register *room = result_room(wave, op);
    LOOP_OVER_CHUNKS (lane, exec, 4) {
        U32 source = (read_chunk(addresses->lanes, reach_of(addresses), lane, 4, 4) >> 2 & within) +
                     ((uint32_t)lane & ~within);
        U32 half = blend((Chunk)(source >= HALF_WAVE), splat(exec >> HALF_WAVE, 4), splat(exec, 4));
        *(Chunk *)(room->lanes + lane * 4) =
            gather_words(data->lanes, source * 4 & reach) & -(half >> (source & 31) & 1);
    }
    return finish_lanes(wave, op, room, 0);
}

static const Op *push(Wave *wave, const Op *op)
{
    if (is_unusual(wave, op))
        return op->reference(wave, op);
    const unsigned gfx = wave_program(wave)->target.gfx;
    Register *room = result_room(wave, op);
    fill_lanes(room, (Chunk){0}, 4);
    FOR_EACH_LANE (lane, wave->exec)
        write_lane(room, route_permute(lane, word_at(wave, op, 0, lane), gfx, wave->size), 4,
                   word_at(wave, op, 1, lane));
    return finish_lanes(wave, op, room, 0);
}

// Takes each lane's result from the operand and lane that a route names.
SPECIALIZED const Op *follow(Wave *wave, const Op *op, unsigned size)
{
    const Route *route = cross_lane_route(wave, op);
    const Register *first = wave_register(wave, op->operands[0]),
                   *second = wave_register(wave, op->operands[op->operand_count > 1]);
    const Register *data = route->data ? second : first;
    Register *room = result_room(wave, op);
    const uint32_t reach = reach_of(data);
    if (size == 4) {
        LOOP_OVER_CHUNKS (lane, wave->exec, 4) {
            Chunk moved = gather_words(data->lanes, load_chunk(route->sources + lane) * 4 & reach);
            *(Chunk *)(room->lanes + lane * 4) =
                (moved & expand_mask(route->moved, lane, 4)) |
                (read_chunk(first->lanes, reach_of(first), lane, 4, 4) &
                 expand_mask(route->kept, lane, 4));
        }
    }
    FOR_EACH_LANE (lane, size == 8 ? wave->exec : 0)
        write_lane(room, lane, 8,
                   has_lane(route->moved, lane)  ? read_lane(data, route->sources[lane], 8)
                   : has_lane(route->kept, lane) ? read_lane(first, lane, 8)
                                                 : 0);
    finish_lanes(wave, op, room, 0);
    // A marked operand 0 is usual, and mostly unused: the `old` of a DPP move is poison.
    Mask redo = route->undefined | (first->marked & route->kept);
    return redo ? run_cross_lane_in(wave, op, redo) : op + 1;
}

static const Op *follow_route(Wave *wave, const Op *op)
{
    bool has_old = ((const CrossLaneCall *)op->detail)->data & OPERAND(1) &&
                   !(op->flags & FLAG_TRACK_NONDETERMINISM);
    if (is_unusual_from(wave, op, has_old))
        return op->reference(wave, op);
    return op->result.type.width > 32 ? follow(wave, op, 8) : follow(wave, op, 4);
}

Handler *ENGINE(choose_cross_lane)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    if (op->result.type.width == 1)
        return NULL;
    switch (((const CrossLaneCall *)op->detail)->operation->kind) {
    case CROSS_FIXED_ROUTE: return follow_route;
    case CROSS_READ_FIRST: return read_first;
    case CROSS_READ_LANE: return read_selected;
    case CROSS_BALLOT: return ballot;
    case CROSS_COMPARE_INTEGERS: return lane_bytes(op->operands[0].type) == 4 ? compare : NULL;
    case CROSS_COUNT_LOW: return count_low;
    case CROSS_COUNT_HIGH: return count_high;
    case CROSS_PULL: return pull;
    case CROSS_PUSH: return push;
    case CROSS_WRITE_LANE:
    case CROSS_CONTROL_FLOW:
    case CROSS_OTHER: break;
    }
    return NULL;
}
