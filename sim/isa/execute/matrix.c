// Matrix instructions. They read and write all lanes, whatever exec is.
#include "sim/isa/execute/bind.h"

static bool may_saturate_early(const MatrixProduct *product)
{
    double bounds[MAX_MATRIX_ITEMS * MAX_LANES], most = 0;
    matrix_bound(product, bounds);
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        most = MAX(most, bounds[i]);
    return most != 0;
}

static const Instruction *run_matrix(MachineWave *wave, const Instruction *instruction)
{
    const MatrixOperation *operation = &instruction->matrix;
    const MatrixForm *form = operation->form;
    MatrixProduct product = {form, .saturates = wave->mode >> MODE_HALF_OVERFLOW & 1};
    LaneWords constants[MATRIX_OPERAND_COUNT][MAX_MATRIX_ITEMS];
    for (MatrixRole role = 0; role <= (form->is_scaled ? MATRIX_SCALE_B : MATRIX_C); role++) {
        const AluSource *source = &operation->in[role];
        uint64_t value = scalar_read(wave, source->scalar);
        product.in[role] = source->vector == NO_VECTOR
                               ? constants[role]
                               : (LaneWords *)&wave->vectors[source->vector];
        for (unsigned word = 0; source->vector == NO_VECTOR && word < source->words; word++)
            for (unsigned lane = 0; lane < MAX_LANES; lane++)
                constants[role][word][lane] = value >> word % 2 * 32;
    }
    if (form->clamps && wave->wave.worker->options.mode == MODE_DIAGNOSING &&
        may_saturate_early(&product))
        wave_note_gap(&wave->wave, wave_site(wave, instruction), MATRIX_SATURATION);
    matrix_multiply(&product, (LaneWords *)&wave->vectors[operation->out]);
    wave_count_overhead_steps(&wave->wave, matrix_cost(form));
    return instruction->next;
}

static void take_mfma_modifiers(Statement *statement, MatrixForm *form)
{
    form->cbsz = statement_take_number(statement, "cbsz");
    form->abid = statement_take_number(statement, "abid");
    form->blgp =
        statement_take_number(statement, "blgp") | statement_take_bits(statement, "neg", 0);
    form->is_scaled = statement->operand_count > 1 + MATRIX_SCALE_A;
    unsigned low = statement_take_bits(statement, "op_sel", 0),
             high = statement_take_bits(statement, "op_sel_hi", 0);
    for (unsigned role = MATRIX_A; role <= MATRIX_B; role++)
        form->operands[role].scale_byte = (low >> role & 1) | (high >> role & 1) << 1;
}

// Of integers, neg_lo says which are signed. Of C, neg_hi takes the magnitude.
static void take_wmma_modifiers(Statement *statement, MatrixForm *form)
{
    unsigned low = statement_take_bits(statement, "neg_lo", 0),
             high = statement_take_bits(statement, "neg_hi", 0);
    bool has_integers = form->operands[MATRIX_C].kind == ITEM_I32;
    for (unsigned role = MATRIX_A; role <= MATRIX_B; role++) {
        form->operands[role].is_unsigned = has_integers && !(low >> role & 1);
        form->operands[role].negated =
            has_integers ? 0 : (low >> role & 1) | (high >> role & 1) << 1;
    }
    form->operands[MATRIX_C].negated = low >> MATRIX_C & 1 ? 3 : 0;
    form->operands[MATRIX_C].is_absolute = high >> MATRIX_C & 1;
    form->clamps = has_integers && statement_take(statement, "clamp");
    form->uses_high_halves = statement_take_bits(statement, "op_sel", 0) >> MATRIX_C & 1;
}

// A constant stands for every item. It becomes two words, which repeat.
static AluSource bind_matrix_source(Binder *b, const AsmOperand *operand, ItemKind kind,
                                    unsigned words)
{
    if (operand->kind == OPERAND_VGPR || operand->kind == OPERAND_AGPR)
        return (AluSource){NO_SCALAR_SOURCE, bind_vector(b, operand, words), words};
    AluType type = kind == ITEM_F64    ? ALU_F64
                   : kind == ITEM_F16  ? ALU_F16
                   : kind == ITEM_BF16 ? ALU_BF16
                                       : ALU_U32;
    AluSource source = bind_source(b, operand, type);
    bind_require(b, operand->kind != OPERAND_SGPR || words == 1);
    for (unsigned width = alu_width(type); width < 64; width *= 2)
        source.scalar.constant = (source.scalar.constant & low_bits(width)) * (lane_bit(width) + 1);
    source.words = words;
    return source;
}

Execute *bind_matrix(Binder *b)
{
    const char *name = b->statement->mnemonic;
    if (!g_str_has_prefix(name, "v_mfma_") && !g_str_has_prefix(name, "v_wmma_"))
        return NULL;
    MatrixForm *form = g_new0(MatrixForm, 1);
    g_ptr_array_add(b->code->details, form);
    if (!matrix_parse(name + strlen("v_"), b->code->gfx, form))
        return NULL;
    (form->family == MATRIX_MFMA ? take_mfma_modifiers : take_wmma_modifiers)(b->statement, form);
    const unsigned words[] = {MAX(bind_operand(b, 1)->count, 1), MAX(bind_operand(b, 2)->count, 1),
                              bind_operand(b, 0)->count, 1, 1};
    b->instruction->obstacle = matrix_lay_out(form, b->code->descriptor.wave_size, words);
    bind_require(b, !b->instruction->obstacle);
    MatrixOperation *operation = &b->instruction->matrix;
    *operation =
        (MatrixOperation){form, .out = bind_vector(b, bind_operand(b, 0), words[MATRIX_C])};
    for (unsigned role = 0; role <= (form->is_scaled ? MATRIX_SCALE_B : MATRIX_C); role++)
        operation->in[role] = bind_matrix_source(
            b, bind_operand(b, 1 + role), role <= MATRIX_C ? form->operands[role].kind : ITEM_I32,
            words[role]);
    return run_matrix;
}
