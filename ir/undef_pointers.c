#include "ir/undef_pointers.h"

#include "ir/gpu/target.h"
#include "ir/support/files.h"

#include <string.h>

typedef struct {
    GString *declarations;
    bool in_local_memory_too;
    unsigned count;
} UndefPointers;

// The groups are: all before the pointer's value, a float type if one is accessed, and the space.
static gboolean replace_pointer(const GMatchInfo *match, GString *text, void *context)
{
    UndefPointers *pointers = context;
    g_autofree char *before = g_match_info_fetch(match, 1), *type = g_match_info_fetch(match, 2),
                    *digit = g_match_info_fetch(match, 3);
    unsigned space = digit && *digit ? *digit - '0' : SPACE_FLAT;
    if (space == SPACE_LOCAL && !pointers->in_local_memory_too) {
        g_autofree char *whole = g_match_info_fetch(match, 0);
        g_string_append(text, whole);
        return false;
    }
    unsigned number = ++pointers->count;
    g_string_append(text, before);
    g_string_append_printf(text,
                           space ? IR_UNDEF_POINTER "%u"
                                 : "addrspacecast (ptr addrspace(1) " IR_UNDEF_POINTER "%u to ptr)",
                           number);
    g_string_append_printf(pointers->declarations,
                           "\n" IR_UNDEF_POINTER
                           "%u = %s addrspace(%u) global [%u x %s]%s, align 128",
                           number, space == SPACE_LOCAL ? "internal" : "external",
                           space ? space : SPACE_GLOBAL, space == SPACE_LOCAL ? 32 : 1024,
                           type && *type ? type : "i32", space == SPACE_LOCAL ? " undef" : "");
    return false;
}

// Whether "undef" or "poison" follows what may be the end of a pointer's type. This is far quicker
// than the pattern.
static bool may_have_undef_pointer(const char *text)
{
    const char *const words[] = {" undef", " poison"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        for (const char *at = text; (at = strstr(at, words[i])); at++)
            if (at > text && strchr("r) ", at[-1]))
                return true;
    return false;
}

GBytes *ir_replace_undef_pointers(GBytes *text, bool in_local_memory_too)
{
    g_autofree char *original = bytes_to_string(text);
    if (!may_have_undef_pointer(original))
        return NULL;
    g_autoptr(GRegex) pattern =
        g_regex_new("^([ \\t]*(?:%\\S+ *= *)?(?:load|store) (?:atomic |volatile )*(?:(?:<\\d+ x "
                    ")?(half|float|double))?"
                    "[^;\\n]*, *ptr(?: addrspace\\(([0134])\\))? +)(?:undef|poison)\\b",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) declarations = g_string_new(NULL);
    UndefPointers pointers = {declarations, in_local_memory_too};
    g_autofree char *edited =
        g_regex_replace_eval(pattern, original, -1, 0, 0, replace_pointer, &pointers, NULL);
    char *whole =
        edited && pointers.count ? g_strconcat(edited, declarations->str, "\n", NULL) : NULL;
    return whole ? g_bytes_new_take(whole, strlen(whole)) : NULL;
}
