#include "analysis/fuzz/generator/types.h"

#include "analysis/fuzz/generator/append.h"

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

static inline void append_numbered(GString *text, const char *before, unsigned number,
                                   const char *after)
{
    append_text(text, before);
    append_number(text, number);
    append_text(text, after);
}

static void print_element(GString *text, FuzzType type)
{
    switch (type) {
    case TYPE_VOID: append_text(text, "void"); break;
    case TYPE_HALF: append_text(text, "half"); break;
    case TYPE_BFLOAT: append_text(text, "bfloat"); break;
    case TYPE_FLOAT: append_text(text, "float"); break;
    case TYPE_DOUBLE: append_text(text, "double"); break;
    case TYPE_RECORD: append_text(text, "{ i32, [2 x i16], i64 }"); break;
    case POINTER_TO(SPACE_FLAT): append_text(text, "ptr"); break;
    default:
        if (type_is_integer(type))
            append_numbered(text, "i", type_width(type), "");
        else
            append_numbered(text, "ptr addrspace(", type_width(type), ")");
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
