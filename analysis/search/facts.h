// What the code of a kernel suggests about the inputs that it is meant for.
#ifndef ANALYSIS_SEARCH_FACTS_H
#define ANALYSIS_SEARCH_FACTS_H

#include "sim/llvm/program.h"

typedef struct {
    uint32_t size[3];
} BlockShape;

typedef struct {
    bool uses_ids;             // of work-items or workgroups, or the sizes of the launch
    bool uses_grid;            // the ids of workgroups, or those sizes
    unsigned dimensions;       // the highest that an id is asked for, from 1
    unsigned block_dimensions; // the same without the ids of workgroups
    bool has_loop, has_floats;
    bool has_variable_index; // an address is computed from data
    bool tests_null,
        tells_spaces;  // it compares a pointer with null; it casts one, or asks for its space
    bool stops_poison; // it has a select or a freeze, or the change adds a noundef
    GArray *shapes;    // BlockShape: workgroups that the kernel allows, the likeliest first
    GArray *constants; // Number
} SearchFacts;

// `second` is the same kernel after a change, or NULL.
SearchFacts kernel_facts_of(const Program *first, const Program *second);
void kernel_facts_clear(SearchFacts *facts);

#endif
