// Memory instructions. A mnemonic is a family, a verb and a format, such as global_load_d16_hi_u8.
#include "sim/isa/execute/atomics.h"
#include "sim/isa/execute/bind.h"
#include "sim/isa/execute/memory.h"

static bool skip(const char **text, const char *prefix)
{
    bool has = g_str_has_prefix(*text, prefix);
    *text += has ? strlen(prefix) : 0;
    return has;
}

static bool remove_part(GString *name, const char *part)
{
    return g_string_replace(name, part, "", 1);
}

static bool describe_format(const char *text, MemoryOperation *operation)
{
    static const struct {
        const char *names;
        uint8_t bytes;
        bool extends_sign;
    } formats[] = {
        {"_ubyte _byte _u8 _b8", 1}, {"_sbyte _i8", 1, true}, {"_ushort _short _u16 _b16", 2},
        {"_sshort _i16", 2, true},   {"_dword _b32", 4},      {"_dwordx2 _b64", 8},
        {"_dwordx3 _b96", 12},       {"_dwordx4 _b128", 16},  {"_dwordx8 _b256", 32},
        {"_dwordx16 _b512", 64}};
    Transfer *transfer = &operation->transfer;
    g_autoptr(GString) name = g_string_new(text);
    operation->adds_lane = remove_part(name, "_addtid");
    transfer->shift = remove_part(name, "_hi") ? 16 : 0;
    transfer->is_half = remove_part(name, "_d16");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (words_contain(formats[i].names, name->str, name->len)) {
            transfer->bytes = formats[i].bytes;
            transfer->extends_sign = formats[i].extends_sign;
        }
    }
    return transfer->bytes;
}

// Machine code does not say what an access orders. Only an atomic load or store, or a volatile one,
// has reason to pass a cache by, and any atomic may have a fence beside it.
static void describe_order(Binder *b, Transfer *transfer)
{
    bool is_coherent = statement_take_any(b->statement, "glc sc0 sc1 scope"),
         is_streaming = statement_take_any(b->statement, "slc nt");
    statement_take_any(b->statement, "dlc scc th nv");
    bool is_atomic = transfer->kind == ACCESS_UPDATE || (is_coherent && !is_streaming);
    transfer->order = (MemoryOrder){is_atomic, false, is_atomic, is_atomic};
}

// Returns how many data operands there are, or -1 if there is no such instruction.
static int describe(Binder *b, const char *verb, bool is_local)
{
    MemoryOperation *operation = &b->instruction->memory;
    *operation =
        (MemoryOperation){{ACCESS_READ, .result = NO_VECTOR, .data = {NO_VECTOR, NO_VECTOR}},
                          .vector = NO_VECTOR,
                          .index = NO_VECTOR,
                          .base = NO_SCALAR_SOURCE,
                          .scalar_offset = NO_SCALAR_SOURCE};
    Transfer *transfer = &operation->transfer;
    int count = is_local || skip(&verb, "atomic_") ? (int)atomic_describe(verb, transfer) : 0;
    if (!count) {
        count = skip(&verb, "store") || skip(&verb, "write");
        transfer->kind = count ? ACCESS_WRITE : ACCESS_READ;
        if (!(count || skip(&verb, "load") || skip(&verb, "read")) ||
            !describe_format(verb, operation))
            return -1;
    }
    describe_order(b, transfer);
    operation->offsets[0] = (int32_t)statement_take_number(b->statement, "offset");
    return count;
}

static unsigned words_of(const Transfer *transfer)
{
    return (transfer->bytes + 3) / 4;
}

static RegisterHalf half_of(const Transfer *transfer)
{
    return transfer->shift ? HALF_HIGH
           : transfer->is_half || (transfer->kind == ACCESS_WRITE && transfer->bytes < 4)
               ? HALF_LOW
               : HALF_NONE;
}

static void bind_loaded(Binder *b, unsigned index, unsigned parts)
{
    Transfer *transfer = &b->instruction->memory.transfer;
    transfer->result = bind_loaded_vector(b, bind_operand(b, index), parts * words_of(transfer),
                                          half_of(transfer));
}

// An operand that holds `count` values, one after the other.
static uint16_t bind_data(Binder *b, unsigned index, unsigned count)
{
    Transfer *transfer = &b->instruction->memory.transfer;
    AsmOperand operand = *bind_operand(b, index);
    operand.half = half_of(transfer);
    bind_require(b, operand.kind != OPERAND_OFF);
    uint16_t first = bind_vector(b, &operand, count * words_of(transfer));
    if (count == 2)
        transfer->data[1] = first + words_of(transfer);
    return first;
}

// From gfx10 on, what returns nothing has a counter of its own.
static uint8_t vector_counter(const Binder *b)
{
    return b->code->generation < 10 || b->instruction->loaded.count ? COUNTER_VECTOR : 0;
}

// [result,] address, [data,] [scalar base]
static Execute *bind_flat(Binder *b, const char *verb, AddressSpace space)
{
    int count = describe(b, verb, false);
    if (count < 0)
        return NULL;
    MemoryOperation *operation = &b->instruction->memory;
    unsigned next = 0, needed = !operation->adds_lane + (count > 0) + (space != SPACE_FLAT);
    operation->space = space;
    if (b->statement->operand_count > needed)
        bind_loaded(b, next++, 1);
    if (!operation->adds_lane) {
        operation->vector_words = bind_operand(b, next)->count;
        operation->vector = bind_vector(b, bind_operand(b, next++), operation->vector_words);
    }
    if (count)
        operation->transfer.data[0] = bind_data(b, next++, count);
    if (space != SPACE_FLAT)
        operation->base =
            bind_scalar_source(b, bind_operand(b, next), space == SPACE_GLOBAL ? ALU_U64 : ALU_U32);
    b->instruction->counters = vector_counter(b) | (space == SPACE_FLAT ? COUNTER_LOCAL : 0);
    return run_memory;
}

// [result,] address, [data, [data]]. A form with two addresses is its plain one twice.
static Execute *bind_local(Binder *b, const char *verb)
{
    g_autoptr(GString) name = g_string_new(verb);
    unsigned stride = remove_part(name, "st64") || remove_part(name, "_stride64") ? 64 : 1;
    bool is_pair = remove_part(name, "_2addr") || g_string_replace(name, "2_", "_", 1);
    unsigned transposed_bits = remove_part(name, "_tr_b16")  ? 16
                               : remove_part(name, "_tr_b8") ? 8
                               : remove_part(name, "_tr_b4") ? 4
                                                             : 0;
    int count = describe(b, name->str, true);
    if (count < 0)
        return NULL;
    MemoryOperation *operation = &b->instruction->memory;
    Transfer *transfer = &operation->transfer;
    unsigned next = 0;
    operation->space = SPACE_LOCAL;
    if (transfer->kind == ACCESS_READ || strstr(verb, "_rtn"))
        bind_loaded(b, next++, 1 + is_pair);
    if (operation->adds_lane)
        operation->base.low = SGPR_M0;
    else
        operation->vector = bind_vector(b, bind_operand(b, next++), 1);
    for (int i = 0; i < count << is_pair && i < 2; i++)
        transfer->data[i] = bind_data(b, next++, 1);
    for (int i = 0; is_pair && i < 2; i++)
        operation->offsets[i] =
            (int32_t)statement_take_number(b->statement, i ? "offset1" : "offset0") * stride *
            transfer->bytes;
    b->instruction->counters = COUNTER_LOCAL;
    operation->transposed_bits = transposed_bits;
    return is_pair ? run_memory_twice : transposed_bits ? run_transposed_load : run_memory;
}

static void bind_resource(Binder *b, const AsmOperand *operand)
{
    bind_require(b, operand->kind == OPERAND_SGPR && operand->count == 4);
    b->instruction->memory.resource = operand->first;
    bind_touch(b, (RegisterSpan){operand->first, 4});
}

// [data,] address, resource, scalar offset. An atomic returns in its data if asked to.
static Execute *bind_buffer(Binder *b, const char *verb)
{
    Statement *statement = b->statement;
    int count = describe(b, verb, false);
    if (count < 0)
        return NULL;
    MemoryOperation *operation = &b->instruction->memory;
    Transfer *transfer = &operation->transfer;
    const char *hint = statement_take(statement, "th");
    bool returns = statement_take_any(statement, "glc sc0") ||
                   (hint && (strstr(hint, "RETURN") || strstr(hint, "_RT")));
    unsigned address = statement->operand_count - 3;
    if (count)
        transfer->data[0] = bind_data(b, 0, count);
    AsmOperand result = *bind_operand(b, 0);
    result.count = count ? words_of(transfer) : result.count;
    if (address && (!count || (transfer->kind == ACCESS_UPDATE && returns)))
        transfer->result = bind_loaded_vector(b, &result, words_of(transfer), half_of(transfer));
    bool has_index = statement_take(statement, "idxen"),
         has_offset = statement_take(statement, "offen");
    uint16_t first = bind_vector(b, bind_operand(b, address), has_index + has_offset);
    operation->index = has_index ? first : NO_VECTOR;
    operation->vector = has_offset ? first + has_index : NO_VECTOR;
    bind_resource(b, bind_operand(b, address + 1));
    operation->scalar_offset = bind_scalar_source(b, bind_operand(b, address + 2), ALU_U32);
    b->instruction->counters = vector_counter(b);
    return run_buffer;
}

// result, base or resource, offset
static Execute *bind_scalar_load(Binder *b, const char *verb)
{
    bool is_buffer = skip(&verb, "buffer_");
    if (!g_str_has_prefix(verb, "load") || describe(b, verb, false) < 0)
        return NULL;
    Instruction *instruction = b->instruction;
    MemoryOperation *operation = &instruction->memory;
    const AsmOperand *result = bind_operand(b, 0), *offset = bind_operand(b, 2);
    bind_require(b, result->kind == OPERAND_SGPR);
    operation->transfer.result = result->first == SGPR_ZERO ? SGPR_DISCARD : result->first;
    instruction->loaded =
        (RegisterSpan){operation->transfer.result, words_of(&operation->transfer)};
    instruction->filter = filter_add(instruction->filter, instruction->loaded);
    if (is_buffer)
        bind_resource(b, bind_operand(b, 1));
    else
        operation->base = bind_scalar_source(b, bind_operand(b, 1), ALU_U64);
    if (offset->kind == OPERAND_SGPR)
        operation->scalar_offset = bind_scalar_source(b, offset, ALU_U32);
    else
        operation->offsets[0] += (int32_t)offset->integer;
    instruction->counters = COUNTER_SCALAR;
    return is_buffer ? run_scalar_buffer_load : run_scalar_load;
}

static Execute *bind_family(Binder *b, const char *name)
{
    return skip(&name, "global_")    ? bind_flat(b, name, SPACE_GLOBAL)
           : skip(&name, "flat_")    ? bind_flat(b, name, SPACE_FLAT)
           : skip(&name, "scratch_") ? bind_flat(b, name, SPACE_PRIVATE)
           : skip(&name, "ds_")      ? bind_local(b, name)
           : skip(&name, "buffer_")  ? bind_buffer(b, name)
           : skip(&name, "s_")       ? bind_scalar_load(b, name)
                                     : NULL;
}

// A load to LDS is the plain one without a destination, and then a store.
Execute *bind_memory(Binder *b)
{
    g_autoptr(GString) name = g_string_new(b->statement->mnemonic);
    bool goes_to_local = remove_part(name, "_lds") || statement_take(b->statement, "lds");
    Execute *execute = bind_family(b, name->str);
    if (execute)
        b->instruction->access =
            goes_to_local ? ACCESS_UPDATE : b->instruction->memory.transfer.kind;
    if (!execute || !goes_to_local)
        return execute;
    MemoryOperation *operation = &b->instruction->memory;
    bind_require(b, operation->transfer.kind == ACCESS_READ && operation->transfer.bytes >= 4 &&
                        operation->transfer.result == NO_VECTOR);
    operation->transfer.result = code_vector_count(b->code);
    operation->load = execute;
    b->instruction->counters = COUNTER_VECTOR;
    return run_load_to_local;
}
