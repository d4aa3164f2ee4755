#include "analysis/backend/mnemonics.h"

#include "ir/operations.h"
#include "ir/target.h"
#include "sim/isa/decode/disassembler.h"

static void add_instruction(WordSet *words, const char *text)
{
    static const char *const modifiers[] = {"clamp", "mul:", "div:", "op_sel", "neg_", "sext",
                                            " -v",   " -s",  "|",    "BYTE_",  "WORD_"};
    int length = (int)strcspn(text, " ");
    words_add(words, "%.*s", length, text);
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        if (strstr(text + length, modifiers[i]))
            words_add(words, "%.*s+%s", length, text, modifiers[i]);
}

char *list_mnemonics(const MachineModule *machine, const IrFunction *entry)
{
    g_autoptr(WordSet) words = words_new();
    g_autoptr(GPtrArray) functions = ir_reachable_functions(entry);
    Disassembler *disassembler =
        machine_module_disassembler(machine, ir_target(entry).wave_size, NULL);
    for (guint i = 0; disassembler && i < functions->len; i++) {
        const CodeSymbol *symbol =
            code_object_symbol(machine->object, ((const IrFunction *)functions->pdata[i])->name);
        for (uint64_t offset = 0; symbol && symbol->is_defined && offset < symbol->size;) {
            Disassembly instruction = disassemble(disassembler, symbol->address + offset);
            if (!instruction.size)
                break;
            add_instruction(words, instruction.text);
            offset += instruction.size;
        }
    }
    return words_print(words);
}
