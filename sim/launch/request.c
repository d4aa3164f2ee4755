#include "sim/launch/request.h"

#include "ir/support/quoting.h"
#include "sim/launch/host.h"
#include "sim/launch/request_reader.h"
#include "sim/launch/values.h"

// Free with g_free.
static char *option_name(const char *option)
{
    return g_strndup(option, text_find_unquoted(option, "=") - option);
}

static bool read_option(const RequestReader *reader, GError **error)
{
    g_autofree char *name = option_name(reader->option);
    const char *equals = reader->option + strlen(name);
    NamedPlace named;
    if (!*equals || !name_is_known(reader->signature, name))
        return true;
    if (!name_resolve(reader->signature, reader->request, name, &named, error))
        return false;
    ObjectFacts facts = object_facts(reader->signature, reader->request, named.place.object);
    if (facts.variable && facts.variable->is_fixed)
        return error_fail(error, ERROR_USAGE,
                          "%s is constant or private to its file, so the compiler may have built "
                          "its value into the code, and no host can set it",
                          facts.name);
    return named.is_whole ? request_give_whole(reader, named.place.object, equals + 1, error)
                          : request_give_part(reader, name, &named, equals + 1, error);
}

static int count_steps(const Signature *signature, const char *option)
{
    g_autofree char *name = option_name(option);
    int count = 0;
    for (const char *at = signature_find(signature, name) ? "" : name + (*name == '@'); *at; at++)
        count += strchr(".[@", *at) != NULL;
    return count;
}

static int by_steps(const void *left, const void *right, void *signature)
{
    return count_steps(signature, *(char *const *)left) -
           count_steps(signature, *(char *const *)right);
}

// A whole comes before its parts, and a pointer before what lies behind it.
static bool read_options(RequestReader *reader, char **given, GError **error)
{
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (char **option = given; option && *option; option++)
        g_ptr_array_add(options, *option);
    g_ptr_array_sort_with_data(options, by_steps, (void *)reader->signature);
    for (guint i = 0; i < options->len; i++) {
        reader->option = options->pdata[i];
        if (!read_option(reader, error))
            return false;
    }
    return request_resolve_references(reader, error);
}

static void clear_object(void *pointer)
{
    GivenObject *object = pointer;
    g_free(object->name);
    argument_spec_clear(&object->spec);
    shape_clear(&object->contents);
}

LaunchRequest *request_new(const Signature *signature, const LaunchSpec *spec, GError **error)
{
    g_autoptr(LaunchRequest) request = g_new(LaunchRequest, 1);
    *request = (LaunchRequest){.arguments = g_new0(ArgumentSpec, signature->parameter_count),
                               .argument_count = signature->parameter_count,
                               .dynamic_local_bytes = spec->dynamic_local_bytes,
                               .crosses_4gib = spec->crosses_4gib,
                               .range = spec->range,
                               .host = spec->host,
                               .objects = g_array_new(false, false, sizeof(GivenObject)),
                               .patches = g_array_new(false, false, sizeof(Patch))};
    memcpy(request->grid, spec->grid, sizeof request->grid);
    memcpy(request->block, spec->block, sizeof request->block);
    g_array_set_clear_func(request->objects, clear_object);
    g_autoptr(GArray) references = reference_list_new();
    RequestReader reader = {signature, request, .references = references};
    if (!read_options(&reader, spec->arguments, error)) {
        g_prefix_error(error, "--arg %s: ", reader.option);
        return NULL;
    }
    return !spec->host || host_fill_request(spec->host, signature, request, error)
               ? g_steal_pointer(&request)
               : NULL;
}

void request_free(LaunchRequest *request)
{
    if (!request)
        return;
    for (uint32_t i = 0; i < request->argument_count; i++)
        argument_spec_clear(&request->arguments[i]);
    g_array_unref(request->objects);
    g_array_unref(request->patches);
    g_free(request->arguments);
    g_free(request);
}

bool launch_spec_check_names(const LaunchSpec *spec, const Signature *const *signatures,
                             size_t count, GError **error)
{
    for (char **option = spec->arguments; option && *option && count; option++) {
        if (!*text_find_unquoted(*option, "="))
            return error_fail(error, ERROR_USAGE,
                              "--arg %s: expected NAME=VALUE, such as n=5 or out=u32:64", *option);
        g_autofree char *name = option_name(*option);
        bool found = false;
        for (size_t i = 0; i < count; i++)
            found |= name_is_known(signatures[i], name);
        if (found)
            continue;
        const Signature *first = signatures[0];
        g_autofree char *list = names_list(first);
        return error_fail(error, ERROR_USAGE,
                          "--arg %s: %s has no such argument; those of @%s are: %s", *option,
                          first->name.file, first->name.label, list);
    }
    return true;
}
