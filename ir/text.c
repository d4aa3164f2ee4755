#include "ir/text.h"

static bool needs_quotes(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr("-._", *at))
            return true;
    return g_ascii_isdigit(*name);
}

// As an operand, so with its %. `text` is room to work in.
static const char *spell(IrModule *module, LLVMValueRef value, unsigned *slot, GString *text)
{
    const char *name = ir_raw_name(value);
    g_string_truncate(text, 1);
    if (!*name) {
        g_string_append_printf(text, "%u", (*slot)++);
    } else if (!needs_quotes(name)) {
        g_string_append(text, name);
    } else {
        g_string_append_c(text, '"');
        for (const char *at = name; *at; at++) {
            if (*at == '\\')
                g_string_append(text, "\\\\");
            else if (g_ascii_isprint(*at) && *at != '"')
                g_string_append_c(text, *at);
            else
                g_string_append_printf(text, "\\%02X", (unsigned char)*at);
        }
        g_string_append_c(text, '"');
    }
    return g_string_chunk_insert_len(module->strings, text->str, (gssize)text->len);
}

static void fill_names(IrFunction *function)
{
    unsigned slot = 0;
    g_autoptr(GString) text = g_string_new("%");
    for (uint32_t i = 0; i < function->value_count; i++) {
        IrValue *value = &function->values[i];
        if (value->block && value == value->block->instructions)
            value->block->name =
                spell(function->module, LLVMBasicBlockAsValue(value->block->llvm), &slot, text) + 1;
        value->name =
            ir_value_has_result(value) ? spell(function->module, value->llvm, &slot, text) : "";
    }
}

const char *ir_value_name(const IrValue *value)
{
    // Each run names its arguments, and few name more.
    if (!value->name && !value->block && *ir_raw_name(value->llvm)) {
        g_autoptr(GString) text = g_string_new("%");
        ((IrValue *)value)->name =
            spell(value->function->module, value->llvm, &(unsigned){0}, text);
    }
    if (!value->name)
        fill_names(value->function);
    return value->name;
}

char *ir_value_label(const IrValue *value)
{
    return value->block && ir_branch_condition(value)
               ? g_strconcat("the branch in %", ir_block_name(value->block), NULL)
               : g_strdup(ir_value_name(value));
}

const char *ir_block_name(const IrBlock *block)
{
    if (!block->name)
        fill_names(block->function);
    return block->name;
}

// An instruction is indented by two spaces. Its further lines have more, or close a switch.
static bool starts_instruction(const char *line)
{
    return line[0] == ' ' && line[1] == ' ' && line[2] != ' ' && line[2] != ']';
}

static const char *end_of_instruction(const char *line)
{
    const char *end = strchr(line, '\n');
    while (end[1] == ' ' && !starts_instruction(end + 1) && end[1 + strspn(end + 1, " ")] != '#')
        end = strchr(end + 1, '\n');
    return end;
}

// Takes the text of a function from its "define" line on, and returns where it ends.
static const char *fill_function_text(IrFunction *function, const char *line)
{
    GStringChunk *strings = function->module->strings;
    function->text = g_string_chunk_insert_len(strings, line, strchr(line, '\n') - line - 2);
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        do
            line = strchr(line, '\n') + 1;
        while (!starts_instruction(line));
        const char *end = end_of_instruction(line);
        function->values[i].text = g_string_chunk_insert_len(strings, line + 2, end - line - 2);
        line = end;
    }
    return line;
}

// Printing one unnamed value numbers its whole function, so the module is printed once instead.
static void fill_text(IrModule *module)
{
    if (module->has_text)
        return;
    g_autofree char *text = ir_module_print(module);
    const char *at = text;
    for (uint32_t i = 0; i < module->function_count; i++)
        at = fill_function_text(module->functions[i], strstr(at, "\ndefine ") + 1);
    module->has_text = true;
}

static void *new_type_texts(G_GNUC_UNUSED const IrModule *module)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)LLVMDisposeMessage);
}

static const char *type_text(const IrModule *module, LLVMTypeRef type)
{
    GHashTable *texts =
        ir_module_derive(module, "type texts", new_type_texts, (GDestroyNotify)g_hash_table_unref);
    char *text = g_hash_table_lookup(texts, type);
    if (!text) {
        text = LLVMPrintTypeToString(type);
        text[strcspn(text, "=")] = '\0'; // a named struct is printed with its body
        g_hash_table_insert(texts, type, g_strchomp(text));
    }
    return text;
}

const char *ir_value_text(const IrValue *value)
{
    if (value->block) {
        fill_text(value->function->module);
    } else if (!value->text) {
        const char *type = type_text(value->function->module, LLVMTypeOf(value->llvm));
        g_autofree char *text = g_strconcat(type, " ", ir_value_name(value), NULL);
        ((IrValue *)value)->text = g_string_chunk_insert(value->function->module->strings, text);
    }
    return value->text;
}

const char *ir_function_text(const IrFunction *function)
{
    fill_text(function->module);
    return function->text;
}

IrValue *ir_function_find(const IrFunction *function, const char *name)
{
    const char *bare = name + (*name == '%');
    for (uint32_t i = 0; *bare && i < function->value_count; i++) {
        IrValue *value = &function->values[i];
        if (ir_value_has_result(value) && (g_str_equal(ir_value_name(value) + 1, bare) ||
                                           g_str_equal(ir_raw_name(value->llvm), bare)))
            return value;
    }
    return NULL;
}

char *ir_mnemonic(const char *text)
{
    if (*text == '%') {
        text = text_find_unquoted(text, "=");
        text += strspn(text, "= \t");
    }
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    bool marks_call = length >= 4 && strncmp(text + length - 4, "tail", 4) == 0;
    return marks_call ? g_strdup("call") : g_strndup(text, length);
}
