// Dominator and post-dominator trees. The function owns them.
#ifndef IR_DOMINATORS_H
#define IR_DOMINATORS_H

#include "ir/function.h"

typedef struct IrDominators IrDominators;

const IrDominators *ir_dominators(const IrFunction *function);

// Every block without a successor is a root. Blocks that reach none are not in the tree.
const IrDominators *ir_post_dominators(const IrFunction *function);

// Whether a block is in the tree. For dominators: whether the entry reaches it.
bool ir_dominators_contain(const IrDominators *tree, const IrBlock *block);

// A block dominates itself. False if either block is not in the tree. Constant time.
bool ir_dominates(const IrDominators *tree, const IrBlock *above, const IrBlock *below);

// NULL for a root and for a block that is not in the tree.
IrBlock *ir_immediate_dominator(const IrDominators *tree, const IrBlock *block);

void ir_dominators_free(IrDominators *tree);

#endif
