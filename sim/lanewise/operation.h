// Operations whose result in a lane depends only on that lane's operands.
//
// Each has one row in a table beside its meaning: integer.c, floating.c, cast.c, pointer.c, and
// amdgcn.c, packed.c, steps.c and resource.c for the target's own. An intrinsic is modelled by
// adding a row under its name. Lowering splits vectors, and repeats a scalar operand for each
// element.
#ifndef SIM_LANEWISE_OPERATION_H
#define SIM_LANEWISE_OPERATION_H

#include "sim/floats.h"
#include "sim/machine/code.h"

enum { MAX_LANEWISE_OPERANDS = 4 };

// One lane of one op, on its way to a result.
typedef struct {
    Word a, b, c, d; // the operands' bits
    const Lane *in;  // and the operands whole
    unsigned count;
    ScalarType type, source, second; // of the result, of `a` and of `b`
    unsigned width;                  // of `a`
    uint16_t flags;
    uint64_t immediate; // a predicate, a scale, or the field of a struct result
    const Wave *wave;   // NULL when a constant is folded
    const Program *program;
    // What the meaning found:
    Marks marks;
    const char *undefined_behaviour;
} Evaluation;

// The result's bits. Those beyond its width are dropped.
typedef Word Meaning(Evaluation *e);

// Refines a result that is wholly marked because an operand is. It arrives with the marks of all
// operands; `own` are those that the meaning added.
typedef Lane MarkRule(const Evaluation *e, Lane result, Marks own);

typedef enum {
    TRAIT_APPROXIMATE = 1 << 0, // a GPU or a pass may round it otherwise
    TRAIT_BITWISE = 1 << 1,     // it works on a float's bits and never flushes subnormals
    TRAIT_DIVIDES = 1 << 2,     // an undefined `b` is undefined behaviour
    TRAIT_CHOOSES = 1 << 3,     // nnan and ninf speak only of its result
    TRAIT_PACKED = 1 << 4,      // a vector operand or result is not split, but taken as one integer
} OperationTrait;

typedef struct {
    const char *name; // the opcode or intrinsic; others are for lowering's own use
    Meaning *meaning;
    MarkRule *rule; // NULL: any marked operand marks the whole result
    uint8_t traits;
} Operation;

// NULL if there is none.
const Operation *operation_find(const char *name, size_t length);
const Operation *operation_named(const char *name);

// The tables, each ended by a row without a name.
extern const Operation integer_operations[], floating_operations[], cast_operations[],
    pointer_operations[], amdgcn_operations[], packed_operations[], step_operations[],
    resource_operations[];
extern const Operation *const operation_tables[]; // all of them, then NULL

// All of an op's Evaluation but the bits of its operands.
Evaluation operation_prepare(const Op *op, const Lane *operands, const Wave *wave,
                             const Program *program);

// Evaluates an op on the given operands. Sets *undefined_behaviour to a message, or to NULL.
Lane operation_evaluate(const Op *op, const Lane *operands, const Wave *wave,
                        const Program *program, const char **undefined_behaviour);

// Applies a binary operation to two values of one type, for atomics and reductions.
Lane operation_combine(const Operation *operation, ScalarType type, uint16_t flags, Lane a, Lane b);

// A rule for operations that only move the bits of their first `data` operands: undef bits move
// the same way.
Lane operation_move_undefined(const Evaluation *e, Lane result, Meaning *meaning, unsigned data);

// Whether a comparison with an LLVMIntPredicate or LLVMRealPredicate holds.
bool compare_integers(unsigned predicate, Word a, Word b, unsigned width);
bool compare_floats(unsigned predicate, double a, double b);

// The math libraries count on the GPU where IR promises nothing: exp(NaN) converts a NaN to an
// integer, and fmod takes the exponent of an infinity. A kernel's author gets the GPU's result.
bool gives_what_the_gpu_does(const Evaluation *e);

static inline Word poison_if(Evaluation *e, bool condition, Word result)
{
    e->marks |= condition ? MARK_POISON : 0;
    return result;
}

static inline double float_a(const Evaluation *e)
{
    return float_decode(e->a, e->source);
}

static inline double float_b(const Evaluation *e)
{
    return float_decode(e->b, e->source);
}

static inline double float_c(const Evaluation *e)
{
    return float_decode(e->c, e->source);
}

static inline Word float_result(const Evaluation *e, double value)
{
    return float_encode(value, e->type);
}

// Defines a meaning as an expression in `e`.
#define MEANING(name, expression)                                                                  \
    static Word name(Evaluation *e)                                                                \
    {                                                                                              \
        return expression;                                                                         \
    }

// Defines `meaning`_rule from operation_move_undefined.
#define MOVES_BITS(meaning, data)                                                                  \
    static Lane meaning##_rule(const Evaluation *e, Lane result, G_GNUC_UNUSED Marks own)          \
    {                                                                                              \
        return operation_move_undefined(e, result, meaning, data);                                 \
    }

// Defines a meaning as an expression in the doubles a, b and c, rounded once to the result type.
#define FLOAT_MEANING(name, expression)                                                            \
    static Word name(Evaluation *e)                                                                \
    {                                                                                              \
        G_GNUC_UNUSED const double a = float_a(e), b = float_b(e), c = float_c(e);                 \
        return float_result(e, expression);                                                        \
    }

#endif
