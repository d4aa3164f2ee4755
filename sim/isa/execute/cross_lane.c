// Instructions that move values between lanes. An inactive lane gives what its register holds.
#include "sim/isa/execute/bind.h"
#include "sim/value/routes.h"

static const Instruction *run_read_lane(MachineWave *wave, const Instruction *instruction)
{
    const LaneOperation *operation = &instruction->lane;
    unsigned lane = source_word(wave, &operation->in[1], 0) % wave->wave.size;
    scalar_write(wave, operation->out.scalar, source_word(wave, &operation->in[0], lane));
    return instruction->next;
}

static const Instruction *run_read_first_lane(MachineWave *wave, const Instruction *instruction)
{
    const LaneOperation *operation = &instruction->lane;
    unsigned lane = wave->wave.exec ? first_lane(wave->wave.exec) : 0;
    scalar_write(wave, operation->out.scalar, source_word(wave, &operation->in[0], lane));
    return instruction->next;
}

static const Instruction *run_write_lane(MachineWave *wave, const Instruction *instruction)
{
    const LaneOperation *operation = &instruction->lane;
    unsigned lane = source_word(wave, &operation->in[1], 0) % wave->wave.size;
    wave->vectors[operation->out.vector].lanes[lane] = source_word(wave, &operation->in[0], 0);
    return instruction->next;
}

// The lane that `lane` reads.
typedef unsigned Route(const MachineWave *wave, const LaneOperation *operation, unsigned lane);

static inline const Instruction *pull(MachineWave *wave, const Instruction *instruction,
                                      Route *route)
{
    const LaneOperation *operation = &instruction->lane;
    VectorRegister *out = &wave->vectors[operation->out.vector], result = *out;
    FOR_EACH_LANE (lane, wave->wave.exec) {
        unsigned source = route(wave, operation, lane);
        if (operation->fetches_inactive || has_lane(wave->wave.exec, source))
            result.lanes[lane] = source_word(wave, &operation->in[0], source);
        else if (operation->gives_zero)
            result.lanes[lane] = 0;
    }
    *out = result;
    waits_issue(&wave->waits, instruction, instruction->counters);
    return instruction->next;
}

// The immediate says which row.
static unsigned by_packed_selects(const MachineWave *wave, const LaneOperation *operation,
                                  unsigned lane)
{
    return route_in_row(lane, operation->immediate,
                        source_word(wave, &operation->in[1 + (lane >> 3 & 1)], 0) >>
                            4 * (lane & 7));
}

static unsigned by_own_select(const MachineWave *wave, const LaneOperation *operation,
                              unsigned lane)
{
    return route_in_row(lane, operation->immediate, source_word(wave, &operation->in[1], lane));
}

static unsigned from_other_half(G_GNUC_UNUSED const MachineWave *wave,
                                G_GNUC_UNUSED const LaneOperation *operation, unsigned lane)
{
    return lane ^ HALF_WAVE;
}

static unsigned by_pattern(G_GNUC_UNUSED const MachineWave *wave, const LaneOperation *operation,
                           unsigned lane)
{
    return route_swizzle(lane, operation->immediate);
}

static unsigned by_address(const MachineWave *wave, const LaneOperation *operation, unsigned lane)
{
    return route_permute(lane, source_word(wave, &operation->in[1], lane) + operation->immediate,
                         wave->code->gfx, wave->wave.size);
}

#define PULL(name, route)                                                                          \
    static const Instruction *name(MachineWave *wave, const Instruction *instruction)              \
    {                                                                                              \
        return pull(wave, instruction, route);                                                     \
    }
// clang-format off
PULL(run_permute_row, by_packed_selects)
PULL(run_permute_row_freely, by_own_select)
PULL(run_swizzle, by_pattern)
PULL(run_pull, by_address)
// clang-format on

// In a wave of 32 it does nothing.
static const Instruction *run_swap_halves(MachineWave *wave, const Instruction *instruction)
{
    return wave->wave.size == 64 ? pull(wave, instruction, from_other_half) : instruction->next;
}

// Of several senders the highest wins.
static const Instruction *run_push(MachineWave *wave, const Instruction *instruction)
{
    const LaneOperation *operation = &instruction->lane;
    VectorRegister received = {0};
    FOR_EACH_LANE (lane, wave->wave.exec)
        received.lanes[by_address(wave, operation, lane)] =
            source_word(wave, &operation->in[0], lane);
    FOR_EACH_LANE (lane, wave->wave.exec)
        wave->vectors[operation->out.vector].lanes[lane] = received.lanes[lane];
    waits_issue(&wave->waits, instruction, instruction->counters);
    return instruction->next;
}

// The upper lanes of the first operand change places with the lower lanes of the second. The
// immediate is their distance.
static const Instruction *run_swap_rows(MachineWave *wave, const Instruction *instruction)
{
    const LaneOperation *operation = &instruction->lane;
    VectorRegister *registers[] = {&wave->vectors[operation->out.vector],
                                   &wave->vectors[operation->in[0].vector]};
    const VectorRegister old[] = {*registers[0], *registers[1]};
    FOR_EACH_LANE (lane, wave->wave.exec) {
        bool is_upper = lane & operation->immediate;
        registers[!is_upper]->lanes[lane] = old[is_upper].lanes[lane ^ operation->immediate];
    }
    return instruction->next;
}

typedef enum { TO_SCALAR, TO_VECTOR, THROUGH_LDS } LaneResult;

static const struct {
    const char *name;
    Execute *execute;
    LaneResult result;
    unsigned immediate;
    bool fetches_inactive;
} rows[] = {
    {"v_readlane_b32", run_read_lane, TO_SCALAR},
    {"v_readfirstlane_b32", run_read_first_lane, TO_SCALAR},
    {"v_writelane_b32", run_write_lane, TO_VECTOR},
    {"v_permlane16_b32", run_permute_row, TO_VECTOR},
    {"v_permlanex16_b32", run_permute_row, TO_VECTOR, 16},
    {"v_permlane16_var_b32", run_permute_row_freely, TO_VECTOR},
    {"v_permlanex16_var_b32", run_permute_row_freely, TO_VECTOR, 16},
    {"v_permlane64_b32", run_swap_halves, TO_VECTOR, 0, true},
    {"v_permlane16_swap_b32", run_swap_rows, TO_VECTOR, 16},
    {"v_permlane32_swap_b32", run_swap_rows, TO_VECTOR, 32},
    {"ds_swizzle_b32", run_swizzle, THROUGH_LDS},
    {"ds_bpermute_b32", run_pull, THROUGH_LDS},
    {"ds_bpermute_fi_b32", run_pull, THROUGH_LDS, 0, true},
    {"ds_permute_b32", run_push, THROUGH_LDS},
};

// The text of a swizzle lacks some of its bits.
static void bind_through_lds(Binder *b, LaneOperation *operation)
{
    statement_take(b->statement, "offset");
    operation->immediate = b->instruction->immediate;
    operation->gives_zero = true;
    operation->out.vector = bind_loaded_vector(b, bind_operand(b, 0), 1, HALF_NONE);
    b->instruction->counters = COUNTER_LOCAL;
    if (b->statement->operand_count < 3)
        return;
    AluSource address = operation->in[0];
    operation->in[0] = operation->in[1];
    operation->in[1] = address;
}

Execute *bind_cross_lane(Binder *b)
{
    size_t row = 0;
    while (row < G_N_ELEMENTS(rows) && !bind_is(b, rows[row].name))
        row++;
    if (row == G_N_ELEMENTS(rows))
        return NULL;
    // op_sel stands for the bits fi and bound_ctrl.
    unsigned bits = statement_take_bits(b->statement, "op_sel", 0);
    statement_take_any(b->statement, rows[row].execute == run_swap_rows ? "fi bound_ctrl" : "");
    LaneOperation *operation = &b->instruction->lane;
    *operation = (LaneOperation){.immediate = rows[row].immediate,
                                 .fetches_inactive = rows[row].fetches_inactive || bits & 1,
                                 .gives_zero = bits & 2};
    for (unsigned i = 1; i < b->statement->operand_count && i <= MAX_ALU_SOURCES; i++)
        operation->in[i - 1] = bind_source(b, bind_operand(b, i), ALU_U32);
    if (rows[row].result == THROUGH_LDS)
        bind_through_lds(b, operation);
    else if (rows[row].result == TO_SCALAR)
        operation->out.scalar = bind_scalar_destination(b, bind_operand(b, 0), 1);
    else
        operation->out.vector = bind_vector(b, bind_operand(b, 0), 1);
    return rows[row].execute;
}
