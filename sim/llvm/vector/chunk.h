// A chunk is as many lanes as one vector instruction works on. Only this file knows the processor.
#ifndef SIM_LLVM_VECTOR_CHUNK_H
#define SIM_LLVM_VECTOR_CHUNK_H

#include "sim/llvm/machine/handlers.h"

#if defined(VECTOR_AVX512)
#include <immintrin.h>
#define CHUNK_BYTES 64
#define ENGINE(name) avx512_##name
#elif defined(VECTOR_AVX2)
#include <immintrin.h>
#define CHUNK_BYTES 32
#define ENGINE(name) avx2_##name
#else
#define CHUNK_BYTES 16
#define ENGINE(name) portable_##name
#endif

// For code whose arguments select a variant at compile time.
#define SPECIALIZED static inline __attribute__((always_inline))

// Unrolling costs much time to compile, so it is kept for the builds whose speed counts.
#if CHUNK_BYTES > 16 && defined(NDEBUG)
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED _Pragma("GCC unroll 1")
#endif

#define CHUNK_OF(type, bytes) type __attribute__((vector_size(bytes)))
typedef CHUNK_OF(uint8_t, CHUNK_BYTES) U8;
typedef CHUNK_OF(uint32_t, CHUNK_BYTES) U32;
typedef CHUNK_OF(int32_t, CHUNK_BYTES) S32;
typedef CHUNK_OF(float, CHUNK_BYTES) F32;
typedef CHUNK_OF(uint64_t, CHUNK_BYTES) U64;
typedef CHUNK_OF(int64_t, CHUNK_BYTES) S64;
typedef CHUNK_OF(double, CHUNK_BYTES) F64;
typedef CHUNK_OF(uint32_t, CHUNK_BYTES / 2) HalfU32;
typedef CHUNK_OF(int32_t, CHUNK_BYTES / 2) HalfS32;
typedef CHUNK_OF(float, CHUNK_BYTES / 2) HalfF32;
typedef U32 Chunk; // of any lane size

enum { HALF_WAVE = MAX_LANES / 2, WORDS = CHUNK_BYTES / 4 };

// These visit the first lane of chunks of `size`-byte lanes. The first is for short bodies that
// must be fast, and skips only the upper half of the wave if `lanes` has none there. The second
// skips each chunk without any. NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_CHUNK(lane, lanes, size)                                                          \
    UNROLLED for (size_t lane = 0; lane < MAX_LANES;                                               \
                  lane +=                                                                          \
                  CHUNK_BYTES / (size)) if (lane == HALF_WAVE && !((lanes) >> HALF_WAVE)) break;   \
    else
#define LOOP_OVER_CHUNKS(lane, lanes, size) FOR_EACH_LANE (lane, chunks_with(lanes, size))
// NOLINTEND(bugprone-macro-parentheses)

// The first lane of each chunk that has one of `lanes`.
SPECIALIZED Mask chunks_with(Mask lanes, unsigned size)
{
    const unsigned count = CHUNK_BYTES / size;
    const Mask firsts = UINT64_MAX / (((Mask)1 << count) - 1), rest = ~(firsts << (count - 1));
    return (((lanes & rest) + rest) | lanes) >> (count - 1) & firsts;
}

// Whether all lanes that a walk visits are among `lanes`.
static inline bool fills_walk(Mask lanes)
{
    return lanes == UINT64_MAX || lanes == UINT32_MAX;
}

SPECIALIZED Chunk splat(uint64_t value, unsigned size)
{
    return size == 4 ? (U32){0} + (uint32_t)value : (Chunk)((U64){0} + value);
}

SPECIALIZED Chunk add_to_lanes(Chunk chunk, uint64_t value, unsigned size)
{
    return size == 4 ? chunk + (uint32_t)value : (Chunk)((U64)chunk + value);
}

SPECIALIZED Chunk load_chunk(const void *from)
{
    Chunk chunk;
    memcpy(&chunk, from, sizeof chunk);
    return chunk;
}

SPECIALIZED void store_chunk(void *to, Chunk chunk)
{
    memcpy(to, &chunk, sizeof chunk);
}

// Each lane's number within its chunk.
SPECIALIZED Chunk lane_numbers(unsigned size)
{
    static const uint32_t narrow[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static const uint64_t wide[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return size == 4 ? load_chunk(narrow) : load_chunk(wide);
}

// All ones in the lanes of the chunk at `lane` whose bit is set.
SPECIALIZED Chunk expand_mask(Mask mask, size_t lane, unsigned size)
{
#if defined(VECTOR_AVX512)
    return (Chunk)(size == 4 ? _mm512_movm_epi32(mask >> lane) : _mm512_movm_epi64(mask >> lane));
#else
    static const uint32_t narrow[] = {1, 2, 4, 8, 16, 32, 64, 128},
                          wide[] = {1, 1, 2, 2, 4, 4, 8, 8};
    // In unrolled code one broadcast then serves half a wave.
    unsigned within = __builtin_constant_p(lane) ? lane % HALF_WAVE : 0;
    U32 bits = load_chunk(size == 4 ? narrow : wide) << within;
    return (Chunk)((splat(mask >> (lane - within), 4) & bits) == bits);
#endif
}

// The top bit of each lane.
SPECIALIZED uint32_t sign_bits(Chunk chunk, unsigned size)
{
#if defined(VECTOR_AVX512)
    return size == 4 ? _mm512_movepi32_mask((__m512i)chunk) : _mm512_movepi64_mask((__m512i)chunk);
#elif defined(VECTOR_AVX2)
    return size == 4 ? _mm256_movemask_ps((__m256)chunk) : _mm256_movemask_pd((__m256d)chunk);
#else
    U64 signs = size == 4 ? (U64)(chunk >> 31) : (U64)chunk >> 63;
    uint64_t both = signs[0] | signs[1] << (size == 4 ? 2 : 1);
    return (uint32_t)(both | both >> 31);
#endif
}

// The same for the chunks of half a wave.
SPECIALIZED uint32_t sign_bits_of_half(const Chunk *chunks, unsigned size)
{
#ifdef VECTOR_AVX2
    // Packing keeps signs, but works within the halves of a vector, which is undone at the end.
    __m256i words[4];
    UNROLLED for (size_t i = 0; i < 4; i++) words[i] =
        size == 4
            ? (__m256i)chunks[i]
            : (__m256i)_mm256_shuffle_ps((__m256)chunks[2 * i], (__m256)chunks[2 * i + 1], 0xdd);
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(words[0], words[1]),
                                       _mm256_packs_epi32(words[2], words[3]));
    bytes = _mm256_permutevar8x32_epi32(bytes, (__m256i)(U32){0, 4, 1, 5, 2, 6, 3, 7});
    const U64 in_order = {0x0706030205040100, 0x0f0e0b0a0d0c0908, 0x0706030205040100,
                          0x0f0e0b0a0d0c0908};
    return _mm256_movemask_epi8(size == 4 ? bytes : _mm256_shuffle_epi8(bytes, (__m256i)in_order));
#else
    uint32_t bits = 0;
    UNROLLED for (unsigned lane = 0; lane < HALF_WAVE; lane += CHUNK_BYTES / size) bits |=
        sign_bits(*chunks++, size) << lane;
    return bits;
#endif
}

SPECIALIZED bool is_zero(Chunk chunk)
{
#if defined(VECTOR_AVX512)
    return !_mm512_test_epi32_mask((__m512i)chunk, (__m512i)chunk);
#elif defined(VECTOR_AVX2)
    return _mm256_testz_si256((__m256i)chunk, (__m256i)chunk);
#else
    return !(((U64)chunk)[0] | ((U64)chunk)[1]);
#endif
}

// `choice` is all ones or all zeros in each byte.
SPECIALIZED Chunk blend(Chunk choice, Chunk chosen, Chunk other)
{
    return (choice & chosen) | (~choice & other);
}

// Takes `chosen` in the lanes of the chunk at `lane` whose bit is set.
SPECIALIZED Chunk blend_by_mask(Mask mask, size_t lane, unsigned size, Chunk chosen, Chunk other)
{
#if defined(VECTOR_AVX512)
    return (Chunk)(size == 4
                       ? _mm512_mask_blend_epi32(mask >> lane, (__m512i)other, (__m512i)chosen)
                       : _mm512_mask_blend_epi64(mask >> lane, (__m512i)other, (__m512i)chosen));
#elif defined(VECTOR_AVX2)
    // The instruction looks only at the top bit of each word.
    U32 places = size == 4 ? lane_numbers(4) : lane_numbers(4) / 2;
    U32 tops = splat(mask >> (lane & HALF_WAVE), 4) << (31 - (uint32_t)lane % HALF_WAVE - places);
    return (Chunk)_mm256_blendv_ps((__m256)other, (__m256)chosen, (__m256)tops);
#else
    return blend(expand_mask(mask, lane, size), chosen, other);
#endif
}

SPECIALIZED U64 widen(HalfU32 words)
{
#if defined(VECTOR_AVX512)
    return (U64)_mm512_cvtepu32_epi64((__m256i)words);
#elif defined(VECTOR_AVX2)
    return (U64)_mm256_cvtepu32_epi64((__m128i)words);
#else
    return __builtin_convertvector(words, U64);
#endif
}

SPECIALIZED HalfU32 narrow(U64 lanes)
{
#if defined(VECTOR_AVX512)
    return (HalfU32)_mm512_cvtepi64_epi32((__m512i)lanes);
#elif defined(VECTOR_AVX2)
    return (HalfU32)_mm256_castsi256_si128(
        _mm256_permutevar8x32_epi32((__m256i)lanes, (__m256i)(U32){0, 2, 4, 6, 0, 2, 4, 6}));
#else
    return __builtin_convertvector(lanes, HalfU32);
#endif
}

// The low words of the lanes of two chunks.
SPECIALIZED U32 narrow_pair(U64 first, U64 second)
{
#if defined(VECTOR_AVX512)
    return (U32)_mm512_permutex2var_epi32((__m512i)first, (__m512i)(lane_numbers(4) * 2),
                                          (__m512i)second);
#elif defined(VECTOR_AVX2)
    return (U32)_mm256_permute4x64_pd(
        (__m256d)_mm256_shuffle_ps((__m256)first, (__m256)second, 0x88), 0xd8);
#else
    return (U32){first[0], first[1], second[0], second[1]};
#endif
}

// The whole products of the lanes' low words.
SPECIALIZED U64 multiply_words(U64 a, U64 b)
{
#if defined(VECTOR_AVX512)
    return (U64)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#elif defined(VECTOR_AVX2)
    return (U64)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

SPECIALIZED U32 greater_words(U32 a, U32 b)
{
#if defined(VECTOR_AVX512)
    return (U32)_mm512_max_epu32((__m512i)a, (__m512i)b);
#elif defined(VECTOR_AVX2)
    return (U32)_mm256_max_epu32((__m256i)a, (__m256i)b);
#else
    return blend((Chunk)(a > b), a, b);
#endif
}

// The greatest of the even words in the low half, and of the odd words in the high half.
SPECIALIZED uint64_t greatest_word_pair(U32 words)
{
#if defined(VECTOR_AVX512)
    words = greater_words(words, (U32)_mm512_alignr_epi32((__m512i)words, (__m512i)words, 8));
    words = greater_words(words, (U32)_mm512_alignr_epi32((__m512i)words, (__m512i)words, 4));
    words = greater_words(words, (U32)_mm512_alignr_epi32((__m512i)words, (__m512i)words, 2));
#elif defined(VECTOR_AVX2)
    words = greater_words(words, __builtin_shufflevector(words, words, 4, 5, 6, 7, 0, 1, 2, 3));
    words = greater_words(words, __builtin_shufflevector(words, words, 2, 3, 0, 1, 6, 7, 4, 5));
#else
    words = greater_words(words, __builtin_shufflevector(words, words, 2, 3, 0, 1));
#endif
    return ((U64)words)[0];
}

SPECIALIZED uint32_t greatest_word(U32 words)
{
    uint64_t pair = greatest_word_pair(words);
    return MAX((uint32_t)pair, pair >> 32);
}

// Each lane takes the word that its `place` names, modulo WORDS.
SPECIALIZED U32 permute_words(U32 words, U32 places)
{
#if defined(VECTOR_AVX512)
    return (U32)_mm512_permutexvar_epi32((__m512i)places, (__m512i)words);
#elif defined(VECTOR_AVX2)
    return (U32)_mm256_permutevar8x32_epi32((__m256i)words, (__m256i)places);
#else
    places %= WORDS;
    return (U32){words[places[0]], words[places[1]], words[places[2]], words[places[3]]};
#endif
}

// The words at byte offsets. AVX2's own gather is slower than this on processors that guard
// against its side channel.
SPECIALIZED U32 gather_words(const uint8_t *bytes, U32 offsets)
{
    U32 words;
    UNROLLED for (unsigned i = 0; i < WORDS; i++) words[i] =
        *(const uint32_t *)(bytes + offsets[i]);
    return words;
}

// The chunk at `lane` of a register, with its `size`-byte lanes zero-extended to `as`. `reach` is
// all ones, or 0 to stay on the first vector of a uniform register.
SPECIALIZED Chunk read_chunk(const uint8_t *lanes, size_t reach, size_t lane, unsigned size,
                             unsigned as)
{
    const uint8_t *at = lanes + (lane * size & reach);
    return size == as ? *(const Chunk *)at : (Chunk)widen(*(const HalfU32 *)at);
}

#define EVERY_LANE SIZE_MAX

static inline size_t reach_of(const Register *source)
{
    return register_varies(source) ? EVERY_LANE : 0;
}

// One lane of a register.
SPECIALIZED uint64_t read_lane(const Register *source, unsigned lane, unsigned size)
{
    uint64_t value = 0;
    memcpy(&value, source->lanes + (register_varies(source) ? lane * size : 0), size);
    return value;
}

// A uniform register as a chunk. It reads one lane, since a wider load would have to wait if
// narrower stores have just filled the vector.
SPECIALIZED Chunk read_uniform(const Register *source, unsigned size, unsigned as)
{
    return splat(size == 4 ? *(const uint32_t *)source->lanes : *(const uint64_t *)source->lanes,
                 as);
}

SPECIALIZED void write_lane(Register *target, unsigned lane, unsigned size, uint64_t value)
{
    memcpy(target->lanes + lane * size, &value, size);
}

SPECIALIZED void fill_lanes(Register *target, Chunk chunk, unsigned size)
{
    FOR_EACH_CHUNK (lane, UINT64_MAX, size)
        *(Chunk *)(target->lanes + lane * size) = chunk;
}

// Makes a register hold one unmarked value, which fills `chunk`.
SPECIALIZED void write_uniform(Register *target, Chunk chunk)
{
    target->marked = 0;
    target->form = FORM_UNIFORM;
    *(Chunk *)target->lanes = chunk;
}

#endif
