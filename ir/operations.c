#include "ir/operations.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/text.h"

char *ir_operation_name(const IrValue *instruction)
{
    if (instruction->opcode != LLVMCall)
        return ir_mnemonic(ir_value_text(instruction));
    size_t length;
    const char *name = ir_intrinsic_name(instruction->llvm, &length);
    if (name) {
        size_t skipped = strlen(g_str_has_prefix(name, "llvm.amdgcn.") ? "llvm.amdgcn." : "llvm.");
        return g_strndup(name + skipped, length - skipped);
    }
    LLVMValueRef callee = ir_callee(instruction->llvm);
    if (!callee)
        return g_strdup(LLVMIsAInlineAsm(LLVMGetCalledValue(instruction->llvm)) ? "asm"
                                                                                : "indirect");
    return g_strdup(ir_is_known_by_name(ir_raw_name(callee)) ? ir_raw_name(callee) : "call");
}

GPtrArray *ir_reachable_functions(const IrFunction *entry)
{
    GPtrArray *functions = g_ptr_array_new();
    g_autofree bool *is_listed = g_new0(bool, entry->module->function_count);
    g_ptr_array_add(functions, (void *)entry);
    is_listed[entry->index] = true;
    for (guint next = 0; next < functions->len; next++) {
        const IrFunction *function = functions->pdata[next];
        for (uint32_t i = function->argument_count; i < function->value_count; i++) {
            IrFunction *callee =
                ir_module_function(entry->module, ir_callee(function->values[i].llvm));
            if (callee && !is_listed[callee->index] && !ir_is_linked_in(callee)) {
                is_listed[callee->index] = true;
                g_ptr_array_add(functions, callee);
            }
        }
    }
    return functions;
}

char *ir_list_operations(const IrFunction *entry)
{
    g_autoptr(WordSet) words = words_new();
    g_autoptr(GPtrArray) functions = ir_reachable_functions(entry);
    for (guint i = 0; i < functions->len; i++) {
        const IrFunction *function = functions->pdata[i];
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            g_autofree char *name = ir_operation_name(&function->values[j]);
            char *type = LLVMPrintTypeToString(LLVMTypeOf(function->values[j].llvm));
            words_add(words, "%s:%s", name, type);
            LLVMDisposeMessage(type);
        }
    }
    return words_print(words);
}
