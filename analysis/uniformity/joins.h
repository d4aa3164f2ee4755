// Where lanes that part at a branch meet again, and which cycles they leave in different rounds.
//
// Each side of the branch is a group of lanes. Groups move along the routes in the order of the
// schedule; a block that two of them reach is a join, and they go on from it as a new group. A
// cycle has a divergent exit if one group waits at its header when another has left it, but not its
// parent. Lanes that part again later are the business of that later branch.
//
// The schedule fixes a header for an irreducible cycle, but a backend may pick another. Where that
// would change which lanes meet, any rounds of the cycle are taken to meet anywhere in it.
#ifndef ANALYSIS_UNIFORMITY_JOINS_H
#define ANALYSIS_UNIFORMITY_JOINS_H

#include "ir/cycles.h"

// The edges over which lanes meet: those from inside a cycle, those from outside it, or all. For
// instance, lanes that enter a reducible cycle never meet lanes that come round to its header.
typedef struct {
    const IrCycle *cycle; // NULL for all edges
    bool from_inside;
} JoinEdges;

// Each event is reported once, with the branch that is to blame.
typedef struct {
    void (*join)(void *context, const IrBlock *block, JoinEdges edges, const IrValue *branch);
    void (*divergent_exit)(void *context, const IrCycle *cycle, const IrValue *branch);
    // Lanes of different rounds can meet in this block of a cycle, and in any other of that cycle.
    void (*mixed_rounds)(void *context, const IrBlock *block, const IrValue *branch);
    void *context;
} JoinEvents;

typedef struct Joins Joins;

Joins *joins_new(const IrFunction *function, JoinEvents events);
void joins_free(Joins *joins);

// Reports what follows from a divergent branch in a reachable block. All calls together take
// near-linear time: once a shared budget is spent, a branch with a long way to go is taken to
// affect every block and cycle up to the next block that all lanes must pass.
void joins_add_branch(Joins *joins, const IrValue *branch);

#endif
