// Operations that move values between lanes. A row is 16 lanes.
#include "sim/value/routes.h"

#include "sim/value/cross_lane.h"

static unsigned immediate(const Exchange *x, unsigned operand)
{
    return exchange_own(x, operand).bits;
}

static Lane zero_if_inactive(Exchange *x, unsigned operand, unsigned source)
{
    return exchange_is_active(x, source) ? exchange_from(x, operand, source) : defined_lane(0);
}

static Lane read_lane(Exchange *x)
{
    return exchange_from(x, 0, x->scalars[1] % x->size);
}

static Lane read_first_lane(Exchange *x)
{
    return exchange_from(x, 0, first_lane(x->exec));
}

static Lane write_lane(Exchange *x)
{
    return x->lane == x->scalars[1] % x->size ? defined_lane(x->scalars[0]) : exchange_own(x, 2);
}

static unsigned quad_source(unsigned lane, unsigned selects)
{
    return (lane & ~3U) + (selects >> 2 * (lane & 3) & 3);
}

unsigned route_dpp(unsigned lane, unsigned control, unsigned wave_size)
{
    unsigned row = lane & ~15U, place = lane & 15, count = control & 15;
    switch (control & ~15U) {
    case 0x100: return place + count > 15 ? NO_LANE : lane + count;
    case 0x110: return place < count ? NO_LANE : lane - count;
    case 0x120: return row + ((place - count) & 15);
    case 0x150: return row + count;
    case 0x160: return lane ^ count;
    default: break;
    }
    switch (control) {
    case 0x130: return lane + 1 == wave_size ? NO_LANE : lane + 1;
    case 0x134: return (lane + 1) % wave_size;
    case 0x138: return lane == 0 ? NO_LANE : lane - 1;
    case 0x13c: return (lane + wave_size - 1) % wave_size;
    case 0x140: return lane ^ 15;
    case 0x141: return lane ^ 7;
    case 0x142: return row == 0 ? lane : row - 1;
    case 0x143: return lane < 32 ? lane : 31;
    default: return quad_source(lane, control);
    }
}

static const char *reject_dpp_control(uint64_t control, unsigned gfx)
{
    bool any = !gfx, before_gfx10 = gfx < 0x1000;
    bool shifts_row = control >= 0x100 && control < 0x130 && control & 15;
    bool spans_wave = (control & ~12U) == 0x130 || control == 0x142 || control == 0x143;
    bool shares = control >> 4 == 0x15, swaps = control >> 4 == 0x16;
    if (control < 0x100 || shifts_row || control == 0x140 || control == 0x141)
        return NULL;
    if (!spans_wave && !shares && !swaps)
        return "there is no such DPP control";
    bool has_row_share = !before_gfx10 || gfx == 0x90a || gfx >= 0x940;
    bool present = spans_wave ? before_gfx10 : shares ? has_row_share : !before_gfx10;
    return any || present ? NULL : "this GPU does not have that DPP control";
}

static const char *reject_dpp(const uint64_t *constants, unsigned count, unsigned gfx)
{
    return reject_dpp_control(constants[count - 4], gfx);
}

static const char *reject_dpp8(const uint64_t *constants, G_GNUC_UNUSED unsigned count,
                               G_GNUC_UNUSED unsigned gfx)
{
    return constants[1] >> 24 ? "the top 8 bits of a DPP8 select must be 0" : NULL;
}

// The operands from `data` on are: x, control, row mask, bank mask, bound_ctrl.
static Lane dpp(Exchange *x, unsigned data, Lane old)
{
    if (!has_lane(immediate(x, data + 2), x->lane >> 4) ||
        !has_lane(immediate(x, data + 3), x->lane >> 2 & 3))
        return old;
    unsigned source = route_dpp(x->lane, immediate(x, data + 1), x->size);
    if (source != NO_LANE && exchange_is_active(x, source))
        return exchange_from(x, data, source);
    return immediate(x, data + 4) ? defined_lane(0) : old;
}

// clang writes __builtin_amdgcn_mov_dpp with a literal poison for `old`, and then calls the result
// noundef. What it means is whatever the register held.
static Lane update_dpp(Exchange *x)
{
    return dpp(x, 1,
               x->old_is_unspecified ? exchange_undefined(x, MARK_UNDEF | MARK_STALE)
                                     : exchange_own(x, 0));
}

static Lane move_dpp(Exchange *x)
{
    return dpp(x, 0, exchange_undefined(x, MARK_UNDEF));
}

static Lane move_dpp8(Exchange *x)
{
    return zero_if_inactive(x, 0, route_dpp8(x->lane, immediate(x, 1)));
}

// The operands are old, x, the selects, and last fi and bound_ctrl.
static Lane permute_row(Exchange *x, unsigned other_row, Word select)
{
    unsigned source = route_in_row(x->lane, other_row, select), last = x->operand_count - 1;
    if (exchange_is_active(x, source) || immediate(x, last - 1))
        return exchange_from(x, 1, source);
    return immediate(x, last) ? defined_lane(0) : exchange_own(x, 0);
}

static Word packed_select(const Exchange *x)
{
    return (x->scalars[3] << 32 | x->scalars[2]) >> 4 * (x->lane & 15);
}

static Lane permlane16(Exchange *x)
{
    return permute_row(x, 0, packed_select(x));
}

static Lane permlanex16(Exchange *x)
{
    return permute_row(x, 16, packed_select(x));
}

static Lane permlane16_variable(Exchange *x)
{
    return permute_row(x, 0, exchange_steer(x, 2));
}

static Lane permlanex16_variable(Exchange *x)
{
    return permute_row(x, 16, exchange_steer(x, 2));
}

static Lane permlane64(Exchange *x)
{
    return x->size == 64 ? exchange_from(x, 0, x->lane ^ 32) : exchange_undefined(x, MARK_UNDEF);
}

// The upper lanes of the first operand change places with the lower lanes of the second.
static Lane swap(Exchange *x, unsigned distance)
{
    unsigned field = x->element, upper = (x->lane & distance) != 0;
    return field == upper ? exchange_own(x, field) : exchange_from(x, upper, x->lane ^ distance);
}

static Lane swap16(Exchange *x)
{
    return swap(x, 16);
}

static Lane swap32(Exchange *x)
{
    return swap(x, 32);
}

static unsigned swizzle_source(unsigned lane, unsigned pattern)
{
    unsigned kept = pattern & 31, middle = pattern >> 5 & 31;
    if (pattern < 0x8000)
        return ((lane & kept) | middle) ^ (pattern >> 10 & 31);
    if (pattern < 0xc000)
        return quad_source(lane, pattern);
    if (pattern < 0xe000)
        return (lane & kept) | ((pattern >> 10 & 1 ? lane - middle : lane + middle) & 31 & ~kept);
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < 5; bit++)
        reversed = reversed << 1 | (lane >> bit & 1);
    return reversed >> count_lanes(kept) | (lane & kept);
}

unsigned route_swizzle(unsigned lane, unsigned pattern)
{
    return (lane & 32) + swizzle_source(lane & 31, pattern);
}

static Lane swizzle(Exchange *x)
{
    unsigned pattern = immediate(x, 1) & 0xffff;
    if (pattern >= 0xc000 && x->gfx && x->gfx < 0x900)
        return exchange_undefined(x, MARK_UNDEF);
    return zero_if_inactive(x, 0, route_swizzle(x->lane, pattern));
}

unsigned route_permute(unsigned lane, uint32_t address, unsigned gfx, unsigned wave_size)
{
    unsigned span = cross_lane_permute_span(gfx, wave_size);
    return (lane & ~(span - 1)) + (address >> 2 & (span - 1));
}

static unsigned addressed_lane(const Exchange *x, unsigned lane, Word address)
{
    return route_permute(lane, address, x->gfx, x->size);
}

static Lane pull(Exchange *x)
{
    return zero_if_inactive(x, 1, addressed_lane(x, x->lane, exchange_steer(x, 0)));
}

static Lane pull_from_any(Exchange *x)
{
    return exchange_from(x, 1, addressed_lane(x, x->lane, exchange_steer(x, 0)));
}

// Of several senders the highest wins.
static Lane push(Exchange *x)
{
    unsigned sender = NO_LANE;
    FOR_EACH_LANE (lane, x->exec) {
        Lane address = exchange_read(x, 0, lane);
        x->steering |= poison_as_undef(address.marks);
        if (addressed_lane(x, lane, address.bits) == x->lane)
            sender = lane;
    }
    return sender == NO_LANE ? defined_lane(0) : exchange_from(x, 1, sender);
}

static Lane shuffle(Exchange *x)
{
    unsigned source = exchange_steer(x, 1) % x->size;
    return exchange_is_active(x, source) ? exchange_from(x, 0, source)
                                         : exchange_undefined(x, MARK_POISON);
}

static Lane set_inactive(Exchange *x)
{
    return exchange_own(x, has_lane(x->idle, x->lane));
}

const CrossLaneOp route_operations[] = {
    {"llvm.amdgcn.readlane", read_lane, CROSS_READ_LANE, .wave_wide = true},
    {"llvm.amdgcn.readfirstlane", read_first_lane, CROSS_READ_FIRST, .wave_wide = true},
    {"llvm.amdgcn.writelane", write_lane, CROSS_WRITE_LANE},
    {"llvm.amdgcn.update.dpp", update_dpp, CROSS_FIXED_ROUTE, .reject = reject_dpp},
    {"llvm.amdgcn.mov.dpp", move_dpp, CROSS_FIXED_ROUTE, .reject = reject_dpp},
    {"llvm.amdgcn.mov.dpp8", move_dpp8, CROSS_FIXED_ROUTE, .reject = reject_dpp8},
    {"llvm.amdgcn.permlane16", permlane16, CROSS_FIXED_ROUTE},
    {"llvm.amdgcn.permlanex16", permlanex16, CROSS_FIXED_ROUTE},
    {"llvm.amdgcn.permlane16.var", permlane16_variable},
    {"llvm.amdgcn.permlanex16.var", permlanex16_variable},
    {"llvm.amdgcn.permlane64", permlane64, CROSS_FIXED_ROUTE},
    {"llvm.amdgcn.permlane16.swap", swap16},
    {"llvm.amdgcn.permlane32.swap", swap32},
    {"llvm.amdgcn.ds.swizzle", swizzle, CROSS_FIXED_ROUTE},
    {"llvm.amdgcn.ds.bpermute", pull, CROSS_PULL},
    {"llvm.amdgcn.ds.bpermute.fi.b32", pull_from_any},
    {"llvm.amdgcn.ds.permute", push, CROSS_PUSH},
    {"llvm.amdgcn.wave.shuffle", shuffle},
    {"llvm.amdgcn.set.inactive", set_inactive},
    {NULL},
};
