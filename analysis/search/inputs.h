// The inputs that a search tries: some that are planned from the code, and mutations of good ones.
#ifndef ANALYSIS_SEARCH_INPUTS_H
#define ANALYSIS_SEARCH_INPUTS_H

#include "analysis/search/coverage.h"
#include "analysis/search/facts.h"

// What may be varied.
typedef struct {
    const Signature *signature;
    const LaunchRequest *request;
    SearchFacts facts;
    bool compares_memory; // so shared buffers and far indices are worth trying
    uint64_t state;       // of the random choices
} InputSpace;

// plan.c: appends InputId.
void plan_inputs(const InputSpace *space, uint64_t seed, GArray *inputs);

// Makes the launch one work-item, whose order cannot matter. False if that is not allowed.
bool input_make_single(const InputSpace *space, InputId *input);

// Whether a parameter is an invented integer that is the same for all work-items.
bool is_size_parameter(const InputSpace *space, uint32_t argument);
void input_set_sizes(const InputSpace *space, InputId *input, int64_t value);

// These do nothing where the user has decided, or the kernel does not allow it.
void input_set_block(const InputSpace *space, InputId *input, const uint32_t block[3]);
void input_set_grid(const InputSpace *space, InputId *input,
                    uint32_t count); // in each dimension used
void input_set_values(const InputSpace *space, InputId *input, uint32_t argument,
                      ValuePattern pattern, Number number);

// mutate.c. `launch` is that of the input, which is changed in one to three ways.
void mutate_input(InputSpace *space, const Launch *launch, InputId *input);

// The same in one way, which is meant to close a gap that its run showed.
void mutate_towards(InputSpace *space, const Launch *launch, const Gap *gap, InputId *input);

static inline uint64_t space_draw(InputSpace *space, uint64_t count)
{
    space->state = stir(space->state, 0);
    return space->state % count;
}

#endif
