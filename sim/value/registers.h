// Registers: one scalar element for all lanes, laid out for vector instructions.
//
// i1 is a bit mask. Other types are zero-extended to 4, 8 or 16 bytes a lane. Marks are rare, so a
// register holds only the mask of its marked lanes; their details lie in two shadows of the frame.
#ifndef SIM_VALUE_REGISTERS_H
#define SIM_VALUE_REGISTERS_H

#include "sim/value/lane.h"

#include <glib.h>

enum { VECTOR_BYTES = 32 };

typedef struct {
    uint32_t offset; // in the frame; a virtual register's number until registers are assigned
    ScalarType type; // width 0 stands for no register
} Reg;

// The registers of one value.
typedef struct {
    Reg *regs;
    uint32_t count;
} RegisterList;

typedef struct {
    Mask marked;
    Mask truth; // the value of an i1
    // VECTOR_BYTES; or 0 if all lanes were seen to be equal and only the first vector is stored.
    // No lane is marked then. An i1 does not use this.
    uint32_t step;
    uint32_t shadow; // the distance to the undef bits, and from those to the marks
    _Alignas(VECTOR_BYTES) uint8_t lanes[];
} Register;

// Bytes per lane; 0 for a mask.
static inline unsigned lane_bytes(ScalarType type)
{
    return type.width == 1 ? 0 : type.width <= 32 ? 4 : type.width <= 64 ? 8 : 16;
}

// The room a register takes in the frame. An unmarked constant needs only one vector.
static inline uint32_t register_bytes(ScalarType type, bool one_vector)
{
    return sizeof(Register) +
           (one_vector || !lane_bytes(type) ? VECTOR_BYTES : lane_bytes(type) * MAX_LANES);
}

static inline Register *register_at(uint8_t *frame, Reg reg)
{
    return (Register *)(frame + reg.offset);
}

static inline uint8_t *register_undefined_bits(const Register *owner)
{
    return (uint8_t *)owner->lanes + owner->shadow;
}

static inline Marks *register_marks(const Register *owner)
{
    return (Marks *)owner + 2 * (size_t)owner->shadow;
}

// A register outside any frame, which therefore cannot hold marks. Free with g_aligned_free.
static inline Register *register_new(ScalarType type)
{
    return g_aligned_alloc0(1, register_bytes(type, false), VECTOR_BYTES);
}

Lane register_read(const Register *source, ScalarType type, unsigned lane);
void register_write(Register *target, ScalarType type, unsigned lane, Lane value);

// Gives all lanes one unmarked value.
void register_broadcast(Register *target, ScalarType type, Word bits);

// Stores all lanes of a register that has only its first vector.
void register_spread(Register *target, ScalarType type);

// Gives `lanes` one value. The other lanes keep theirs only if `keep`.
void register_fill(Register *target, ScalarType type, Mask lanes, bool keep, Lane value);
void register_copy(Register *target, const Register *source, ScalarType type, Mask lanes,
                   bool keep);

// Whether `lanes` are equal and unmarked.
bool register_is_uniform(const Register *source, ScalarType type, Mask lanes);

// True only if `lanes` are equal and unmarked, without comparing them.
static inline bool register_is_plainly_uniform(const Register *source, ScalarType type, Mask lanes)
{
    if (type.width != 1)
        return !source->step;
    Mask truth = source->truth & lanes;
    return !(source->marked & lanes) && (!truth || truth == lanes);
}

#endif
