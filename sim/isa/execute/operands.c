#include "sim/isa/execute/bind.h"

const AsmOperand *bind_operand(const Binder *b, unsigned index)
{
    static const AsmOperand missing = {OPERAND_OTHER};
    return index < b->statement->operand_count ? &b->statement->operands[index] : &missing;
}

void bind_require(Binder *b, bool condition)
{
    b->is_unmodelled |= !condition;
}

void bind_touch(Binder *b, RegisterSpan span)
{
    Instruction *instruction = b->instruction;
    unsigned scalars = b->code->descriptor.scalar_count;
    b->exceeds_registers |= scalars && span.first < SGPR_VCC && span.first + span.count > scalars;
    for (unsigned i = 0; i < instruction->span_count; i++)
        if (memcmp(&instruction->spans[i], &span, sizeof span) == 0)
            return;
    bind_require(b, instruction->span_count < MAX_SPANS);
    if (instruction->span_count < MAX_SPANS)
        instruction->spans[instruction->span_count++] = span;
    instruction->filter = filter_add(instruction->filter, span);
}

// A float constant has the format of the operand, and for an integer of up to 32 bits that of a
// float.
static uint64_t float_constant(double value, AluType type)
{
    AluType format = type == ALU_F16 || type == ALU_F16X2     ? ALU_F16
                     : type == ALU_BF16 || type == ALU_BF16X2 ? ALU_BF16
                     : alu_width(type) == 64                  ? ALU_F64
                                                              : ALU_F32;
    uint64_t bits = float_encode(value, alu_scalar_type(format));
    // The constant 1/(2 pi) is cut short, and not rounded, as a bfloat.
    return format == ALU_BF16 ? float_encode(value, alu_scalar_type(ALU_F32)) >> 16 : bits;
}

// A literal has 32 bits. Of a double they are the upper ones.
static uint64_t literal(uint64_t printed, AluType type)
{
    if (type == ALU_F64)
        return printed >> 32 ? printed : printed << 32;
    return type == ALU_I64 ? (uint64_t)(int32_t)printed : (uint32_t)printed;
}

ScalarOperand bind_scalar_source(Binder *b, const AsmOperand *operand, AluType type)
{
    ScalarOperand source = NO_SCALAR_SOURCE;
    bool is_wide = alu_width(type) == 64 && operand->count != 1;
    switch (operand->kind) {
    case OPERAND_OFF: break;
    case OPERAND_INLINE:
        source.constant = is_wide ? operand->integer : (uint32_t)operand->integer;
        break;
    case OPERAND_LITERAL: source.constant = literal(operand->integer, type); break;
    case OPERAND_FLOAT: source.constant = float_constant(operand->real, type); break;
    case OPERAND_SGPR:
        source.low = operand->first;
        source.high = is_wide ? operand->first + 1 : SGPR_ZERO;
        bind_touch(b, (RegisterSpan){operand->first, 1 + is_wide});
        break;
    default: bind_require(b, false);
    }
    return source;
}

ScalarOperand bind_scalar_destination(Binder *b, const AsmOperand *operand, unsigned words)
{
    bind_require(b, operand->kind == OPERAND_SGPR && operand->count >= words);
    if (operand->kind != OPERAND_SGPR || operand->first >= SGPR_LOCAL_BASE)
        return scalar_pair(SGPR_DISCARD);
    bind_touch(b, (RegisterSpan){operand->first, words});
    return (ScalarOperand){0, operand->first, words == 2 ? operand->first + 1 : SGPR_DISCARD};
}

static uint16_t vector_number(Binder *b, const AsmOperand *operand, unsigned words)
{
    const KernelDescriptor *descriptor = &b->code->descriptor;
    bool is_accumulator = operand->kind == OPERAND_AGPR;
    bind_require(b, (is_accumulator || operand->kind == OPERAND_VGPR) && operand->count == words);
    b->exceeds_registers |= !b->is_unmodelled &&
                            operand->first + words > (is_accumulator ? descriptor->accumulator_count
                                                                     : descriptor->vector_count);
    return operand->first + (is_accumulator ? descriptor->vector_count : 0);
}

uint16_t bind_vector(Binder *b, const AsmOperand *operand, unsigned words)
{
    if (operand->kind == OPERAND_OFF)
        return NO_VECTOR;
    uint16_t first = vector_number(b, operand, words);
    bind_touch(b, (RegisterSpan){VECTOR_SPAN + first, words, operand->half});
    return first;
}

uint16_t bind_loaded_vector(Binder *b, const AsmOperand *operand, unsigned words, RegisterHalf half)
{
    Instruction *instruction = b->instruction;
    uint16_t first = vector_number(b, operand, words);
    instruction->loaded = (RegisterSpan){VECTOR_SPAN + first, words, half};
    instruction->filter = filter_add(instruction->filter, instruction->loaded);
    return first;
}

AluSource bind_source(Binder *b, const AsmOperand *operand, AluType type)
{
    AluSource source = {NO_SCALAR_SOURCE, NO_VECTOR, alu_width(type) == 64 ? 2 : 1, .width = 32};
    if (operand->kind == OPERAND_VGPR || operand->kind == OPERAND_AGPR)
        source.vector = bind_vector(b, operand, source.words);
    else
        source.scalar = bind_scalar_source(b, operand, type);
    return source;
}

AsmOperand bind_mask_register(const Binder *b, unsigned first)
{
    return (AsmOperand){OPERAND_SGPR, .first = first, .count = bind_mask_words(b)};
}

const char *parse_predicate(const char *text, unsigned *predicate)
{
    static const char *const names[FLOAT_PREDICATE_COUNT] = {
        "f", "eq",  "gt",  "ge",  "lt",  "le",  "lg ne", "o",
        "u", "nlg", "nle", "nlt", "nge", "ngt", "neq",   "t tru"};
    size_t length = strcspn(text, "_");
    for (*predicate = 0; *predicate < FLOAT_PREDICATE_COUNT; ++*predicate)
        if (words_contain(names[*predicate], text, length))
            return text + length;
    return NULL;
}
