// The fuzzer's model of a test case: an entry function and what it calls, in SSA form. It is plain
// data, so the shrinker copies and edits it cheaply, and it prints as text that every opt reads.
//
// Nothing is ever deleted and numbers never change. What is printed is what is *live*: reachable
// blocks, and in them the effects and the values that those and the terminators need.
#ifndef ANALYSIS_FUZZ_GENERATOR_KERNEL_H
#define ANALYSIS_FUZZ_GENERATOR_KERNEL_H

#include "analysis/fuzz/generator/layout.h"
#include "analysis/fuzz/generator/recipes.h"
#include "analysis/fuzz/generator/terms.h"
#include "ir/target.h"

enum { MAX_ROUTINES = 4, MAX_NODES = 2048 };

// Each work-item has a slot of cells of eight bytes. The first few are a *place*, which the kernel
// reads and writes; the others only take results.
enum { SLOT_CELLS = 32, CELL_BYTES = 8, PLACE_BYTES = 32 };

typedef enum { NODE_INSTRUCTION, NODE_ARGUMENT, NODE_PHI, NODE_CALL } NodeKind;

// In a block the phis come first, and the other nodes in the order of their numbers.
typedef struct {
    NodeKind kind;
    const Recipe *recipe;
    const char *name;     // if not NULL, used instead of a numbered one
    const char *modifier; // such as "nsw" or "fast", or NULL
    FuzzTraits traits;    // beyond those of its recipe and its types
    FuzzType type;
    uint8_t block, callee, operand_count;
    bool removed;
    bool inreg;
    bool pinned; // it keeps work-items from racing, so the shrinker leaves it as it is
    bool basic;  // the shrinker tries it in the place of other values
    Term operands[MAX_PREDECESSORS];
} FuzzNode;

// A buffer is invented as an array of one type, so each float format has its own.
typedef enum {
    INPUT_INTEGERS,
    INPUT_HALVES,
    INPUT_BFLOATS,
    INPUT_FLOATS,
    INPUT_DOUBLES,
    INPUT_KINDS
} InputKind;

typedef struct {
    Convention convention;
    FuzzType result;
    bool sourceless; // it has nodivergencesource
    unsigned slot;   // the node that points to the work-item's own memory
    unsigned lane;   // one that differs between lanes
    // By InputKind: the argument that points to such numbers, which nothing writes; or 0.
    uint8_t inputs[INPUT_KINDS];
    Graph graph;
    Term ends[MAX_BLOCKS]; // the condition or returned value, if the block has one
    GArray *nodes;         // FuzzNode; the arguments come first
} Routine;

typedef struct {
    const char *name;
    unsigned gfx, generation;
    unsigned llvm; // the first major version that knows it
} Gpu;

// What holds for all functions of a kernel.
typedef enum {
    KERNEL_HAS_TOKENS,    // each convergent call has one, unless a cycle is irreducible
    KERNEL_HAS_FEW_VGPRS, // so that it spills
    KERNEL_FLUSHES,       // subnormal floats
    KERNEL_PRELOADS,      // its arguments into SGPRs
    KERNEL_OPTIONS,
} KernelOption;

typedef struct {
    Routine routines[MAX_ROUTINES]; // each calls only earlier ones
    unsigned routine_count, entry;
    Gpu gpu;
    unsigned wave_size;
    uint32_t required_size[2]; // reqd_work_group_size, or zeros
    bool options[KERNEL_OPTIONS];
    bool trimmed; // unused arguments are left out, which changes invented inputs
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

static inline Term node_term(const Routine *routine, unsigned number)
{
    return (Term){TERM_NODE, .type = node_at(routine, number)->type, .value = number};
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

// A store of any data to a pointer that is aligned to a cell. Its block is yet to be set.
FuzzNode node_for_store(Term value, Term pointer);

// A load from the input buffer for a type, of other numbers for each `cell` below 16, and with
// `varies` for each lane. It has no recipe if the routine lacks that buffer or the type is not
// one of memory.
FuzzNode node_for_input(const Routine *routine, FuzzType type, bool varies, unsigned cell);

// Whether its calls take convergence tokens.
bool node_is_convergent(const FuzzNode *node);

// Whether KERNEL_HAS_TOKENS holds for a routine.
bool routine_has_tokens(const FuzzKernel *kernel, const Liveness *live, unsigned index);

FuzzKernel *kernel_copy(const FuzzKernel *kernel);
void kernel_free(FuzzKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FuzzKernel, kernel_free)

// An array that frees its kernels.
GPtrArray *kernel_list_new(void);

void kernel_liveness(const FuzzKernel *kernel, Liveness *live);
// The same, but `instructions` and `weight` are left incomplete.
void kernel_mark_live(const FuzzKernel *kernel, Liveness *live);

FuzzTraits kernel_traits(const FuzzKernel *kernel);
FuzzTraits kernel_live_traits(const FuzzKernel *kernel, const Liveness *live);

// print.c: a module of these kernels. A lone one is @k, and several are @k0, @k1 and so on; their
// callees add ".f0" and the like. Free with g_free.
char *kernels_print(FuzzKernel *const *kernels, unsigned count);
// The same. It also sets the traits of each, unless `traits` is NULL.
char *kernels_print_with_traits(FuzzKernel *const *kernels, unsigned count, FuzzTraits *traits);

// The position of the kernel that a function of that module belongs to.
unsigned kernel_of_function(const char *name);

#endif
