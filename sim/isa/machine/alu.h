// What a vector instruction computes in each lane, apart from how its operands get there.
#ifndef SIM_ISA_MACHINE_ALU_H
#define SIM_ISA_MACHINE_ALU_H

#include "sim/value/operation.h"

enum { MAX_ALU_SOURCES = 3, HALF_WAVE = 32 };

typedef enum __attribute__((packed)) {
    ALU_NONE,
    ALU_MASK, // a result of one bit
    ALU_U16,
    ALU_I16,
    ALU_U32,
    ALU_I32,
    ALU_U64,
    ALU_I64,
    ALU_F16,
    ALU_BF16,
    ALU_F32,
    ALU_F64,
    ALU_F16X2,
    ALU_BF16X2,
} AluType;

typedef enum {
    ALU_CARRIES = 1 << 0,     // it also writes a mask, its second operand
    ALU_TAKES_MASK = 1 << 1,  // it also reads one: its last operand, or else vcc
    ALU_ACCUMULATES = 1 << 2, // its last source is its destination
    ALU_APPROXIMATE = 1 << 3, // the hardware may be off by one in the last place
    ALU_KEEPS_HIGH = 1 << 4,  // on gfx9 too, a 16-bit result leaves the other half alone
    ALU_NEVER_FLUSHES = 1 << 5,
    ALU_ALWAYS_FLUSHES = 1 << 6,
    ALU_DOT = 1 << 7,           // it has the modifiers of a packed instruction
    ALU_REVERSED = 1 << 8,      // the hardware swaps its two sources
    ALU_SLOW = 1 << 9,          // it is computed for the active lanes only
    ALU_SELF_CLAMPS = 1 << 10,  // its lane function sees to the clamp modifier
    ALU_SMALL_FLOATS = 1 << 11, // it converts them, and op_sel picks their field
} AluTrait;

// A bit of LaneWork.parameter.
enum { PARAMETER_CLAMP = DOT_CLAMPS };

typedef struct AluRow AluRow;
typedef struct Instruction Instruction;
typedef struct MachineWave MachineWave;

// Returns the instruction that comes next, or NULL if the wave has ended, waits or has faulted.
typedef const Instruction *Execute(MachineWave *wave, const Instruction *instruction);

// The second word of a 64-bit value lies MAX_LANES words after its first.
typedef struct {
    const uint32_t *in[MAX_ALU_SOURCES];
    unsigned steps[MAX_ALU_SOURCES]; // from lane 0 to lane 32: HALF_WAVE, or 0 for a scalar
    uint32_t *out;                   // only `lanes` are changed
    Mask lanes, mask_in, mask_out;
    uint32_t parameter; // a predicate, a truth table or the bits above
    uint32_t mode;
    unsigned gfx;
    const AluRow *row;
    const Operation *shared;
} LaneWork;

typedef void LaneFunction(LaneWork *w);

struct AluRow {
    const char *names;  // across generations, with spaces between
    const char *suffix; // that follows each of them
    AluType out, in[MAX_ALU_SOURCES];
    uint16_t traits;
    LaneFunction *function;
    LaneFunction *clamped; // with the clamp modifier, if the result is an integer; or NULL
    const char *intrinsic; // whose meaning in sim/value/ it has, or NULL
    Execute *quick;        // as LaneKit.run_plain, for one step with `function`; or NULL
};

static inline ScalarType alu_scalar_type(AluType type)
{
    static const ScalarType types[] = {
        [ALU_NONE] = {KIND_INTEGER, 32},  [ALU_MASK] = {KIND_INTEGER, 1},
        [ALU_U16] = {KIND_INTEGER, 16},   [ALU_I16] = {KIND_INTEGER, 16},
        [ALU_U32] = {KIND_INTEGER, 32},   [ALU_I32] = {KIND_INTEGER, 32},
        [ALU_U64] = {KIND_INTEGER, 64},   [ALU_I64] = {KIND_INTEGER, 64},
        [ALU_F16] = {KIND_HALF, 16},      [ALU_BF16] = {KIND_BFLOAT, 16},
        [ALU_F32] = {KIND_FLOAT, 32},     [ALU_F64] = {KIND_DOUBLE, 64},
        [ALU_F16X2] = {KIND_INTEGER, 32}, [ALU_BF16X2] = {KIND_INTEGER, 32}};
    return types[type];
}

// Whether a predicate holds, which is a set of outcomes as for compare_floats. It has no branch.
#define HOLDS(predicate, equal, greater, less, unordered)                                          \
    ((((predicate) & (equal)) | ((predicate) >> 1 & (greater)) | ((predicate) >> 2 & (less)) |     \
      ((predicate) >> 3 & (unordered))) != 0)

static inline unsigned alu_width(AluType type)
{
    return alu_scalar_type(type).width;
}

#endif
