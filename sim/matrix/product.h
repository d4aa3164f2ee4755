// product.c is compiled twice, for AVX2 and for any processor. A product of two floats is exact in
// a double, so the two give the same bits.
#ifndef SIM_MATRIX_PRODUCT_H
#define SIM_MATRIX_PRODUCT_H

#include "sim/matrix/matrix.h"

typedef double Items[MAX_MATRIX_ITEMS * MAX_LANES]; // by place

struct MatrixSteps {
    // Reads an operand, with its modifiers and its scale.
    void (*decode)(const MatrixProduct *product, MatrixRole role, double *items);
    // Adds A * B to C.
    void (*accumulate)(const MatrixForm *form, const double *a, const double *b, double *c);
    void (*encode)(const MatrixProduct *product, const double *items, LaneWords *out);
};

extern const MatrixSteps portable_matrix_steps, avx2_matrix_steps;

// The best for this processor.
const MatrixSteps *matrix_steps(void);

#endif
