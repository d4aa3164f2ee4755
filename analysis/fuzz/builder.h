// The generator's state while it fills one routine, block by block. Private to the generator.
#ifndef ANALYSIS_FUZZ_BUILDER_H
#define ANALYSIS_FUZZ_BUILDER_H

#include "analysis/fuzz/generate.h"

// What a seed decided for a whole kernel.
typedef struct {
    const FuzzProfile *profile;
    FuzzKernel *kernel;
    Random random;
    FuzzTraits allowed;
    bool structured;
    unsigned varying_branches, varying_values; // in percent
    unsigned density;                          // the most statements in a block
    unsigned cells_used;
} Plan;

// What is known of a value. `varies` follows operands alone and ignores control flow: what that
// does to a value is the very thing to be tested.
typedef struct {
    bool varies;
    bool unsafe; // it may be undef or poison, so it steers nothing
    bool scalar; // it is uniform for certain
    bool hidden; // part of an idiom, and not for others to use
    bool counts; // a loop's counter
    bool used;
} Facts;

typedef struct {
    Plan *plan;
    Random *random;
    Routine *routine;
    FuzzTraits allowed;
    BlockLayout layout;
    Flow flow;
    BlockSet may_cross; // the blocks that may hold cross-lane calls
    unsigned block;
    Facts facts[MAX_NODES];
    // Terms of type void where the routine has none:
    Term lane;    // differs between lanes
    Term slot;    // SLOT_CELLS cells that are this work-item's own; loads read only the first
    Term input;   // memory that nothing writes
    Term totals;  // memory that only atomics touch
    Term private; // an initialised alloca
} FuzzBuilder;

typedef enum {
    WANT_UNIFORM = 0,
    WANT_VARYING = 1 << 0,
    WANT_SAFE = 1 << 1,
} ValueDemand;

// builder.c

Facts fuzz_facts_of(const FuzzBuilder *builder, Term term);
Term fuzz_add_node(FuzzBuilder *builder, const Recipe *recipe, FuzzType type, const Term *operands,
                   unsigned count);

// EMIT(builder, "add", TYPE_I32, a, b). Its operands must not roll random: see random.h.
#define EMIT(builder, name, type, ...)                                                             \
    fuzz_add_node(builder, recipe_named(name), type, (Term[]){__VA_ARGS__},                        \
                  sizeof((Term[]){__VA_ARGS__}) / sizeof(Term))

static inline Term word(int32_t value)
{
    return constant_term(TYPE_I32, value);
}

Term fuzz_hide(FuzzBuilder *builder, Term term);
Term fuzz_random_constant(FuzzBuilder *builder, FuzzType type);
FuzzType fuzz_random_integer_type(FuzzBuilder *builder);
ValueDemand fuzz_random_want(FuzzBuilder *builder);

// A value that is at hand at the end of a block, or else a constant.
Term fuzz_find_value(FuzzBuilder *builder, unsigned block, FuzzType type, ValueDemand want);

// The counter of a loop in or before a block, or else any safe i32.
Term fuzz_find_counter(FuzzBuilder *builder, unsigned block);

// A value for the current block, computed there if none of the type is at hand.
Term fuzz_pick_value(FuzzBuilder *builder, FuzzType type, ValueDemand want);

// A safe i1 that is likely to take both values.
Term fuzz_make_condition(FuzzBuilder *builder, bool varying);

// statements.c

// A safe i32 through readfirstlane, if that may stand in the current block.
Term fuzz_read_first_lane(FuzzBuilder *builder, Term value);

// An operand that is the same in all lanes, whether or not a compiler can tell.
Term fuzz_pick_scalar(FuzzBuilder *builder, FuzzType type);
void fuzz_add_statement(FuzzBuilder *builder);

// Stores a value in the next of the work-item's cells.
void fuzz_add_sink(FuzzBuilder *builder, Term value);

// An integer type with at least `least` bits, and fewer than `limit`.
FuzzType fuzz_integer_type(Random *random, unsigned least, unsigned limit);

#endif
