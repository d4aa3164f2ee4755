#include "sim/isa/decode/disassembler.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

struct Disassembler {
    const CodeObject *object;
    LLVMDisasmContextRef context;
};

// Without the wave size, masks of 64 lanes decode as single registers. Without real-true16, the
// high halves of registers do not decode at all.
Disassembler *disassembler_new(const CodeObject *object, unsigned wave_size, GError **error)
{
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    g_autofree char *features = g_strdup_printf("+wavefrontsize%u%s", wave_size,
                                                object->gfx >= 0x1100 ? ",+real-true16" : "");
    Disassembler disassembler = {
        object, LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", isa_gpu_name(object->gfx),
                                            features, NULL, 0, NULL, NULL)};
    if (!disassembler.context)
        error_fail(error, ERROR_TOOL, "wavesim's LLVM has no disassembler for AMDGPU");
    return disassembler.context ? g_memdup2(&disassembler, sizeof disassembler) : NULL;
}

void disassembler_free(Disassembler *disassembler)
{
    LLVMDisasmDispose(disassembler->context);
    g_free(disassembler);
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

static size_t decode(const Disassembler *disassembler, Disassembly *result, size_t available)
{
    return result->size = LLVMDisasmInstruction(disassembler->context, (uint8_t *)result->words,
                                                available, 0, result->text, sizeof result->text);
}

Disassembly disassemble(const Disassembler *disassembler, uint64_t address)
{
    const CodeObject *object = disassembler->object;
    const CodeSection *section = code_object_section_at(object, address);
    Disassembly result = {0};
    if (!section || !section->is_code || address % 4)
        return result;
    size_t available = MIN(section->address + section->size - address, sizeof result.words);
    memcpy(result.words, code_object_bytes(object, address), available);
    if (!decode(disassembler, &result, available) && mend_unused_fields(result.words, object->gfx))
        decode(disassembler, &result, available);
    result.text[result.size ? sizeof result.text - 1 : 0] = '\0';
    g_strstrip(result.text);
    return result;
}
