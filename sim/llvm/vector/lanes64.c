#define LANE_BITS 64
#include "sim/llvm/vector/arithmetic.h"

Handler *ENGINE(choose_64)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    return choose_arithmetic(op);
}
