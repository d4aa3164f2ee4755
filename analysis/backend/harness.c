#include "analysis/backend/harness.h"

#include "analysis/backend/entry.h"
#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/support/files.h"
#include "ir/target.h"
#include "ir/version/syntax.h"

// Without this attribute a pixel shader's unused inputs get no registers, and nothing says which.
#define ALL_PIXEL_INPUTS "\"InitialPSInputAddr\"=\"65535\""

GBytes *harness_text_of(const IrModule *module, unsigned version)
{
    if (!module->is_bitcode && !ir_is_linked_in(module->functions[module->function_count - 1]))
        return g_bytes_ref(module->respelled && version < IR_NEWER_SYNTAX_MAJOR ? module->respelled
                                                                                : module->source);
    char *text = ir_module_print(module);
    return g_bytes_new_take(text, strlen(text));
}

// The first of `characters` outside strings, comments and brackets; or the end of the text.
static const char *find_outside(const char *text, const char *characters)
{
    for (int depth = 0; *text && (depth || !strchr(characters, *text)); text += *text != '\0') {
        depth += (*text == '(' || *text == '{') - (*text == ')' || *text == '}');
        if (*text == '"' || *text == ';')
            text = strchrnul(text + 1, *text == ';' ? '\n' : '"');
    }
    return text;
}

static const char *skip_one(const char *text)
{
    return text + (*text != '\0');
}

// Where the parts of a definition start.
typedef struct {
    const char *start, *name, *parameters, *attributes, *end;
} DefinitionText;

// The next one. Its start is NULL if there is none.
static DefinitionText find_definition(const GRegex *opening, const char *text, const char *from)
{
    g_autoptr(GMatchInfo) match = NULL;
    int offset;
    if (!g_regex_match_full(opening, text, -1, (int)(from - text), 0, &match, NULL) ||
        !g_match_info_fetch_pos(match, 0, &offset, NULL))
        return (DefinitionText){0};
    DefinitionText found = {text + offset, find_outside(text + offset, "@")};
    found.parameters = find_outside(found.name, "(");
    found.attributes = skip_one(find_outside(skip_one(found.parameters), ")"));
    const char *body = find_outside(found.attributes, "{");
    // Metadata may be written in place, as in !reqd_work_group_size !{i32 64, i32 1, i32 1}.
    while (*body && body[-1] == '!')
        body = find_outside(skip_one(find_outside(body + 1, "}")), "{");
    found.end = skip_one(find_outside(skip_one(body), "}"));
    return found;
}

static void keep_with_callees(const IrFunction *function, bool *kept)
{
    if (!function || kept[function->index])
        return;
    kept[function->index] = true;
    for (uint32_t i = function->argument_count; i < function->value_count; i++)
        if (function->values[i].opcode == LLVMCall)
            keep_with_callees(
                ir_module_function(function->module, ir_callee(function->values[i].llvm)), kept);
}

// By function index. Free with g_free.
static bool *find_needed(const IrModule *module, const GPtrArray *entries)
{
    bool *kept = g_new0(bool, module->function_count);
    for (guint i = 0; i < entries->len; i++)
        keep_with_callees(entries->pdata[i], kept);
    for (uint32_t i = 0; i < module->function_count; i++)
        if (ir_address_is_taken(module->functions[i]))
            keep_with_callees(module->functions[i], kept);
    return kept;
}

static void append_definition(GString *out, const IrFunction *function, DefinitionText text)
{
    const char *rest = text.attributes;
    if (LLVMGetFunctionCallConv(function->llvm) != LLVMAMDGPUPSCallConv)
        rest = text.end;
    else if (g_regex_match_simple("\\A\\s*(local_)?unnamed_addr", rest, G_REGEX_RAW, 0))
        rest = strstr(rest, "_addr") + strlen("_addr");
    g_string_append_len(out, text.start, rest - text.start);
    if (rest != text.end)
        g_string_append_printf(out, " " ALL_PIXEL_INPUTS "%.*s", (int)(text.end - rest), rest);
}

GBytes *harness_for_entries(const IrModule *module, GBytes *text, const GPtrArray *entries)
{
    g_autoptr(GRegex) inputs = g_regex_new("\"InitialPSInputAddr\"=\"\\w*\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *given = bytes_to_string(text),
                    *original =
                        g_regex_replace_literal(inputs, given, -1, 0, ALL_PIXEL_INPUTS, 0, NULL);
    g_autofree bool *kept = find_needed(module, entries);
    g_autoptr(GRegex) opening =
        g_regex_new("^[ \\t]*define\\s", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    GString *out = g_string_new(NULL);
    const char *done = original;
    DefinitionText next;
    for (uint32_t i = 0;
         i < module->function_count && (next = find_definition(opening, original, done)).start;
         i++) {
        g_string_append_len(out, done, next.start - done);
        if (kept[i])
            append_definition(out, module->functions[i], next);
        else
            g_string_append_printf(out, "declare void %.*s()", (int)(next.parameters - next.name),
                                   next.name);
        // llc's complaints name lines.
        for (const char *at = next.start; !kept[i] && (at = memchr(at, '\n', next.end - at)); at++)
            g_string_append_c(out, '\n');
        done = next.end;
    }
    g_string_append(out, done);
    for (guint i = 0; i < entries->len; i++)
        entry_append_caller(out, entries->pdata[i]);
    return g_string_free_to_bytes(out);
}
