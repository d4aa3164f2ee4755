#include "ir/support/quoting.h"

#include <glib.h>
#include <stdbool.h>

const char *text_find_unquoted(const char *text, const char *characters)
{
    bool quoted = false;
    for (; *text && (quoted || !strchr(characters, *text)); text++)
        quoted ^= *text == '"';
    return text;
}

char *text_printable(const char *text)
{
    return bytes_printable(text, strlen(text));
}

char *bytes_printable(const char *text, size_t size)
{
    GString *safe = g_string_new(NULL);
    for (const char *end = text + size; text < end;) {
        gunichar character = g_utf8_get_char_validated(text, end - text);
        bool plain = character == '\n' || character == '\t' ||
                     (g_unichar_validate(character) && g_unichar_isprint(character));
        if (plain) {
            g_string_append_unichar(safe, character);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(safe, "\\%02X", (unsigned char)*text++);
        }
    }
    return g_string_free(safe, false);
}

char *text_shell_word(const char *text)
{
    bool plain = *text;
    for (const char *at = text; *at; at++)
        plain &= g_ascii_isalnum(*at) || strchr("-_./:,=@%+", *at);
    if (plain)
        return g_strdup(text);
    g_autofree char *printable = text_printable(text);
    if (g_str_equal(printable, text) && !strpbrk(text, "\n\t"))
        return g_shell_quote(text);
    GString *word = g_string_new("$'");
    for (const char *at = text; *at; at++) {
        if (g_ascii_isprint(*at) && *at != '\'' && *at != '\\')
            g_string_append_c(word, *at);
        else
            g_string_append_printf(word, "\\%03o", (unsigned char)*at);
    }
    return g_string_free(g_string_append_c(word, '\''), false);
}

char *text_on_one_line(const char *text)
{
    return g_strdelimit(text_printable(text), "\n\t", ' ');
}
