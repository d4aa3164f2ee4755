#include "programs/wavesim/buffers.h"

#include "ir/support/files.h"
#include "ir/support/quoting.h"
#include "programs/wavesim/expect.h"
#include "sim/launch/npy.h"
#include "sim/launch/values.h"
#include "sim/runtime/graphics.h"
#include "sim/runtime/variables.h"
#include "sim/value/floats.h"

#include <inttypes.h>

enum { PREVIEW_ELEMENTS = 64, ELEMENTS_PER_LINE = 8 };

// What one --print, --save or --expect names.
typedef struct {
    char *name;
    NamedPlace named;
    const char *path; // all after the "="
    Expectation expectation;
    const HostBuffer *host_buffer; // that it is, in place of `named`; or NULL
} Selection;

static void clear_selection(void *pointer)
{
    Selection *selection = pointer;
    g_free(selection->name);
    argument_spec_clear(&selection->expectation.file);
}

static bool is_in_memory(const Buffers *buffers, uint32_t object)
{
    const Tweaks *tweaks = &buffers->options->tweaks;
    ObjectFacts facts = object_facts(buffers->executable->signature, buffers->request, object);
    return object_is_in_memory(&facts) && !tweaks_find(tweaks, object, TWEAK_NULL) &&
           !tweaks_find(tweaks, object, TWEAK_SPACE);
}

static bool find_place(const Buffers *buffers, const char *name, NamedPlace *named, GError **error)
{
    const Signature *signature = buffers->executable->signature;
    if (!name_is_known(signature, name)) {
        g_autofree char *list = names_list(signature);
        return error_fail(error, ERROR_USAGE, "@%s has no such argument; its arguments are: %s",
                          signature->name.label, list);
    }
    if (!name_resolve(signature, buffers->request, name, named, error))
        return false;
    name_follow_pointer(buffers->request, named);
    ObjectFacts facts = object_facts(signature, buffers->request, named->place.object);
    if (!is_in_memory(buffers, named->place.object))
        return error_fail(error, ERROR_USAGE, "%s is not a buffer in global memory",
                          facts.parameter ? facts.parameter->declaration : facts.name);
    if (facts.variable && !variables_find(buffers->executable, facts.variable->symbol))
        return error_fail(error, ERROR_USAGE, "@%s does not use the variable %s",
                          signature->name.label, facts.name);
    return named->is_whole || named->type.kind != KIND_POINTER || facts.variable ||
           error_fail(error, ERROR_USAGE,
                      "this pointer has no buffer; give it one with --arg %s=", name);
}

static const HostBuffer *find_host_buffer(const Buffers *buffers, const char *name)
{
    const HostLaunch *host = buffers->request->host;
    for (guint i = 0; host && i < host->buffers->len; i++) {
        const HostBuffer *buffer = &g_array_index(host->buffers, HostBuffer, i);
        if (!buffer->is_variable && g_str_equal(buffer->name, name))
            return buffer;
    }
    return NULL;
}

static bool select_one(const Buffers *buffers, GArray *list, const char *text, GError **error)
{
    bool has_path = list != buffers->printed;
    const char *equals = has_path ? text_find_unquoted(text, "=") : text + strlen(text);
    g_array_set_size(list, list->len + 1);
    Selection *selection = &g_array_index(list, Selection, list->len - 1);
    *selection = (Selection){g_strndup(text, equals - text), .path = *equals ? equals + 1 : ""};
    if (has_path && !*selection->path)
        return error_fail(error, ERROR_USAGE, "expected ARG=PATH, such as out=out.bin");
    selection->host_buffer = find_host_buffer(buffers, selection->name);
    return (selection->host_buffer ||
            find_place(buffers, selection->name, &selection->named, error)) &&
           (list != buffers->expected || expectation_read(&selection->expectation, selection->path,
                                                          buffers->options->tolerance, error));
}

static bool select_all(const Buffers *buffers, GArray *list, const char *option, char **texts,
                       GError **error)
{
    for (; texts && *texts; texts++) {
        if (!select_one(buffers, list, *texts, error)) {
            g_prefix_error(error, "--%s %s: ", option, *texts);
            return false;
        }
    }
    return true;
}

static GArray *selection_list_new(void)
{
    GArray *list = g_array_new(false, false, sizeof(Selection));
    g_array_set_clear_func(list, clear_selection);
    return list;
}

Buffers *buffers_new(const Options *options, const Executable *executable, LaunchRequest *request,
                     GError **error)
{
    g_autoptr(Buffers) buffers = g_new(Buffers, 1);
    *buffers = (Buffers){options,
                         executable,
                         request,
                         selection_list_new(),
                         selection_list_new(),
                         selection_list_new()};
    return select_all(buffers, buffers->printed, "print", options->print, error) &&
                   select_all(buffers, buffers->saved, "save", options->save, error) &&
                   select_all(buffers, buffers->expected, "expect", options->expect, error)
               ? g_steal_pointer(&buffers)
               : NULL;
}

void buffers_free(Buffers *buffers)
{
    if (!buffers)
        return;
    g_array_unref(buffers->printed);
    g_array_unref(buffers->saved);
    g_array_unref(buffers->expected);
    g_free(buffers);
}

// A caller who says "out" for clang's %out.coerce looks for "out".
static BufferView view_of(const Buffers *buffers, const Selection *selection, uint64_t least)
{
    if (selection->host_buffer)
        return buffer_view_of_host(selection->host_buffer, buffers->outcome->arguments.memory);
    const char *name = selection->name;
    if (selection->named.is_whole && *selection->path) {
        const Parameter *parameter = signature_find(buffers->executable->signature, name);
        name = parameter ? parameter->label : name;
    }
    return buffer_view_of_place(name + (*name == '%' && name == selection->name),
                                &buffers->outcome->arguments, buffers->request, &selection->named,
                                least);
}

static void add_view(GArray *views, BufferView view)
{
    g_array_append_val(views, view);
}

static void add_exports(GArray *views, const Memory *memory)
{
    for (uint32_t slot = 0; slot < memory->slot_count; slot++) {
        Object *object = memory->objects[slot];
        if (!object || !object->is_export || export_is_control(object->name))
            continue;
        object_reach(object, object->limit);
        add_view(views, buffer_view_of_object(object->name, object));
    }
}

static void add_buffers(const Buffers *buffers, GArray *views)
{
    const Signature *signature = buffers->executable->signature;
    const LaunchRequest *request = buffers->request;
    for (uint32_t i = 0; i < request->argument_count + request->objects->len; i++) {
        ObjectFacts facts = object_facts(signature, request, i);
        NamedPlace named = {{i}, true};
        name_follow_pointer(request, &named);
        if (is_in_memory(buffers, i) && !facts.variable &&
            !(facts.parameter && is_struct_by_value(signature, facts.parameter)))
            add_view(views, buffer_view_of_place(facts.name, &buffers->outcome->arguments, request,
                                                 &named, 0));
    }
}

// Those that only a pointer in a struct or in memory leads to.
static void add_host_buffers(const Buffers *buffers, GArray *views)
{
    const HostLaunch *host = buffers->request->host;
    const Signature *signature = buffers->executable->signature;
    g_autoptr(GHashTable) direct = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].is_pointer && !signature->parameters[i].by_reference)
            g_hash_table_add(direct, (void *)host_buffer_at(host, host_argument_address(host, i)));
    for (guint i = 0; i < host->buffers->len; i++) {
        const HostBuffer *buffer = &g_array_index(host->buffers, HostBuffer, i);
        if (!buffer->is_variable && !g_hash_table_contains(direct, buffer))
            add_view(views, buffer_view_of_host(buffer, buffers->outcome->arguments.memory));
    }
}

static void clear_view(void *view)
{
    buffer_view_clear(view);
}

// Those of --print, or else all buffers and what the function returned or exported. Holds
// BufferView.
static GArray *shown_views(const Buffers *buffers)
{
    GArray *views = g_array_new(false, false, sizeof(BufferView));
    g_array_set_clear_func(views, clear_view);
    for (guint i = 0; i < buffers->printed->len; i++)
        add_view(views, view_of(buffers, &g_array_index(buffers->printed, Selection, i), 0));
    if (views->len || buffers->options->no_buffers)
        return views;
    add_buffers(buffers, views);
    if (buffers->request->host)
        add_host_buffers(buffers, views);
    const Memory *memory = buffers->outcome->arguments.memory;
    Object *returned = memory_object(memory, SLOT_RETURNED);
    if (object_extent(returned))
        add_view(views, buffer_view_of_object("return", returned));
    add_exports(views, memory);
    return views;
}

static void print_view(const BufferView *view, uint64_t most)
{
    uint64_t count = MIN(view->count, most);
    int width = 0;
    for (uint64_t i = 0; i < count; i++) {
        int length = (int)strlen(buffer_view_text(view, i).text);
        width = MAX(width, length);
    }
    int digits = g_snprintf(NULL, 0, "%" PRIu64, count ? count - 1 : 0);
    for (uint64_t i = 0; i < count; i++) {
        if (i % ELEMENTS_PER_LINE == 0)
            print_safely(stdout, "%s%s[%*" PRIu64 "]:", i ? "\n" : "", view->name, digits, i);
        printf(" %*s", width, buffer_view_text(view, i).text);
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
        print_view(&g_array_index(views, BufferView, i),
                   options->print ? UINT64_MAX : PREVIEW_ELEMENTS);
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
        const BufferView *view = &g_array_index(views, BufferView, i);
        json_t *name = json_text(view->name);
        fputs(i ? ", " : "", json);
        json_dumpf(name, json, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        json_decref(name);
        fputs(": [", json);
        for (uint64_t j = 0; j < view->count; j++) {
            fputs(j ? ", " : "", json);
            write_element(json, buffer_view_element(view, j), buffer_view_type(view, j),
                          !view->is_signed);
        }
        fputc(']', json);
    }
    fputc('}', json);
}

// An array keeps the type and the shape that it came in with. Mixed records are saved as bytes.
static NpyHeader header_for(const BufferView *view)
{
    if (view->array && npy_size(view->array) == view->size)
        return *view->array;
    ScalarType type = shape_common_type(&view->record);
    return type.width && view->count * size_in_memory(type) == view->size
               ? npy_header_of(type, view->is_signed, view->count)
               : npy_header_of(integer_type(8), false, view->size);
}

static bool save_view(const BufferView *view, const char *path, GError **error)
{
    if (g_str_has_suffix(path, ".npz"))
        return error_fail(error, ERROR_USAGE,
                          "%s: an archive of arrays is not written; end the name in .npy", path);
    if (!npy_is_path(path))
        return file_write(path, buffer_view_bytes(view), view->size, error);
    NpyHeader header = header_for(view);
    g_autoptr(GBytes) file = npy_write(&header, buffer_view_bytes(view));
    return file_write(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error);
}

bool buffers_save(const Buffers *buffers, Report *report, GError **error)
{
    for (guint i = 0; i < buffers->saved->len; i++) {
        const Selection *selection = &g_array_index(buffers->saved, Selection, i);
        const char *path =
            selection->path + (*selection->path == '@' && npy_is_path(selection->path));
        if (buffers->outcome->stop.kind != FAULT_NONE) {
            report_note(report, "%s is not written, since the run did not end", path);
            continue;
        }
        g_auto(BufferView) view = view_of(buffers, selection, 0);
        if (!save_view(&view, path, error))
            return false;
        uint64_t undefined = 0;
        for (uint64_t byte = 0; view.object->marked_count && byte < view.size; byte++)
            undefined += buffer_view_is_undefined(&view, byte);
        if (undefined)
            report_note(report, "%" PRIu64 " bytes of %s are undefined", undefined, path);
    }
    return true;
}

bool buffers_compare(const Buffers *buffers, Report *report, GError **error)
{
    const Outcome *outcome = buffers->outcome;
    for (guint i = 0; i < buffers->expected->len && !outcome->stop.kind; i++) {
        const Selection *selection = &g_array_index(buffers->expected, Selection, i);
        g_auto(BufferView) used = view_of(buffers, selection, 0);
        g_auto(BufferView) view =
            view_of(buffers, selection, expectation_size(&selection->expectation, &used));
        if (!expectation_check(&selection->expectation, &view, outcome->arguments.launch,
                               buffers->executable->signature->name, report, error))
            return false;
    }
    return true;
}
