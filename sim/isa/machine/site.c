#include "sim/isa/machine/site.h"

#include "sim/isa/machine/code.h"

enum { LISTED_BEFORE = 6, LISTED_AFTER = 2 };

static SiteNumber number(const void *handle)
{
    return (SiteNumber){0, ((const Instruction *)handle)->address - IMAGE_BASE};
}

// A run may stop before an instruction that it has not decoded.
static const char *text(const void *handle)
{
    const Instruction *instruction = handle;
    MachineCode *code = instruction->code;
    return instruction->text
               ? instruction->text
               : g_string_chunk_insert_const(
                     code->strings, disassemble(code->disassembler, instruction->address).text);
}

static const char *name(G_GNUC_UNUSED const void *handle)
{
    return "";
}

static const char *operand_name(G_GNUC_UNUSED const void *handle, G_GNUC_UNUSED unsigned operand)
{
    return "";
}

static char *label(const void *handle)
{
    return g_strndup(text(handle), strcspn(text(handle), " "));
}

CodeSymbol machine_enclosing(const CodeObject *object, uint64_t address)
{
    const CodeSymbol *function = code_object_function_at(object, address);
    const CodeSection *section = code_object_section_at(object, address);
    return function  ? *function
           : section ? (CodeSymbol){section->name, section->address, section->size}
                     : (CodeSymbol){"", address};
}

static FilePosition position(const void *handle)
{
    const Instruction *instruction = handle;
    MachineCode *code = instruction->code;
    CodeSymbol function = machine_enclosing(code->object, instruction->address);
    g_autofree char *place =
        g_strdup_printf("%s:(%s+0x%" PRIx64 ")", code->object->name, function.name,
                        instruction->address - function.address);
    return (FilePosition){g_string_chunk_insert_const(code->strings, place), ""};
}

// The threads of a run ask too, for their faults.
static CodeLine line_at(MachineCode *code, uint64_t address)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&code->lock);
    if (!code->lines)
        code->lines = code_lines_new(code->object);
    return code_lines_find(code->lines, address);
}

static FilePosition source_position(const void *handle)
{
    const Instruction *instruction = handle;
    return line_at(instruction->code, instruction->address).position;
}

static char *source_text(const void *handle)
{
    return position_read_line(source_position(handle));
}

// For a kernel that a header defines, any line will do that is not HIP's or the compiler's.
static bool is_in_main_file(const void *handle)
{
    const Instruction *instruction = handle;
    MachineCode *code = instruction->code;
    LineOrigin origin = line_at(code, instruction->address).origin;
    return origin == LINE_IN_MAIN_FILE ||
           (origin == LINE_IN_HEADER &&
            line_at(code, code->descriptor.entry).origin != LINE_IN_MAIN_FILE);
}

static char *listing(const void *handle)
{
    const Instruction *instruction = handle;
    const MachineCode *code = instruction->code;
    CodeSymbol function = machine_enclosing(code->object, instruction->address);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(0, g_free, true);
    Disassembly next;
    for (uint64_t at = function.address, after = 0;
         after < LISTED_AFTER && (!function.size || at < function.address + function.size) &&
         (next = disassemble(code->disassembler, at)).size;
         after += at > instruction->address, at += next.size) {
        if (at <= instruction->address && lines->len > LISTED_BEFORE)
            g_ptr_array_remove_index(lines, 0);
        g_ptr_array_add(lines, g_strdup_printf("%5" PRIx64 " | %c %s", at - function.address,
                                               at == instruction->address ? '>' : ' ', next.text));
    }
    return lines->len ? g_strjoinv("\n", (char **)lines->pdata) : NULL;
}

const SiteKind machine_site_kind = {
    number,          text,   name, operand_name, label, position, source_position, source_text,
    is_in_main_file, listing};
