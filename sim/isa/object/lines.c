#include "sim/isa/object/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>

// Deeper entries are left unread.
enum { MAX_NESTING = 256 };

struct CodeLines {
    Dwarf *dwarf;  // NULL if there is none
    uint64_t bias; // what loading has added to its addresses
    const CodeObject *object;
    GHashTable *found; // CodeLine, by address
};

CodeLines *code_lines_new(const CodeObject *object)
{
    GElf_Ehdr header;
    bool is_linked = gelf_getehdr(object->elf, &header) && header.e_type != ET_REL;
    CodeLines lines = {dwarf_begin_elf(object->elf, DWARF_C_READ, NULL), is_linked ? IMAGE_BASE : 0,
                       object, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return g_memdup2(&lines, sizeof lines);
}

void code_lines_free(CodeLines *lines)
{
    dwarf_end(lines->dwarf);
    g_hash_table_unref(lines->found);
    g_free(lines);
}

static bool is_main_file(Dwarf_Die *unit, const char *file)
{
    const char *compiled = dwarf_diename(unit);
    g_autofree char *wanted = g_path_get_basename(compiled ? compiled : ""),
                    *found = g_path_get_basename(file ? file : "");
    return g_str_equal(wanted, found);
}

static bool is_toolchain_header(const char *file)
{
    static const char *const folders[] = {"/include/hip/", "/lib/clang/", "/include/c++/"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (strstr(file, folders[i]))
            return true;
    return false;
}

static CodeLine make_line(Dwarf_Die *unit, const char *file, uint32_t line, uint32_t column)
{
    if (!file || !line)
        return (CodeLine){0};
    return (CodeLine){{file, "", line, column},
                      is_main_file(unit, file)    ? LINE_IN_MAIN_FILE
                      : is_toolchain_header(file) ? LINE_IN_TOOLCHAIN
                                                  : LINE_IN_HEADER};
}

static uint32_t number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) == 0 ? number : 0;
}

typedef struct {
    bool (*visit)(Dwarf_Die *entry, void *context); // whether to visit its children too
    void *context;
    Dwarf_Off last;
} EntryWalk;

// A damaged entry may name one of its children as its sibling, so this never goes back.
static void walk_children(EntryWalk *walk, Dwarf_Die *parent, unsigned depth)
{
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end && dwarf_dieoffset(&child) > walk->last;
         end = dwarf_siblingof(&child, &child)) {
        walk->last = dwarf_dieoffset(&child);
        if (walk->visit(&child, walk->context) && depth + 1 < MAX_NESTING)
            walk_children(walk, &child, depth + 1);
    }
}

typedef struct {
    Dwarf_Die *unit;
    uint64_t address;
    CodeLine *best;
} CallSearch;

// Sets *best to each call that leads to the address and is no worse, from the outermost on.
static bool note_call(Dwarf_Die *entry, void *context)
{
    const CallSearch *search = context;
    Dwarf_Files *files;
    if (dwarf_tag(entry) != DW_TAG_namespace && dwarf_haspc(entry, search->address) != 1)
        return false;
    const char *file = dwarf_tag(entry) == DW_TAG_inlined_subroutine &&
                               dwarf_getsrcfiles(search->unit, &files, NULL) == 0
                           ? dwarf_filesrc(files, number_of(entry, DW_AT_call_file), NULL, NULL)
                           : NULL;
    CodeLine call = make_line(search->unit, file, number_of(entry, DW_AT_call_line),
                              number_of(entry, DW_AT_call_column));
    if (call.origin >= search->best->origin)
        *search->best = call;
    return true;
}

// libdw puts the compilation's folder before each name, where the user gave a relative one.
static FilePosition relative_to_unit(Dwarf_Die *unit, FilePosition position)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    if (!folder || !g_str_has_prefix(position.file, folder) || position.file[strlen(folder)] != '/')
        return position;
    return (FilePosition){position.file + strlen(folder) + 1, folder, position.line,
                          position.column};
}

static CodeLine find_in_unit(Dwarf_Die *unit, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int line, column;
    if (!file || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0)
        return (CodeLine){0};
    CodeLine own = make_line(unit, file, line, column), call = {0};
    if (own.origin != LINE_IN_MAIN_FILE)
        walk_children(&(EntryWalk){note_call, &(CallSearch){unit, address, &call}}, unit, 0);
    CodeLine best = call.origin > own.origin ? call : own;
    if (best.origin != LINE_UNKNOWN)
        best.position = relative_to_unit(unit, best.position);
    return best;
}

static FilePosition in_copy(const CodeObject *object, FilePosition position)
{
    g_autofree char *path = position.file && object->source_copies ? position_path(position) : NULL;
    const char *copy = path ? g_hash_table_lookup(object->source_copies, path) : NULL;
    return copy ? (FilePosition){copy, "", position.line, position.column} : position;
}

CodeLine code_lines_find(CodeLines *lines, uint64_t address)
{
    const CodeLine *known = g_hash_table_lookup(lines->found, GSIZE_TO_POINTER(address));
    if (known || !lines->dwarf)
        return known ? *known : (CodeLine){0};
    Dwarf_CU *next = NULL;
    Dwarf_Die unit;
    CodeLine line = {0};
    while (line.origin == LINE_UNKNOWN &&
           dwarf_get_units(lines->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0)
        line = unit.addr ? find_in_unit(&unit, address - lines->bias) : line;
    line.position = in_copy(lines->object, line.position);
    g_hash_table_insert(lines->found, GSIZE_TO_POINTER(address), g_memdup2(&line, sizeof line));
    return line;
}

GStrv code_lines_files(CodeLines *lines)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    Dwarf_CU *next = NULL;
    Dwarf_Die unit;
    while (lines->dwarf &&
           dwarf_get_units(lines->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0) {
        Dwarf_Files *files;
        size_t count;
        if (!unit.addr || dwarf_getsrcfiles(&unit, &files, &count) != 0)
            continue;
        for (size_t i = 0; i < count; i++)
            if (dwarf_filesrc(files, i, NULL, NULL))
                g_strv_builder_add(paths, dwarf_filesrc(files, i, NULL, NULL));
    }
    return g_strv_builder_end(paths);
}

typedef struct {
    GHashTable *names;
    uint64_t bias;
} ParameterSearch;

static bool add_parameters(Dwarf_Die *function, void *context)
{
    const ParameterSearch *search = context;
    Dwarf_Addr address;
    Dwarf_Die child;
    if (dwarf_tag(function) != DW_TAG_subprogram || dwarf_lowpc(function, &address) != 0)
        return true;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int end = dwarf_child(function, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            g_strv_builder_add(names, dwarf_diename(&child) ? dwarf_diename(&child) : "");
    g_hash_table_insert(search->names, GSIZE_TO_POINTER(address + search->bias),
                        g_strv_builder_end(names));
    return true;
}

GHashTable *code_lines_parameters(CodeLines *lines)
{
    ParameterSearch search = {g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev),
                              lines->bias};
    Dwarf_CU *next = NULL;
    Dwarf_Die unit;
    while (lines->dwarf && dwarf_get_units(lines->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0)
        if (unit.addr)
            walk_children(&(EntryWalk){add_parameters, &search}, &unit, 0);
    return search.names;
}
