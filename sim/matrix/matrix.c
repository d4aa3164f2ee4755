#include "sim/matrix/product.h"
#include "sim/value/processor.h"

#include <glib.h>
#include <math.h>

void matrix_multiply(const MatrixProduct *product, LaneWords *out)
{
    const MatrixSteps *steps = product->form->steps;
    _Alignas(32) Items items[3];
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++)
        steps->decode(product, role, items[role]);
    steps->accumulate(product->form, items[MATRIX_A], items[MATRIX_B], items[MATRIX_C]);
    steps->encode(product, items[MATRIX_C], out);
}

// The least power of two that some item needs, of all that are finite and not zero.
static double finest_unit(const MatrixForm *form, MatrixRole role, const double *items)
{
    double unit = INFINITY;
    for (unsigned place = 0; place < form->operands[role].items * MAX_LANES; place++) {
        int exponent;
        double fraction = frexp(items[place], &exponent);
        if (isfinite(fraction) && fraction != 0)
            unit = fmin(unit,
                        ldexp(1, exponent - 53 + (int)first_lane((uint64_t)ldexp(fraction, 53))));
    }
    return unit;
}

void matrix_bound(const MatrixProduct *product, double bounds[MAX_MATRIX_ITEMS * MAX_LANES])
{
    static const int precisions[] = {
        [ITEM_F64] = 53, [ITEM_F32] = 24, [ITEM_F16] = 11, [ITEM_BF16] = 8};
    const MatrixForm *form = product->form;
    Items items[3] = {0};
    double units[3];
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        form->steps->decode(product, role, items[role]);
        for (unsigned place = 0; place < form->operands[role].items * MAX_LANES; place++)
            items[role][place] = fabs(items[role][place]);
        units[role] = finest_unit(form, role, items[role]);
    }
    form->steps->accumulate(form, items[MATRIX_A], items[MATRIX_B], items[MATRIX_C]);
    ItemKind kind = form->operands[MATRIX_C].kind;
    double exact =
        kind == ITEM_I32
            ? (form->clamps ? 0x1p31 : INFINITY)
            : ldexp(fmin(units[MATRIX_A] * units[MATRIX_B], units[MATRIX_C]), precisions[kind]);
    for (unsigned place = 0; place < G_N_ELEMENTS(items[MATRIX_C]); place++)
        bounds[place] = items[MATRIX_C][place] < exact ? 0 : items[MATRIX_C][place];
}

const MatrixSteps *matrix_steps(void)
{
#ifdef __x86_64__
    if (processor_vectors() >= VECTORS_AVX2)
        return &avx2_matrix_steps;
#endif
    return &portable_matrix_steps;
}
