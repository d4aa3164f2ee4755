#include "sim/launch/signature.h"

Signature *signature_copy(const Signature *signature)
{
    Signature *copy = g_memdup2(signature, sizeof *signature);
    copy->parameters = g_memdup2(signature->parameters, copy->parameter_count * sizeof(Parameter));
    for (uint32_t i = 0; i < copy->parameter_count; i++) {
        Parameter *parameter = &copy->parameters[i];
        parameter->shape = shape_copy(&parameter->shape);
        parameter->pointee = shape_copy(&parameter->pointee);
        parameter->fields = shape_copy(&parameter->fields);
    }
    copy->returned = shape_copy(&signature->returned);
    copy->variables = signature->variables ? g_array_ref(signature->variables) : NULL;
    copy->records = signature->records ? g_ptr_array_ref(signature->records) : NULL;
    return copy;
}

void signature_free(Signature *signature)
{
    if (!signature)
        return;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        shape_clear(&signature->parameters[i].shape);
        shape_clear(&signature->parameters[i].pointee);
        shape_clear(&signature->parameters[i].fields);
    }
    shape_clear(&signature->returned);
    g_clear_pointer(&signature->variables, g_array_unref);
    g_clear_pointer(&signature->records, g_ptr_array_unref);
    g_free(signature->parameters);
    g_free(signature);
}

static void free_listed_signature(void *signature)
{
    signature_free(signature);
}

GPtrArray *signature_list_new(void)
{
    return g_ptr_array_new_with_free_func(free_listed_signature);
}

const Parameter *signature_find(const Signature *signature, const char *name)
{
    const Parameter *first = signature->parameters, *end = first + signature->parameter_count;
    guint64 position;
    if (g_ascii_string_to_unsigned(name, 10, 0, UINT32_MAX, &position, NULL))
        return position < signature->parameter_count ? first + position : NULL;
    const char *bare = name + (*name == '%');
    for (const Parameter *at = first; *bare && at < end; at++)
        if (g_strcmp0(at->spellings[0], bare) == 0 || g_strcmp0(at->spellings[1], bare) == 0)
            return at;
    for (const Parameter *at = first; at < end; at++)
        if (g_str_equal(at->label, bare))
            return at;
    return *name == '%' && g_ascii_isdigit(*bare) ? signature_find(signature, bare) : NULL;
}

char *signature_list(const Signature *signature)
{
    GString *list = g_string_new(signature->parameter_count ? "" : "none");
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", signature->parameters[i].name);
    return g_string_free(list, false);
}
