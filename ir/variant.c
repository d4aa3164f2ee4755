#include "ir/variant.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/position.h"
#include "ir/target.h"

#define RANDOM "wavesim.random."

// The first alternative passes over strings, comments and names. The groups are the opcode and the
// type.
static const char branch_pattern[] =
    "\"[^\"]*+\"|;[^\n]*+|[%@!$][-\\w$.\\\\]++"
    "|(?<![-\\w$.])(br|switch)\\s++(i\\d++)\\s++(%\"[^\"]*+\"|%[-\\w$.]++)?";

GPtrArray *ir_list_branches(const IrModule *module)
{
    GPtrArray *branches = g_ptr_array_new();
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        for (uint32_t j = 0; !ir_is_linked_in(function) && j < function->block_count; j++)
            if (ir_branch_condition(ir_block_terminator(&function->blocks[j])))
                g_ptr_array_add(branches, ir_block_terminator(&function->blocks[j]));
    }
    return branches;
}

bool ir_can_randomize(const IrValue *branch)
{
    LLVMValueRef condition = ir_branch_condition(branch);
    LLVMValueRef source =
        LLVMIsAExtractValueInst(condition) ? LLVMGetOperand(condition, 0) : condition;
    return !LLVMIsAConstant(condition) && !ir_is_intrinsic(source, "llvm.amdgcn.if") &&
           !ir_is_intrinsic(source, "llvm.amdgcn.else") &&
           !ir_is_intrinsic(source, "llvm.amdgcn.loop");
}

typedef struct {
    const bool *chosen; // by position among the branches
    unsigned count, next;
    GHashTable *types;
} Editor;

static gboolean edit_match(const GMatchInfo *match, GString *text, void *context)
{
    Editor *editor = context;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    unsigned position = groups[1] ? editor->next++ : editor->count;
    if (position >= editor->count || !editor->chosen[position]) {
        g_string_append(text, groups[0]);
        return false;
    }
    const char *type = groups[2];
    g_hash_table_add(editor->types, g_strdup(type));
    g_string_append_printf(text,
                           "%%random.lane.%u = call %s @" RANDOM "%s() %s %s %%random.lane.%u",
                           position + 1, type, type, groups[1], type, position + 1);
    return false;
}

static void declare(void *type, G_GNUC_UNUSED void *value, void *text)
{
    g_string_append_printf(text, "\ndeclare %s @" RANDOM "%s()\n", (const char *)type,
                           (const char *)type);
}

// NULL if the text does not have the module's branches.
static GBytes *edit_text(const IrModule *module, const bool *chosen, unsigned count)
{
    size_t size;
    const char *data = g_bytes_get_data(module->source, &size);
    g_autofree char *original =
        module->is_bitcode ? ir_module_print(module) : g_strndup(data, size);
    g_autoptr(GRegex) pattern = g_regex_new(branch_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Editor editor = {chosen, count, .types = types};
    g_autofree char *edited =
        g_regex_replace_eval(pattern, original, -1, 0, 0, edit_match, &editor, NULL);
    if (!edited || editor.next < count)
        return NULL;
    GString *text = g_string_new(edited);
    g_hash_table_foreach(types, declare, text);
    return g_string_free_to_bytes(text);
}

static bool choose(const GPtrArray *branches, const char *numbers, bool *chosen)
{
    g_auto(GStrv) parts = g_strsplit(numbers, ",", -1);
    for (char **part = parts; *part; part++) {
        guint64 number;
        if (!branches->len ||
            !g_ascii_string_to_unsigned(*part, 10, 1, branches->len, &number, NULL) ||
            !ir_can_randomize(branches->pdata[number - 1]))
            return false;
        chosen[number - 1] = true;
    }
    return *parts;
}

bool ir_is_random_condition(const IrValue *value)
{
    LLVMValueRef callee = value->opcode == LLVMCall ? ir_callee(value->llvm) : NULL;
    return callee && g_str_has_prefix(ir_raw_name(callee), RANDOM);
}

const IrValue *ir_variant_original(const IrModule *module, const IrValue *value)
{
    const IrFunction *function = module->functions[value->function->index];
    if (!value->block)
        return &function->values[value->index];
    const IrBlock *block = &function->blocks[value->block->index];
    return &block->instructions[MIN((uint32_t)(value - value->block->instructions),
                                    block->instruction_count - 1)];
}

static void inherit(IrModule *variant, const IrModule *module)
{
    ir_target_inherit(variant, module);
    variant->is_compiled = module->is_compiled;
    variant->cpu_is_assumed = module->cpu_is_assumed;
    variant->source_asks_gpu = module->source_asks_gpu;
    variant->has_lines = true;
    for (uint32_t i = 0; i < variant->function_count && !ir_is_linked_in(module->functions[i]);
         i++) {
        IrFunction *function = variant->functions[i];
        function->line = ir_function_position(module->functions[i]).line;
        for (uint32_t j = 0; j < function->value_count; j++)
            function->values[j].line = ir_variant_original(module, &function->values[j])->line;
    }
}

IrModule *ir_variant_new(const IrModule *module, const char *numbers, GError **error)
{
    g_autoptr(GPtrArray) branches = ir_list_branches(module);
    g_autofree bool *chosen = g_new0(bool, branches->len);
    g_autoptr(GBytes) text =
        choose(branches, numbers, chosen) ? edit_text(module, chosen, branches->len) : NULL;
    if (!text) {
        error_fail(error, ERROR_USAGE,
                   "%s: --randomize %s: expected the numbers of branches that decide by a value, "
                   "of the %u in this file",
                   module->path, numbers, branches->len);
        return NULL;
    }
    IrModule *variant = ir_module_parse(module->path, text, "", error);
    if (variant)
        inherit(variant, module);
    return variant;
}
