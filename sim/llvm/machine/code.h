// Wave code: what lowering makes of a function and the machine executes.
//
// An op works on one scalar element in all active lanes. The ops of a block lie in a row and end
// with a branch, which is followed by the phi copies of its edges.
#ifndef SIM_LLVM_MACHINE_CODE_H
#define SIM_LLVM_MACHINE_CODE_H

#include "ir/target.h"
#include "sim/llvm/describe/site.h"
#include "sim/llvm/machine/options.h"
#include "sim/runtime/engine.h"
#include "sim/value/operation.h"

typedef struct Op Op;

// Executes an op and returns the next, or NULL when the wave ends, waits or faults.
typedef const Op *Handler(Wave *wave, const Op *op);

// Why an op may have to leave lanes of its result as they are. It must if a reason is both in
// Op.keep and in IrWave.keep; otherwise it may write all lanes.
typedef enum {
    KEEP_LEFT = 1,    // the value is used outside its cycle; some lanes are not here
    KEEP_WAITING = 2, // the value is a phi; other lanes have written it or will still read it
    KEEP_OPERAND =
        4, // only in ops: it is also an operand, which the reference may yet have to read
} Keep;

// A set of Keep, and above those a bit for each of the first slots: lanes that wait there will
// still read the register.
typedef uint64_t KeepSet;
enum { KEEP_SLOT_SHIFT = 3, KEEP_SLOT_COUNT = 64 - KEEP_SLOT_SHIFT };

enum { MAX_OPERANDS = 6 };

struct Op {
    Handler *run; // `reference`, or a faster handler that falls back on it
    KeepSet keep;
    Reg result, operands[MAX_OPERANDS];
    uint64_t immediate;
    OpFlags flags;
    uint8_t operand_count;
    bool needs_lanes;   // a reader of the result cannot take it in FORM_LINEAR_ONLY
    uint32_t alignment; // of a memory access
    MemoryOrder order;  // of that, or of a fence
    Handler *reference;
    Handler *inner;       // what `run` calls if it is a linear shortcut, or takes an atomic's lock
    const void *detail;   // depends on the handler: an Operation, a Branch, a message, ...
    RegisterList inputs;  // further operands, of any number
    RegisterList outputs; // further results
    const IrValue *origin;
};

static inline Site op_site(const Op *op)
{
    return ir_site(op->origin);
}

// Lanes wait in slots, and the first slot with lanes runs next. Each block has a slot,
// and one more for each place in it where lanes that tokens kept apart rejoin.
typedef struct {
    const IrBlock *block;  // NULL where lanes that left through llvm.amdgcn.loop are parked
    const IrValue *origin; // of its first op, before any were moved
    uint32_t first_op;
    uint32_t steps;
} CodeSlot;

enum { NO_COPIES = 0, NO_PARKING = 0 };

typedef struct {
    const IrBlock *target;
    uint32_t slot;
    uint32_t parking; // the slot where lanes wait while others take the branch's back edge
    uint32_t copies;  // the first op of the phi copies
    bool to_header;
} BranchEdge;

typedef struct {
    Word value;
    uint32_t edge;
} SwitchCase;

// Edges are distinct and in falling slot order, so that lanes which leave a cycle read its phis
// before the back edge overwrites them.
typedef struct {
    BranchEdge *edges;
    uint32_t edge_count;
    uint32_t true_edge, default_edge; // `default_edge` is also a br's false edge
    SwitchCase *cases;                // in rising order
    uint32_t case_count;
} Branch;

typedef struct {
    Reg reg;
    uint32_t key; // picks its garbage, whatever the layout of the frame
    Lane value;
} Constant;

typedef struct Code {
    const IrFunction *function;
    uint32_t index; // in Program.codes
    Op *ops;
    uint32_t op_count;
    uint32_t invariant_count; // so many ops at the start give the same in all waves of a launch
    CodeSlot *slots;
    uint32_t slot_count;
    RegisterList parameters; // of all arguments, in a row
    GArray *constants;       // Constant
    GArray *registers;       // Reg: each distinct place in the frame
    uint32_t frame_bytes;
    GPtrArray *allocations; // what the ops point to
} Code;

struct Program {
    Executable executable;
    const IrModule *module;
    ProgramOptions options;
    GpuTarget target;
    bool uses_libraries;
    GPtrArray *codes;     // Code; the entry is first
    GHashTable *code_of;  // IrFunction to Code
    GPtrArray *functions; // LLVMValueRef: those whose address is taken, in address order
    GPtrArray *globals;   // LLVMValueRef: that of each of the executable's variables
    GHashTable *variable_of;
    GHashTable *fragments;      // of inline assembly, by mode and text
    uint32_t global_slot_count; // variables lie after the arguments
    uint32_t max_edges;
    Program *observed; // the same with more `events`, once a run has needed that
    bool has_opencl_printf;
    bool has_helpers;         // the entry asks for whole-quad mode
    bool is_tuned;            // it runs on vector handlers, with the shortcuts of linear.h
    bool uses_absolute_local; // it makes a pointer to local memory of a number
};

#endif
