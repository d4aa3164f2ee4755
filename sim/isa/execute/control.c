// Branches, waits, barriers and the hardware registers.
#include "sim/isa/execute/bind.h"
#include "sim/isa/execute/decode.h"

#define BRANCH(name, condition)                                                                    \
    static const Instruction *name(G_GNUC_UNUSED MachineWave *wave,                                \
                                   const Instruction *instruction)                                 \
    {                                                                                              \
        return (condition) ? instruction->target : instruction->next;                              \
    }

static Mask vcc_of(const MachineWave *wave)
{
    return scalar_read(wave, scalar_pair(SGPR_VCC)) & wave->wave.all;
}

// clang-format off
BRANCH(run_branch, true)
BRANCH(run_branch_if_scc, wave->scalars[SGPR_SCC])
BRANCH(run_branch_unless_scc, !wave->scalars[SGPR_SCC])
BRANCH(run_branch_if_vcc, vcc_of(wave))
BRANCH(run_branch_unless_vcc, !vcc_of(wave))
BRANCH(run_branch_if_exec, wave->wave.exec)
BRANCH(run_branch_unless_exec, !wave->wave.exec)
// clang-format on

const Instruction *run_nothing(G_GNUC_UNUSED MachineWave *wave, const Instruction *instruction)
{
    return instruction->next;
}

static const Instruction *run_get_pc(MachineWave *wave, const Instruction *instruction)
{
    scalar_write(wave, instruction->scalar.out, instruction->address + instruction->size);
    return instruction->next;
}

// A jump that keeps its address is a call, and one back to there its return. Reports use these to
// find the user's line. In inline assembly the depth is that of the IR.
static void follow_calls(MachineWave *wave, const Instruction *jump, uint64_t target)
{
    unsigned *depth = &wave->wave.depth;
    if (wave->wave.host)
        return;
    if (*depth && wave->calls[*depth - 1]->next->address == target)
        --*depth;
    else if (jump->scalar.out.low != SGPR_DISCARD && *depth < MAX_KNOWN_CALLS)
        wave->calls[(*depth)++] = jump;
}

static const Instruction *run_call(MachineWave *wave, const Instruction *instruction)
{
    follow_calls(wave, instruction, instruction->target->address);
    run_get_pc(wave, instruction);
    return instruction->target;
}

static const Instruction *run_jump(MachineWave *wave, const Instruction *instruction)
{
    const CodeObject *object = wave->code->object;
    uint64_t address = scalar_read(wave, instruction->scalar.in[0]);
    const CodeSection *section = code_object_section_at(object, address);
    run_get_pc(wave, instruction);
    wave->last_jump = instruction;
    if (section && section->is_code) {
        follow_calls(wave, instruction, address);
        return instruction_at(wave->code, address);
    }
    const CodeSymbol *callee = code_object_function_at(object, address);
    if (callee && !callee->is_defined && callee->address == address)
        return machine_fault(wave, instruction, NO_LANE, FAULT_EXTERNAL,
                             "@%s is called but not defined", callee->name);
    return machine_fault(wave, instruction, NO_LANE, FAULT_UNDEFINED_BEHAVIOUR,
                         "a jump to 0x%" PRIx64 ", where there is no code", address);
}

const Instruction *run_end(MachineWave *wave, const Instruction *instruction)
{
    wave->wave.state = WAVE_DONE;
    wave->next = instruction;
    return NULL;
}

// The debugger's trap does nothing without one.
static const Instruction *run_trap(MachineWave *wave, const Instruction *instruction)
{
    enum { DEBUG_TRAP = 3 };
    return instruction->immediate == DEBUG_TRAP
               ? instruction->next
               : machine_fault(wave, instruction, NO_LANE, FAULT_TRAP, "the kernel traps");
}

static const Instruction *run_padding(MachineWave *wave, const Instruction *instruction)
{
    return machine_fault(wave, instruction, NO_LANE, FAULT_UNDEFINED_BEHAVIOUR,
                         "a wave runs past the end of its code");
}

static const Instruction *run_signal_barrier(MachineWave *wave, const Instruction *instruction)
{
    wave_signal_barrier(&wave->wave);
    return instruction->next;
}

static const Instruction *run_wait_at_barrier(MachineWave *wave, const Instruction *instruction)
{
    wave_wait_at_barrier(&wave->wave, wave_site(wave, instruction));
    wave->next = instruction->next;
    return NULL;
}

static const Instruction *run_barrier(MachineWave *wave, const Instruction *instruction)
{
    run_signal_barrier(wave, instruction);
    return run_wait_at_barrier(wave, instruction);
}

static const Instruction *run_wait(MachineWave *wave, const Instruction *instruction)
{
    for (unsigned counter = COUNTER_VECTOR; wave->waits.count && counter <= COUNTER_SCALAR;
         counter *= 2)
        if (instruction->wait.most[counter] < MOST_OUTSTANDING)
            waits_until(&wave->waits, counter, instruction->wait.most[counter]);
    return instruction->next;
}

// There are no caches, but some of these take a place in a counter.
static const Instruction *run_cache_control(MachineWave *wave, const Instruction *instruction)
{
    waits_issue(&wave->waits, instruction, 0);
    return instruction->next;
}

static const Instruction *run_set_field(MachineWave *wave, const Instruction *instruction)
{
    const RegisterField *field = &instruction->field;
    uint32_t *word = field->word == FIELD_OF_MODE ? &wave->mode : &wave->scalars[field->word];
    uint32_t bits = low_bits(field->width) << field->shift;
    *word = (*word & ~bits) | ((uint32_t)scalar_read(wave, field->operand) << field->shift & bits);
    return instruction->next;
}

static const Instruction *run_get_field(MachineWave *wave, const Instruction *instruction)
{
    const RegisterField *field = &instruction->field;
    uint32_t word = field->word == FIELD_OF_MODE        ? wave->mode
                    : field->word == FIELD_OF_APERTURES ? LOCAL_APERTURE | PRIVATE_APERTURE >> 16
                                                        : wave->scalars[field->word];
    scalar_write(wave, field->operand, word >> field->shift & low_bits(field->width));
    return instruction->next;
}

// M0 takes the index, and the operands that it is for.
static const Instruction *run_start_indexing(MachineWave *wave, const Instruction *instruction)
{
    uint32_t *m0 = &wave->scalars[SGPR_M0];
    wave->mode |= 1 << MODE_INDEXES_REGISTERS;
    *m0 = (*m0 & ~0xf000U) | (instruction->immediate >> 8 & 15) << 12;
    return run_set_field(wave, instruction);
}

static Execute *bind_branch(Binder *b)
{
    static const struct {
        const char *name;
        Execute *execute;
    } branches[] = {{"s_branch", run_branch},
                    {"s_call_b64", run_call},
                    {"s_cbranch_scc1", run_branch_if_scc},
                    {"s_cbranch_scc0", run_branch_unless_scc},
                    {"s_cbranch_vccnz", run_branch_if_vcc},
                    {"s_cbranch_vccz", run_branch_unless_vcc},
                    {"s_cbranch_execnz", run_branch_if_exec},
                    {"s_cbranch_execz", run_branch_unless_exec}};
    Instruction *instruction = b->instruction;
    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++) {
        if (!bind_is(b, branches[i].name))
            continue;
        instruction->target =
            instruction_place(b->code, instruction->address + instruction->size +
                                           4 * (int64_t)(int16_t)instruction->immediate);
        if (strstr(branches[i].name, "vcc"))
            bind_touch(b, (RegisterSpan){SGPR_VCC, bind_mask_words(b)});
        if (branches[i].execute == run_call)
            instruction->scalar.out = bind_scalar_destination(b, bind_operand(b, 0), 2);
        return branches[i].execute;
    }
    return NULL;
}

static Execute *bind_jump(Binder *b)
{
    bool links = bind_is(b, "s_getpc_b64 s_swappc_b64"),
         jumps = bind_is(b, "s_setpc_b64 s_swappc_b64");
    ScalarOperation *operation = &b->instruction->scalar;
    if (links || jumps)
        operation->out =
            links ? bind_scalar_destination(b, bind_operand(b, 0), 2) : scalar_pair(SGPR_DISCARD);
    if (jumps)
        operation->in[0] = bind_scalar_source(b, bind_operand(b, links), ALU_U64);
    return jumps ? run_jump : links ? run_get_pc : NULL;
}

static Execute *set_wait(const Binder *b, unsigned vector, unsigned local, unsigned scalar)
{
    b->instruction->wait = (WaitLimits){{[COUNTER_VECTOR] = MIN(vector, MOST_OUTSTANDING),
                                         [COUNTER_LOCAL] = MIN(local, MOST_OUTSTANDING),
                                         [COUNTER_SCALAR] = MIN(scalar, MOST_OUTSTANDING)}};
    return run_wait;
}

static Execute *bind_wait(Binder *b)
{
    const unsigned none = MOST_OUTSTANDING, bits = b->instruction->immediate,
                   generation = b->code->generation;
    unsigned shared = generation >= 11 ? bits >> 4 & 63 : bits >> 8 & (generation == 10 ? 63 : 15);
    // Its text says no more than the immediate does.
    if (bind_is(b, "s_waitcnt"))
        b->statement->modifier_count = 0;
    if (bind_is(b, "s_waitcnt"))
        return set_wait(b, generation >= 11 ? bits >> 10 : (bits & 15) | (bits >> 14) << 4, shared,
                        shared);
    if (bind_is(b, "s_waitcnt_vmcnt s_waitcnt_lgkmcnt"))
        bind_require(b, bind_operand(b, 0)->first == SGPR_ZERO);
    return bind_is(b, "s_waitcnt_vmcnt s_wait_loadcnt") ? set_wait(b, bits, none, none)
           : bind_is(b, "s_waitcnt_lgkmcnt")            ? set_wait(b, none, bits, bits)
           : bind_is(b, "s_wait_dscnt")                 ? set_wait(b, none, bits, none)
           : bind_is(b, "s_wait_kmcnt")                 ? set_wait(b, none, none, bits)
           : bind_is(b, "s_wait_loadcnt_dscnt")  ? set_wait(b, bits >> 8 & 63, bits & 63, none)
           : bind_is(b, "s_wait_storecnt_dscnt") ? set_wait(b, none, bits & 63, none)
           : bind_is(b, "s_wait_idle")           ? set_wait(b, 0, 0, 0)
                                                 : NULL;
}

// The hardware register that the immediate names. gfx12 numbers them otherwise, but for MODE.
static RegisterField hardware_field(Binder *b, bool is_read)
{
    enum { MODE = 1, MEMORY_BASES = 15, FLAT_SCRATCH_LOW = 20 };
    unsigned bits = b->instruction->immediate, id = bits & 63;
    bool is_older = b->code->generation < 12,
         is_scratch = is_older && id / 2 == FLAT_SCRATCH_LOW / 2;
    bind_require(b, id == MODE || is_scratch || (is_older && is_read && id == MEMORY_BASES));
    return (RegisterField){.word = is_scratch   ? SGPR_FLAT_SCRATCH + id % 2
                                   : id == MODE ? FIELD_OF_MODE
                                                : FIELD_OF_APERTURES,
                           .shift = bits >> 6 & 31,
                           .width = (bits >> 11) + 1};
}

static Execute *bind_field(Binder *b)
{
    Instruction *instruction = b->instruction;
    RegisterField *field = &instruction->field;
    ScalarOperand immediate = {instruction->immediate, SGPR_ZERO, SGPR_ZERO};
    if (bind_is(b, "s_getreg_b32")) {
        *field = hardware_field(b, true);
        field->operand = bind_scalar_destination(b, bind_operand(b, 0), 1);
        return run_get_field;
    }
    if (bind_is(b, "s_setreg_b32 s_setreg_imm32_b32")) {
        *field = hardware_field(b, false);
        field->operand = bind_scalar_source(b, bind_operand(b, 1), ALU_U32);
    } else if (bind_is(b, "s_round_mode s_denorm_mode")) {
        *field = (RegisterField){
            immediate, FIELD_OF_MODE,
            bind_is(b, "s_round_mode") ? MODE_ROUND_SINGLE : MODE_DENORMAL_SINGLE, 4};
    } else if (bind_is(b, "s_set_gpr_idx_off")) {
        *field = (RegisterField){NO_SCALAR_SOURCE, FIELD_OF_MODE, MODE_INDEXES_REGISTERS, 1};
    } else if (bind_is(b, "s_set_gpr_idx_mode")) {
        *field = (RegisterField){immediate, SGPR_M0, 12, 4};
    } else if (bind_is(b, "s_set_gpr_idx_on s_set_gpr_idx_idx")) {
        *field = (RegisterField){bind_scalar_source(b, bind_operand(b, 0), ALU_U32), SGPR_M0, 0, 8};
    } else {
        return NULL;
    }
    return bind_is(b, "s_set_gpr_idx_on") ? run_start_indexing : run_set_field;
}

// On gfx12 the workgroup's barrier is -1.
static Execute *bind_barrier(Binder *b)
{
    if (bind_is(b, "s_barrier_signal"))
        bind_require(b, bind_operand(b, 0)->integer == -1);
    if (bind_is(b, "s_barrier_wait"))
        bind_require(b, (int16_t)b->instruction->immediate == -1);
    return bind_is(b, "s_barrier_signal") ? run_signal_barrier
           : bind_is(b, "s_barrier_wait") ? run_wait_at_barrier
           : bind_is(b, "s_barrier")      ? run_barrier
                                          : NULL;
}

// Hints on timing, and waits for what gives no register. Hazards are not modelled.
static bool has_no_effect(const Binder *b)
{
    return bind_is(
               b,
               "s_nop v_nop ds_nop s_delay_alu s_clause s_sleep s_sleep_var s_wakeup s_setprio "
               "s_inst_prefetch s_set_inst_prefetch_distance s_waitcnt_depctr s_wait_alu "
               "s_waitcnt_vscnt s_waitcnt_expcnt s_wait_storecnt s_wait_expcnt s_wait_samplecnt "
               "s_wait_bvhcnt s_wait_event s_version s_icache_inv s_dcache_inv s_dcache_inv_vol "
               "s_dcache_wb "
               "s_dcache_wb_vol s_gl1_inv s_prefetch_data s_prefetch_inst s_prefetch_data_pc_rel "
               "s_prefetch_inst_pc_rel s_buffer_prefetch_data s_incperflevel s_decperflevel "
               "s_ttracedata s_ttracedata_imm global_wb global_wbinv buffer_gl0_inv "
               "buffer_gl1_inv") ||
           (bind_is(b, "s_sendmsg") && strstr(b->encoding->text, "MSG_DEALLOC_VGPRS"));
}

Execute *bind_control(Binder *b)
{
    bool controls_cache = bind_is(
        b, "global_inv buffer_inv buffer_invl2 buffer_wbl2 buffer_wbinvl1 buffer_wbinvl1_vol");
    if (controls_cache || has_no_effect(b)) {
        b->statement->modifier_count = 0;
        b->instruction->counters = controls_cache ? COUNTER_VECTOR : 0;
        return controls_cache ? run_cache_control : run_nothing;
    }
    if (bind_is(b, "s_endpgm s_trap s_code_end"))
        return bind_is(b, "s_endpgm") ? run_end : bind_is(b, "s_trap") ? run_trap : run_padding;
    Bind *const families[] = {bind_branch, bind_jump, bind_wait, bind_field, bind_barrier};
    Execute *execute = NULL;
    for (size_t i = 0; !execute && *b->statement->mnemonic == 's' && i < G_N_ELEMENTS(families);
         i++)
        execute = families[i](b);
    return execute;
}
