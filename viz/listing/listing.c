#include "viz/listing/listing.h"

#include "ir/position.h"
#include "ir/support/quoting.h"
#include "sim/isa/machine/site.h"
#include "viz/listing/functions.h"

#include <llvm-c/DebugInfo.h>

static FilePosition source_position(const VizInstruction *instruction)
{
    return instruction->site.kind->source_position(instruction->site.handle);
}

FilePosition instruction_position(const VizInstruction *instruction)
{
    const IrValue *value = instruction->value;
    LLVMMetadataRef location =
        value && value->block ? LLVMInstructionGetDebugLoc(value->llvm) : NULL;
    if (location && LLVMDILocationGetLine(location))
        return ir_location_position(value->function->module, location);
    FilePosition position = source_position(instruction);
    return instruction->is_at_stub
               ? (FilePosition){position.file, position.directory, instruction->line}
               : position;
}

bool listing_is_users(const Listing *listing, FilePosition position)
{
    if (!listing->source || !position.line)
        return false;
    g_autofree char *base = g_path_get_basename(position.file), *name = text_on_one_line(base);
    return g_str_equal(name, listing->source->name);
}

uint32_t listing_line_of_variable(const Listing *listing, const DebugVariable *variable,
                                  const VizInstruction *instruction)
{
    return instruction->has_position &&
                   debug_variable_of(listing->variables, instruction->value) == variable
               ? instruction->line
               : variable->line;
}

// Hoisted code and the like belongs to what follows in its block, or else to what came before.
static void spread_lines(VizFunction *function)
{
    VizInstruction *all = function->instructions;
    for (uint32_t i = function->count - 1; i-- > 0;)
        if (!all[i].line && listing_block(&all[i]) == listing_block(&all[i + 1]))
            all[i].line = all[i + 1].line;
    for (uint32_t i = 1; i < function->count; i++)
        all[i].line = all[i].line ? all[i].line : all[i - 1].line;
    for (uint32_t i = function->count - 1; i-- > 0;)
        all[i].line = all[i].line ? all[i].line : all[i + 1].line;
}

static bool is_at(const Listing *listing, FilePosition position, const char *token)
{
    return source_token_is(listing->source, source_token_at(listing->source, position), token);
}

static void find_lines(const Listing *listing, VizFunction *function)
{
    bool is_in_body = false;
    for (uint32_t i = 0; listing->source && i < function->count; i++) {
        VizInstruction *instruction = &function->instructions[i];
        FilePosition position = source_position(instruction);
        // A phi has the position of one of its values, which may be far away.
        bool is_phi = instruction->value && instruction->value->opcode == LLVMPHI;
        // Clang inlines an OpenCL kernel into a stub at its opening brace, so all of its code that
        // has no line seems to stand there.
        instruction->is_at_stub =
            is_in_body && listing_is_users(listing, position) && is_at(listing, position, "{");
        instruction->has_position =
            !is_phi && !instruction->is_at_stub && listing_is_users(listing, position);
        is_in_body |=
            instruction->has_position && position.column && !is_at(listing, position, "{");
        instruction->line = instruction->has_position ? position.line : 0;
        function->is_users |= instruction->has_position;
    }
    spread_lines(function);
}

static const VizInstruction *find_in_ir(Listing *listing, const IrValue *value)
{
    void **function = &listing->functions->pdata[value->function->index];
    if (G_UNLIKELY(!*function)) {
        *function = function_of_ir(value->function, listing->source ? listing->files : NULL);
        find_lines(listing, *function);
    }
    return &((const VizFunction *)*function)->instructions[value->index];
}

static VizFunction *add_machine_function(Listing *listing, Site inside)
{
    VizFunction *function = function_of_machine_code(inside);
    g_ptr_array_add(listing->functions, function);
    for (uint32_t i = 0; i < function->count; i++) {
        void *handle = (void *)function->instructions[i].site.handle;
        if (!g_hash_table_contains(listing->by_site, handle))
            g_hash_table_insert(listing->by_site, handle, &function->instructions[i]);
    }
    return function;
}

const VizInstruction *listing_find(Listing *listing, Site site)
{
    if (!listing->code)
        return site_ir_value(site) ? find_in_ir(listing, site.handle) : NULL;
    const VizInstruction *found = g_hash_table_lookup(listing->by_site, site.handle);
    if (found || !site.handle || ((const Instruction *)site.handle)->address == listing->code->end)
        return found;
    find_lines(listing, add_machine_function(listing, site));
    return g_hash_table_lookup(listing->by_site, site.handle);
}

const VizInstruction *listing_caller(Listing *listing, const Wave *wave)
{
    for (unsigned up = 0; listing->source && up < wave->depth; up++) {
        const VizInstruction *call = listing_find(listing, wave_caller(wave, up));
        if (call->line)
            return call;
    }
    return NULL;
}

static void free_listed_function(void *function)
{
    if (function)
        function_free(function);
}

static Listing *listing_new(const Executable *executable, const MachineCode *code)
{
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){executable, code, .files = source_files_new(),
                         .functions = g_ptr_array_new_with_free_func(free_listed_function),
                         .by_site = g_hash_table_new(NULL, NULL)};
    return listing;
}

FilePosition listing_source_of(const IrFunction *function)
{
    FilePosition first = {0};
    for (uint32_t i = 0; i < function->value_count; i++) {
        FilePosition position = ir_source_position(&function->values[i]);
        if (position.file && ir_is_main_file(function->module, position))
            return position;
        first = first.file ? first : position;
    }
    return first;
}

static void read_source(Listing *listing, FilePosition position)
{
    listing->source = source_files_get(listing->files, position);
    g_autofree char *name = position.file ? text_on_one_line(position.file) : NULL;
    if (name && !listing->source)
        listing->why_no_source = g_strdup_printf("%s cannot be read", name);
}

// Its text would stand beside the wrong code.
static void drop_changed_source(Listing *listing, FilePosition position)
{
    listing->why_no_source =
        g_strdup_printf("%s has changed since it was compiled", listing->source->name);
    listing->source = NULL;
    source_files_forget(listing->files, position);
}

static bool has_other_checksum(const Listing *listing, const IrFunction *entry)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(entry->llvm),
                    file = subprogram ? LLVMDIScopeGetFile(subprogram) : NULL;
    if (!file || !ir_function_is_in_main_file(entry))
        return false;
    char *text = LLVMPrintValueToString(LLVMMetadataAsValue(entry->module->context, file));
    bool differs = strstr(text, "checksumkind: CSK_MD5") && !strstr(text, listing->source->md5);
    LLVMDisposeMessage(text);
    return differs;
}

// libdw does not give a file's checksum.
static bool has_line_past_end(const Listing *listing, const VizFunction *function)
{
    for (uint32_t i = 0; i < function->count; i++) {
        FilePosition position = source_position(&function->instructions[i]);
        if (position.line > listing->source->lines->len && listing_is_users(listing, position))
            return true;
    }
    return false;
}

Listing *listing_of_ir(const Program *program)
{
    Listing *listing = listing_new(program_executable(program), NULL);
    const IrFunction *entry = program_function(program, 0);
    FilePosition position = listing_source_of(entry);
    read_source(listing, position);
    if (listing->source && has_other_checksum(listing, entry))
        drop_changed_source(listing, position);
    g_ptr_array_set_size(listing->functions, (int)entry->module->function_count);
    listing->entry = find_in_ir(listing, entry->values)->function;
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    for (uint32_t i = 0; i < program_function_count(program); i++)
        g_ptr_array_add(functions, (void *)program_function(program, i));
    listing->variables = listing->source ? debug_variables_new(functions) : NULL;
    return listing;
}

Listing *listing_of_machine_code(const MachineCode *code, FilePosition position)
{
    Listing *listing = listing_new(&code->executable, code);
    VizFunction *entry = add_machine_function(listing, machine_site(code->entry));
    for (uint32_t i = 0; !position.file && i < entry->count; i++)
        position = source_position(&entry->instructions[i]);
    read_source(listing, position);
    if (listing->source && has_line_past_end(listing, entry))
        drop_changed_source(listing, position);
    find_lines(listing, entry);
    listing->entry = entry;
    return listing;
}

void listing_free(Listing *listing)
{
    g_clear_pointer(&listing->variables, debug_variables_free);
    g_ptr_array_unref(listing->functions);
    g_hash_table_unref(listing->by_site);
    g_hash_table_unref(listing->files);
    g_free(listing->why_no_source);
    g_free(listing);
}
