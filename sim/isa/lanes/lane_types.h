// How lane functions hold, load and store each AluType.
#ifndef SIM_ISA_LANES_LANE_TYPES_H
#define SIM_ISA_LANES_LANE_TYPES_H

#include "sim/isa/lanes/build.h"

#include <math.h>

typedef union {
    float value;
    uint32_t bits;
} SingleBits;

typedef union {
    double value;
    uint64_t bits;
} DoubleBits;

static inline bool is_small_float(AluType type)
{
    return type == ALU_F16 || type == ALU_BF16;
}

static inline uint64_t load_bits(const uint32_t *at, AluType type)
{
    return type == ALU_NONE        ? 0
           : alu_width(type) == 64 ? at[0] | (uint64_t)at[MAX_LANES] << 32
           : alu_width(type) == 16 ? (uint16_t)*at
                                   : *at;
}

static inline void store_word(uint32_t *at, uint32_t bits, uint32_t choice)
{
    *at = choose_bits(choice, bits, *at);
}

static inline void store_words(uint32_t *at, uint64_t bits, uint32_t choice)
{
    store_word(at, bits, choice);
    store_word(at + MAX_LANES, bits >> 32, choice);
}

static inline double decode_bits(uint64_t bits, AluType type)
{
    return float_decode(bits & low_bits(alu_width(type)), alu_scalar_type(type));
}

static inline uint64_t encode_bits(double value, AluType type)
{
    return float_encode(value, alu_scalar_type(type));
}

static inline int64_t saturate(int64_t value, AluType type)
{
    bool is_signed = type == ALU_I16 || type == ALU_I32;
    int64_t most = (int64_t)low_bits(alu_width(type) - is_signed);
    return CLAMP(value, is_signed ? -most - 1 : 0, most);
}

#define TYPE_NONE uint32_t
#define LOAD_NONE(at) (0)

#define TYPE_MASK bool
#define STORE_MASK(at, r, choice) ((void)(at))

#define TYPE_U16 uint32_t
#define LOAD_U16(at) ((uint16_t)*(at))
#define STORE_U16(at, r, choice) store_word(at, (uint16_t)(r), choice)

#define TYPE_I16 int32_t
#define LOAD_I16(at) ((int16_t)*(at))
#define STORE_I16(at, r, choice) store_word(at, (uint16_t)(r), choice)

#define TYPE_U32 uint32_t
#define LOAD_U32(at) (*(at))
#define STORE_U32(at, r, choice) store_word(at, r, choice)

#define TYPE_I32 int32_t
#define LOAD_I32(at) ((int32_t)*(at))
#define STORE_I32(at, r, choice) store_word(at, r, choice)

#define TYPE_U64 uint64_t
#define LOAD_U64(at) (load_bits(at, ALU_U64))
#define STORE_U64(at, r, choice) store_words(at, r, choice)

#define TYPE_I64 int64_t
#define LOAD_I64(at) ((int64_t)load_bits(at, ALU_U64))
#define STORE_I64(at, r, choice) store_words(at, r, choice)

// A 64-bit value as its two words, which vectorises better where nothing carries between them.
typedef struct {
    uint32_t low, high;
} WordPair;

#define ALU_PAIR ALU_U64
#define TYPE_PAIR WordPair
#define LOAD_PAIR(at) ((WordPair){(at)[0], (at)[MAX_LANES]})
#define STORE_PAIR(at, r, choice)                                                                  \
    (store_word(at, (r).low, choice), store_word((at) + MAX_LANES, (r).high, choice))

#define TYPE_F16 double
#define LOAD_F16(at) (decode_bits(*(at), ALU_F16))
#define STORE_F16(at, r, choice) store_word(at, OF_KIT(encode_half)(r, w->mode), choice)

#define TYPE_BF16 double
#define LOAD_BF16(at) (decode_bits(*(at), ALU_BF16))
#define STORE_BF16(at, r, choice) store_word(at, encode_bits(r, ALU_BF16), choice)

#define TYPE_F32 float
#define LOAD_F32(at) ((SingleBits){.bits = *(at)}.value)
#define STORE_F32(at, r, choice) store_word(at, (SingleBits){.value = (r)}.bits, choice)

#define TYPE_F64 double
#define LOAD_F64(at) ((DoubleBits){.bits = load_bits(at, ALU_U64)}.value)
#define STORE_F64(at, r, choice) store_words(at, (DoubleBits){.value = (r)}.bits, choice)

#define TYPE_F16X2 uint32_t
#define LOAD_F16X2(at) (*(at))

#define TYPE_BF16X2 uint32_t
#define LOAD_BF16X2(at) (*(at))

// These results are floats that are given as their bits, so that a NaN keeps them.
#define TYPE_B16 uint32_t
#define TYPE_B32 uint32_t
#define TYPE_B64 uint64_t
#define STORE_B16 STORE_U16
#define STORE_B32 STORE_U32
#define STORE_B64 STORE_U64
#define ALU_B16 ALU_F16
#define ALU_B32 ALU_F32
#define ALU_B64 ALU_F64

#endif
