// The fuzzer's model of a test case: an entry function and what it calls, in SSA form. It is plain
// data, so the shrinker copies and edits it cheaply, and it prints as text that every opt reads.
//
// Nothing is ever deleted and numbers never change. What is printed is what is *live*: reachable
// blocks, and in them the effects and the values that those and the terminators need.
#ifndef ANALYSIS_FUZZ_KERNEL_H
#define ANALYSIS_FUZZ_KERNEL_H

#include "analysis/fuzz/layout.h"
#include "analysis/fuzz/recipes.h"
#include "ir/target.h"

enum { MAX_ROUTINES = 4, MAX_NODES = 2048, SLOT_CELLS = 16 };

typedef enum {
    TYPE_VOID,
    TYPE_I1,
    TYPE_I8,
    TYPE_I16,
    TYPE_I32,
    TYPE_I64,
    TYPE_FLOAT,
    TYPE_VECTOR,
    TYPE_PAIR,
    TYPE_GLOBAL_POINTER,
    TYPE_PRIVATE_POINTER,
} FuzzType;

// Whether kernels compute with values of this type, rather than take them apart or load through
// them.
static inline bool is_data_type(FuzzType type)
{
    return type != TYPE_PAIR && type != TYPE_GLOBAL_POINTER && type != TYPE_PRIVATE_POINTER;
}

// In bits; 0 for a type that is no integer.
static inline unsigned integer_width(FuzzType type)
{
    static const uint8_t widths[] = {
        [TYPE_I1] = 1, [TYPE_I8] = 8, [TYPE_I16] = 16, [TYPE_I32] = 32, [TYPE_I64] = 64};
    return type < G_N_ELEMENTS(widths) ? widths[type] : 0;
}

typedef enum { TERM_CONSTANT, TERM_NODE, TERM_UNDEF, TERM_POISON } TermKind;

// An operand.
typedef struct {
    TermKind kind : 8;
    FuzzType type : 8;
    uint8_t from;  // in a phi, the predecessor; it is ignored once that edge is gone
    int32_t value; // the constant, or the node's number
} Term;

typedef enum { NODE_INSTRUCTION, NODE_ARGUMENT, NODE_PHI, NODE_CALL } NodeKind;

// In a block the phis come first, and the other nodes in the order of their numbers.
typedef struct {
    NodeKind kind;
    const Recipe *recipe;
    const char *name; // if not NULL, used instead of a numbered one
    FuzzType type;
    uint8_t block, callee, operand_count;
    bool removed;
    bool inreg;
    bool pinned; // it keeps work-items from racing, so the shrinker leaves it as it is
    bool basic;  // the shrinker tries it in the place of other values
    Term operands[MAX_PREDECESSORS];
} FuzzNode;

typedef struct {
    Convention convention;
    FuzzType result;
    bool sourceless; // it has nodivergencesource
    unsigned slot;   // the node that points to the work-item's own memory
    Graph graph;
    Term ends[MAX_BLOCKS]; // the condition or returned value, if the block has one
    GArray *nodes;         // FuzzNode; the arguments come first
} Routine;

typedef struct {
    const char *name;
    unsigned gfx, generation;
    unsigned llvm; // the first major version that knows it
} Gpu;

typedef struct {
    Routine routines[MAX_ROUTINES]; // each calls only earlier ones
    unsigned routine_count, entry;
    Gpu gpu;
    unsigned wave_size;
    uint32_t required_size[2]; // reqd_work_group_size, or zeros
    bool trimmed;              // unused arguments are left out, which changes invented inputs
} FuzzKernel;

typedef struct {
    bool routines[MAX_ROUTINES];
    Flow flows[MAX_ROUTINES];
    bool nodes[MAX_ROUTINES][MAX_NODES];
    bool valid;            // every definition dominates its uses
    unsigned instructions; // terminators included
    unsigned weight;       // what the shrinker lowers
} Liveness;

static inline FuzzNode *node_at(const Routine *routine, unsigned number)
{
    return &g_array_index(routine->nodes, FuzzNode, number);
}

static inline Term constant_term(FuzzType type, int32_t value)
{
    return (Term){TERM_CONSTANT, type, .value = value};
}

static inline Term node_term(const Routine *routine, unsigned number)
{
    return (Term){TERM_NODE, node_at(routine, number)->type, .value = (int32_t)number};
}

static inline bool has_end(const Routine *routine, unsigned block)
{
    unsigned exits = routine->graph.exits[block].count;
    return exits > 1 || (exits == 0 && routine->result != TYPE_VOID);
}

static inline bool operand_is_live(const Flow *flow, const FuzzNode *node, unsigned operand)
{
    return node->kind != NODE_PHI ||
           has_block(flow->predecessors[node->block], node->operands[operand].from);
}

// A phi's operand for a predecessor, or NULL.
Term *phi_incoming(FuzzNode *phi, unsigned from);

FuzzKernel *kernel_copy(const FuzzKernel *kernel);
void kernel_free(FuzzKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FuzzKernel, kernel_free)

// An array that frees its kernels.
GPtrArray *kernel_list_new(void);

void kernel_liveness(const FuzzKernel *kernel, Liveness *live);
FuzzTraits kernel_traits(const FuzzKernel *kernel);

// print.c: a module of these kernels. A lone one is @k, and several are @k0, @k1 and so on; their
// callees add ".f0" and the like. Free with g_free.
char *kernels_print(FuzzKernel *const *kernels, unsigned count);

// The position of the kernel that a function of that module belongs to.
unsigned kernel_of_function(const char *name);

#endif
