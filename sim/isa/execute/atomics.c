#include "sim/isa/execute/atomics.h"

typedef enum {
    ATOMIC_SHARED, // as the operation of that id
    ATOMIC_PACKED, // the same on each half
    ATOMIC_SWAP,
    ATOMIC_REVERSE_SUBTRACT,
    // These have two data operands.
    ATOMIC_STORE_IF_SECOND,
    ATOMIC_STORE_IF_FIRST,
    ATOMIC_MASK_AND_SET,
    ATOMIC_WRAP,
} AtomicForm;

// The names leave out _rtn and the width.
struct AtomicRow {
    const char *names;
    AtomicForm form;
    OperationId id;
    ScalarKind kind; // a float is as wide as the access
};

static const AtomicRow rows[] = {
    {"add add_u", .id = OP_ADD},
    {"sub sub_u", .id = OP_SUB},
    {"and and_b", .id = OP_AND},
    {"or or_b", .id = OP_OR},
    {"xor xor_b", .id = OP_XOR},
    {"smin min_i", .id = OP_SMIN},
    {"smax max_i", .id = OP_SMAX},
    {"umin min_u", .id = OP_UMIN},
    {"umax max_u", .id = OP_UMAX},
    {"inc inc_u", .id = OP_ATOMIC_UINC_WRAP},
    {"dec dec_u", .id = OP_ATOMIC_UDEC_WRAP},
    {"cond_sub_u", .id = OP_ATOMIC_USUB_COND},
    {"csub csub_u sub_clamp_u", .id = OP_USUB_SAT},
    {"add_f", .id = OP_FADD, KIND_FLOAT},
    {"fmin min_f min_num_f", .id = OP_MINIMUMNUM, KIND_FLOAT},
    {"fmax max_f max_num_f", .id = OP_MAXIMUMNUM, KIND_FLOAT},
    {"pk_add_f", ATOMIC_PACKED, OP_FADD, KIND_HALF},
    {"pk_add_bf", ATOMIC_PACKED, OP_FADD, KIND_BFLOAT},
    {"swap swap_b wrxchg_b storexchg_b", ATOMIC_SWAP},
    {"rsub_u", ATOMIC_REVERSE_SUBTRACT},
    {"cmpswap cmpswap_b cmpstore_b", ATOMIC_STORE_IF_SECOND},
    {"fcmpswap cmpswap_f cmpstore_f", ATOMIC_STORE_IF_SECOND, .kind = KIND_FLOAT},
    {"cmpst_b", ATOMIC_STORE_IF_FIRST},
    {"cmpst_f", ATOMIC_STORE_IF_FIRST, .kind = KIND_FLOAT},
    {"mskor_b", ATOMIC_MASK_AND_SET},
    {"wrap_b", ATOMIC_WRAP},
};

unsigned atomic_describe(const char *name, Transfer *transfer)
{
    g_autoptr(GString) stem = g_string_new(name);
    g_string_replace(stem, "_rtn", "", 1);
    bool is_wide = g_string_replace(stem, "_x2", "", 1) || g_str_has_suffix(name, "64");
    for (const AtomicRow *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (!words_contain(row->names, stem->str, strcspn(stem->str, "136")))
            continue;
        transfer->kind = ACCESS_UPDATE;
        transfer->bytes = is_wide ? 8 : 4;
        transfer->atomic = row;
        transfer->combine = row->id ? operation_with_id(operation_tables, row->id) : NULL;
        return row->form >= ATOMIC_STORE_IF_SECOND ? 2 : 1;
    }
    return 0;
}

static ScalarType type_of(const Transfer *transfer)
{
    ScalarKind kind = transfer->atomic->kind;
    return (ScalarType){kind == KIND_FLOAT && transfer->bytes == 8 ? KIND_DOUBLE : kind,
                        transfer->atomic->form == ATOMIC_PACKED ? 16 : 8 * transfer->bytes};
}

static uint64_t combine(const Transfer *transfer, uint64_t old, uint64_t operand)
{
    ScalarType type = type_of(transfer);
    Evaluation e = {old & low_bits(type.width),
                    operand & low_bits(type.width),
                    .type = type,
                    .source = type,
                    .second = type,
                    .width = type.width};
    return transfer->combine->meaning(&e) & low_bits(type.width);
}

static bool are_equal(const Transfer *transfer, uint64_t a, uint64_t b)
{
    ScalarType type = type_of(transfer);
    return is_float(type) ? float_decode(a, type) == float_decode(b, type) : a == b;
}

bool atomic_fails(const Transfer *transfer, uint64_t old, uint64_t first, uint64_t second)
{
    AtomicForm form = transfer->atomic->form;
    return (form == ATOMIC_STORE_IF_FIRST || form == ATOMIC_STORE_IF_SECOND) &&
           !are_equal(transfer, old, form == ATOMIC_STORE_IF_FIRST ? first : second);
}

uint64_t atomic_apply(const Transfer *transfer, uint64_t old, uint64_t first, uint64_t second)
{
    if (atomic_fails(transfer, old, first, second))
        return old;
    switch (transfer->atomic->form) {
    case ATOMIC_SHARED: return combine(transfer, old, first);
    case ATOMIC_PACKED:
        return combine(transfer, old, first) | combine(transfer, old >> 16, first >> 16) << 16;
    case ATOMIC_SWAP:
    case ATOMIC_STORE_IF_SECOND: return first;
    case ATOMIC_STORE_IF_FIRST: return second;
    case ATOMIC_REVERSE_SUBTRACT: return first - old;
    case ATOMIC_MASK_AND_SET: return (old & ~first) | second;
    default: return old >= first ? old - first : old + second;
    }
}
