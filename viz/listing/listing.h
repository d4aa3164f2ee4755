// The code of either engine as the views show it: functions, blocks and instructions, each with its
// line in the user's source. A function is listed when a run first comes to it.
#ifndef VIZ_LISTING_LISTING_H
#define VIZ_LISTING_LISTING_H

#include "sim/isa/inspect.h"
#include "sim/llvm/program.h"
#include "viz/source/sense.h"
#include "viz/source/variables.h"

typedef struct VizFunction VizFunction;

// An instruction, or an argument of an IR function.
typedef struct {
    Site site;
    const IrValue *value;              // NULL in machine code
    const MachineStatement *statement; // NULL in IR
    const VizFunction *function;
    const IrBlock *block; // of the function's graph; NULL for an argument
    uint32_t index;       // in the function
    // In the user's file. Inlined code has the line of its call, and code without a position that
    // of its neighbours. It is 0 throughout a function of a header or a library.
    uint32_t line;
    bool has_position;
    bool is_at_stub; // its position is only that of the call of an OpenCL kernel from its stub
} VizInstruction;

typedef struct {
    char *name;
    const VizInstruction *instructions;
    uint32_t count;
    BranchSense sense; // of its last instruction; without source, that of the IR
} VizBlock;

struct VizFunction {
    char *name; // printable
    const IrFunction *graph;
    VizInstruction *instructions;
    uint32_t count;
    VizBlock *blocks; // by the index of the graph's
    bool is_users;    // it has lines

    GArray *statements;
    IrFunction *own_graph;
};

typedef struct {
    const Executable *executable;
    const MachineCode *code;   // NULL for IR
    SourceText *source;        // the user's file; NULL without line tables
    char *why_no_source;       // if it is NULL in spite of them
    DebugVariables *variables; // NULL for machine code, and without source
    const VizFunction *entry;

    SourceFiles *files;
    GPtrArray *functions; // for IR by index, with gaps
    GHashTable *by_site;  // for machine code
} Listing;

Listing *listing_of_ir(const Program *program);
// `position` names the user's file. If it names none, that is where the entry starts.
Listing *listing_of_machine_code(const MachineCode *code, FilePosition position);
void listing_free(Listing *listing);

// A position in the compiled file, or else in the header that holds a function; or none.
FilePosition listing_source_of(const IrFunction *function);

// NULL only for a site that is no instruction, such as the end of a shader.
const VizInstruction *listing_find(Listing *listing, Site site);

// The innermost call in the user's file that leads to where a wave of IR is, or NULL.
const VizInstruction *listing_caller(Listing *listing, const Wave *wave);

static inline const VizBlock *listing_block(const VizInstruction *instruction)
{
    return &instruction->function->blocks[instruction->block ? instruction->block->index : 0];
}

static inline const VizInstruction *block_last(const VizBlock *block)
{
    return &block->instructions[block->count - 1];
}

// The line that an instruction counts for, given what listing_caller said.
static inline uint32_t line_with_caller(const VizInstruction *instruction,
                                        const VizInstruction *caller)
{
    return instruction->line || !caller ? instruction->line : caller->line;
}

// The line at which a variable gets the value that it has after an instruction. The optimizer may
// leave its record beside any other, and then that of the declaration has to do.
uint32_t listing_line_of_variable(const Listing *listing, const DebugVariable *variable,
                                  const VizInstruction *instruction);

// Where an instruction itself stands in the source, which may be in a header.
FilePosition instruction_position(const VizInstruction *instruction);
// Whether that is in the user's file.
bool listing_is_users(const Listing *listing, FilePosition position);

#endif
