#include "programs/wavesim/buffers.h"

#include "ir/support/quoting.h"
#include "sim/runtime/graphics.h"
#include "sim/value/floats.h"
#include "sim/value/text.h"

#include <inttypes.h>

enum { PREVIEW_ELEMENTS = 64, ELEMENTS_PER_LINE = 8 };

// One buffer as a row of elements. An invented one ends where the kernel stopped using it.
typedef struct {
    const char *name;
    Object *object;
    bool as_unsigned;
    uint64_t count;
} View;

static uint64_t element_offset(const View *view, uint64_t index)
{
    const Shape *record = view->object->record;
    return index / record->count * record->stride + record->elements[index % record->count].offset;
}

static ScalarType element_type(const View *view, uint64_t index)
{
    return view->object->record->elements[index % view->object->record->count].type;
}

static Lane element_at(const View *view, uint64_t index)
{
    ScalarType type = element_type(view, index);
    Lane value = object_read(view->object, element_offset(view, index), size_in_memory(type), 0, 0);
    value.bits &= low_bits(type.width);
    return value;
}

static View view_of_object(const char *name, Object *object, bool as_unsigned)
{
    const Shape *record = object->record;
    View view = {name, object, as_unsigned};
    object_reach(object, object_extent(object));
    if (!record->count || !record->stride)
        return view;
    uint64_t records =
        MIN((object->size + record->stride - 1) / record->stride, object->limit / record->stride);
    object_reach(object, records * record->stride);
    view.count = records * record->count;
    return view;
}

static const Input *input_of(const Buffers *buffers, const Parameter *argument)
{
    return &buffers->launch->inputs[argument - buffers->signature->parameters];
}

static Object *object_of(const Buffers *buffers, const Parameter *argument)
{
    return arguments_buffer(&buffers->outcome->arguments,
                            argument - buffers->signature->parameters);
}

static View view_of(const Buffers *buffers, const Parameter *argument)
{
    return view_of_object(argument->label, object_of(buffers, argument),
                          !input_of(buffers, argument)->spec.is_signed);
}

static bool is_global_buffer(const Buffers *buffers, const Parameter *argument)
{
    return input_of(buffers, argument)->is_buffer &&
           region_of_space(parameter_space(argument)) == REGION_GLOBAL;
}

// The argument that ARG or ARG=PATH names. `path` is NULL for the first form.
static const Parameter *named_buffer(const Buffers *buffers, const char *option, const char *text,
                                     const char **path, GError **error)
{
    const char *equals = path ? text_find_unquoted(text, "=") : text + strlen(text);
    g_autofree char *name = g_strndup(text, equals - text);
    g_autofree char *list = signature_list(buffers->signature);
    const Parameter *argument = signature_find(buffers->signature, name);
    if (path)
        *path = *equals ? equals + 1 : "";
    if (path && !**path)
        error_fail(error, ERROR_USAGE, "--%s %s: expected ARG=PATH, such as out=out.bin", option,
                   text);
    else if (!argument)
        error_fail(error, ERROR_USAGE, "--%s %s: @%s has no such argument; its arguments are: %s",
                   option, text, buffers->signature->name.label, list);
    else if (!is_global_buffer(buffers, argument))
        error_fail(error, ERROR_USAGE, "--%s %s: %s is not a buffer in global memory", option, text,
                   argument->declaration);
    else
        return argument;
    return NULL;
}

bool buffers_check_options(const Buffers *buffers, GError **error)
{
    const Options *options = buffers->options;
    const char *path;
    for (char **text = options->print; text && *text; text++)
        if (!named_buffer(buffers, "print", *text, NULL, error))
            return false;
    for (char **text = options->save; text && *text; text++)
        if (!named_buffer(buffers, "save", *text, &path, error))
            return false;
    for (char **text = options->expect; text && *text; text++) {
        if (!named_buffer(buffers, "expect", *text, &path, error))
            return false;
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return error_fail(error, ERROR_USAGE, "--expect %s: there is no file %s", *text, path);
    }
    return true;
}

static void add_exports(GArray *views, const Memory *memory)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++) {
        Object *object = memory->objects[slot];
        if (!object || !object->is_export || export_is_control(object->name))
            continue;
        object_reach(object, object->limit);
        View view = view_of_object(object->name, object, true);
        g_array_append_val(views, view);
    }
}

// Those of --print, or else all and what the function returned or exported. Holds View.
static GArray *shown_views(const Buffers *buffers)
{
    GArray *views = g_array_new(false, false, sizeof(View));
    char **print = buffers->options->print;
    if (!print && buffers->options->no_buffers)
        return views;
    for (uint32_t i = 0; print ? print[i] != NULL : i < buffers->signature->parameter_count; i++) {
        const Parameter *argument = print ? signature_find(buffers->signature, print[i])
                                          : &buffers->signature->parameters[i];
        if (!is_global_buffer(buffers, argument) ||
            (!print && is_struct_by_value(buffers->signature, argument)))
            continue;
        View view = view_of(buffers, argument);
        // A caller who says "out" for clang's %out.coerce looks for "out".
        view.name = print ? print[i] + (*print[i] == '%') : view.name;
        g_array_append_val(views, view);
    }
    View returned = view_of_object(
        "return", memory_object(buffers->outcome->arguments.memory, SLOT_RETURNED), true);
    if (!print && returned.count)
        g_array_append_val(views, returned);
    if (!print)
        add_exports(views, buffers->outcome->arguments.memory);
    return views;
}

static void print_view(const View *view, uint64_t most)
{
    uint64_t count = MIN(view->count, most);
    int width = 0;
    for (uint64_t i = 0; i < count; i++) {
        int length = (int)strlen(
            lane_text(element_at(view, i), element_type(view, i), view->as_unsigned).text);
        width = MAX(width, length);
    }
    int digits = g_snprintf(NULL, 0, "%" PRIu64, count ? count - 1 : 0);
    for (uint64_t i = 0; i < count; i++) {
        if (i % ELEMENTS_PER_LINE == 0)
            print_safely(stdout, "%s%s[%*" PRIu64 "]:", i ? "\n" : "", view->name, digits, i);
        printf(" %*s", width,
               lane_text(element_at(view, i), element_type(view, i), view->as_unsigned).text);
    }
    if (count)
        putchar('\n');
    bool is_argument = !view->object->is_export &&
                       view->object->base != slot_address(REGION_GLOBAL, SLOT_RETURNED);
    if (count < view->count)
        print_safely(stdout, "%s: %" PRIu64 " more; %s shows all\n", view->name,
                     view->count - count, is_argument ? "--print" : "--json");
}

void buffers_print(const Buffers *buffers)
{
    const Options *options = buffers->options;
    if (!options->print && (options->save || options->expect))
        return;
    g_autoptr(GArray) views = shown_views(buffers);
    for (guint i = 0; i < views->len; i++)
        print_view(&g_array_index(views, View, i), options->print ? UINT64_MAX : PREVIEW_ELEMENTS);
}

// JSON has no NaN or infinity, so those are strings. A float is exact, not the shortest that rounds
// to it.
static void write_element(FILE *json, Lane value, ScalarType type, bool as_unsigned)
{
    if (!is_defined(value))
        fputs("null", json);
    else if (!is_float(type))
        fputs(lane_text(value, integer_type(MAX(type.width, 8)), as_unsigned).text, json);
    else if (float_class(value.bits, type) & (CLASS_NAN | CLASS_INFINITY))
        fprintf(json, "\"%s\"", lane_text(value, type, false).text);
    else
        fprintf(json, value.bits == sign_bit(type.width) ? "%.1f" : "%.17g",
                float_decode(value.bits, type));
}

// Buffers can be far larger than a tree of JSON values should be, so they are streamed.
void buffers_write_json(FILE *json, const void *buffers)
{
    g_autoptr(GArray) views = shown_views(buffers);
    fputs(", \"buffers\": {", json);
    for (guint i = 0; i < views->len; i++) {
        const View *view = &g_array_index(views, View, i);
        json_t *name = json_text(view->name);
        fputs(i ? ", " : "", json);
        json_dumpf(name, json, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        json_decref(name);
        fputs(": [", json);
        for (uint64_t j = 0; j < view->count; j++) {
            fputs(j ? ", " : "", json);
            write_element(json, element_at(view, j), element_type(view, j), view->as_unsigned);
        }
        fputc(']', json);
    }
    fputc('}', json);
}

bool buffers_save(const Buffers *buffers, Report *report, GError **error)
{
    for (char **text = buffers->options->save; text && *text; text++) {
        const char *path;
        View view = view_of(buffers, named_buffer(buffers, "save", *text, &path, NULL));
        if (buffers->outcome->stop.kind != FAULT_NONE) {
            report_note(report, "%s is not written, since the run did not end", path);
            continue;
        }
        if (!file_write(path, view.object->bytes, view.object->size, error))
            return false;
        if (view.object->marked_count)
            report_note(report, "%" PRIu64 " bytes of %s are undefined", view.object->marked_count,
                        path);
    }
    return true;
}

static void compare_view(const Buffers *buffers, const View *view, GBytes *file, const char *path,
                         Report *report)
{
    size_t size;
    const uint8_t *expected = g_bytes_get_data(file, &size);
    const Object *object = view->object;
    uint64_t wrong = 0, first = 0;
    for (uint64_t i = MIN(size, object->size); i-- > 0;) {
        if (object->bytes[i] != expected[i] || (object->marked_count && object->marks[i])) {
            first = i;
            wrong++;
        }
    }
    if (!wrong && size == object->size)
        return;
    Finding *finding = finding_add(report->findings, FINDING_MISMATCH, NO_SITE,
                                   "%s is not as in %s", view->name, path);
    finding_locate(finding, buffers->signature->name, &buffers->launch->id, NULL, NULL);
    if (size != object->size) {
        finding_remark(finding, NO_SITE, "it has %" PRIu64 " bytes, and the file has %zu",
                       object->size, size);
        return;
    }
    uint64_t index = 0;
    while (index + 1 < view->count && element_offset(view, index + 1) <= first)
        index++;
    if (view->count) {
        ScalarType type = element_type(view, index);
        Lane wanted = {0};
        memcpy(&wanted.bits, expected + element_offset(view, index), size_in_memory(type));
        finding_remark(finding, NO_SITE, "%s[%" PRIu64 "] is %s, but should be %s", view->name,
                       index, lane_text(element_at(view, index), type, view->as_unsigned).text,
                       lane_text(wanted, type, view->as_unsigned).text);
    }
    finding_remark(finding, NO_SITE, "%" PRIu64 " of %zu bytes differ", wrong, size);
}

bool buffers_compare(const Buffers *buffers, Report *report, GError **error)
{
    for (char **text = buffers->options->expect; text && *text && !buffers->outcome->stop.kind;
         text++) {
        const char *path;
        const Parameter *argument = named_buffer(buffers, "expect", *text, &path, NULL);
        g_autoptr(GBytes) expected = file_read(path, error);
        if (!expected)
            return false;
        object_reach(object_of(buffers, argument), g_bytes_get_size(expected));
        View view = view_of(buffers, argument);
        compare_view(buffers, &view, expected, path, report);
    }
    return true;
}
