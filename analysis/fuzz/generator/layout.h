// Random control flow that ends.
//
// Blocks are numbered so that forward edges reach them all. The target of a backward edge is a
// *head*, and counts its visits since a lower block last ran. Every way back to a head passes a
// *guard*, which takes its safe edge once that count reaches a limit. So no block can be the lowest
// of those that run for ever, even in an irreducible cycle.
#ifndef ANALYSIS_FUZZ_GENERATOR_LAYOUT_H
#define ANALYSIS_FUZZ_GENERATOR_LAYOUT_H

#include "analysis/fuzz/generator/graph.h"
#include "analysis/fuzz/generator/random.h"

enum { MAX_PREDECESSORS = 8 };

typedef struct {
    uint8_t head; // 0 if the block guards nothing
    uint8_t safe; // the position of the safe edge; 0 in a switch
} Guard;

typedef struct {
    Graph graph;
    BlockSet heads;
    Guard guards[MAX_BLOCKS];
} BlockLayout;

// Uses no trait of control flow beyond `allowed`. A `structured` layout is in structurizecfg's
// form.
void layout_make(BlockLayout *layout, Random *random, FuzzTraits allowed, bool structured,
                 unsigned size);

#endif
