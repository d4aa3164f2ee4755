// From the name of a matrix instruction to where its items lie.
#include "sim/matrix/product.h"

#include <glib.h>

static bool parse_kind(const char *name, unsigned gfx, MatrixOperand *operand)
{
    static const struct {
        const char *name;
        ItemKind kind;
        SmallFloat small;
    } kinds[] = {{"f64", ITEM_F64},
                 {"f32", ITEM_F32},
                 {"xf32", ITEM_XF32},
                 {"f16", ITEM_F16},
                 {"bf16", ITEM_BF16},
                 {"i32", ITEM_I32},
                 {"i8", ITEM_I8},
                 {"iu8", ITEM_I8},
                 {"iu4", ITEM_I4},
                 {"fp8", ITEM_SMALL_FLOAT, SMALL_FP8},
                 {"bf8", ITEM_SMALL_FLOAT, SMALL_BF8},
                 {"f8f6f4", ITEM_SMALL_FLOAT}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(name, kinds[i].name)) {
            *operand = (MatrixOperand){kinds[i].kind, small_float_on(gfx, kinds[i].small)};
            return true;
        }
    }
    return false;
}

// In "mfma.f32.32x32x16.fp8.bf8" the types are those of D, A and B. The number of blocks, and the
// "1k" of some bf16 forms, follow from the operands.
bool matrix_parse(const char *name, unsigned gfx, MatrixForm *form)
{
    enum { FAMILY = 1, RESULT, SIZE, DEPTH, FIRST, SECOND, FIELD_COUNT };
    g_auto(GStrv) fields = g_regex_split_simple("^(mfma|wmma)[._](?:scale[._])?([a-z]+\\d+)[._](4|"
                                                "16|32)x\\g3x(\\d+)[._]?(?:\\d+b_)?([a-z][a-z0-9]+)"
                                                "[._]?(fp8|bf8|)(?:1k|tied)?$",
                                                name, 0, 0);
    if (g_strv_length(fields) < FIELD_COUNT)
        return false;
    *form = (MatrixForm){*fields[FAMILY] == 'm' ? MATRIX_MFMA : MATRIX_WMMA_GFX12,
                         strtoul(fields[SIZE], NULL, 10), strtoul(fields[DEPTH], NULL, 10),
                         .has_any_format = g_str_equal(fields[FIRST], "f8f6f4"),
                         .flushes = gfx == 0x90a};
    bool is_gfx1250_form =
        form->family != MATRIX_MFMA && form->depth != 16 && !g_str_equal(fields[FIRST], "iu4");
    return !is_gfx1250_form && parse_kind(fields[FIRST], gfx, &form->operands[MATRIX_A]) &&
           parse_kind(fields[*fields[SECOND] ? SECOND : FIRST], gfx, &form->operands[MATRIX_B]) &&
           parse_kind(fields[RESULT], gfx, &form->operands[MATRIX_C]);
}

static void tabulate(MatrixOperand *operand)
{
    static const unsigned widths[] = {[ITEM_F64] = 64, [ITEM_F32] = 32,  [ITEM_XF32] = 32,
                                      [ITEM_F16] = 16, [ITEM_BF16] = 16, [ITEM_I32] = 32,
                                      [ITEM_I8] = 8,   [ITEM_I4] = 4};
    operand->width = operand->kind == ITEM_SMALL_FLOAT ? small_float_width(operand->small)
                                                       : widths[operand->kind];
    for (unsigned code = 0; operand->width <= 8 && code < 1U << operand->width; code++)
        operand->values[code] =
            (float)(operand->kind == ITEM_SMALL_FLOAT ? small_float_decode(code, operand->small)
                    : operand->is_unsigned            ? code
                                                      : (double)sign_extend(code, operand->width));
}

static unsigned place(unsigned item, unsigned lane)
{
    return item * MAX_LANES + lane;
}

static unsigned mfma_input_place(const MatrixForm *form, const MatrixOperand *operand,
                                 unsigned block, unsigned k)
{
    unsigned half = form->depth / 2;
    if (form->has_any_format && operand->width == 8)
        return place(k % 16 + 16 * (k / half), form->size * (k % half / 16));
    return place(k % operand->items, form->size * (block + form->blocks * (k / operand->items)));
}

static unsigned wmma_input_place(const MatrixForm *form, const MatrixOperand *operand, unsigned k)
{
    unsigned half = form->depth / 2, per_word = 32 / operand->width;
    if (form->family == MATRIX_WMMA_GFX11)
        return place(k, 0);
    if (operand->width == 16)
        return form->lanes == 32 ? place(k % 4 + 4 * (k / 8), 16 * (k / 4 % 2))
                                 : place(k % 4, 16 * (k / 4));
    return form->lanes == 32
               ? place(k % half, 16 * (k / half))
               : place(k % half % per_word, 16 * (k / half) + 32 * (k % half / per_word));
}

static unsigned output_place(const MatrixForm *form, unsigned block, unsigned row)
{
    unsigned width = form->operands[MATRIX_C].width, groups = form->lanes / form->size;
    if (form->family == MATRIX_WMMA_GFX11)
        return place(row / groups * 32 / width + form->uses_high_halves, 16 * (row % groups));
    if (form->family == MATRIX_WMMA_GFX12)
        return form->lanes == 32 ? place(row % 8, 16 * (row / 8))
                                 : place(row % 4, 16 * (row / 8) + 32 * (row / 4 % 2));
    if (width == 64 && form->size == 4)
        return place(0, 4 * block + 16 * row);
    unsigned height = width == 64 ? 1 : 4, group = (block * form->size + row) / height;
    return place(row % height + height * (group / groups), form->size * (group % groups));
}

static unsigned b_lane(unsigned blgp, unsigned lane)
{
    const unsigned sources[] = {lane, lane % 32, lane % 32 + 32, (lane + 16) % 64};
    return blgp < 4 ? sources[blgp] : lane % 16 + 16 * (blgp - 4);
}

static void fill_places(MatrixForm *form)
{
    for (unsigned block = 0; block < form->blocks; block++) {
        const unsigned sources[] = {(block >> form->cbsz << form->cbsz) + form->abid, block};
        for (unsigned role = MATRIX_A; role <= MATRIX_B; role++)
            for (unsigned k = 0; k < form->depth; k++)
                form->input_places[role][block * form->depth + k] =
                    form->family == MATRIX_MFMA
                        ? mfma_input_place(form, &form->operands[role], sources[role], k)
                        : wmma_input_place(form, &form->operands[role], k);
        for (unsigned row = 0; row < form->size; row++)
            form->output_places[block * form->size + row] = output_place(form, block, row);
    }
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        form->b_lanes[lane] = b_lane(form->blgp, lane);
}

// Doubles and the scaled forms give the fields of a broadcast another use.
static const char *apply_broadcast_fields(MatrixForm *form)
{
    bool has_doubles = form->operands[MATRIX_C].kind == ITEM_F64;
    if (form->has_any_format && (form->cbsz > SMALL_FP4 || form->blgp > SMALL_FP4))
        return "a matrix instruction with a format past 4";
    if (form->has_any_format) {
        form->operands[MATRIX_A].small = form->cbsz;
        form->operands[MATRIX_B].small = form->blgp;
    }
    for (unsigned role = 0; has_doubles && !form->flushes && role <= MATRIX_C; role++)
        form->operands[role].negated = form->blgp >> role & 1 ? 3 : 0;
    if (form->has_any_format || has_doubles)
        form->cbsz = form->abid = form->blgp = 0;
    return NULL;
}

static bool count_items(MatrixForm *form, const unsigned words[3])
{
    MatrixOperand *c = &form->operands[MATRIX_C];
    unsigned area = form->size * form->size;
    c->items = words[MATRIX_C] * 32 / c->width;
    // Only on gfx11 does a lane hold a whole row.
    if (form->family != MATRIX_MFMA &&
        words[MATRIX_A] * 32 == form->depth * form->operands[MATRIX_A].width)
        form->family = MATRIX_WMMA_GFX11;
    bool has_copies = form->family == MATRIX_WMMA_GFX11;
    form->blocks = form->lanes * (has_copies ? words[MATRIX_C] : c->items) / area;
    bool fits =
        form->family == MATRIX_MFMA ? form->lanes == MAX_LANES && form->blocks : form->blocks == 1;
    for (unsigned role = MATRIX_A; role <= MATRIX_B; role++) {
        form->operands[role].items =
            has_copies ? form->depth : form->blocks * form->size * form->depth / form->lanes;
        // Half of the lanes hold a word of nibbles each.
        if (form->operands[role].kind == ITEM_I4)
            form->operands[role].items = MAX(form->operands[role].items, 8);
        fits &= matrix_words(&form->operands[role]) <= words[role];
    }
    return fits && c->items <= MAX_MATRIX_ITEMS && form->blocks * form->size <= MAX_LANES &&
           form->blocks * form->depth <= MAX_MATRIX_DEPTH;
}

const char *matrix_lay_out(MatrixForm *form, unsigned wave_size, const unsigned words[3])
{
    const char *obstacle = apply_broadcast_fields(form);
    if (obstacle)
        return obstacle;
    form->lanes = wave_size;
    for (unsigned role = 0; role <= MATRIX_C; role++)
        tabulate(&form->operands[role]);
    if (!count_items(form, words) || (form->uses_high_halves && form->family != MATRIX_WMMA_GFX11))
        return "a matrix instruction whose operands do not fit this GPU's waves";
    if (form->cbsz > 4 || form->blgp > 7 || 1U << form->cbsz > form->blocks ||
        form->abid >> form->cbsz)
        return "a matrix instruction whose cbsz, abid or blgp is out of range";
    if (form->cbsz && 1U << form->cbsz < form->blocks)
        return "a broadcast to only some blocks of a matrix instruction";
    fill_places(form);
    form->steps = matrix_steps();
    return NULL;
}

Mask matrix_source_lanes(const MatrixForm *form, MatrixRole role, unsigned block, unsigned index)
{
    Mask lanes = 0;
    if (role > MATRIX_C || form->family == MATRIX_WMMA_GFX11) {
        for (unsigned lane = index; lane < form->lanes; lane += form->size)
            lanes |= lane_bit(lane);
        return lanes;
    }
    for (unsigned k = 0; k < form->depth; k++) {
        unsigned lane = form->input_places[role][block * form->depth + k] % MAX_LANES + index;
        lanes |= lane_bit(role == MATRIX_B ? form->b_lanes[lane] : lane);
    }
    return lanes;
}
