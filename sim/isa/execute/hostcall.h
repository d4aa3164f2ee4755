// The host's side of HIP's printf and assert. The device library fills a packet in a buffer that
// a hidden argument points to, and rings a doorbell. Serving that needs no symbol, so it holds for
// stripped and inlined code. Each wave has a buffer of its own, which no observer sees.
#ifndef SIM_ISA_EXECUTE_HOSTCALL_H
#define SIM_ISA_EXECUTE_HOSTCALL_H

#include "sim/isa/execute/lane_access.h"

// Whether the host serves an access to `size` bytes from `start` on.
bool hostcall_covers(const LaneAccessRequest *request, unsigned start, unsigned size);

// Reads or writes up to eight such bytes. False if the run has ended.
bool hostcall_access(const LaneAccessRequest *request, unsigned start, unsigned size, bool writes,
                     uint64_t *bits);

void hostcall_free(Hostcall *hostcall);

#endif
