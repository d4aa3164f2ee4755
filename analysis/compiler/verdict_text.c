#include "analysis/compiler/verdict_text.h"

#include "analysis/compiler/verdict_alignment.h"
#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/text.h"

#define HEADING "UniformityInfo for function '"
#define DIVERGENT "  DIVERGENT: "
#define UNIFORM "             "

typedef struct {
    const IrFunction *function;
    Verdicts *verdicts;
    const char *origin;
    const char *text, *next; // all of it, and the first unread line
    const char *start;       // of the current line, in `text`
    char *line;              // the current one; NULL at the end of the function's section
    const char *definition;  // of the function, if opt has named its values; else NULL
    GError **error;
} Reader;

// opt's warnings, and what a wrapper prints, can stand anywhere among the verdicts.
static bool is_part_of_format(const char *line)
{
    static const char *const starts[] = {
        "  ", "BLOCK", "DEFINITIONS", "TERMINATORS", "END BLOCK", "ALL VALUES UNIFORM", HEADING};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(line, starts[i]))
            return true;
    return false;
}

static const char *after_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end != '\0');
}

static void advance(Reader *reader)
{
    g_clear_pointer(&reader->line, g_free);
    while (*reader->next && !is_part_of_format(reader->next))
        reader->next = after_line(reader->next);
    reader->start = reader->next;
    if (!*reader->next || g_str_has_prefix(reader->next, HEADING))
        return;
    reader->next = after_line(reader->start);
    reader->line = g_strchomp(g_strndup(reader->start, reader->next - reader->start));
}

static bool line_is(const Reader *reader, const char *text)
{
    return reader->line && g_str_equal(reader->line, text);
}

static bool line_starts(const Reader *reader, const char *prefix)
{
    return reader->line && g_str_has_prefix(reader->line, prefix);
}

static bool mismatch(const Reader *reader, const char *expected)
{
    unsigned number = 1;
    for (const char *at = reader->text; at < reader->start; at++)
        number += *at == '\n';
    return error_fail(
        reader->error, ERROR_INPUT,
        "%s:%u: the verdicts do not match @%s in %s\nexpected: %.200s\nfound:    %.200s",
        reader->origin, number, reader->function->name, reader->function->module->path, expected,
        reader->line ? g_strchug(reader->line) : "the end of its verdicts");
}

static bool at_instruction(const Reader *reader)
{
    return line_starts(reader, DIVERGENT "  ") || line_starts(reader, UNIFORM "  ");
}

// Passes over the further lines of a switch, and LLVM 16's calls of debug intrinsics.
static void skip_to_verdict(Reader *reader)
{
    while (at_instruction(reader) ? strstr(reader->line, "call void @llvm.dbg.") != NULL
                                  : line_starts(reader, "  ") && !line_starts(reader, DIVERGENT))
        advance(reader);
}

static bool expect_line(Reader *reader, const char *text)
{
    skip_to_verdict(reader);
    if (!line_is(reader, text))
        return mismatch(reader, text);
    advance(reader);
    return true;
}

// Moves the lines of instructions from here on into `lines`.
static void take_instructions(Reader *reader, GPtrArray *lines)
{
    for (skip_to_verdict(reader); at_instruction(reader); skip_to_verdict(reader)) {
        g_ptr_array_add(lines, g_steal_pointer(&reader->line));
        advance(reader);
    }
}

// Goes back to the first instruction of a block, and on to the first that differs.
static bool report_first_difference(Reader *reader, const IrBlock *block, const char *first_line)
{
    reader->next = first_line;
    advance(reader);
    for (uint32_t i = 0; i < block->instruction_count; i++, advance(reader)) {
        skip_to_verdict(reader);
        if (i + 1 == block->instruction_count && !expect_line(reader, "TERMINATORS"))
            return false;
        if (!at_instruction(reader) ||
            !text_describes(reader->line + strlen(DIVERGENT "  "), &block->instructions[i]))
            return mismatch(reader, ir_value_text(&block->instructions[i]));
    }
    return mismatch(reader, "END BLOCK");
}

static bool read_instructions(Reader *reader, const IrBlock *block)
{
    const char *first_line = reader->start;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    take_instructions(reader, lines);
    if (line_is(reader, "TERMINATORS"))
        advance(reader);
    take_instructions(reader, lines);
    g_autofree const char **texts = g_new(const char *, lines->len);
    for (guint i = 0; i < lines->len; i++)
        texts[i] = (const char *)lines->pdata[i] + strlen(DIVERGENT "  ");
    g_autofree uint32_t *positions = g_new(uint32_t, block->instruction_count);
    if (!align_instructions(block, texts, lines->len, positions))
        return report_first_difference(reader, block, first_line);
    for (uint32_t i = 0; i < block->instruction_count; i++)
        if (positions[i] != NOT_LISTED)
            verdicts_set(reader->verdicts, &block->instructions[i],
                         !g_str_has_prefix(lines->pdata[positions[i]], DIVERGENT));
    return true;
}

static bool read_block(Reader *reader, const IrBlock *block)
{
    if (!line_starts(reader, "BLOCK"))
        return mismatch(reader, "another BLOCK");
    // The name is not escaped, so it can have several lines.
    while (reader->line && !line_is(reader, "DEFINITIONS"))
        advance(reader);
    return expect_line(reader, "DEFINITIONS") && read_instructions(reader, block) &&
           expect_line(reader, "END BLOCK");
}

// What opt calls the function's arguments. In a definition a name follows a space, and ends its
// argument; a named type does not. NULL if the definition has another number of them.
static GPtrArray *argument_names(const Reader *reader)
{
    const IrFunction *function = reader->function;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; !reader->definition && i < function->argument_count; i++)
        g_ptr_array_add(names, g_strconcat(" ", ir_value_name(&function->values[i]), NULL));
    const char *at = reader->definition
                         ? text_find_unquoted(text_find_unquoted(reader->definition, "@"), "(")
                         : "";
    for (int depth = 0; *at; at = text_find_unquoted(at + 1, "%([{<>}])")) {
        depth += (strchr("([{<", *at) != NULL) - (strchr(">}])", *at) != NULL);
        if (!depth)
            break;
        const char *end = *at == '%' && depth == 1 ? text_find_unquoted(at, " ,)") : at;
        if (end > at && *end != ' ')
            g_ptr_array_add(names, g_strndup(at - 1, end - at + 1));
    }
    return names->len == function->argument_count ? g_steal_pointer(&names) : NULL;
}

static bool read_divergent_argument(Reader *reader, const GPtrArray *names)
{
    for (uint32_t i = 0; names && i < names->len; i++) {
        if (g_str_has_suffix(reader->line, names->pdata[i])) {
            verdicts_set(reader->verdicts, &reader->function->values[i], false);
            return true;
        }
    }
    return mismatch(reader, "one of its arguments");
}

static bool read_function(Reader *reader)
{
    const IrFunction *function = reader->function;
    advance(reader);
    // LLVM 24 says the second where only one lane can run.
    bool all_uniform = line_is(reader, "ALL VALUES UNIFORM") ||
                       line_starts(reader, "  Uniformity analysis not computed");
    for (uint32_t i = 0; i < (all_uniform ? function->value_count : function->argument_count); i++)
        verdicts_set(reader->verdicts, &function->values[i], true);
    if (all_uniform)
        return true;
    g_autoptr(GPtrArray) names = argument_names(reader);
    for (; reader->line && !line_starts(reader, "BLOCK"); advance(reader))
        if (line_starts(reader, DIVERGENT) && !read_divergent_argument(reader, names))
            return false;
    for (uint32_t i = 0; i < function->block_count; i++)
        if (!read_block(reader, &function->blocks[i]))
            return false;
    return !line_starts(reader, "BLOCK") || mismatch(reader, "no further block");
}

// The line after a function's heading, or NULL. The name is not escaped, and a nameless function
// has none, so the search goes on from where the last function ended.
static const char *find_section(const Reader *reader)
{
    const char *name = ir_raw_name(reader->function->llvm);
    g_autofree char *heading = g_strconcat(HEADING, name, "':", NULL);
    const char *const starts[] = {reader->start, *name ? reader->text : ""};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        for (const char *at = strstr(starts[i], heading); at; at = strstr(at + 1, heading)) {
            const char *end = at + strlen(heading);
            end += *end == '\r';
            if (*end == '\n')
                return end + 1;
        }
    }
    return NULL;
}

static Verdicts *parse(const IrModule *module, const char *text, const char *named,
                       const char *origin, GError **error)
{
    g_autoptr(Verdicts) verdicts = verdicts_new(module);
    Reader reader = {.verdicts = verdicts,
                     .origin = origin,
                     .text = text,
                     .start = text,
                     .definition = named,
                     .error = error};
    bool read = true;
    for (uint32_t i = 0; read && i < module->function_count; i++) {
        const IrFunction *function = reader.function = module->functions[i];
        if (ir_is_linked_in(function)) {
            verdicts_withhold(verdicts, function,
                              "it comes from a library, which the compiler did not see");
            continue;
        }
        if (named && !(reader.definition = strstr(reader.definition + (i > 0), "\ndefine "))) {
            read = false;
            break;
        }
        reader.next = find_section(&reader);
        if (reader.next)
            read = read_function(&reader);
        else if (ir_attribute(function->llvm, LLVMAttributeFunctionIndex, "optnone"))
            verdicts_withhold(verdicts, function,
                              "this opt gives no verdicts for an optnone function");
        else
            read = error_fail(error, ERROR_INPUT,
                              "%s: there are no verdicts for @%s in %s; expected the output of opt "
                              "-passes='print<uniformity>'",
                              origin, function->name, module->path);
    }
    g_free(reader.line);
    return read ? g_steal_pointer(&verdicts) : NULL;
}

Verdicts *verdict_text_parse(const IrModule *module, const char *text, const char *origin,
                             GError **error)
{
    return parse(module, text, NULL, origin, error);
}

Verdicts *verdict_text_parse_named(const IrModule *module, const char *text, const char *named)
{
    return parse(module, text, named, "", NULL);
}
