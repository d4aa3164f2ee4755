// Vector arithmetic: finds the row, and turns the modifiers into steps around its lane function.
#include "sim/isa/execute/bind.h"
#include "sim/isa/lanes/kit.h"

static const AluRow *find_row(const Binder *b, const char *name)
{
    const char *suffix = strrchr(name, '_');
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(b->code->kit->tables); i++)
        for (const AluRow *row = b->code->kit->tables[i]; row->names; row++)
            if (g_str_equal(row->suffix, suffix) && words_contain(row->names, name, suffix - name))
                return row;
    return NULL;
}

static AluStep *add_step(Binder *b, const AluRow *row)
{
    AluOperation *operation = &b->instruction->alu;
    AluStep *step = &operation->steps[operation->step_count++];
    *step = (AluStep){row->function, row, .mask_in = NO_SCALAR_SOURCE, .out = {.width = 32}};
    if (row->intrinsic)
        step->shared = operation_find(operation_tables, row->intrinsic, strlen(row->intrinsic));
    while (step->source_count < MAX_ALU_SOURCES && row->in[step->source_count])
        step->source_count++;
    return step;
}

static uint32_t sign_of(AluType type)
{
    return type == ALU_F16X2 || type == ALU_BF16X2 ? 0x80008000
           : alu_width(type) == 16                 ? 0x8000
                                                   : 0x80000000;
}

static void take_half(AluSource *source, bool is_high)
{
    source->shift = is_high ? 16 : 0;
    source->width = is_high ? 16 : 32;
}

static AluSource modified_source(Binder *b, const AsmOperand *operand, AluType type)
{
    AluSource source = bind_source(b, operand, type);
    source.clear = operand->absolute ? sign_of(type) : 0;
    source.flip = operand->negated ? sign_of(type) : 0;
    source.extends_sign = operand->sign_extended;
    take_half(&source, operand->half == HALF_HIGH);
    return source;
}

static void write_half(AluDestination *out, bool is_high)
{
    out->shift = is_high ? 16 : 0;
    out->width = 16;
    out->rest = REST_KEPT;
}

static void bind_result(Binder *b, AluStep *step, const AsmOperand *operand)
{
    const AluRow *row = step->row;
    AluDestination *out = &step->out;
    out->words = alu_width(row->out) == 64 ? 2 : 1;
    if (operand->kind == OPERAND_SGPR) {
        out->vector = NO_VECTOR;
        out->scalar = bind_scalar_destination(b, operand, out->words);
        return;
    }
    out->vector = bind_vector(b, operand, out->words);
    if (alu_width(row->out) == 16 && (b->code->generation >= 10 || row->traits & ALU_KEEPS_HIGH))
        write_half(out, operand->half == HALF_HIGH);
}

static void bind_mask_result(Binder *b, AluStep *step, const AsmOperand *operand)
{
    step->has_mask_out = true;
    step->mask_out = bind_scalar_destination(b, operand, bind_mask_words(b));
}

// The operands from `first` on.
static void bind_sources(Binder *b, AluStep *step, unsigned first)
{
    const AluRow *row = step->row;
    unsigned printed = step->source_count - (row->traits & ALU_ACCUMULATES ? 1 : 0);
    for (unsigned i = 0; i < step->source_count; i++)
        step->in[i] = modified_source(b, bind_operand(b, i < printed ? first + i : 0), row->in[i]);
    unsigned left = b->statement->operand_count - first - printed;
    AsmOperand vcc = bind_mask_register(b, SGPR_VCC);
    if (row->traits & ALU_TAKES_MASK)
        step->mask_in = bind_scalar_source(b, left ? bind_operand(b, first + printed) : &vcc,
                                           bind_mask_words(b) == 2 ? ALU_U64 : ALU_U32);
    bind_require(b, left <= (row->traits & ALU_TAKES_MASK ? 1U : 0U));
}

static void bind_output_modifiers(Binder *b, AluStep *step)
{
    const AluRow *row = step->row;
    int64_t factor = statement_take_number(b->statement, "mul");
    step->scale = statement_take(b->statement, "div") ? -1 : (int8_t)(factor / 2);
    step->parameter |= statement_take_number(b->statement, "bitop3");
    bool gives_float = is_float(alu_scalar_type(row->out));
    bind_require(b, gives_float || !step->scale);
    if (!statement_take(b->statement, "clamp"))
        return;
    step->clamps = gives_float;
    step->function = row->clamped ? row->clamped : step->function;
    step->parameter |= row->traits & ALU_SELF_CLAMPS ? PARAMETER_CLAMP : 0;
    bind_require(b, gives_float || row->clamped || row->traits & ALU_SELF_CLAMPS);
}

// It has a bit for each source that is printed, and then one for the result.
static void bind_halves(Binder *b, AluStep *step)
{
    unsigned selects = statement_take_bits(b->statement, "op_sel", 0);
    for (unsigned i = 0; i < step->source_count; i++)
        if (selects >> i & 1)
            take_half(&step->in[i], true);
    if (!(selects >> step->source_count & 1))
        return;
    bind_require(b, alu_width(step->row->out) == 16);
    write_half(&step->out, true);
    if (step->row->traits & ALU_ACCUMULATES)
        take_half(&step->in[2], true);
}

static void bind_field(Binder *b, const char *modifier, uint8_t *shift, uint8_t *width)
{
    const char *field = statement_take(b->statement, modifier);
    *width = !field || *field == 'D' ? 32 : *field == 'W' ? 16 : 8;
    *shift = *width == 32 ? 0 : *width * (field[strlen(field) - 1] - '0');
}

static void bind_sdwa(Binder *b, AluStep *step)
{
    bind_field(b, "src0_sel", &step->in[0].shift, &step->in[0].width);
    bind_field(b, "src1_sel", &step->in[1].shift, &step->in[1].width);
    bind_field(b, "dst_sel", &step->out.shift, &step->out.width);
    const char *rest = statement_take(b->statement, "dst_unused");
    step->out.rest = !g_strcmp0(rest, "UNUSED_PRESERVE") ? REST_KEPT
                     : !g_strcmp0(rest, "UNUSED_SEXT")   ? REST_SIGN
                                                         : REST_ZERO;
}

// The text has the same, but the last word is simpler to read.
static void bind_dpp(Binder *b, const AluRow *row)
{
    Statement *statement = b->statement;
    uint32_t word = b->encoding->words[b->encoding->size / 4 - 1];
    bool fetches = statement_take_number(statement, "fi");
    b->instruction->alu.dpp = statement_take(statement, "dpp8")
                                  ? (DppControl){DPP_EIGHT, fetches, true, 15, 15, word >> 8}
                                  : (DppControl){DPP_ROWS,   fetches,         word >> 19 & 1,
                                                 word >> 28, word >> 24 & 15, word >> 8 & 0x1ff};
    statement_take_any(statement,
                       "quad_perm row_shl row_shr row_ror wave_shl wave_shr wave_rol wave_ror "
                       "row_mirror row_half_mirror row_bcast row_newbcast row_share "
                       "row_xmask row_mask bank_mask bound_ctrl");
    bool is_shift = !strstr(row->names, "sub");
    if (row->traits & ALU_REVERSED && (!is_shift || b->code->generation < 11)) {
        b->instruction->obstacle =
            "the manuals and the hardware disagree on which operand DPP moves";
        bind_require(b, false);
    }
}

static void bind_dot(Binder *b, AluStep *step)
{
    Statement *statement = b->statement;
    unsigned low = statement_take_bits(statement, "op_sel", 0),
             high = statement_take_bits(statement, "op_sel_hi", 7),
             negated_low = statement_take_bits(statement, "neg_lo", 0),
             negated_high = statement_take_bits(statement, "neg_hi", 0);
    bool gives_float = step->row->out == ALU_F32;
    for (unsigned i = 0; i < 2; i++) {
        AluSource *source = &step->in[i];
        source->shift = 16 * (low >> i & 1);
        source->pair_shift = 16 * (high >> i & 1);
        source->is_pair = source->shift || !source->pair_shift;
        source->flip =
            gives_float ? (negated_low >> i & 1) << 15 | (negated_high >> i & 1) << 31 : 0;
    }
    step->in[2].flip = gives_float && negated_low & 4 ? sign_of(ALU_F32) : 0;
    step->in[2].clear =
        step->row->in[0] == ALU_U32 && gives_float && negated_high & 4 ? sign_of(ALU_F32) : 0;
    step->parameter |= gives_float ? 0 : (negated_low & 3) * DOT_SIGNED_A;
    bind_require(b, gives_float || !negated_low || strstr(step->row->suffix, "_iu"));
}

// The text leaves some bits of op_sel out. The lower two pick the source's field, and the upper two
// the result's.
static void bind_small_fields(Binder *b, AluStep *step)
{
    const AluRow *row = step->row;
    unsigned selects =
        statement_take(b->statement, "op_sel") ? b->encoding->words[0] >> 11 & 15 : 0;
    bool has_nibbles = strstr(b->statement->mnemonic, "fp4");
    if (row->in[0] == ALU_U32 && !step->in[0].shift) {
        step->in[0].width = strstr(row->names, "_pk_") && !has_nibbles ? 16 : 8;
        step->in[0].shift = ((selects & 3) | statement_take_number(b->statement, "byte_sel")) *
                            step->in[0].width % 32;
    }
    if (row->out == ALU_U16) {
        step->out.width = has_nibbles ? 8 : 16;
        step->out.shift |= has_nibbles ? 8 * (selects >> 2) : 16 * (selects >> 3);
    }
}

static void bind_single(Binder *b, AluStep *step, unsigned first_source)
{
    bind_sources(b, step, first_source);
    bind_output_modifiers(b, step);
    (step->row->traits & ALU_DOT            ? bind_dot
     : step->row->traits & ALU_SMALL_FLOATS ? bind_small_fields
                                            : bind_halves)(b, step);
    if (b->statement->is_sdwa)
        bind_sdwa(b, step);
}

static void bind_ordinary(Binder *b, const AluRow *row)
{
    AluStep *step = add_step(b, row);
    bool carries = row->traits & ALU_CARRIES;
    bind_result(b, step, bind_operand(b, 0));
    if (carries)
        bind_mask_result(b, step, bind_operand(b, 1));
    bind_single(b, step, 1 + carries);
}

// From gfx10 on, v_cmpx writes only exec.
static bool bind_comparison(Binder *b, const char *rest)
{
    bool sets_exec = *rest == 'x', only_exec = sets_exec && b->code->generation >= 10;
    unsigned predicate = 0;
    const char *type = parse_predicate(rest + sets_exec + 1, &predicate);
    g_autofree char *name = g_strconcat("v_cmp", type ? type : rest + sets_exec, NULL);
    const AluRow *row = find_row(b, name);
    if (!row)
        return false;
    AluStep *step = add_step(b, row);
    AsmOperand exec = bind_mask_register(b, SGPR_EXEC);
    bind_mask_result(b, step, only_exec ? &exec : bind_operand(b, 0));
    step->writes_exec = sets_exec && !only_exec;
    step->parameter = type ? predicate : 0;
    // On a comparison it only asks for exceptions to be signalled.
    statement_take(b->statement, "clamp");
    bind_single(b, step, !only_exec);
    return true;
}

// One half of a 16-bit operand, or one word of a pair.
static AluSource packed_source(Binder *b, const AsmOperand *operand, AluType type, bool is_high)
{
    AsmOperand part = *operand;
    if (alu_width(type) == 32) {
        part.first += is_high;
        part.count = MIN(part.count, 1);
        if (is_high && !part.count && (part.kind != OPERAND_INLINE || part.integer)) {
            b->instruction->obstacle = "sources disagree on the high word of a packed constant";
            bind_require(b, false);
        }
    }
    AluSource source = bind_source(b, &part, type);
    take_half(&source, is_high && alu_width(type) == 16);
    return source;
}

// The row runs once for each half. v_pk_mov_b32 takes one from each source.
static void bind_packed(Binder *b, const AluRow *row)
{
    Statement *statement = b->statement;
    const unsigned selects[] = {statement_take_bits(statement, "op_sel", 0),
                                statement_take_bits(statement, "op_sel_hi", 7)},
                   negated[] = {statement_take_bits(statement, "neg_lo", 0),
                                statement_take_bits(statement, "neg_hi", 0)};
    bool moves = bind_is(b, "v_pk_mov_b32"), is_wide = alu_width(row->out) == 32;
    for (unsigned half = 0; half < 2; half++) {
        AluStep *step = add_step(b, row);
        step->out.words = 1;
        step->out.vector = bind_vector(b, bind_operand(b, 0), 1 + is_wide) + (is_wide ? half : 0);
        if (!is_wide)
            write_half(&step->out, half);
        for (unsigned i = 0; i < step->source_count; i++) {
            unsigned from = moves ? half : i;
            bool is_result = i == 2 && row->traits & ALU_ACCUMULATES;
            step->in[i] = packed_source(b, bind_operand(b, is_result ? 0 : 1 + from), row->in[i],
                                        selects[moves ? 0 : half] >> from & 1);
            step->in[i].flip = negated[half] >> from & 1 ? sign_of(row->in[i]) : 0;
        }
        bind_output_modifiers(b, step);
    }
}

// A float multiply-add, any of whose operands, and whose result, may be a half.
static void bind_mixed(Binder *b, const AluRow *row)
{
    AluStep *step = add_step(b, row);
    unsigned highs = statement_take_bits(b->statement, "op_sel", 0),
             halves = statement_take_bits(b->statement, "op_sel_hi", 0);
    bind_result(b, step, bind_operand(b, 0));
    for (unsigned i = 0; i < MAX_ALU_SOURCES; i++) {
        const AsmOperand *operand = bind_operand(b, 1 + i);
        step->in[i] = modified_source(b, operand, ALU_F32);
        step->in[i].widens = halves >> i & 1;
        if (!step->in[i].widens)
            continue;
        step->in[i].scalar = bind_source(b, operand, ALU_F16).scalar;
        take_half(&step->in[i], highs >> i & 1 || operand->half == HALF_HIGH);
    }
    step->out.narrows = g_str_has_suffix(b->statement->mnemonic, "_f16");
    if (step->out.narrows)
        write_half(&step->out, strstr(b->statement->mnemonic, "mixhi"));
    bind_output_modifiers(b, step);
}

static void bind_swap(Binder *b, const AluRow *move)
{
    for (unsigned i = 0; i < 2; i++) {
        AluStep *step = add_step(b, move);
        bind_result(b, step, bind_operand(b, i));
        step->in[0] = modified_source(b, bind_operand(b, !i), move->in[0]);
    }
}

// The scalar float instructions of gfx1150 and later mean what the vector ones do.
static const AluRow *find_scalar_float_row(const Binder *b)
{
    const char *name = b->statement->mnemonic;
    g_autofree char *vector =
        g_strconcat("v", bind_is(b, "s_cvt_hi_f32_f16") ? "_cvt_f32_f16" : name + 1, NULL);
    return strstr(name, "_f16") || strstr(name, "_f32") ? find_row(b, vector) : NULL;
}

static bool bind_special(Binder *b)
{
    const char *name = b->statement->mnemonic;
    g_autofree char *single =
        g_str_has_prefix(name, "v_pk_") ? g_strconcat("v", name + 4, NULL) : NULL;
    const AluRow *row = single         ? find_row(b, single)
                        : *name == 's' ? find_scalar_float_row(b)
                                       : NULL;
    if (row) {
        (single ? bind_packed : bind_ordinary)(b, row);
        if (bind_is(b, "s_cvt_hi_f32_f16"))
            take_half(&b->instruction->alu.steps[0].in[0], true);
    } else if (g_str_has_prefix(name, "v_cmp")) {
        return bind_comparison(b, name + strlen("v_cmp"));
    } else if (bind_is(b, "v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16")) {
        bind_mixed(b, find_row(b, "v_fma_f32"));
    } else if (bind_is(b, "v_mad_mix_f32 v_mad_mixlo_f16 v_mad_mixhi_f16")) {
        bind_mixed(b, find_row(b, "v_mad_f32"));
    } else if (bind_is(b, "v_swap_b32 v_swap_b16")) {
        bind_swap(b, find_row(b, bind_is(b, "v_swap_b32") ? "v_mov_b32" : "v_mov_b16"));
    } else if (bind_is(b, "v_movrels_b32 v_movreld_b32 v_movrelsd_b32")) {
        bind_ordinary(b, find_row(b, "v_mov_b32"));
        b->instruction->alu.indexed = (strstr(name, "rels") ? INDEXES_SOURCE : 0) |
                                      (strstr(name, "d_b32") ? INDEXES_DESTINATION : 0);
    }
    return b->instruction->alu.step_count;
}

static uint32_t mode_bits_of(AluType type)
{
    return type == ALU_F32                      ? 3 << MODE_ROUND_SINGLE | 3 << MODE_DENORMAL_SINGLE
           : type == ALU_F16 || type == ALU_F64 ? 3 << MODE_ROUND_OTHERS | 3 << MODE_DENORMAL_OTHERS
                                                : 0;
}

static bool reads(const AluStep *step, const AluStep *earlier)
{
    for (unsigned i = 0; i < step->source_count; i++)
        if (step->in[i].vector == earlier->out.vector)
            return true;
    return false;
}

static bool is_plain(const AluStep *step)
{
    bool is = step->out.vector != NO_VECTOR && step->out.width == 32 && !step->clamps &&
              !step->scale && !step->writes_exec &&
              !(step->row->traits & (ALU_APPROXIMATE | ALU_ALWAYS_FLUSHES));
    for (const AluSource *in = step->in; in < step->in + step->source_count; in++)
        is &= in->width == 32 && !in->is_pair && !in->widens && !in->clear && !in->flip;
    return is;
}

static Execute *choose_handler(const Binder *b)
{
    AluOperation *operation = &b->instruction->alu;
    const AluStep *steps = operation->steps;
    bool plain = !operation->dpp.kind && !operation->indexed &&
                 (operation->step_count == 1 || !reads(&steps[1], &steps[0]));
    operation->mode_bits = 1 << MODE_INDEXES_REGISTERS;
    for (const AluStep *step = steps; step < steps + operation->step_count; step++) {
        plain &= is_plain(step);
        operation->mode_bits |= mode_bits_of(step->row->out) | mode_bits_of(step->row->in[0]);
    }
    if (plain && operation->step_count == 1 && steps->row->quick &&
        steps->function == steps->row->function)
        return steps->row->quick;
    return plain ? b->code->kit->run_plain : b->code->kit->run_any;
}

Execute *bind_alu(Binder *b)
{
    const AluRow *row = find_row(b, b->statement->mnemonic);
    if (row && row->out != ALU_MASK)
        bind_ordinary(b, row);
    else if (!bind_special(b))
        return NULL;
    if (b->statement->is_dpp)
        bind_dpp(b, b->instruction->alu.steps[0].row);
    return choose_handler(b);
}

Execute *bind_second_alu(Binder *b)
{
    const AluRow *row = find_row(b, b->statement->mnemonic);
    if (!row || b->instruction->alu.step_count != 1)
        return NULL;
    bind_ordinary(b, row);
    return choose_handler(b);
}
