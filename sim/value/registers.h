// Registers: one scalar element for all lanes, laid out for vector instructions.
//
// i1 is a bit mask. Other types are zero-extended to 4, 8 or 16 bytes a lane. Marks are rare, so a
// register holds only the mask of its marked lanes; their details lie in two shadows of the frame.
#ifndef SIM_VALUE_REGISTERS_H
#define SIM_VALUE_REGISTERS_H

#include "sim/value/lane.h"

#include <glib.h>

enum { VECTOR_BYTES = 64, LEAST_VECTOR_BYTES = 16 }; // of the widest and the narrowest engine

typedef struct {
    uint32_t offset; // in the frame; a virtual register's number until registers are assigned
    ScalarType type; // width 0 stands for no register
} Reg;

// The registers of one value.
typedef struct {
    Reg *regs;
    uint32_t count;
} RegisterList;

typedef uint64_t LanePair __attribute__((vector_size(LEAST_VECTOR_BYTES), may_alias));

// What has been seen of a register's lanes. Only in FORM_LANES can one be marked. An i1 has no
// form.
typedef enum {
    FORM_UNIFORM,     // all are equal, and only the first vector of the running engine is stored
    FORM_LANES,       // nothing
    FORM_LINEAR,      // they lie on `line`
    FORM_LINEAR_ONLY, // the same, and they are not stored
} RegisterForm;

// Lane i holds first + i * stride, which in no lane reaches the sign bit. Ids give such values.
typedef struct {
    uint64_t first, stride;
} LaneLine;

typedef struct {
    Mask marked;
    Mask truth; // the value of an i1
    RegisterForm form;
    uint32_t shadow; // the distance to the undef bits, and from those to the marks
    LaneLine line;
    _Alignas(VECTOR_BYTES) uint8_t lanes[];
} Register;

static inline bool register_varies(const Register *source)
{
    return source->form != FORM_UNIFORM;
}

static inline bool register_is_linear(const Register *source)
{
    return source->form >= FORM_LINEAR;
}

static inline uint64_t lane_line_at(LaneLine line, unsigned lane)
{
    return line.first + lane * line.stride;
}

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
static inline void register_broadcast(Register *target, ScalarType type, Word bits)
{
    unsigned bytes = lane_bytes(type);
    target->marked = 0;
    target->form = FORM_UNIFORM;
    target->truth = bits & 1 ? ~(Mask)0 : 0;
    uint64_t low = bytes == 4 ? (uint32_t)bits * UINT64_C(0x100000001) : (uint64_t)bits;
    uint64_t high = bytes == 16 ? bits >> 64 : low;
    for (unsigned i = 0; i < VECTOR_BYTES / sizeof(LanePair); i++)
        ((LanePair *)target->lanes)[i] = (LanePair){low, high};
}

// Stores the lanes of a register in FORM_LINEAR_ONLY, which is then in FORM_LINEAR.
void register_store_line(Register *target, ScalarType type);

// Brings a register into FORM_LANES, so that single lanes can be written.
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
        return !register_varies(source);
    Mask truth = source->truth & lanes;
    return !(source->marked & lanes) && (!truth || truth == lanes);
}

#endif
