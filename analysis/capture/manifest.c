// capture_parse. After an error the readers go on with harmless values, and the first error counts.
#include "analysis/capture/capture.h"

#include "ir/gpu/names.h"
#include "ir/support/files.h"

#include <inttypes.h>
#include <jansson.h>

// A value, and the way to it for messages.
typedef struct Node {
    const char *file;
    GError **error;
    json_t *value; // NULL if it is missing
    const struct Node *parent;
    const char *key; // NULL for an item of a list
    size_t index;
} Node;

typedef struct {
    const char *pattern, *description;
} TextForm;

// Neither kind of path can lead out of the capture.
#define NO_PARENT "(?s)^(?!(.*/)?\\.\\.(/|\\z))"

static const TextForm any_text = {"", "a string"};
static const TextForm own_file = {NO_PARENT "[^/]", "a path inside the capture"};
static const TextForm absolute_path = {NO_PARENT "/", "an absolute path without '..'"};
static const TextForm hex_number = {"^0x[0-9a-fA-F]{1,16}\\z", "a string such as \"0x1f\""};
static const TextForm hex_bytes = {"^[0-9a-fA-F]*\\z", "a string of hex digits"};
static const TextForm sha256 = {"^[0-9a-fA-F]{64}\\z", "a SHA-256 digest in hex"};
static const TextForm variable_name = {"^@", "the name of a variable, which starts with @"};

static void append_position(GString *text, const Node *node)
{
    if (!node->parent)
        return;
    append_position(text, node->parent);
    if (node->key)
        g_string_append_printf(text, "%s%s", text->len ? "." : "", node->key);
    else
        g_string_append_printf(text, "[%zu]", node->index);
}

G_GNUC_PRINTF(2, 3) static void complain(const Node *node, const char *format, ...)
{
    if (*node->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) position = g_string_new(NULL);
    append_position(position, node);
    error_fail(node->error, ERROR_INPUT, "%s: %s%s%s%s", node->file, position->str,
               position->len ? ": " : "", node->value ? "" : "this is missing; ", message);
}

static Node member(const Node *object, const char *key)
{
    if (!json_is_object(object->value))
        complain(object, "expected an object");
    return (Node){object->file, object->error, json_object_get(object->value, key), object, key};
}

static Node item(const Node *list, size_t index)
{
    return (Node){list->file, list->error, json_array_get(list->value, index), list, NULL, index};
}

static size_t read_length(const Node *list)
{
    if (!json_is_array(list->value))
        complain(list, "expected a list");
    return *list->error ? 0 : json_array_size(list->value);
}

// A mistyped key must not pass for one that was left out.
static void check_keys(const Node *object, const char *keys)
{
    g_auto(GStrv) known = g_strsplit(keys, ", ", -1);
    for (void *at = json_object_iter(object->value); at;
         at = json_object_iter_next(object->value, at))
        if (!g_strv_contains((const char *const *)known, json_object_iter_key(at)))
            complain(object, "unknown key '%s'; the keys are: %s", json_object_iter_key(at), keys);
}

static uint64_t read_number(Node node, uint64_t least, uint64_t most)
{
    uint64_t number = json_integer_value(node.value);
    if (json_is_integer(node.value) && number >= least && number <= most)
        return number;
    complain(&node, "expected a whole number from %" PRIu64 " to %" PRIu64, least, most);
    return least;
}

static bool read_flag(Node node)
{
    if (node.value && !json_is_boolean(node.value))
        complain(&node, "expected true or false");
    return json_is_true(node.value);
}

static const char *read_text(Node node, TextForm form)
{
    const char *text = json_string_value(node.value);
    if (text && g_regex_match_simple(form.pattern, text, G_REGEX_RAW, 0))
        return text;
    complain(&node, "expected %s", form.description);
    return "";
}

static char *copy_optional_text(Node node, TextForm form)
{
    return node.value ? g_strdup(read_text(node, form)) : NULL;
}

static GStrv copy_optional_texts(Node list, TextForm form)
{
    size_t count = list.value ? read_length(&list) : 0;
    GStrv texts = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        texts[i] = g_strdup(read_text(item(&list, i), form));
    return texts;
}

// JSON's numbers lose bits past the 53rd in many readers.
static uint64_t read_wide_number(Node node)
{
    return g_ascii_strtoull(read_text(node, hex_number), NULL, 16);
}

static GBytes *read_bytes(Node node)
{
    const char *digits = read_text(node, hex_bytes);
    size_t size = strlen(digits) / 2;
    if (strlen(digits) % 2)
        complain(&node, "expected two hex digits for each byte");
    uint8_t *bytes = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] =
            g_ascii_xdigit_value(digits[2 * i]) << 4 | g_ascii_xdigit_value(digits[2 * i + 1]);
    return g_bytes_new_take(bytes, size);
}

static CodeKind read_kind(Node node)
{
    for (CodeKind kind = 0; kind < CODE_KIND_COUNT; kind++)
        if (g_strcmp0(json_string_value(node.value), code_kind_name(kind)) == 0)
            return kind;
    complain(&node, "expected \"opencl\", \"ir\" or \"object\"");
    return CODE_OBJECT;
}

static void read_code(Node object, CapturedCode *code)
{
    static const char *const keys[] = {
        [CODE_OPENCL] = "kind, gpu, file, copies, flags, includes, overlay",
        [CODE_IR] = "kind, gpu, file, copies, compiled_from, optimised, unoptimised",
        [CODE_OBJECT] = "kind, gpu, file, copies"};
    code->kind = read_kind(member(&object, "kind"));
    check_keys(&object, keys[code->kind]);
    Node gpu = member(&object, "gpu"), flags = member(&object, "flags");
    code->gpu = g_strdup(read_text(gpu, any_text));
    if (!gpu_gfx_number(code->gpu))
        complain(&gpu, "expected the name of a GPU, such as gfx900");
    code->file = g_strdup(read_text(
        member(&object, "file"),
        code->kind == CODE_OPENCL ? (TextForm){NO_PARENT "[^/].*\\.cl\\z", "the capture's .cl file"}
                                  : own_file));
    code->copies = copy_optional_texts(member(&object, "copies"), absolute_path);
    code->flags = copy_optional_texts(flags, any_text);
    if (capture_find_unsafe_flag(code->flags))
        complain(&flags, "a capture may not give clang '%s'; give that with --cflag",
                 capture_find_unsafe_flag(code->flags));
    code->includes = copy_optional_texts(member(&object, "includes"), absolute_path);
    code->overlay = copy_optional_text(member(&object, "overlay"), own_file);
    code->compiled_from = copy_optional_text(member(&object, "compiled_from"), absolute_path);
    code->unoptimised = copy_optional_text(member(&object, "unoptimised"), own_file);
    code->is_optimised = read_flag(member(&object, "optimised"));
}

static Node triple(const Node *object, const char *key)
{
    Node list = member(object, key);
    if (read_length(&list) != 3)
        complain(&list, "expected a list of three");
    return list;
}

static void read_shape(const Node *root, HostLaunch *launch)
{
    Node size = triple(root, "global_size"), offset = triple(root, "global_offset"),
         block = triple(root, "block");
    for (size_t i = 0; i < 3; i++) {
        launch->range.size[i] = read_number(item(&size, i), 1, UINT32_MAX);
        launch->range.offset[i] = read_wide_number(item(&offset, i));
        launch->block[i] = read_number(item(&block, i), 1, UINT32_MAX);
    }
    launch->range.dimensions = read_number(member(root, "dimensions"), 1, 3);
    launch->dynamic_local_bytes = read_number(member(root, "shared"), 0, UINT32_MAX);
}

// `slots` holds those that are taken.
static uint64_t read_address(Node node, GHashTable *slots)
{
    uint64_t address = read_wide_number(node), slot = slot_of((Address){REGION_GLOBAL, address});
    if (slot < FIRST_HOST_SLOT || slot >= MAX_HOST_SLOTS ||
        address != slot_address(REGION_GLOBAL, slot))
        complain(&node, "no buffer of an application starts at this address");
    else if (!g_hash_table_add(slots, GSIZE_TO_POINTER(slot)))
        complain(&node, "another buffer has this address");
    return address;
}

static void read_buffer(Node object, GHashTable *slots, Capture *capture)
{
    check_keys(&object, "name, address, size, file, read_only, variable, digest_after");
    HostBuffer buffer = {.is_variable = read_flag(member(&object, "variable"))};
    buffer.name =
        g_strdup(read_text(member(&object, "name"), buffer.is_variable ? variable_name : any_text));
    buffer.address = read_address(member(&object, "address"), slots);
    buffer.read_only = read_flag(member(&object, "read_only"));
    g_array_append_val(capture->launch->buffers, buffer);
    CapturedBuffer captured = {g_strdup(read_text(member(&object, "file"), own_file))};
    captured.size = read_number(member(&object, "size"), 1, MAX_BUFFER_BYTES);
    captured.digest = copy_optional_text(member(&object, "digest_after"), sha256);
    g_array_append_val(capture->buffers, captured);
}

static void read_root(const Node *root, Capture *capture)
{
    Node format = member(root, "format");
    uint64_t version = read_number(format, 1, INT32_MAX);
    if (version > CAPTURE_FORMAT)
        complain(&format,
                 "this capture has format %" PRIu64 ", and wavesim " WAVESIM_VERSION
                 " reads only up to %d; use a later release",
                 version, CAPTURE_FORMAT);
    check_keys(root, "format, kernel, code, dimensions, global_size, global_offset, block, shared, "
                     "arguments, buffers");
    capture->kernel = g_strdup(read_text(member(root, "kernel"), any_text));
    read_code(member(root, "code"), &capture->code);
    read_shape(root, capture->launch);
    Node arguments = member(root, "arguments"), buffers = member(root, "buffers");
    for (size_t i = 0; i < read_length(&arguments); i++)
        g_ptr_array_add(capture->launch->arguments, read_bytes(item(&arguments, i)));
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < read_length(&buffers); i++)
        read_buffer(item(&buffers, i), slots, capture);
}

Capture *capture_parse(const char *folder, const void *manifest, size_t size, GError **error)
{
    size_t skip = byte_order_mark_size(manifest, size);
    g_autofree char *file = g_build_filename(folder, CAPTURE_MANIFEST, NULL);
    json_error_t syntax;
    json_auto_t *root = json_loadb(size ? (const char *)manifest + skip : "", size - skip,
                                   JSON_REJECT_DUPLICATES, &syntax);
    if (!root) {
        error_fail(error, ERROR_INPUT, "%s:%d:%d: %s", file, syntax.line, syntax.column,
                   syntax.text);
        return NULL;
    }
    g_autoptr(Capture) capture = g_new(Capture, 1);
    *capture = (Capture){g_strdup(folder), .launch = host_launch_new(),
                         .buffers = g_array_new(false, false, sizeof(CapturedBuffer))};
    GError *first = NULL;
    read_root(&(Node){file, &first, root}, capture);
    if (!first)
        return g_steal_pointer(&capture);
    g_propagate_error(error, first);
    return NULL;
}
