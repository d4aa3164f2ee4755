// Which accesses to one region of memory are ordered between waves. A release hands a wave's
// earlier accesses on, through a barrier or a flag, to the waves that then acquire. Each of those
// steps must have a scope that includes both waves.
//
// Waves are numbered within the current workgroup. Times come from the caller, and never fall.
#ifndef ANALYSIS_RACES_HANDOFFS_H
#define ANALYSIS_RACES_HANDOFFS_H

#include "analysis/races/ops.h"
#include "analysis/races/releases.h"

typedef struct Handoffs Handoffs;

Handoffs *handoffs_new(Region region, uint32_t wave_count);
void handoffs_free(Handoffs *handoffs);

// The events of a run, in order. An order that does not cover the region has no effect.
void handoffs_start_group(Handoffs *handoffs, uint64_t group);
void handoffs_plain_access(Handoffs *handoffs, uint32_t wave);
void handoffs_fence(Handoffs *handoffs, uint32_t wave, MemoryOrder order, uint64_t time);
void handoffs_read_flag(Handoffs *handoffs, uint32_t wave, Address flag, MemoryOrder order);
void handoffs_write_flag(Handoffs *handoffs, uint32_t wave, Address flag, MemoryOrder order,
                         uint64_t time);
// The barrier takes what the wave has released so far.
void handoffs_signal(Handoffs *handoffs, uint32_t wave);
void handoffs_barrier(Handoffs *handoffs, uint64_t time);

// Whether a barrier orders an access of this workgroup before all that `wave` does from now on.
bool handoffs_barrier_orders(const Handoffs *handoffs, uint64_t time, uint32_t other,
                             uint32_t wave);

// Whether flags do.
bool handoffs_have_ordered(Handoffs *handoffs, Moment earlier, uint32_t wave);

// Whether they would after an acquire fence of the widest scope.
bool handoffs_would_order(Handoffs *handoffs, Moment earlier, uint32_t wave);

#endif
