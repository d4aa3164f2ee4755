#include "sim/isa/decode/disassembler.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

enum { FIRST_INLINE_SOURCE = 0x80, LITERAL_SOURCE = 0xff };

struct Disassembler {
    CodeObject *object;
    LLVMDisasmContextRef context;
    GMutex lock;
    GHashTable *known; // by address: a Disassembly up to the end of its text
};

// Without the wave size, masks of 64 lanes decode as single registers. Without real-true16, the
// high halves of registers do not decode at all.
Disassembler *disassembler_new(CodeObject *object, unsigned wave_size, GError **error)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    g_autofree char *features = g_strdup_printf("+wavefrontsize%u%s", wave_size,
                                                object->gfx >= 0x1100 ? ",+real-true16" : "");
    LLVMDisasmContextRef context = LLVMCreateDisasmCPUFeatures(
        "amdgcn-amd-amdhsa", isa_gpu_name(object->gfx), features, NULL, 0, NULL, NULL);
    if (!context) {
        error_fail(error, ERROR_TOOL, "wavesim's LLVM has no disassembler for AMDGPU");
        return NULL;
    }
    Disassembler *disassembler = g_atomic_rc_box_new(Disassembler);
    *disassembler = (Disassembler){code_object_ref(object), context,
                                   .known = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_mutex_init(&disassembler->lock);
    return disassembler;
}

Disassembler *disassembler_ref(Disassembler *disassembler)
{
    return g_atomic_rc_box_acquire(disassembler);
}

static void clear_disassembler(void *pointer)
{
    Disassembler *disassembler = pointer;
    LLVMDisasmDispose(disassembler->context);
    g_hash_table_unref(disassembler->known);
    g_mutex_clear(&disassembler->lock);
    code_object_unref(disassembler->object);
}

void disassembler_unref(Disassembler *disassembler)
{
    g_atomic_rc_box_release_full(disassembler, clear_disassembler);
}

// Older compilers fill fields that a GPU does not read, and that LLVM no longer decodes. They leave
// 0 in the destination of a v_cmpx_*_e64, and set abs and neg beside the flags of v_permlane16.
static bool mend_unused_fields(uint32_t *words, unsigned gfx)
{
    enum { VOP3_ENCODING = 0x35, FIRST_OTHER_OPCODE = 0x100, EXEC_FIELD = 0x7e };
    const uint32_t abs_bits = 7 << 8, neg_bits = 7U << 29;
    unsigned opcode = words[0] >> 16 & 0x3ff, permlane16 = gfx < 0x1100 ? 0x377 : 0x25b;
    if (gfx < 0x1000 || words[0] >> 26 != VOP3_ENCODING)
        return false;
    if (opcode < FIRST_OTHER_OPCODE) {
        words[0] = (words[0] & ~0xffU) | EXEC_FIELD;
        return true;
    }
    if (opcode != permlane16 && opcode != permlane16 + 1)
        return false;
    words[0] &= ~abs_bits;
    words[1] &= ~neg_bits;
    return true;
}

static bool has_reserved_selector(const uint32_t *words)
{
    enum { VOPC_ENCODING = 0x3e, RESERVED_SELECTOR = 7, RESERVED_UNUSED = 3 };
    bool has_destination = words[0] >> 25 != VOPC_ENCODING;
    return (words[1] >> 16 & 7) == RESERVED_SELECTOR || (words[1] >> 24 & 7) == RESERVED_SELECTOR ||
           (has_destination && (words[1] >> 8 & 7) == RESERVED_SELECTOR) ||
           (has_destination && (words[1] >> 11 & 3) == RESERVED_UNUSED);
}

// Before gfx10 a VOP3 has no literal, not even as its scalar result. The matrices of
// v_mfma_*_f8f6f4 must be registers.
static bool has_reserved_operand(const uint32_t *words)
{
    enum { F8F6F4_16 = 0xd3ad, F8F6F4_32 = 0xd3ae, ARE_REGISTERS = 1 << 8 | 1 << 17 };
    enum { FIRST_AFTER_COMPARISONS = 0xd100, READLANE = 0xd289 };
    uint32_t kind = words[0] >> 16;
    if ((kind < FIRST_AFTER_COMPARISONS || kind == READLANE) && (words[0] & 0xff) == LITERAL_SOURCE)
        return true;
    for (unsigned shift = 0; shift < 27; shift += 9)
        if ((words[1] >> shift & 0x1ff) == LITERAL_SOURCE)
            return true;
    return (kind == F8F6F4_16 || kind == F8F6F4_32) && (words[1] & ARE_REGISTERS) != ARE_REGISTERS;
}

// LLVM's disassembler crashes on these, where it should say that they are no instructions.
static bool has_reserved_field(const uint32_t *words, unsigned gfx)
{
    enum {
        SDWA_SOURCE = 0xf9,
        GFX9_VOP3 = 0x34,
        MUBUF = 0x38,
        MTBUF = 0x3a,
        SCALE_PREFIX = 0xd3ac
    };
    unsigned encoding = words[0] >> 26;
    if (gfx < 0x1100 && !(words[0] >> 31) && (words[0] & 0x1ff) == SDWA_SOURCE)
        return has_reserved_selector(words);
    if (gfx < 0x1000 && encoding == GFX9_VOP3)
        return has_reserved_operand(words) ||
               (gfx == 0x950 && words[0] >> 16 == SCALE_PREFIX && has_reserved_operand(words + 2));
    return gfx < 0x1200 && (encoding == MUBUF || encoding == MTBUF) &&
           words[1] >> 24 == LITERAL_SOURCE;
}

static size_t decode(const Disassembler *disassembler, Disassembly *result, size_t available)
{
    return result->size = LLVMDisasmInstruction(disassembler->context, (uint8_t *)result->words,
                                                available, 0, result->text, sizeof result->text);
}

// LLVM 22 takes a small constant of v_fmaak and its kin for the number of an inline one, and so
// prints another value or crashes. It is given a larger one, which is then replaced in the text.
// False for any other instruction.
static bool decode_small_constant(const Disassembler *disassembler, Disassembly *result,
                                  size_t available)
{
    enum { FIRST_LONG_ENCODING = 0x30, VOPD = 0x32, SUBSTITUTE = 0x625d };
    unsigned encoding = result->words[0] >> 26, position = encoding == VOPD ? 2 : 1;
    uint32_t constant = result->words[position];
    if (constant < FIRST_INLINE_SOURCE || constant > LITERAL_SOURCE ||
        (encoding >= FIRST_LONG_ENCODING && encoding != VOPD))
        return false;
    Disassembly trial = *result;
    trial.words[position] = SUBSTITUTE;
    if (!decode(disassembler, &trial, available) ||
        !g_regex_match_simple("(mad|fma)[am]k_", trial.text, G_REGEX_RAW, 0))
        return false;
    g_autoptr(GString) text = g_string_new(trial.text);
    g_autofree char *wrong = g_strdup_printf("0x%x", SUBSTITUTE),
                    *right = g_strdup_printf("0x%x", constant);
    g_string_replace(text, wrong, right, 0);
    g_strlcpy(result->text, text->str, sizeof result->text);
    result->size = trial.size;
    return true;
}

static Disassembly disassemble_anew(const Disassembler *disassembler, uint64_t address)
{
    const CodeObject *object = disassembler->object;
    const CodeSection *section = code_object_section_at(object, address);
    Disassembly result = {0};
    if (!section || !section->is_code || address % 4)
        return result;
    size_t available = MIN(section->address + section->size - address, sizeof result.words);
    memcpy(result.words, code_object_bytes(object, address), available);
    if (has_reserved_field(result.words, object->gfx))
        return result;
    if (!decode_small_constant(disassembler, &result, available) &&
        !decode(disassembler, &result, available) && mend_unused_fields(result.words, object->gfx))
        decode(disassembler, &result, available);
    result.text[result.size ? sizeof result.text - 1 : 0] = '\0';
    g_strstrip(result.text);
    return result;
}

// Of a Disassembly that may end with its text.
static size_t used_bytes(const void *disassembly)
{
    size_t start = offsetof(Disassembly, text);
    return start + strlen((const char *)disassembly + start) + 1;
}

Disassembly disassemble(Disassembler *disassembler, uint64_t address)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&disassembler->lock);
    const void *known = g_hash_table_lookup(disassembler->known, GSIZE_TO_POINTER(address));
    Disassembly result = known ? (Disassembly){0} : disassemble_anew(disassembler, address);
    if (known)
        memcpy(&result, known, used_bytes(known));
    else
        g_hash_table_insert(disassembler->known, GSIZE_TO_POINTER(address),
                            g_memdup2(&result, used_bytes(&result)));
    return result;
}
