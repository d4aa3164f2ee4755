// Machine code as a debugger sees it: a function's instructions, and a wave's registers.
//
// A run gives an observer's `value` each instruction after it ran. The sample has no elements, and
// its mask is EXEC as it was before.
#ifndef SIM_ISA_INSPECT_H
#define SIM_ISA_INSPECT_H

#include "sim/isa/program.h"

// Registers in a row, as an operand names them. None if `count` is 0.
typedef struct {
    OperandKind kind; // OPERAND_SGPR, OPERAND_VGPR or OPERAND_AGPR
    uint8_t count;
    uint16_t first;
} RegisterRange;

// Reads "v3", "s[4:5]", "vcc" and the like. Fails if the code has no such register.
bool register_range_parse(const MachineCode *code, const char *text, RegisterRange *range,
                          GError **error);
// Free with g_free.
char *register_range_name(RegisterRange range);

static inline bool same_registers(RegisterRange a, RegisterRange b)
{
    return a.kind == b.kind && a.first == b.first && a.count == b.count;
}

static inline bool register_ranges_overlap(RegisterRange a, RegisterRange b)
{
    return a.kind == b.kind && a.first < b.first + b.count && b.first < a.first + a.count;
}

// Whether it is vcc or exec.
bool register_range_is_mask(RegisterRange range);

// Word number `word` of a range, during a callback. A scalar is the same in all lanes.
uint32_t machine_register_word(const Wave *wave, RegisterRange range, unsigned word, unsigned lane);

typedef enum __attribute__((packed)) {
    FLOW_ON,
    FLOW_BRANCH, // to its target, or on
    FLOW_JUMP,   // to its target
    FLOW_CALL,
    FLOW_LEAVE, // it ends the wave, or jumps through a register
} StatementFlow;

enum { MAX_NAMED_REGISTERS = 2 * MAX_ASM_OPERANDS };

// What an instruction's text says of it.
typedef struct {
    Site site;
    uint32_t offset, target; // in its function
    StatementFlow flow;
    RegisterRange reads[MAX_NAMED_REGISTERS], writes[MAX_NAMED_REGISTERS];
    uint8_t read_count, write_count;
    RegisterRange result;   // the first that it writes, or the data that it stores
    ScalarKind result_kind; // KIND_INTEGER unless its name says otherwise
    bool gives_mask;        // `result` has a bit for each lane
    bool enables_all_lanes; // for whole-wave mode
} MachineStatement;

bool statement_writes(const MachineStatement *statement, RegisterRange registers);

// The MachineStatements of the function around an instruction, in the order of their addresses. The
// code owns *name.
GArray *machine_list_function(Site inside, const char **name);

#endif
