// The input is IR text of a later LLVM. Respelling must keep each line in its place.
#include "fuzzer.h"

#include "ir/version/syntax.h"

static size_t count_lines(GBytes *text)
{
    size_t size, count = 0;
    const char *data = g_bytes_get_data(text, &size);
    for (size_t i = 0; i < size; i++)
        count += data[i] == '\n';
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // Such files are refused earlier.
    if (!size || memchr(data, '\0', size))
        return -1;
    g_autoptr(GBytes) text = g_bytes_new(data, size), respelled = ir_respell_newer_syntax(text);
    g_assert(!respelled || count_lines(respelled) == count_lines(text));
    g_autofree char *attribute = ir_find_newer_attribute(text);
    g_assert(!attribute || memmem(data, size, attribute, strlen(attribute)));
    return 0;
}
