// Matrix instructions, by their meanings in sim/value/. They read and write all lanes, whatever
// exec is.
#include "sim/isa/execute/bind.h"
#include "sim/value/cross_lane.h"

enum { RESULT_WORDS = 4 };

typedef struct {
    const MachineWave *wave;
    const LaneOperation *operation;
} MatrixOperands;

static Lane read_element(const Exchange *x, unsigned operand, unsigned element, unsigned lane)
{
    const MatrixOperands *operands = x->context;
    AluSource source = operands->operation->in[operand];
    source.vector += source.vector == NO_VECTOR ? 0 : element;
    return defined_lane(source_word(operands->wave, &source, lane));
}

static const Instruction *run_matrix(MachineWave *wave, const Instruction *instruction)
{
    static const LaneAccess access = {read_element};
    const LaneOperation *operation = &instruction->lane;
    Exchange x = {&matrix_operations[operation->immediate],
                  &access,
                  &(MatrixOperands){wave, operation},
                  wave->wave.all,
                  .size = wave->wave.size,
                  .gfx = wave->code->gfx,
                  .type = alu_scalar_type(ALU_F32)};
    VectorRegister result[RESULT_WORDS];
    for (x.element = 0; x.element < RESULT_WORDS; x.element++)
        for (x.lane = 0; x.lane < MAX_LANES; x.lane++)
            result[x.element].lanes[x.lane] = x.operation->meaning(&x).bits;
    memcpy(&wave->vectors[operation->out.vector], result, sizeof result);
    return instruction->next;
}

Execute *bind_matrix(Binder *b)
{
    if (!bind_is(b, "v_mfma_f32_16x16x4f32 v_mfma_f32_16x16x4_f32"))
        return NULL;
    const char *intrinsic = "llvm.amdgcn.mfma.f32.16x16x4f32";
    const AsmOperand *addend = bind_operand(b, 3);
    b->instruction->lane = (LaneOperation){
        {bind_source(b, bind_operand(b, 1), ALU_F32), bind_source(b, bind_operand(b, 2), ALU_F32),
         addend->count == RESULT_WORDS ? (AluSource){.vector = bind_vector(b, addend, RESULT_WORDS)}
                                       : bind_source(b, addend, ALU_F32)},
        {.vector = bind_vector(b, bind_operand(b, 0), RESULT_WORDS)},
        cross_lane_find(intrinsic, strlen(intrinsic)) - matrix_operations};
    return run_matrix;
}
