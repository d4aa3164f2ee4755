#include "analysis/capture/capture.h"

#include "ir/support/files.h"

#include <inttypes.h>

const char *code_kind_name(CodeKind kind)
{
    static const char *const names[] = {
        [CODE_OPENCL] = "opencl", [CODE_IR] = "ir", [CODE_OBJECT] = "object"};
    return names[kind];
}

bool is_capture(const char *path)
{
    g_autofree char *manifest = g_build_filename(path, CAPTURE_MANIFEST, NULL);
    return *path && g_file_test(manifest, G_FILE_TEST_EXISTS);
}

char *capture_path(const Capture *capture, const char *file)
{
    return g_build_filename(capture->folder, file, NULL);
}

char *capture_copy_path(const Capture *capture, const char *original)
{
    return g_build_filename(capture->folder, CAPTURE_COPIES, original, NULL);
}

bool capture_check_file(const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           error_fail(error, ERROR_INPUT, "%s: the capture lacks this file", path);
}

const char *capture_find_unsafe_flag(char *const *flags)
{
    static const char safe[] =
        "(?s)^-([DU].+|O\\w*|w|W[\\w=+-]+|g[0-3]?|cl-[\\w=.,+-]+|mcode-object-version=\\d|"
        "m(no-)?(wavefrontsize64|cumode|unsafe-fp-atomics)|ffp-contract=\\w+|"
        "f(no-)?(fast-math|finite-math-only|signed-zeros|strict-aliasing|wrapv|builtin|inline|"
        "unroll-loops|vectorize|slp-vectorize|offload-uniform-block))\\z";
    for (; *flags; flags++) {
        bool takes_next = g_strv_contains((const char *[]){"-D", "-U", NULL}, *flags);
        // clang reads a word that starts with @ as a file of flags.
        if (takes_next ? !flags[1] || *flags[1] == '@'
                       : !g_regex_match_simple(safe, *flags, G_REGEX_RAW, 0))
            return *flags;
        flags += takes_next;
    }
    return NULL;
}

static GBytes *map_buffer(const Capture *capture, const CapturedBuffer *buffer, GError **error)
{
    g_autofree char *path = capture_path(capture, buffer->file);
    if (!capture_check_file(path, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &cause);
    if (!file)
        error_fail(error, ERROR_INPUT, "%s: %s", path, cause->message);
    else if (g_mapped_file_get_length(file) != buffer->size)
        error_fail(error, ERROR_INPUT,
                   "%s: it has %zu bytes, but " CAPTURE_MANIFEST " says %" PRIu64, path,
                   g_mapped_file_get_length(file), buffer->size);
    else
        return g_mapped_file_get_bytes(file);
    return NULL;
}

Capture *capture_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CAPTURE_MANIFEST, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_fail(error, ERROR_INPUT, "%s: this is no capture, since there is no file %s", folder,
                   path);
        return NULL;
    }
    g_autoptr(GBytes) text = file_read(path, error);
    g_autoptr(Capture) capture =
        text ? capture_parse(folder, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error)
             : NULL;
    for (guint i = 0; capture && i < capture->buffers->len; i++) {
        HostBuffer *buffer = &g_array_index(capture->launch->buffers, HostBuffer, i);
        buffer->bytes =
            map_buffer(capture, &g_array_index(capture->buffers, CapturedBuffer, i), error);
        if (!buffer->bytes)
            return NULL;
    }
    return g_steal_pointer(&capture);
}

static void clear_code(const CapturedCode *code)
{
    g_free(code->gpu);
    g_free(code->file);
    g_strfreev(code->copies);
    g_strfreev(code->flags);
    g_strfreev(code->includes);
    g_free(code->overlay);
    g_free(code->compiled_from);
    g_free(code->unoptimised);
}

void capture_free(Capture *capture)
{
    if (!capture)
        return;
    for (guint i = 0; i < capture->buffers->len; i++) {
        g_free(g_array_index(capture->buffers, CapturedBuffer, i).file);
        g_free(g_array_index(capture->buffers, CapturedBuffer, i).digest);
    }
    g_array_unref(capture->buffers);
    host_launch_free(capture->launch);
    clear_code(&capture->code);
    g_free(capture->kernel);
    g_free(capture->folder);
    g_free(capture);
}
