#include "ir/support/words.h"

WordSet *words_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void words_free(WordSet *words)
{
    g_hash_table_unref(words);
}

void words_add(WordSet *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *at = word; *at; at++)
        *at = g_ascii_isgraph(*at) ? *at : '_';
    g_hash_table_add(words, word);
}

char *words_print(WordSet *words)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(words), (GCompareFunc)g_strcmp0);
    GString *text = g_string_new(NULL);
    for (const GList *link = sorted; link; link = link->next)
        g_string_append(g_string_append(text, text->len ? " " : ""), link->data);
    return g_string_free(text, false);
}

static const char *next_word(const char *at)
{
    at += strcspn(at, " ");
    return at + (*at == ' ');
}

bool words_have(const char *text, const char *word)
{
    size_t length = strcspn(word, " ");
    for (const char *at = text; *at; at = next_word(at))
        if (strncmp(at, word, length) == 0 && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

bool words_include(const char *text, const char *other)
{
    for (const char *at = other; *at; at = next_word(at))
        if (!words_have(text, at))
            return false;
    return true;
}
