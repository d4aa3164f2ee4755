// The types of generated values, each packed into a number so that equal types compare equal.
#ifndef ANALYSIS_FUZZ_GENERATOR_TYPES_H
#define ANALYSIS_FUZZ_GENERATOR_TYPES_H

#include "analysis/fuzz/generator/traits.h"
#include "ir/gpu/target.h"

#include <glib.h>

typedef enum {
    FUZZ_VOID,
    FUZZ_INTEGER,
    FUZZ_IEEE,
    FUZZ_BFLOAT,
    FUZZ_RECORD,
    FUZZ_POINTER, // its width stands for the address space
} FuzzTypeKind;

typedef uint32_t FuzzType;

#define SCALAR_TYPE(kind, width) ((kind) << 16 | (width))
#define VECTOR_OF(count, element) ((count) << 8 | (element))
#define INTEGER_OF(width) SCALAR_TYPE(FUZZ_INTEGER, width)
#define POINTER_TO(space) SCALAR_TYPE(FUZZ_POINTER, space)

enum {
    TYPE_VOID,
    TYPE_I1 = INTEGER_OF(1),
    TYPE_I8 = INTEGER_OF(8),
    TYPE_I16 = INTEGER_OF(16),
    TYPE_I32 = INTEGER_OF(32),
    TYPE_I64 = INTEGER_OF(64),
    TYPE_HALF = SCALAR_TYPE(FUZZ_IEEE, 16),
    TYPE_FLOAT = SCALAR_TYPE(FUZZ_IEEE, 32),
    TYPE_DOUBLE = SCALAR_TYPE(FUZZ_IEEE, 64),
    TYPE_BFLOAT = SCALAR_TYPE(FUZZ_BFLOAT, 16),
    TYPE_RECORD = SCALAR_TYPE(FUZZ_RECORD, 128), // { i32, [2 x i16], i64 }, which has no padding
    TYPE_GLOBAL_POINTER = POINTER_TO(SPACE_GLOBAL),
};

static inline FuzzTypeKind type_kind(FuzzType type)
{
    return type >> 16;
}

// 0 for a scalar.
static inline unsigned type_count(FuzzType type)
{
    return type >> 8 & 0xff;
}

// In bits, of one element.
static inline unsigned type_width(FuzzType type)
{
    return type & 0xff;
}

static inline unsigned type_bits(FuzzType type)
{
    return type_width(type) * MAX(type_count(type), 1);
}

static inline FuzzType type_element(FuzzType type)
{
    return SCALAR_TYPE(type_kind(type), type_width(type));
}

// A type with as many elements as `model`.
static inline FuzzType type_shaped_like(FuzzType model, FuzzType element)
{
    return element ? VECTOR_OF(type_count(model), element) : TYPE_VOID;
}

static inline bool type_is_integer(FuzzType type)
{
    return type_kind(type) == FUZZ_INTEGER;
}

static inline bool type_is_real(FuzzType type)
{
    return type_kind(type) == FUZZ_IEEE || type_kind(type) == FUZZ_BFLOAT;
}

// Whether kernels compute with values of this type, rather than load through them.
static inline bool type_is_data(FuzzType type)
{
    return type != TYPE_VOID && type_kind(type) != FUZZ_POINTER;
}

// The type itself if its elements are whole bytes, and otherwise the one that it is extended to.
FuzzType type_in_memory(FuzzType type);

// Those that a kernel has by using the type.
FuzzTraits type_traits(FuzzType type);

// "<2 x i16>", and as an intrinsic's suffix "v2i16".
void type_print(GString *text, FuzzType type);
void type_print_suffix(GString *text, FuzzType type);

#endif
