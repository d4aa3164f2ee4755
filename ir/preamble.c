#include "ir/preamble.h"

#include "ir/module.h"

bool ir_preamble_check_text(const char *path, GBytes *source, GError **error)
{
    static const bool matters[256] = {['\0'] = true, ['\n'] = true, ['"'] = true, [';'] = true,
                                      ['('] = true,  [')'] = true,  ['['] = true, [']'] = true,
                                      ['{'] = true,  ['}'] = true,  ['<'] = true, ['>'] = true};
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    unsigned line = 1;
    int depth = 0;
    bool in_string = false, in_comment = false;
    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        if (G_LIKELY(!matters[(uint8_t)c]))
            continue;
        if (c == '\0')
            return error_fail(error, ERROR_INPUT,
                              "%s:%u: a NUL byte: this is neither bitcode nor IR text in UTF-8",
                              path, line);
        if (c == '\n') {
            line++;
            in_comment = false;
        }
        if (c == '"' && !in_comment)
            in_string = !in_string;
        if (in_string || in_comment)
            continue;
        in_comment = c == ';';
        depth += (c == '(' || c == '[' || c == '{' || c == '<') -
                 (c == ')' || c == ']' || c == '}' || c == '>');
        if (depth > IR_MAX_NESTING)
            return error_fail(error, ERROR_INPUT, "%s:%u: nested deeper than the limit of %d", path,
                              line, IR_MAX_NESTING);
    }
    return true;
}

#define DEVICE_IR "have clang write IR with --cuda-device-only -S -emit-llvm"

const char *ir_preamble_guess_format(GBytes *source)
{
    static const char *const signs[][2] = {
        {"\\A\\x7fELF", "this is an ELF file; wavesim reads one only if it is for an AMD GPU, and "
                        "not from a pipe"},
        {"\\ACCOB", "this is a compressed offload bundle; " DEVICE_IR},
        {"\\A\\x10\\xff\\x10\\xad", "this is an offload binary; " DEVICE_IR},
        {"^\\s*(\\.amdgcn_target|s_endpgm)\\b",
         "this looks like assembly, whose name must end in .s"},
        {"^[^;\"\n]*\\b__global__\\b",
         "this looks like HIP source, whose name must end in .hip, .cu or .cpp"},
        {"^\\s*(__)?kernel\\s", "this looks like OpenCL source, whose name must end in .cl"},
    };
    size_t size;
    const char *data = g_bytes_get_data(source, &size);
    for (size_t i = 0; size && i < G_N_ELEMENTS(signs); i++) {
        g_autoptr(GRegex) sign = g_regex_new(signs[i][0], G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
        if (g_regex_match_full(sign, data, (gssize)size, 0, 0, NULL, NULL))
            return signs[i][1];
    }
    return NULL;
}

// The first group of `pattern` in the line that holds the first `marker`.
static char *match_in_line(GBytes *source, const char *marker, const char *pattern)
{
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    // memchr is far quicker than memmem, and most IR has no capital letter.
    const char *start = size ? memchr(text, *marker, size) : NULL;
    start = start ? memmem(start, text + size - start, marker, strlen(marker)) : NULL;
    if (!start)
        return NULL;
    const char *end = text + size, *stop = start;
    // A RUN: line that ends in a backslash goes on in the next.
    while (stop < end && (*stop != '\n' || stop[stop[-1] == '\r' ? -2 : -1] == '\\'))
        stop++;
    g_autofree char *line = g_strndup(start, stop - start);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *ir_preamble_run_option(GBytes *source, const char *option)
{
    g_autofree char *pattern = g_strdup_printf("\\s--?%s[= ]+['\"]?([-+,.\\w]+)", option);
    return match_in_line(source, "RUN:", pattern);
}

unsigned ir_preamble_producer(GBytes *source)
{
    g_autofree char *major = match_in_line(source, "clang version ", "version (\\d{1,3})\\.");
    return major ? (unsigned)strtoul(major, NULL, 10) : 0;
}
