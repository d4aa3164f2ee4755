#include "ir/support/symbols.h"

#include <glib.h>

// The C++ runtime's demangler.
char *demangle(const char *name, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

typedef enum { DROP_PARAMETERS = 1, DROP_TEMPLATES = 2, DROP_NAMESPACES = 4, DROP_ALL = 7 } Drop;

// The bracket that opens what ends just before `end`.
static size_t opening(const char *text, size_t end, char open, char close)
{
    int depth = 0;
    while (end && (depth += (text[end - 1] == close) - (text[end - 1] == open)) > 0)
        end--;
    return end ? end - 1 : 0;
}

// Where the last part of text[0, end) starts, if parts are split at `separator` outside brackets.
static size_t last_part(const char *text, size_t end, char separator)
{
    for (int depth = 0; end && (depth || text[end - 1] != separator); end--)
        depth += (strchr(">)", text[end - 1]) != NULL) - (strchr("<(", text[end - 1]) != NULL);
    return end;
}

// NULL if it is not mangled. Free with g_free.
static char *demangled(const char *symbol)
{
    return g_str_has_prefix(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
}

// For a variable that is the end of the text, though it may be "k(int)::count".
static size_t parameters_start(const char *text)
{
    const char *close = strrchr(text, ')');
    return close && !strstr(close, "::") ? opening(text, close + 1 - text, '(', ')') : strlen(text);
}

// One spelling of a source name; never with the return type. Free with g_free.
static char *spelling(const char *symbol, Drop drop)
{
    g_autofree char *text = demangled(symbol);
    if (!text)
        return g_strdup(symbol);
    size_t parameters = parameters_start(text), end = parameters;
    size_t start = last_part(text, end, ' ');
    if (drop & DROP_TEMPLATES && end && text[end - 1] == '>')
        end = opening(text, end, '<', '>');
    if (drop & DROP_NAMESPACES)
        start = MAX(start, last_part(text, end, ':'));
    if (start >= end)
        return g_strdup(symbol);
    return g_strdup_printf("%.*s%s", (int)(end - start), text + start,
                           drop & DROP_PARAMETERS ? "" : text + parameters);
}

static bool equal_but_for_spaces(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, " ");
        right += strspn(right, " ");
        if (*left != *right || !*left)
            return *left == *right;
    }
}

bool symbol_answers_to(const char *symbol, const char *name)
{
    for (Drop drop = 0; drop <= DROP_ALL; drop++) {
        g_autofree char *candidate = spelling(symbol, drop);
        if (equal_but_for_spaces(candidate, name))
            return true;
    }
    return false;
}

char *symbol_label(const char *symbol)
{
    return spelling(symbol, DROP_PARAMETERS);
}

char *symbol_full_label(const char *symbol)
{
    return spelling(symbol, 0);
}

char *symbol_parameter_type(const char *symbol, unsigned position, unsigned count)
{
    g_autofree char *text = demangled(symbol);
    char *list = text ? text + parameters_start(text) : NULL;
    if (!list || *list != '(')
        return NULL;
    list++;
    g_autofree char *found = NULL;
    for (size_t end = strrchr(list, ')') - list, start; count--; end = start - 1) {
        start = last_part(list, end, ',');
        if (count == position)
            found = g_strchug(g_strndup(list + start, end - start));
        if (!start)
            return count ? NULL : g_steal_pointer(&found);
    }
    return NULL;
}
