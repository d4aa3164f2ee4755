// A decoded instruction: what to do, with its operands resolved.
#ifndef SIM_ISA_MACHINE_INSTRUCTION_H
#define SIM_ISA_MACHINE_INSTRUCTION_H

#include "sim/isa/decode/statement.h"
#include "sim/isa/machine/alu.h"
#include "sim/matrix/matrix.h"
#include "sim/runtime/observer.h"

typedef struct MachineCode MachineCode;

// A scalar of up to 64 bits: two registers and a constant, ORed together. What it lacks is
// SGPR_ZERO in a source and SGPR_DISCARD in a destination, so that neither needs a branch.
typedef struct {
    uint64_t constant;
    uint8_t low, high;
} ScalarOperand;

// Vector registers are numbered through the VGPRs and then the AGPRs.
enum { NO_VECTOR = UINT16_MAX };

typedef struct {
    ScalarOperand in[2], out, old; // `old` reads what `out` writes
    ScalarOperand copy;            // of the second operand or the result, with those of exec
    bool copies_operand, copies_result;
    bool is_wide, gives_pair; // its sources, and its result, have 64 bits
    bool indexes_result;      // M0 is added to that register, and not to the source
    unsigned predicate;       // of a comparison, as compare_floats takes it
} ScalarOperation;

// One operand of a lane function, and the steps that lead to it, in their order.
typedef struct {
    ScalarOperand scalar;
    uint16_t vector; // or NO_VECTOR
    uint8_t words;
    uint8_t shift, width; // of the field that is taken from the word
    uint8_t pair_shift;   // with `is_pair`: where the field for the upper half lies
    bool is_pair, extends_sign;
    bool widens;          // it is a half, and becomes a float
    uint32_t clear, flip; // bits of its last word: abs and neg
} AluSource;

typedef enum __attribute__((packed)) { REST_ZERO, REST_SIGN, REST_KEPT } FieldRest;

typedef struct {
    ScalarOperand scalar; // where `vector` is NO_VECTOR
    uint16_t vector;
    uint8_t words;        // 0 if the result is a mask
    uint8_t shift, width; // of the field that is written
    FieldRest rest;       // what becomes of the other bits
    bool narrows;         // the float becomes a half
} AluDestination;

// One use of a lane function. A packed instruction, a swap and a VOPD pair have two.
typedef struct {
    LaneFunction *function;
    const AluRow *row;
    const Operation *shared; // that the row names
    AluSource in[MAX_ALU_SOURCES];
    unsigned source_count;
    AluDestination out;
    ScalarOperand mask_in, mask_out;
    bool has_mask_out, writes_exec, clamps;
    int8_t scale; // omod, as a power of two
    uint32_t parameter;
} AluStep;

typedef enum __attribute__((packed)) { DPP_NONE, DPP_ROWS, DPP_EIGHT } DppKind;

typedef struct {
    DppKind kind;
    bool fetches_inactive, gives_zero;
    uint8_t row_mask, bank_mask;
    uint32_t control;
} DppControl;

// The operands that M0 is added to, as s_set_gpr_idx_on numbers them.
enum { INDEXES_SOURCE = 1, INDEXES_DESTINATION = 8 };

typedef struct {
    AluStep steps[2];
    unsigned step_count;
    uint32_t mode_bits; // those of MODE that the plain handler needs as in PLAIN_MODE
    DppControl dpp;
    uint8_t indexed;
} AluOperation;

// Moves values between lanes, or between a lane and an SGPR.
typedef struct {
    AluSource in[MAX_ALU_SOURCES];
    AluDestination out;
    uint32_t immediate;
    bool fetches_inactive, gives_zero;
} LaneOperation;

typedef struct {
    const MatrixForm *form;
    AluSource in[MATRIX_OPERAND_COUNT]; // each of all its words
    uint16_t out;
} MatrixOperation;

// slope * weight + start, of which the first and the last may be terms of an attribute, or lie in
// another lane of the quad.
typedef struct {
    AluSource in[MAX_ALU_SOURCES];
    int8_t terms[MAX_ALU_SOURCES];      // a PlaneTerm, or -1
    int8_t quad_lanes[MAX_ALU_SOURCES]; // or -1 for the lane's own
    AluDestination out;
    uint8_t attribute, channel;
    bool clamps;
    int8_t scale; // as in AluStep
} Interpolation;

typedef struct {
    uint64_t addresses[2]; // of the variables, by ExportPart
    uint16_t vectors[4];   // by channel; NO_VECTOR if it is not enabled
    bool is_compressed, has_row;
    uint8_t flags;
} Export;

// The new contents of memory, from the old and the two data operands.
typedef struct AtomicRow AtomicRow;

// What moves between memory and registers.
typedef struct {
    AccessKind kind;
    MemoryOrder order;
    uint8_t bytes;
    bool extends_sign;
    bool is_half;    // it uses one half of its register
    uint8_t shift;   // to that half
    uint16_t result; // or NO_VECTOR
    uint16_t data[2];
    const AtomicRow *atomic;
    const Operation *combine; // that the atomic names
} Transfer;

// What a load of one or two bytes leaves in a register that held `old`.
static inline uint32_t transfer_place(const Transfer *transfer, uint32_t bits, uint32_t old)
{
    bits = transfer->extends_sign ? (uint32_t)sign_extend(bits, 8 * transfer->bytes) : bits;
    return transfer->is_half
               ? (bits & 0xffff) << transfer->shift | (old & 0xffff0000U >> transfer->shift)
               : bits;
}

// An address is the sum of a vector of one or two words, two scalars and an offset.
typedef struct {
    Transfer transfer;
    AddressSpace space;
    uint16_t vector, index; // or NO_VECTOR
    uint8_t vector_words;
    bool adds_lane;
    ScalarOperand base, scalar_offset;
    uint8_t resource; // its first SGPR
    int32_t offsets[2];
    uint8_t transposed_bits; // of the items that ds_read_*_tr moves between lanes
    Execute *load;           // the first half of a load to LDS
} MemoryOperation;

// Scalar registers, or vector ones from VECTOR_SPAN on.
enum { VECTOR_SPAN = 256, MAX_SPANS = 10 };

typedef struct {
    uint16_t first;
    uint8_t count;
    RegisterHalf half;
} RegisterSpan;

// A bit for each register's number modulo 64, so that most spans are quickly told apart.
typedef struct {
    uint64_t scalars, vectors;
} RegisterFilter;

typedef enum __attribute__((packed)) {
    COUNTER_VECTOR = 1, // vmcnt or loadcnt
    COUNTER_LOCAL = 2,  // the part of lgkmcnt that is dscnt on gfx12
    COUNTER_SCALAR = 4, // and that which is kmcnt
} WaitCounter;

typedef struct {
    uint8_t most[COUNTER_SCALAR + 1]; // operations that may stay outstanding, by WaitCounter
} WaitLimits;

// Some bits of a hardware register, and the operand that they come from or go to.
enum { FIELD_OF_MODE = SGPR_COUNT, FIELD_OF_APERTURES };

typedef struct {
    ScalarOperand operand;
    unsigned word; // a scalar register, or one of the two above
    unsigned shift, width;
} RegisterField;

struct Instruction {
    Execute *execute; // set last, since other threads may be looking
    const Instruction *next;
    RegisterFilter filter; // of `spans`
    union {
        ScalarOperation scalar;
        AluOperation alu;
        LaneOperation lane;
        MatrixOperation matrix;
        Interpolation interpolation;
        Export export;
        MemoryOperation memory;
        WaitLimits wait;
        RegisterField field;
    };
    const Instruction *target;     // of a branch
    uint32_t immediate;            // the 16 bits in its first word
    const char *obstacle;          // why it cannot run, where that is not obvious
    RegisterSpan spans[MAX_SPANS]; // all that it reads or writes, but `loaded`
    unsigned span_count;
    RegisterSpan loaded; // what it writes later; it has no registers if there is nothing
    RegisterFilter loaded_filter;
    uint8_t access;   // an AccessKind: what it does to memory; or 0
    uint8_t counters; // a set of WaitCounter: those that count it
    MachineCode *code;
    uint64_t address;
    unsigned size;
    const char *text;
};

#endif
