// Matrix intrinsics, and the loads that feed them.
#include "ir/attributes.h"
#include "sim/llvm/lower/buffers.h"

static unsigned immediate_operand(LLVMValueRef call, unsigned position)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, position));
}

// These set the modifiers, and the positions of the operands that the call has. They return how
// many.
static unsigned describe_mfma(LLVMValueRef call, MatrixForm *form, unsigned *positions)
{
    enum { FORMAT_A = 3, FORMAT_B, BYTE_A, SCALE_A, BYTE_B, SCALE_B };
    memcpy(positions, (unsigned[]){0, 1, 2, SCALE_A, SCALE_B},
           MATRIX_OPERAND_COUNT * sizeof *positions);
    form->cbsz = immediate_operand(call, FORMAT_A);
    form->abid = immediate_operand(call, FORMAT_B);
    form->blgp = immediate_operand(call, form->has_any_format ? FORMAT_B : BYTE_A);
    // For two literal zeros llc picks the instruction without scales.
    form->is_scaled = form->has_any_format && !(LLVMIsNull(LLVMGetOperand(call, SCALE_A)) &&
                                                LLVMIsNull(LLVMGetOperand(call, SCALE_B)));
    if (!form->is_scaled)
        return MATRIX_C + 1;
    form->operands[MATRIX_A].scale_byte = immediate_operand(call, BYTE_A) % 4;
    form->operands[MATRIX_B].scale_byte = immediate_operand(call, BYTE_B) % 4;
    return MATRIX_OPERAND_COUNT;
}

static unsigned describe_wmma(LLVMValueRef call, MatrixForm *form, unsigned *positions)
{
    bool has_signs = form->operands[MATRIX_C].kind == ITEM_I32;
    memcpy(positions, has_signs ? (unsigned[]){1, 3, 4} : (unsigned[]){0, 1, 2},
           3 * sizeof *positions);
    form->operands[MATRIX_A].is_unsigned = has_signs && !immediate_operand(call, 0);
    form->operands[MATRIX_B].is_unsigned = has_signs && !immediate_operand(call, 2);
    form->clamps = has_signs && immediate_operand(call, 5);
    form->uses_high_halves = LLVMGetNumArgOperands(call) == 4 && immediate_operand(call, 3);
    return MATRIX_C + 1;
}

static unsigned words_of(const LowerBuilder *b, LLVMValueRef value)
{
    return LLVMSizeOfTypeInBits(b->module->layout, LLVMTypeOf(value)) / 32;
}

// An overloaded operand may have any type.
static bool is_packable(const LowerBuilder *b, LLVMValueRef value)
{
    ScalarType type = scalar_type_of(b->module, LLVMTypeOf(value));
    return type.kind != KIND_OPAQUE && type.width % 8 == 0 && 64 % type.width == 0 &&
           words_of(b, value) < MAX_MATRIX_ITEMS + 1 &&
           shape_count(LLVMTypeOf(value)) * type.width == 32 * words_of(b, value);
}

RegisterList lower_matrix(LowerBuilder *b, LLVMValueRef call, const char *name, size_t length)
{
    g_autofree char *stem =
        g_strndup(name + strlen("llvm.amdgcn."), length - strlen("llvm.amdgcn."));
    MatrixCall *detail = builder_allocate(b, sizeof *detail);
    if (!LLVMGetIntrinsicID(ir_callee(call)) ||
        !matrix_parse(stem, b->program->target.gfx, &detail->form))
        return builder_emit_unmodelled(b, call, false);
    unsigned positions[MATRIX_OPERAND_COUNT], words[MATRIX_OPERAND_COUNT];
    unsigned count = (detail->form.family == MATRIX_MFMA ? describe_mfma : describe_wmma)(
        call, &detail->form, positions);
    RegisterList operands[MATRIX_OPERAND_COUNT];
    for (unsigned role = 0; role < count; role++) {
        LLVMValueRef operand = LLVMGetOperand(call, positions[role]);
        if (!is_packable(b, operand))
            return builder_emit_unmodelled(b, call, false);
        operands[role] = builder_registers_of(b, operand);
        detail->counts[role] = operands[role].count;
        words[role] = words_of(b, operand);
    }
    const char *obstacle = matrix_lay_out(&detail->form, b->program->target.wave_size, words);
    if (obstacle || detail->form.operands[MATRIX_C].items != detail->counts[MATRIX_C])
        return builder_emit_gap(b, call, false, obstacle);
    detail->is_tied = g_str_has_suffix(stem, ".tied");
    Op op = {.inputs = builder_concatenate(b, operands, count),
             .outputs = builder_new_registers(b, LLVMTypeOf(call)),
             .detail = detail};
    builder_emit(b, run_matrix, op);
    return op.outputs;
}

static RegisterList load_words(LowerBuilder *b, Reg pointer, uint32_t count, int64_t offset,
                               uint32_t alignment)
{
    RegisterList words = builder_new_list(b, count);
    for (uint32_t i = 0; i < count; i++)
        words.regs[i] = builder_emit_value(b, run_load, integer_type(32),
                                           (Op){.operands = {pointer},
                                                .immediate = offset + 4 * i,
                                                .alignment = i ? 0 : alignment});
    return words;
}

RegisterList lower_transposed_load(LowerBuilder *b, LLVMValueRef call, unsigned item_bits)
{
    if (!is_packable(b, call) || words_of(b, call) != 2 ||
        b->program->target.wave_size != MAX_LANES)
        return builder_emit_unmodelled(b, call, false);
    Op op = {.inputs = load_words(b, builder_operand(b, call, 0), 2, 0, sizeof(uint64_t)),
             .outputs = builder_new_registers(
                 b, LLVMVectorType(LLVMInt32TypeInContext(b->module->context), 2)),
             .immediate = item_bits};
    builder_emit(b, run_transpose, op);
    return builder_reinterpret(b, op.outputs, LLVMTypeOf(call));
}

// The operands are: a pointer or a resource, the place in LDS, the size, [[index,] offset, scalar
// offset,] a constant offset for both sides, and the cache policy.
static RegisterList load_for_local(LowerBuilder *b, LLVMValueRef call, unsigned size,
                                   int32_t offset)
{
    enum { FIRST_OFFSET = 3, OPERANDS_WITH_POINTER = 5 };
    LLVMValueRef source = LLVMGetOperand(call, 0);
    unsigned count = LLVMGetNumArgOperands(call);
    if (count == OPERANDS_WITH_POINTER && !is_wide_type(LLVMTypeOf(source)))
        return load_words(b, builder_operand(b, call, 0), size / 4, offset, 0);
    BufferPlace place =
        count == OPERANDS_WITH_POINTER
            ? buffer_place_of_pointer(b, source)
            : buffer_place_of_call(b, call, 0, FIRST_OFFSET, count - OPERANDS_WITH_POINTER);
    place.start = offset;
    return buffer_load(b, place,
                       LLVMVectorType(LLVMInt32TypeInContext(b->module->context), size / 4));
}

RegisterList lower_load_to_local(LowerBuilder *b, LLVMValueRef call)
{
    unsigned size = immediate_operand(call, 2);
    int32_t offset = (int32_t)immediate_operand(call, LLVMGetNumArgOperands(call) - 2);
    if (builder_unmodelled_type(b, call))
        return builder_emit_unmodelled(b, call, true);
    if (size != 4 && size != 12 && size != 16)
        return builder_emit_gap(b, call, true, "a load of less than a word to LDS");
    RegisterList words = load_for_local(b, call, size, offset);
    Reg start =
        builder_emit_each(b, run_scalar_argument, builder_operand_registers(b, call, 1), 1).regs[0];
    Reg lane = builder_emit_value(b, run_lane_id, integer_type(32), (Op){0});
    Reg own =
        builder_emit_operation(b, OP_GETELEMENTPTR, start.type,
                               (Op){.operands = {start, lane}, .immediate = size == 4 ? 4 : 16});
    for (uint32_t i = 0; i < words.count; i++)
        builder_emit(b, run_store,
                     (Op){.operands = {own, words.regs[i]}, .immediate = (int64_t)offset + 4 * i});
    return (RegisterList){0};
}
