// Makes lane functions and their rows from a list. A file defines ROWS as the list's header and
// TABLE as the array's name, and then includes this. The list has:
//
//   ROW(names, suffix, result, A, B, C, traits, value)
//   CARRYING(the same, carry)      it also gives a bit, in which `r` is the value
//   SATURATING(the same as ROW)    its operands have 64 bits, and clamp saturates the value
//   SHARED(the same as ROW, but an intrinsic for the value)
//
// The types are those of AluType. A value is an expression in the operands `a`, `b` and `c`, their
// bits `raw_a` to `raw_c`, the mask's bit `m`, the `lane` and the LaneWork `w`.
#include "sim/isa/lanes/lane_types.h"
#include "sim/isa/lanes/plain.h"

#define LANE_FUNCTION(name, R, A, B, C, traits, OPERAND, value, carry)                             \
    static void name(LaneWork *w)                                                                  \
    {                                                                                              \
        const bool is_slow =                                                                       \
            (traits) & ALU_SLOW || is_small_float(ALU_##R) || is_small_float(ALU_##A);             \
        G_GNUC_UNUSED const uint32_t parameter = w->parameter;                                     \
        w->mask_out = 0;                                                                           \
        for (unsigned first = 0; first < MAX_LANES; first += HALF_WAVE) {                          \
            const uint32_t exec = w->lanes >> first, mask_in = w->mask_in >> first;                \
            if (!exec)                                                                             \
                continue;                                                                          \
            const uint32_t *in_a = w->in[0] + (first & w->steps[0]),                               \
                           *in_b = w->in[1] + (first & w->steps[1]),                               \
                           *in_c = w->in[2] + (first & w->steps[2]);                               \
            uint32_t *out = w->out + first, mask_out = 0;                                          \
            INDEPENDENT_LANES                                                                      \
            for (unsigned i = 0; i < HALF_WAVE; i++) {                                             \
                if (is_slow && !(exec >> i & 1))                                                   \
                    continue;                                                                      \
                G_GNUC_UNUSED const uint64_t raw_a = load_bits(in_a + i, ALU_##A),                 \
                                             raw_b = load_bits(in_b + i, ALU_##B),                 \
                                             raw_c = load_bits(in_c + i, ALU_##C);                 \
                G_GNUC_UNUSED const OPERAND(A) a = LOAD_##A(in_a + i);                             \
                G_GNUC_UNUSED const OPERAND(B) b = LOAD_##B(in_b + i);                             \
                G_GNUC_UNUSED const OPERAND(C) c = LOAD_##C(in_c + i);                             \
                G_GNUC_UNUSED const uint32_t m = lane_choice(mask_in, i) & 1, lane = first + i;    \
                const TYPE_##R r = (value);                                                        \
                STORE_##R(out + i, r, lane_choice(exec, i));                                       \
                mask_out |= -(uint32_t)(carry) & lane_bits[i];                                     \
            }                                                                                      \
            w->mask_out |= (Mask)(mask_out & exec) << first;                                       \
        }                                                                                          \
    }

// The whole of a plain instruction in one function. It is kept only for rows that IS_QUICK.
#define HANDLER(name, function, A, B, C)                                                           \
    __attribute__((flatten)) static const Instruction *name(MachineWave *wave,                     \
                                                            const Instruction *instruction)        \
    {                                                                                              \
        if (!is_in_plain_mode(wave, instruction))                                                  \
            return OF_KIT(run_any)(wave, instruction);                                             \
        run_step(wave, instruction->alu.steps, (const AluType[]){ALU_##A, ALU_##B, ALU_##C},       \
                 function);                                                                        \
        return instruction->next;                                                                  \
    }

#define IS_WORDS(type)                                                                             \
    ((type) == ALU_MASK || ((type) >= ALU_U32 && (type) <= ALU_I64) || (type) == ALU_F32)
#define IS_QUICK(R, A, traits)                                                                     \
    (!((traits) & (ALU_SLOW | ALU_APPROXIMATE)) && IS_WORDS(ALU_##R) && IS_WORDS(ALU_##A))

#define OWN_TYPE(type) TYPE_##type
#define WIDE_TYPE(type) int64_t

// A list may make several rows on one line, each with another suffix.
#define JOIN(prefix, suffix, line) prefix##suffix##_##line
#define NAME_AT(prefix, suffix, line) JOIN(prefix, suffix, line)
#define FUNCTION(prefix, suffix) NAME_AT(prefix, suffix, __LINE__)

#define ROW(names, suffix, R, A, B, C, traits, value)                                              \
    LANE_FUNCTION(FUNCTION(row, suffix), R, A, B, C, traits, OWN_TYPE, value,                      \
                  _Generic(r, bool: r, default: false))                                            \
    HANDLER(FUNCTION(run, suffix), FUNCTION(row, suffix), A, B, C)
#define CARRYING(names, suffix, R, A, B, C, traits, value, carry)                                  \
    LANE_FUNCTION(FUNCTION(row, suffix), R, A, B, C, traits, OWN_TYPE, value, carry)               \
    HANDLER(FUNCTION(run, suffix), FUNCTION(row, suffix), A, B, C)
#define SATURATING(names, suffix, R, A, B, C, traits, value)                                       \
    LANE_FUNCTION(FUNCTION(row, suffix), R, A, B, C, traits, WIDE_TYPE, value, false)              \
    LANE_FUNCTION(FUNCTION(clamped, suffix), R, A, B, C, ALU_SLOW, WIDE_TYPE,                      \
                  saturate(value, ALU_##R), false)                                                 \
    HANDLER(FUNCTION(run, suffix), FUNCTION(row, suffix), A, B, C)
#define SHARED(names, suffix, R, A, B, C, traits, intrinsic)
// NOLINTBEGIN(bugprone-*,misc-redundant-expression): the lists convert freely, as the hardware does
#include ROWS
// NOLINTEND(bugprone-*,misc-redundant-expression)
#undef ROW
#undef CARRYING
#undef SATURATING
#undef SHARED

#define QUICK(suffix, R, A, traits) .quick = IS_QUICK(R, A, traits) ? FUNCTION(run, suffix) : NULL
#define ENTRY(names, suffix, R, A, B, C, ...)                                                      \
    {names, #suffix, ALU_##R, {ALU_##A, ALU_##B, ALU_##C}, __VA_ARGS__},
#define ROW(names, suffix, R, A, B, C, traits, value)                                              \
    ENTRY(names, suffix, R, A, B, C, traits, FUNCTION(row, suffix), QUICK(suffix, R, A, traits))
#define CARRYING(names, suffix, R, A, B, C, traits, value, carry)                                  \
    ENTRY(names, suffix, R, A, B, C, (traits) | ALU_CARRIES, FUNCTION(row, suffix),                \
          QUICK(suffix, R, A, traits))
#define SATURATING(names, suffix, R, A, B, C, traits, value)                                       \
    ENTRY(names, suffix, R, A, B, C, traits, FUNCTION(row, suffix), FUNCTION(clamped, suffix),     \
          QUICK(suffix, R, A, traits))
#define SHARED(names, suffix, R, A, B, C, traits, intrinsic)                                       \
    ENTRY(names, suffix, R, A, B, C, traits, OF_KIT(run_shared), NULL, intrinsic)
const AluRow TABLE[] = {
#include ROWS // NOLINT(readability-duplicate-include)
    {NULL},
};
