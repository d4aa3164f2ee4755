// Operations whose result in a lane depends only on that lane's operands.
//
// Each has one row in a table beside its meaning: integer.c, floating.c and cast.c, and amdgcn.c,
// packed.c, conversions.c and steps.c for the GPU's own. An intrinsic is modelled by adding a row
// under its name. The engine splits vectors, and repeats a scalar operand for each element.
#ifndef SIM_VALUE_OPERATION_H
#define SIM_VALUE_OPERATION_H

#include "sim/value/floats.h"
#include "sim/value/operation_ids.h"

#include <glib.h>
#include <string.h>

enum { MAX_LANEWISE_OPERANDS = 4 };

typedef enum {
    FLAG_NO_UNSIGNED_WRAP = 1 << 0,
    FLAG_NO_SIGNED_WRAP = 1 << 1, // also a GEP's nusw
    FLAG_EXACT = 1 << 2,
    FLAG_DISJOINT = 1 << 3,
    FLAG_NON_NEGATIVE = 1 << 4,
    FLAG_SAME_SIGN = 1 << 5,
    FLAG_IN_BOUNDS = 1 << 6,
    FLAG_NO_NANS = 1 << 7,
    FLAG_NO_INFINITIES = 1 << 8,
    FLAG_RELAXED = 1 << 9, // it may round otherwise: contract or !fpmath, and with FLAG_LOOSE
    FLAG_LOOSE = 1 << 10,  // reassoc, arcp or afn
    FLAG_NO_SIGNED_ZEROS = 1 << 11,
    FLAG_FIXED = 1 << 12,                // no pass sees this code, so its rounding is not open
    FLAG_TRACK_NONDETERMINISM = 1 << 13, // results get MARKS_NONDETERMINISTIC
    // Where subnormals are flushed: of float, and of the other formats.
    FLAG_FLUSH_SINGLE_INPUTS = 1 << 14,
    FLAG_FLUSH_SINGLE_RESULTS = 1 << 15,
    FLAG_FLUSH_OTHER_INPUTS = 1 << 16,
    FLAG_FLUSH_OTHER_RESULTS = 1 << 17,
    FLAGS_FLUSH_SINGLE = FLAG_FLUSH_SINGLE_INPUTS | FLAG_FLUSH_SINGLE_RESULTS,
    FLAGS_FLUSH_OTHERS = FLAG_FLUSH_OTHER_INPUTS | FLAG_FLUSH_OTHER_RESULTS,
    FLAGS_OPEN = FLAG_RELAXED | FLAG_NO_SIGNED_ZEROS | FLAG_LOOSE |
                 FLAG_FIXED, // they never change a plain run
} OpFlag;

typedef uint32_t OpFlags; // a set of OpFlag

// Makes the choices that the IR leaves open to a float operation otherwise, to see what rests on
// them. A result that could then be anything becomes undef.
typedef struct {
    uint64_t key;     // picks the choices
    int8_t direction; // 1, or -1 for the opposite ones; 0 for no perturbation
    bool is_wide;     // errors are far larger than any that is allowed
} Perturbation;

// The numbers are those that llvm.amdgcn.icmp takes.
typedef enum {
    INT_EQ = 32,
    INT_NE,
    INT_UGT,
    INT_UGE,
    INT_ULT,
    INT_ULE,
    INT_SGT,
    INT_SGE,
    INT_SLT,
    INT_SLE,
} IntPredicate;

// A float predicate is the set of outcomes for which it holds.
enum { FLOAT_PREDICATE_COUNT = 16 };

// One lane of one op, on its way to a result.
typedef struct {
    Word a, b, c, d; // the operands' bits
    const Lane *in;  // and the operands whole
    unsigned count;
    ScalarType type, source, second; // of the result, of `a` and of `b`
    unsigned width;                  // of `a`
    OpFlags flags;
    uint64_t immediate; // a predicate, a scale, a fifth operand, or the field of a struct result
    unsigned gfx;       // as in GpuTarget
    // The math libraries count on the GPU where IR promises nothing: exp(NaN) converts a NaN to an
    // integer, and fmod takes the exponent of an infinity. This asks for the GPU's result there.
    bool as_on_gpu;
    bool saturates; // MODE.FP16_OVFL is set
    Perturbation perturbation;
    const void *context; // for the meanings that an engine adds
    // What the meaning found:
    Marks marks;
    const char *undefined_behaviour;
    const char *unmodelled; // why it added MARK_UNMODELLED
} Evaluation;

// The result's bits. Those beyond its width are dropped.
typedef Word Meaning(Evaluation *e);

// Refines a result that is wholly marked because an operand is. It arrives with the marks of all
// operands; `own` are those that the meaning added.
typedef Lane MarkRule(const Evaluation *e, Lane result, Marks own);

// The fourth operand of a dot product of integers.
enum { DOT_CLAMPS = 1, DOT_SIGNED_A = 2, DOT_SIGNED_B = 4 };

typedef enum {
    TRAIT_APPROXIMATE = 1 << 0, // a GPU or a pass may round it otherwise
    TRAIT_BITWISE = 1 << 1,     // it works on a float's bits and never flushes subnormals
    TRAIT_DIVIDES = 1 << 2,     // an undefined `b` is undefined behaviour
    TRAIT_CHOOSES = 1 << 3,     // nnan and ninf speak only of its result
    TRAIT_PACKED = 1 << 4,      // a vector operand or result is not split, but taken as one integer
    TRAIT_FLUSHES = 1 << 5,     // it knows no subnormal float, whatever the function's mode
    TRAIT_SIGNS_APART = 1 << 6, // its call has the bits of the fourth operand as three of their own
} OperationTrait;

typedef struct {
    const char *intrinsic; // without type suffixes; NULL if it is none
    Meaning *meaning;
    MarkRule *rule; // NULL: any marked operand marks the whole result
    uint8_t traits;
    OperationId id;
} Operation;

// The tables, each ended by a row without a meaning.
extern const Operation integer_operations[], floating_operations[], cast_operations[],
    amdgcn_operations[], packed_operations[], conversion_operations[], step_operations[];
#define VALUE_OPERATION_TABLES                                                                     \
    integer_operations, cast_operations, floating_operations, amdgcn_operations,                   \
        packed_operations, conversion_operations, step_operations
extern const Operation *const operation_tables[]; // all of them, then NULL

// Whether the name of a row, which may be NULL, is the first `length` characters of `name`.
static inline bool is_named(const char *own, const char *name, size_t length)
{
    return own && strncmp(own, name, length) == 0 && !own[length];
}

// These look through a list of tables that ends with NULL. NULL if there is no such row.
const Operation *operation_find(const Operation *const *tables, const char *intrinsic,
                                size_t length);
const Operation *operation_with_id(const Operation *const *tables, OperationId id);

// Fills in the bits of the operands, whose types are `types`, and returns the result with its
// marks.
Lane operation_evaluate(const Operation *operation, Evaluation *e, const ScalarType *types);

// Applies a binary operation to two values of one type, for atomics and reductions.
Lane operation_combine(const Operation *operation, ScalarType type, OpFlags flags,
                       Perturbation perturbation, Lane a, Lane b);

// A rule for operations that only move the bits of their first `data` operands: undef bits move
// the same way.
Lane operation_move_undefined(const Evaluation *e, Lane result, Meaning *meaning, unsigned data);

// Whether a comparison holds.
bool compare_integers(IntPredicate predicate, Word a, Word b, unsigned width);
bool compare_floats(unsigned predicate, double a, double b);

static inline bool is_equality(IntPredicate predicate)
{
    return predicate == INT_EQ || predicate == INT_NE;
}

static inline Word poison_if(Evaluation *e, bool condition, Word result)
{
    e->marks |= condition ? MARK_POISON : 0;
    return result;
}

static inline Word not_modelled(Evaluation *e, const char *cause)
{
    e->marks |= MARK_UNDEF | MARK_UNMODELLED;
    e->unmodelled = cause;
    return 0;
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
