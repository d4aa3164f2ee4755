// The input is a source file. Whatever is said to stand at a token must be a range of its tokens.
#include "fuzzer.h"

#include "viz/source/syntax.h"

static void quote(const SourceText *text, TokenRange range)
{
    g_assert(range.end <= text->tokens->len);
    g_autofree char *words = source_quote(text, range);
    g_assert(g_utf8_validate(words, -1, NULL) && !strchr(words, '\n'));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) file = g_bytes_new(data, size);
    g_autoptr(SourceText) text = source_text_new("fuzz.cl", file);
    for (uint32_t i = 0; i < text->tokens->len; i++) {
        const SourceToken *token = source_token(text, i);
        g_assert(source_token_at(
                     text, (FilePosition){.line = token->line, .column = token->column}) == i);
        quote(text, source_operand_at(text, i, size % 2));
        quote(text, source_call_at(text, i));
        g_autoptr(GPtrArray) choices = source_choices_at(text, i);
        if (choices->len)
            quote(text, ((const Choice *)choices->pdata[0])->condition);
    }
    return 0;
}
