#include "analysis/fuzz/generator/types.h"

FuzzType type_in_memory(FuzzType type)
{
    unsigned width = type_width(type);
    if (!type_is_integer(type) || width % 8 == 0)
        return type;
    return type == TYPE_I1 ? TYPE_I32
                           : type_shaped_like(type, INTEGER_OF(MAX(1U << g_bit_storage(width), 8)));
}

static FuzzTraits element_traits(FuzzType type)
{
    switch (type) {
    case TYPE_I1:
    case TYPE_I32:
    case TYPE_I64: return 0;
    case TYPE_I8:
    case TYPE_I16: return WITH(WIDTHS);
    case TYPE_HALF: return WITH(FLOAT) | WITH(HALF);
    case TYPE_BFLOAT: return WITH(FLOAT) | WITH(BFLOAT);
    case TYPE_FLOAT: return WITH(FLOAT);
    case TYPE_DOUBLE: return WITH(FLOAT) | WITH(DOUBLE);
    case TYPE_RECORD: return WITH(AGGREGATE);
    case POINTER_TO(SPACE_FLAT): return WITH(ADDRESS_CAST);
    case POINTER_TO(SPACE_CONSTANT): return WITH(CONSTANT_MEMORY);
    default: return type_is_integer(type) ? WITH(ODD_WIDTHS) : 0;
    }
}

FuzzTraits type_traits(FuzzType type)
{
    return element_traits(type_element(type)) | (type_count(type) ? WITH(VECTOR) : 0);
}

// A campaign prints millions of these, and g_string_append_printf allocates for each.
void append_number(GString *text, int64_t number)
{
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    g_string_append_len(text, first, digits + sizeof digits - first);
}

static void append_numbered(GString *text, const char *before, unsigned number, const char *after)
{
    g_string_append(text, before);
    append_number(text, number);
    g_string_append(text, after);
}

static void print_element(GString *text, FuzzType type)
{
    switch (type) {
    case TYPE_VOID: g_string_append(text, "void"); break;
    case TYPE_HALF: g_string_append(text, "half"); break;
    case TYPE_BFLOAT: g_string_append(text, "bfloat"); break;
    case TYPE_FLOAT: g_string_append(text, "float"); break;
    case TYPE_DOUBLE: g_string_append(text, "double"); break;
    case TYPE_RECORD: g_string_append(text, "{ i32, [2 x i16], i64 }"); break;
    case POINTER_TO(SPACE_FLAT): g_string_append(text, "ptr"); break;
    default:
        append_numbered(text, type_is_integer(type) ? "i" : "ptr addrspace(", type_width(type),
                        type_is_integer(type) ? "" : ")");
    }
}

void type_print(GString *text, FuzzType type)
{
    if (type_count(type))
        append_numbered(text, "<", type_count(type), " x ");
    print_element(text, type_element(type));
    if (type_count(type))
        g_string_append_c(text, '>');
}

void type_print_suffix(GString *text, FuzzType type)
{
    static const char *const letters[] = {
        [FUZZ_INTEGER] = "i", [FUZZ_IEEE] = "f", [FUZZ_BFLOAT] = "bf", [FUZZ_POINTER] = "p"};
    if (type_count(type))
        append_numbered(text, "v", type_count(type), "");
    append_numbered(text, letters[type_kind(type)], type_width(type), "");
}
