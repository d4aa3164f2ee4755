// The generator's state while it fills one routine, block by block. Private to the generator.
#ifndef ANALYSIS_FUZZ_GENERATOR_BUILDER_H
#define ANALYSIS_FUZZ_GENERATOR_BUILDER_H

#include "analysis/fuzz/generator/generate.h"

enum { PALETTE_TYPES = 6, MAX_PLACES = 8 };

// What a seed decided for a whole kernel.
typedef struct {
    const FuzzProfile *profile;
    FuzzKernel *kernel;
    const uint32_t *block;
    Random random;
    FuzzTraits allowed;
    FuzzTraits stressed;   // those that it is meant to have
    Convention convention; // of its entry
    bool structured;
    bool dense;                                // it is mostly arithmetic, in few blocks
    unsigned varying_branches, varying_values; // in percent
    unsigned density;                          // the most statements in a block
    uint64_t recipe_seed;                      // picks the rows that it prefers
    // The few types that it computes with, so that its values can meet:
    FuzzType integers[PALETTE_TYPES], reals[PALETTE_TYPES];
    unsigned cells_used;
} Plan;

// PLACE_BYTES of initialised memory that no other work-item writes.
typedef struct {
    Term pointer;
    bool is_writable;
    FuzzType element; // the one type that it is accessed with, so that it can become a vector; or 0
} FuzzPlace;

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
    BlockSet spine;     // those that all work-items run once, together
    unsigned block;
    Facts facts[MAX_NODES];
    // NO_TERM where the routine has none:
    Term lane;   // differs between lanes
    Term item;   // the work-item's number in its workgroup
    Term slot;   // see SLOT_CELLS
    Term totals; // memory that only atomics touch
    FuzzPlace places[MAX_PLACES];
    unsigned place_count;
} FuzzBuilder;

typedef enum {
    WANT_UNIFORM = 0,
    WANT_VARYING = 1 << 0,
    WANT_SAFE = 1 << 1,
} ValueDemand;

// builder.c

Facts fuzz_facts_of(const FuzzBuilder *builder, Term term);
Term fuzz_append(FuzzBuilder *builder, FuzzNode node); // to the current block
Term fuzz_add_node(FuzzBuilder *builder, const Recipe *recipe, FuzzType type, const Term *operands,
                   unsigned count);

// EMIT(builder, "add", TYPE_I32, a, b). Its operands must not roll random: see random.h.
#define EMIT(builder, name, type, ...)                                                             \
    fuzz_add_node(builder, recipe_named(name), type, (Term[]){__VA_ARGS__},                        \
                  sizeof((Term[]){__VA_ARGS__}) / sizeof(Term))

Term fuzz_hide(FuzzBuilder *builder, Term term);
Term fuzz_random_constant(FuzzBuilder *builder, FuzzType type);
ValueDemand fuzz_random_want(FuzzBuilder *builder);

// A value that is at hand at the end of a block, or else a constant.
Term fuzz_find_value(FuzzBuilder *builder, unsigned block, FuzzType type, ValueDemand want);

// The counter of a loop in or before a block, or else any safe i32.
Term fuzz_find_counter(FuzzBuilder *builder, unsigned block);

// A value for the current block, computed there if none of the type is at hand.
Term fuzz_pick_value(FuzzBuilder *builder, FuzzType type, ValueDemand want);

// A safe i1 that is likely to take both values.
Term fuzz_make_condition(FuzzBuilder *builder, bool varying);

// A value of one type from an integer.
Term fuzz_convert(FuzzBuilder *builder, Term value, FuzzType type);

// Stores a value in the next of the work-item's cells.
void fuzz_add_sink(FuzzBuilder *builder, Term value);

// plan.c

// Decides all but the kernel's routines. `plan` has its profile, kernel and block.
void plan_make(Plan *plan, uint64_t seed);

// operands.c

// The type that a row's main type stands for this time, or TYPE_VOID if the kernel has no such.
FuzzType fuzz_choose_type(FuzzBuilder *builder, RecipeOperand kind);

// That of an operand or a result, likewise.
FuzzType fuzz_derive_type(FuzzBuilder *builder, RecipeOperand kind, FuzzType main);

// The constant that a kind of operand asks for, or NO_TERM if it asks for none.
Term fuzz_immediate(FuzzBuilder *builder, RecipeOperand kind, FuzzType main, FuzzType result);

// An operand of a kind, for the type that was derived for it; for an index, that of the vector.
Term fuzz_make_operand(FuzzBuilder *builder, RecipeOperand kind, FuzzType type, ValueDemand want);

// An operand that is the same in all lanes, whether or not a compiler can tell.
Term fuzz_pick_scalar(FuzzBuilder *builder, FuzzType type);

// statements.c

// Whether the kernel may have these traits, and in the current block.
bool fuzz_is_allowed(const FuzzBuilder *builder, FuzzTraits traits);

// Whether the compiler and the GPU have what a row needs.
bool fuzz_is_available(const FuzzBuilder *builder, const Recipe *recipe);

// Any available row of this name, or NULL.
const Recipe *fuzz_pick_idiom(FuzzBuilder *builder, const char *name);

// The same as fuzz_add_node, and sometimes with one of the row's flags.
Term fuzz_add_flagged(FuzzBuilder *builder, const Recipe *recipe, FuzzType type,
                      const Term *operands, unsigned count);

// A safe i32 through readfirstlane, if that may stand in the current block.
Term fuzz_read_first_lane(FuzzBuilder *builder, Term value);
void fuzz_add_statement(FuzzBuilder *builder);

// patterns.c: adds one with a trait, or for 0 a plain one. False if there is none.
bool fuzz_add_pattern(FuzzBuilder *builder, FuzzTraits trait);

// memory.c

#define MEMORY_TRAITS                                                                              \
    (WITH(LOAD) | WITH(ATOMIC) | WITH(ALLOCA) | WITH(LOCAL_MEMORY) | WITH(BARRIER) |               \
     WITH(CONSTANT_MEMORY) | WITH(ADDRESS_CAST) | WITH(MEMORY_INTRINSIC) | WITH(BUFFER) |          \
     WITH(FAT_POINTER))

// In the first block: makes the places that the traits ask for.
void fuzz_add_places(FuzzBuilder *builder);

// Before a return: makes results of what they hold.
void fuzz_read_places(FuzzBuilder *builder);

// A statement for one of MEMORY_TRAITS.
void fuzz_add_memory_statement(FuzzBuilder *builder, FuzzTraits trait);

#endif
