#include "ir/position.h"

#include "ir/libraries.h"
#include "ir/text.h"

#include <llvm-c/DebugInfo.h>

// LLVM keeps no line numbers, so the text is walked beside the module. Upgrading may add or drop
// instructions; looking a few lines ahead gets the two back in step.
enum { LOOKAHEAD = 32 };

static bool is_label(const char *line)
{
    return *text_find_unquoted(line, ": \t") == ':';
}

static bool line_holds(const char *line, const IrValue *value)
{
    if (is_label(line))
        line = text_find_unquoted(line, ":") + 1;
    line += strspn(line, " \t");
    const char *name = ir_value_name(value);
    size_t length = strlen(name);
    if (length && strncmp(line, name, length) == 0 && line[length] && strchr(" \t=", line[length]))
        return true;
    // Numbers may be left out or have gaps, and quoted names can be spelled in several ways.
    bool spelled_one_way = length && !g_ascii_isdigit(name[1]) && name[1] != '"';
    if (spelled_one_way && !(line[0] == '%' && line[1] == '"') && !strchr(line, '$'))
        return false;
    if (strstr(line, "@llvm.dbg."))
        return false;
    g_autofree char *found = ir_mnemonic(line);
    g_autofree char *wanted = ir_mnemonic(ir_value_text(value));
    return g_str_equal(found, wanted);
}

static bool is_filler(const char *line)
{
    return !*line || *line == ';' || *line == '#' || strstr(line, "@llvm.dbg.");
}

// Numbers the function whose "define" is lines[start], and returns the line to go on from.
static uint32_t fill_function_lines(IrFunction *function, char **lines, uint32_t start)
{
    function->line = start + 1;
    uint32_t next = start + 1;
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        IrValue *value = &function->values[i];
        // The cases of a switch stand between it and the next instruction.
        const IrValue *before = i > function->argument_count ? value - 1 : NULL;
        uint32_t budget = LOOKAHEAD + (before ? before->block->successor_count : 0);
        for (uint32_t at = next; lines[at] && budget && !g_str_has_prefix(lines[at], "define");
             budget -= !is_filler(lines[at++])) {
            if (line_holds(lines[at], value)) {
                value->line = next = at + 1;
                break;
            }
        }
    }
    return next;
}

static void fill_lines(IrModule *module)
{
    if (module->has_lines || module->is_bitcode || module->is_compiled)
        return;
    module->has_lines = true;
    size_t size;
    const char *data = g_bytes_get_data(module->source, &size);
    g_autofree char *text = g_strndup(data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    // A function that is used before its definition still keeps its place in the module.
    for (uint32_t at = 0, found = 0; lines[at] && found < module->function_count;)
        at = g_str_has_prefix(lines[at], "define") && !is_label(lines[at])
                 ? fill_function_lines(module->functions[found++], lines, at)
                 : at + 1;
}

FilePosition ir_function_position(const IrFunction *function)
{
    fill_lines(function->module);
    return (FilePosition){.file = function->module->path, .directory = "", .line = function->line};
}

FilePosition ir_value_position(const IrValue *value)
{
    if (value->function->module->is_compiled && ir_source_position(value).file)
        return ir_source_position(value);
    FilePosition position = ir_function_position(value->function);
    if (value->line)
        position.line = value->line;
    return position;
}

static const char *keep(IrModule *module, const char *text, unsigned length)
{
    g_autofree char *copy = g_strndup(length ? text : "", length);
    return g_string_chunk_insert_const(module->strings, copy);
}

static FilePosition position_of_file(IrModule *module, LLVMMetadataRef file)
{
    if (!file)
        return (FilePosition){0};
    unsigned name_length, directory_length;
    const char *name = LLVMDIFileGetFilename(file, &name_length);
    const char *directory = LLVMDIFileGetDirectory(file, &directory_length);
    return (FilePosition){.file = keep(module, name, name_length),
                          .directory = keep(module, directory, directory_length)};
}

FilePosition ir_location_position(IrModule *module, LLVMMetadataRef location)
{
    FilePosition position =
        position_of_file(module, LLVMDIScopeGetFile(LLVMDILocationGetScope(location)));
    position.line = LLVMDILocationGetLine(location);
    position.column = LLVMDILocationGetColumn(location);
    return position;
}

bool ir_is_main_file(IrModule *module, FilePosition position)
{
    size_t length;
    const char *compiled = LLVMGetSourceFileName(module->llvm, &length);
    g_autofree char *wanted = g_path_get_basename(keep(module, compiled, length));
    g_autofree char *found = g_path_get_basename(position.file ? position.file : "");
    return g_str_equal(wanted, found);
}

FilePosition ir_source_position(const IrValue *value)
{
    IrModule *module = value->function->module;
    FilePosition position = {0};
    for (LLVMMetadataRef location = value->block ? LLVMInstructionGetDebugLoc(value->llvm) : NULL;
         location; location = LLVMDILocationGetInlinedAt(location)) {
        FilePosition here = ir_location_position(module, location);
        if (here.line && ir_is_main_file(module, here))
            return here;
        if (!position.line || g_strcmp0(here.file, position.file) != 0)
            position = here;
    }
    return position.line ? position : (FilePosition){0};
}

bool ir_is_in_main_file(const IrValue *value)
{
    FilePosition position = ir_source_position(value);
    if (position.file)
        return ir_is_main_file(value->function->module, position);
    return !value->function->module->is_compiled && !LLVMGetSubprogram(value->function->llvm) &&
           !ir_is_linked_in(value->function);
}

bool ir_function_is_in_main_file(const IrFunction *function)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function->llvm);
    return subprogram &&
           ir_is_main_file(function->module,
                           position_of_file(function->module, LLVMDIScopeGetFile(subprogram)));
}

char *ir_position_text(const IrModule *module, FilePosition position)
{
    return position.file == module->path && !module->is_compiled
               ? position_line_of(module->source, position.line)
               : position_read_line(position);
}
