#define LANE_BITS 32
#include "sim/llvm/vector/arithmetic.h"

Handler *ENGINE(choose_32)(G_GNUC_UNUSED const Program *program, const Op *op)
{
    return choose_arithmetic(op);
}
