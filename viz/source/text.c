#include "viz/source/text.h"

#include "ir/support/files.h"
#include "ir/support/quoting.h"
#include "ir/support/words.h"

enum { TAB_WIDTH = 4, LONGEST_WORD = 15, MAX_SOURCE_BYTES = 16 << 20 };

static char *printable_line(const char *start, size_t length)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *at = start; at < start + length; at++)
        if (*at == '\t')
            g_string_append_printf(line, "%*s", TAB_WIDTH - (int)(line->len % TAB_WIDTH), "");
        else
            g_string_append_c(line, *at);
    return text_printable(g_strchomp(line->str));
}

static bool is_in_name(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character & 0x80;
}

// The end of a line that backslashes may continue.
static const char *end_of_line(const char *at)
{
    for (; *at && *at != '\n'; at++)
        at += *at != '\\' ? 0 : g_str_has_prefix(at, "\\\r\n") ? 2 : at[1] == '\n';
    return at;
}

// Past the space, comment or preprocessor line at `at`, if there is one.
static const char *skip_filler(const char *at)
{
    if (g_str_has_prefix(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    return *at == '#' || g_str_has_prefix(at, "//") ? end_of_line(at) : at + g_ascii_isspace(*at);
}

static const char *end_of_token(const char *at)
{
    static const char *const operators[] = {
        "<<=", ">>=", "->", "::", "&&", "||", "==", "!=", "<=", ">=",
        "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    const char *end = at + 1;
    if (*at == '"' || *at == '\'') {
        while (*end && *end != *at && *end != '\n')
            end += 1 + (*end == '\\' && end[1]);
        return end + (*end == *at);
    }
    if (is_in_name(*at)) {
        while (is_in_name(*end) || (g_ascii_isdigit(*at) && (*end == '.' || *end == '\'')))
            end++;
        return end;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (g_str_has_prefix(at, operators[i]))
            return at + strlen(operators[i]);
    return end;
}

static void split_tokens(SourceText *text)
{
    const char *line_start = text->contents;
    uint32_t line = 1;
    for (const char *at = text->contents, *end; *at; at = end) {
        end = skip_filler(at);
        if (end == at) {
            end = end_of_token(at);
            SourceToken token = {at, end - at, line, at - line_start + 1, text->tokens->len};
            g_array_append_val(text->tokens, token);
        }
        for (; (at = memchr(at, '\n', end - at)); line++)
            line_start = ++at;
    }
}

// Both sides of an #if are read, so some brackets may stay without a partner.
static void pair_brackets(SourceText *text)
{
    SourceToken *tokens = (SourceToken *)text->tokens->data;
    g_autofree uint32_t *open = g_new(uint32_t, text->tokens->len);
    for (uint32_t i = 0, depth = 0; i < text->tokens->len; i++) {
        const char *pairs = "(){}[]", *bracket = strchr(pairs, *tokens[i].text);
        if (bracket && (bracket - pairs) % 2 == 0) {
            open[depth++] = i;
        } else if (bracket && depth && *tokens[open[depth - 1]].text == bracket[-1]) {
            tokens[i].partner = open[--depth];
            tokens[open[depth]].partner = i;
        }
    }
}

SourceText *source_text_new(const char *name, GBytes *contents)
{
    g_autofree char *base = g_path_get_basename(name);
    SourceText *text = g_new(SourceText, 1);
    *text = (SourceText){text_on_one_line(base), bytes_to_string(contents),
                         g_compute_checksum_for_bytes(G_CHECKSUM_MD5, contents),
                         g_ptr_array_new_with_free_func(g_free),
                         g_array_new(false, false, sizeof(SourceToken))};
    // The compiler also ends a line at a carriage return alone.
    for (char *at = text->contents; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    // The compiler counts the mark's bytes among the columns.
    size_t mark = byte_order_mark_size(text->contents, strlen(text->contents));
    memset(text->contents, ' ', mark);
    for (const char *start = text->contents + mark, *end; *start; start = end + (*end != '\0')) {
        end = strchrnul(start, '\n');
        g_ptr_array_add(text->lines, printable_line(start, end - start));
    }
    split_tokens(text);
    pair_brackets(text);
    return text;
}

void source_text_free(SourceText *text)
{
    if (!text)
        return;
    g_free(text->name);
    g_free(text->contents);
    g_free(text->md5);
    g_ptr_array_unref(text->lines);
    g_array_unref(text->tokens);
    g_clear_pointer(&text->choices, g_array_unref);
    g_free(text);
}

static void free_kept_text(void *text)
{
    source_text_free(text);
}

SourceFiles *source_files_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_kept_text);
}

SourceText *source_files_get(SourceFiles *files, FilePosition position)
{
    void *text = NULL;
    if (!position.file || g_hash_table_lookup_extended(files, position.file, NULL, &text))
        return text;
    g_autoptr(GBytes) contents = position_read_file(position);
    // Lines and tokens take up to 60 times the bytes of the file.
    text = contents && g_bytes_get_size(contents) <= MAX_SOURCE_BYTES
               ? source_text_new(position.file, contents)
               : NULL;
    g_hash_table_insert(files, g_strdup(position.file), text);
    return text;
}

void source_files_forget(SourceFiles *files, FilePosition position)
{
    g_hash_table_insert(files, g_strdup(position.file), NULL);
}

const char *source_line(const SourceText *text, uint32_t line)
{
    return line - 1 < text->lines->len ? text->lines->pdata[line - 1] : "";
}

const char *source_line_trimmed(const SourceText *text, uint32_t line)
{
    const char *whole = source_line(text, line);
    return whole + strspn(whole, " ");
}

static int by_position(const void *left, const void *right)
{
    const SourceToken *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : (a->column > b->column) - (a->column < b->column);
}

uint32_t source_token_at(const SourceText *text, FilePosition position)
{
    guint index;
    SourceToken wanted = {.line = position.line, .column = position.column};
    return g_array_binary_search(text->tokens, &wanted, by_position, &index) ? index : NO_TOKEN;
}

bool source_token_is(const SourceText *text, uint32_t token, const char *words)
{
    if (token >= text->tokens->len || source_token(text, token)->length > LONGEST_WORD)
        return false;
    char word[LONGEST_WORD + 1] = {0};
    memcpy(word, source_token(text, token)->text, source_token(text, token)->length);
    return words_have(words, word);
}

bool source_token_is_name(const SourceText *text, uint32_t token)
{
    const char *start = token < text->tokens->len ? source_token(text, token)->text : "";
    return is_in_name(*start) && !g_ascii_isdigit(*start);
}

char *source_quote(const SourceText *text, TokenRange range)
{
    g_autoptr(GString) quote = g_string_new(NULL);
    for (uint32_t i = range.first; i < range.end; i++) {
        const SourceToken *token = source_token(text, i);
        if (i > range.first && token[-1].text + token[-1].length != token->text)
            g_string_append_c(quote, ' ');
        g_string_append_len(quote, token->text, token->length);
    }
    return text_on_one_line(quote->str);
}
