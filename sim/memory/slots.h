// The slots whose use is fixed. sim/value/address.h says which addresses a slot has.
#ifndef SIM_MEMORY_SLOTS_H
#define SIM_MEMORY_SLOTS_H

#include "sim/value/address.h"

// The objects in these are made afresh for each launch.
typedef enum {
    SLOT_NULL, // in each region; empty but for arguments_place_at_null and absolute LDS addresses
    SLOT_DYNAMIC_LOCAL = 1, // in local memory; the others are in global memory
    SLOT_DISPATCH_PACKET = 1,
    SLOT_KERNEL_ARGUMENTS,
    SLOT_HIDDEN_ARGUMENTS,
    SLOT_SPARE,     // what invented pointers in memory point to
    SLOT_FUNCTIONS, // no object: function i of the module has offset FUNCTION_SPACING * i
    SLOT_RETURNED,  // what the entry function returns, by work-item
} FixedSlot;

#define NULL_MEMORY_NAME "the memory at address 0"

enum { FIRST_FREE_SLOT = 7, FUNCTION_SPACING = 256 };

#endif
