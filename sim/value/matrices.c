// Matrix instructions: D = A * B + C, with each matrix spread over the vectors of all lanes.
#include "sim/value/cross_lane.h"

enum { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_CBSZ, OPERAND_ABID, OPERAND_BLGP };

// The order and the width of the sum are not documented, so a float result is nondeterministic.
static Lane multiply_add(const Exchange *x, Lane a, Lane b, Lane sum)
{
    const ScalarType types[] = {x->type, x->type, x->type};
    Evaluation e = {.in = (Lane[]){a, b, sum},
                    .count = 3,
                    .type = x->type,
                    .source = x->type,
                    .width = x->type.width,
                    .second = x->type,
                    .flags = x->flags | FLAG_RELAXED | FLAG_LOOSE,
                    .perturbation = x->perturbation};
    return operation_evaluate(operation_with_id(operation_tables, OP_FMA), &e, types);
}

// A[i][k] and B[k][j] lie in lanes i + 16k and j + 16k, and D[i][j] in element i % 4 of lane
// j + 16(i / 4).
static Lane mfma_16x16x4(Exchange *x)
{
    unsigned row = x->lane / 16 * 4 + x->element, column = x->lane % 16;
    Lane sum = exchange_element_from(x, OPERAND_C, x->element, x->lane);
    for (unsigned k = 0; k < 4; k++) {
        Lane a = exchange_from(x, OPERAND_A, row + 16 * k);
        sum = multiply_add(x, a, exchange_from(x, OPERAND_B, column + 16 * k), sum);
    }
    return sum;
}

static bool broadcasts_nothing(const uint64_t *constants, unsigned wave_size)
{
    return wave_size == 64 && !constants[OPERAND_CBSZ] && !constants[OPERAND_ABID] &&
           !constants[OPERAND_BLGP];
}

const CrossLaneOp matrix_operations[] = {
    {"llvm.amdgcn.mfma.f32.16x16x4f32", mfma_16x16x4, .is_modelled = broadcasts_nothing},
    {NULL},
};
