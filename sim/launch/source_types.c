#include "sim/launch/source_types.h"

static void clear_field(void *field)
{
    g_free(((Field *)field)->path);
}

static void free_record(void *record)
{
    g_array_unref(((Record *)record)->fields);
    g_free(record);
}

Record *record_new(GPtrArray *list)
{
    Record *record = g_new0(Record, 1);
    record->fields = g_array_new(false, false, sizeof(Field));
    g_array_set_clear_func(record->fields, clear_field);
    g_ptr_array_add(list, record);
    return record;
}

GPtrArray *record_list_new(void)
{
    return g_ptr_array_new_with_free_func(free_record);
}

Shape record_shape(const Record *record)
{
    Shape shape = {g_new(Element, record->fields->len), record->fields->len, record->size};
    for (uint32_t i = 0; i < shape.count; i++)
        shape.elements[i] = g_array_index(record->fields, Field, i).element;
    return shape;
}

static void clear_variable(void *variable)
{
    shape_clear(&((GlobalVariable *)variable)->contents);
}

GArray *global_variable_list_new(void)
{
    GArray *variables = g_array_new(false, false, sizeof(GlobalVariable));
    g_array_set_clear_func(variables, clear_variable);
    return variables;
}

static const char *skip_prefix(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

ScalarType source_scalar_type(const char *name)
{
    static const struct {
        const char *name;
        ScalarType type;
    } types[] = {{"char", {KIND_INTEGER, 8}},
                 {"short", {KIND_INTEGER, 16}},
                 {"int", {KIND_INTEGER, 32}},
                 {"long", {KIND_INTEGER, 64}},
                 {"half", {KIND_HALF, 16}},
                 {"__half", {KIND_HALF, 16}},
                 {"_Float16", {KIND_HALF, 16}},
                 {"hip_bfloat16", {KIND_BFLOAT, 16}},
                 {"__hip_bfloat16", {KIND_BFLOAT, 16}},
                 {"float", {KIND_FLOAT, 32}},
                 {"double", {KIND_DOUBLE, 64}}};
    if (strchr(name, '*') != strrchr(name, '*') || strchr(name, '('))
        return (ScalarType){0};
    name = skip_prefix(skip_prefix(skip_prefix(name, "HIP_vector_type<"), "unsigned "), "u");
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (!g_str_has_prefix(name, types[i].name))
            continue;
        const char *rest = name + strlen(types[i].name);
        if (strchr("*, ", rest[strspn(rest, "123468")]))
            return types[i].type;
    }
    return (ScalarType){0};
}
