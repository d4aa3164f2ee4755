// The operands of generated instructions, and the constants that compilers treat specially.
#ifndef ANALYSIS_FUZZ_GENERATOR_TERMS_H
#define ANALYSIS_FUZZ_GENERATOR_TERMS_H

#include "analysis/fuzz/generator/random.h"
#include "analysis/fuzz/generator/types.h"

typedef enum __attribute__((packed)) { TERM_CONSTANT, TERM_NODE, TERM_UNDEF, TERM_POISON } TermKind;

// How the elements of a constant vector follow from its value.
typedef enum __attribute__((packed)) {
    ELEMENTS_EQUAL,
    ELEMENTS_DRAWN, // the value is their seed
    ELEMENTS_BYTES, // each is one of its bytes
} TermElements;

typedef struct {
    TermKind kind;
    TermElements elements;
    uint8_t from; // in a phi, the predecessor; it is ignored once that edge is gone
    FuzzType type;
    union {
        int64_t value; // an integer, or the node's number
        double real;
    };
} Term;

// What a step gives that could not be taken.
#define NO_TERM ((Term){0})

static inline Term real_term(FuzzType type, double real)
{
    return (Term){.type = type, .real = real};
}

// Of any type; a pointer is null, and a record zero.
static inline Term constant_term(FuzzType type, int64_t value)
{
    return type_is_real(type) ? real_term(type, (double)value)
                              : (Term){.type = type, .value = value};
}

static inline Term word(int32_t value)
{
    return constant_term(TYPE_I32, value);
}

// A small number, a mask, or one at an edge of the type or of what an instruction can encode.
Term term_draw_constant(Random *random, FuzzType type);

// A run of ones, or its complement.
Term term_draw_mask(Random *random, FuzzType type);

// Each of its bytes is all zeros or all ones.
Term term_draw_byte_mask(Random *random, FuzzType type);

// Anything but a node, without its type.
void term_print_constant(GString *text, Term term);

#endif
