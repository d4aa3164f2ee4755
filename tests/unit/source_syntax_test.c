#include "fixture.h"

#include "viz/source/syntax.h"

#include <unistd.h>

// A text, and its token that an @ stands before.
typedef struct {
    SourceText *text;
    uint32_t token;
} Marked;

static Marked read_marked(const char *marked)
{
    g_autoptr(GString) plain = g_string_new(marked);
    g_string_replace(plain, "@", "", 1);
    g_autoptr(GBytes) bytes = g_bytes_new(plain->str, plain->len);
    SourceText *text = source_text_new("k.cl", bytes);
    return (Marked){
        text, source_token_at(text, (FilePosition){.line = 1, .column = strcspn(marked, "@") + 1})};
}

static void expect_quote(const char *marked, const SourceText *text, TokenRange range,
                         const char *wanted)
{
    g_autofree char *found = source_quote(text, range);
    cr_expect_str_eq(found, wanted, "'%s' for %s", found, marked);
}

Test(source_syntax, a_load_is_named_by_what_it_reads)
{
    static const struct {
        const char *marked, *operand;
        bool is_pointer;
    } cases[] = {{"x = @a[i + b[j]] + 1;", "a[i + b[j]]"},
                 {"x = nodes[t].@first;", "nodes[t].first"},
                 {"x = @s->data[i].y;", "s->data[i]"},
                 {"x = @rows[i][j];", "rows[i][j]"},
                 {"x = @rows[i][j];", "rows[i]", true},
                 {"if (c) a[i] @+= 2;", "a[i]"},
                 {"; *p @-= 2;", "*p"},
                 {"x = 2 * @*(p + 1);", "*(p + 1)"},
                 {"x = a @* b;", ""},
                 {"x = @min(a, b);", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Marked at = read_marked(cases[i].marked);
        expect_quote(cases[i].marked, at.text,
                     source_operand_at(at.text, at.token, cases[i].is_pointer), cases[i].operand);
        source_text_free(at.text);
    }
}

Test(source_syntax, the_innermost_choice_gives_the_condition_and_what_it_guards)
{
    static const char *const cases[][3] = {
        {"if (@a) b = \"}\"; else c;", "a", "b = \"}\";"},
        {"if (a) if (@b) c; else d; e;", "b", "c;"},
        {"if (x) y = a @&& b || c;", "a", "b"},
        {"y = f(1, @p < q ? r ? 1 : 2 : 3);", "p < q", "r ? 1 : 2"},
        {"@for (i = 0; i < n; i++) { s; } t;", "i < n", "; i++) { s; }"},
        {"do { s; @} while (/* ) */ n--);", "n--", "do { s; }"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Marked at = read_marked(cases[i][0]);
        g_autoptr(GPtrArray) choices = source_choices_at(at.text, at.token);
        cr_assert_gt(choices->len, 0, "%s", cases[i][0]);
        const Choice *choice = choices->pdata[0];
        expect_quote(cases[i][0], at.text, choice->condition, cases[i][1]);
        expect_quote(cases[i][0], at.text, choice->when_true, cases[i][2]);
        source_text_free(at.text);
    }
}

// Macros and conditional compilation make real files look like this too.
Test(source_syntax, whatever_the_tokens_each_range_lies_in_the_text)
{
    static const char *const words[] = {
        "if", "else", "for", "while", "do", "return", "break", "(", ")",  "{",  "}", "[",  "]", ";",
        "?",  ":",    "&&",  "||",    "*",  "++",     ".",     "a", "\"", "/*", "#", "\\", "\n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) soup = g_string_new(NULL);
        for (int i = round % 25; i >= 0; i--)
            g_string_append_printf(
                soup, "%s ",
                words[g_rand_int_range(random, 0, G_N_ELEMENTS(words) - (round % 2 ? 5 : 0))]);
        g_autoptr(GBytes) bytes = g_bytes_new(soup->str, soup->len);
        g_autoptr(SourceText) text = source_text_new("k.cl", bytes);
        for (uint32_t token = 0; token < text->tokens->len; token++) {
            g_autoptr(GPtrArray) choices = source_choices_at(text, token);
            uint32_t end =
                MAX(source_operand_at(text, token, round % 3).end, source_call_at(text, token).end);
            for (guint i = 0; i < choices->len; i++)
                end = MAX(end, ((const Choice *)choices->pdata[i])->condition.end);
            if (end > text->tokens->len)
                cr_assert_fail("token %u of %s", token, soup->str);
        }
    }
}

// `middle` comes `count` times.
static Marked read_repeated(const char *start, const char *middle, unsigned count, const char *end)
{
    g_autoptr(GString) text = g_string_new(start);
    while (count--)
        g_string_append(text, middle);
    return read_marked(g_string_append(text, end)->str);
}

// Takes the text. Empty if there is no choice.
static Choice innermost_choice(Marked at)
{
    g_autoptr(GPtrArray) choices = source_choices_at(at.text, at.token);
    Choice choice = choices->len ? *(const Choice *)choices->pdata[0] : (Choice){0};
    source_text_free(at.text);
    return choice;
}

Test(source_syntax, a_condition_has_up_to_500_tokens)
{
    cr_expect_eq(innermost_choice(read_repeated("@if (", "!", 499, "a) b;")).condition.end, 502);
    cr_expect_eq(innermost_choice(read_repeated("@if (", "!", 500, "a) b;")).condition.end, 0);
    cr_expect_eq(innermost_choice(read_repeated("x = ", "!", 499, "a @&& b;")).condition.first, 2);
    cr_expect_eq(innermost_choice(read_repeated("x = ", "!", 500, "a @&& b;")).condition.end, 0);
}

Test(source_syntax, a_long_chain_of_members_needs_no_stack)
{
    Marked at = read_repeated("; a", ".b", 100000, " @++;");
    cr_expect_eq(source_operand_at(at.text, at.token, false).first, 1);
    source_text_free(at.text);
}

static bool is_read_at_size(off_t size)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    cr_assert(file >= 0 && ftruncate(file, size) == 0 && close(file) == 0);
    g_autoptr(GHashTable) files = source_files_new();
    bool is_read = source_files_get(files, (FilePosition){path, ""}) != NULL;
    unlink(path);
    return is_read;
}

Test(source_syntax, a_file_has_up_to_16_mib)
{
    cr_expect(is_read_at_size(16 << 20));
    cr_expect_not(is_read_at_size((16 << 20) + 1));
}
