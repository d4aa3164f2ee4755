// Scalar arithmetic.
#include "sim/isa/execute/bind.h"

#define SIGNED(x) ((int64_t)((x) << (64 - width)) >> (64 - width))

static int lowest_one(uint64_t bits)
{
    return bits ? (int)first_lane(bits) : -1;
}

static int leading_zeros(uint64_t bits, unsigned width)
{
    return bits ? (int)(width - 1 - last_lane(bits)) : -1;
}

static uint64_t reversed(uint64_t bits, unsigned width)
{
    return operation_with_id(operation_tables, OP_BITREVERSE)
        ->meaning(&(Evaluation){bits, .width = width});
}

static bool compare_as(const MachineWave *wave, unsigned predicate, uint64_t a, uint64_t b,
                       AluType format)
{
    ScalarType type = alu_scalar_type(format);
    bool keeps =
        wave->mode >> (format == ALU_F32 ? MODE_DENORMAL_SINGLE : MODE_DENORMAL_OTHERS) & 1;
    return compare_floats(predicate, float_decode(keeps ? a : float_flush(a, type), type),
                          float_decode(keeps ? b : float_flush(b, type), type));
}

#define JOIN(prefix, line) prefix##line
#define HANDLER_AT(line) JOIN(run_row_, line)
#define ROW(names, condition, value)                                                               \
    static const Instruction *HANDLER_AT(__LINE__)(MachineWave * wave,                             \
                                                   const Instruction *instruction)                 \
    {                                                                                              \
        const ScalarOperation *operation = &instruction->scalar;                                   \
        G_GNUC_UNUSED const uint64_t a = scalar_read(wave, operation->in[0]),                      \
                                     b = scalar_read(wave, operation->in[1]),                      \
                                     d = scalar_read(wave, operation->old),                        \
                                     scc = wave->scalars[SGPR_SCC];                                \
        G_GNUC_UNUSED const unsigned width = operation->is_wide ? 64 : 32,                         \
                                     predicate = operation->predicate;                             \
        const uint64_t whole = (value), r = operation->gives_pair ? whole : (uint32_t)whole;       \
        wave->scalars[SGPR_SCC] = (condition) != 0;                                                \
        if (operation->copies_operand | operation->copies_result)                                  \
            scalar_write(wave, operation->copy, operation->copies_result ? r : b);                 \
        scalar_write(wave, operation->out, r);                                                     \
        return instruction->next;                                                                  \
    }
#include "sim/isa/execute/scalar_rows.h"
#undef ROW

static const struct {
    const char *names;
    Execute *execute;
} rows[] = {
#define ROW(names, condition, value) {names, HANDLER_AT(__LINE__)},
#include "sim/isa/execute/scalar_rows.h" // NOLINT(readability-duplicate-include)
};

static Execute *find_row(const char *name, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (words_contain(rows[i].names, name, length))
            return rows[i].execute;
    return NULL;
}

// Also with the suffix _b32 or _b64 left out, and that of the forms which change exec.
static Execute *find_handler(const char *name)
{
    const char *form = strstr(name, "_saveexec");
    form = form ? form : strstr(name, "_wrexec");
    Execute *execute = find_row(name, form ? (size_t)(form - name) : strlen(name));
    return !execute && (g_str_has_suffix(name, "_b32") || g_str_has_suffix(name, "_b64"))
               ? find_row(name, strlen(name) - strlen("_b32"))
               : execute;
}

static AluType source_type(const char *name)
{
    return g_str_has_suffix(name, "i64")   ? ALU_I64
           : g_str_has_suffix(name, "64")  ? ALU_U64
           : g_str_has_suffix(name, "f16") ? ALU_F16
                                           : ALU_U32;
}

static void bind_destination(Binder *b, ScalarOperation *operation)
{
    const char *name = b->statement->mnemonic;
    const AsmOperand *first = bind_operand(b, 0);
    operation->gives_pair = (operation->is_wide && !strstr(name, "_i32_")) || strstr(name, "_b64_");
    unsigned words = 1 + operation->gives_pair;
    operation->out = bind_scalar_destination(b, first, words);
    operation->old = bind_scalar_source(b, first, operation->gives_pair ? ALU_U64 : ALU_U32);
    operation->copies_operand = strstr(name, "_saveexec");
    operation->copies_result = strstr(name, "_wrexec");
    if (!operation->copies_operand && !operation->copies_result)
        return;
    AsmOperand exec = {OPERAND_SGPR, .first = SGPR_EXEC, .count = words};
    operation->copy = operation->out;
    operation->out = bind_scalar_destination(b, &exec, words);
    operation->in[1] = bind_scalar_source(b, &exec, ALU_U64);
}

static void bind_operands(Binder *b, bool compares, unsigned predicate)
{
    const char *name = b->statement->mnemonic;
    ScalarOperation *operation = &b->instruction->scalar;
    AluType type = source_type(name);
    *operation = (ScalarOperation){{NO_SCALAR_SOURCE, NO_SCALAR_SOURCE},
                                   scalar_pair(SGPR_DISCARD),
                                   NO_SCALAR_SOURCE,
                                   .is_wide = alu_width(type) == 64,
                                   .predicate = predicate};
    unsigned count = b->statement->operand_count - !compares;
    bind_require(b, count == 1 || count == 2);
    for (unsigned i = 0; i < MIN(count, 2); i++)
        operation->in[i] = bind_scalar_source(b, bind_operand(b, i + !compares), type);
    if (g_str_has_prefix(name, "s_cmpk") ||
        bind_is(b, "s_movk_i32 s_cmovk_i32 s_addk_i32 s_addk_co_i32 s_mulk_i32")) {
        uint32_t immediate = b->instruction->immediate;
        operation->in[compares].constant =
            g_str_has_suffix(name, "u32") ? immediate : (uint32_t)(int16_t)immediate;
    }
    if (!compares)
        bind_destination(b, operation);
}

// Out of range, a source is s0 and nothing is written.
static const Instruction *run_indexed_move(MachineWave *wave, const Instruction *instruction)
{
    const ScalarOperation *operation = &instruction->scalar;
    ScalarOperand operands[] = {operation->in[0], operation->out},
                  *indexed = &operands[operation->indexes_result];
    uint64_t first = (uint64_t)indexed->low + wave->scalars[SGPR_M0];
    indexed->low = first + operation->is_wide < SGPR_VCC ? first
                   : operation->indexes_result           ? SGPR_DISCARD
                                                         : 0;
    indexed->high = operation->is_wide ? indexed->low + 1 : indexed->high;
    scalar_write(wave, operands[1], scalar_read(wave, operands[0]));
    return instruction->next;
}

Execute *bind_scalar(Binder *b)
{
    const char *name = b->statement->mnemonic, *type = NULL;
    if (bind_is(b, "s_movrels_b32 s_movrels_b64 s_movreld_b32 s_movreld_b64")) {
        bind_operands(b, false, 0);
        b->instruction->scalar.indexes_result = g_str_has_prefix(name, "s_movreld");
        return run_indexed_move;
    }
    unsigned predicate = 0;
    int stem = g_str_has_prefix(name, "s_cmpk_") ? strlen("s_cmpk") : strlen("s_cmp");
    if (g_str_has_prefix(name, "s_cmp"))
        type = parse_predicate(name + stem + 1, &predicate);
    g_autofree char *comparison = type ? g_strdup_printf("%.*s%s", stem, name, type) : NULL;
    Execute *execute = *name == 's' ? find_handler(comparison ? comparison : name) : NULL;
    if (execute)
        bind_operands(b, comparison || g_str_has_prefix(name, "s_bitcmp"), predicate);
    return execute;
}
