#include "sim/isa/machine/waits.h"

RegisterFilter filter_add(RegisterFilter filter, RegisterSpan span)
{
    uint64_t bits = ((uint64_t)1 << span.count) - 1, first = span.first % 64;
    *(span.first < VECTOR_SPAN ? &filter.scalars : &filter.vectors) |=
        bits << first | bits >> 1 >> (63 - first);
    return filter;
}

static void keep_pending(Waits *waits, const Instruction *load, WaitCounter counter,
                         uint32_t issued)
{
    waits->pending[waits->count++] = (PendingLoad){load, counter, issued};
    waits->counters |= counter;
    waits->filter.scalars |= load->loaded_filter.scalars;
    waits->filter.vectors |= load->loaded_filter.vectors;
}

void waits_until(Waits *waits, WaitCounter counter, unsigned most)
{
    if (!(waits->counters & counter) || (counter == COUNTER_SCALAR && most))
        return;
    const PendingLoad *end = waits->pending + waits->count;
    bool ends_all = !most && waits->counters == counter;
    waits_reset(waits);
    for (const PendingLoad *at = waits->pending; !ends_all && at < end; at++)
        if (at->counter != counter || waits->issued[counter] - at->issued < most)
            keep_pending(waits, at->load, at->counter, at->issued);
}

static void add_pending(Waits *waits, const Instruction *load, WaitCounter counter)
{
    if (waits->count == MAX_PENDING_LOADS) {
        waits_until(waits, COUNTER_VECTOR, MOST_OUTSTANDING);
        waits_until(waits, COUNTER_LOCAL, MOST_OUTSTANDING);
    }
    // Only code that has been reported already gets this far.
    if (waits->count == MAX_PENDING_LOADS)
        waits_until(waits, COUNTER_SCALAR, 0);
    keep_pending(waits, load, counter, waits->issued[counter]);
}

void waits_issue(Waits *waits, const Instruction *instruction, unsigned returning)
{
    for (unsigned rest = instruction->counters; rest; rest &= rest - 1)
        waits->issued[rest & -rest]++;
    for (unsigned rest = instruction->loaded.count ? returning : 0; rest; rest &= rest - 1)
        add_pending(waits, instruction, rest & -rest);
}

static bool overlap(RegisterSpan a, RegisterSpan b, unsigned *shared)
{
    *shared = MAX(a.first, b.first);
    return *shared < (unsigned)MIN(a.first + a.count, b.first + b.count) &&
           (!a.half || !b.half || a.half == b.half);
}

const PendingLoad *waits_find_conflict(const Waits *waits, const Instruction *instruction,
                                       unsigned *shared)
{
    for (const PendingLoad *at = waits->pending; at < waits->pending + waits->count; at++) {
        bool is_in_order = at->counter != COUNTER_SCALAR;
        if (is_in_order && waits->issued[at->counter] - at->issued >= MOST_OUTSTANDING)
            continue;
        // A later load that comes back later may have the same destination.
        if (!(is_in_order && instruction->counters & at->counter) &&
            overlap(instruction->loaded, at->load->loaded, shared))
            return at;
        for (unsigned i = 0; i < instruction->span_count; i++)
            if (overlap(instruction->spans[i], at->load->loaded, shared))
                return at;
    }
    return NULL;
}
