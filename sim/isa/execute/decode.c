#include "sim/isa/execute/decode.h"

#include "sim/isa/execute/bind.h"

const Instruction *instruction_place(MachineCode *code, uint64_t address)
{
    Instruction *instruction = g_hash_table_lookup(code->instructions, GSIZE_TO_POINTER(address));
    if (instruction)
        return instruction;
    instruction = g_new(Instruction, 1);
    *instruction =
        (Instruction){address == code->end ? run_end : NULL, .code = code, .address = address};
    g_hash_table_insert(code->instructions, GSIZE_TO_POINTER(address), instruction);
    return instruction;
}

const Instruction *instruction_at(MachineCode *code, uint64_t address)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&code->lock);
    return instruction_place(code, address);
}

const Instruction *run_unknown(MachineWave *wave, const Instruction *instruction)
{
    wave_note_gap(&wave->wave, wave_site(wave, instruction), NULL);
    return machine_fault(wave, instruction, NO_LANE, FAULT_UNMODELLED,
                         "'%.100s' is not modelled%s%s", instruction->text,
                         instruction->obstacle ? ": " : "",
                         instruction->obstacle ? instruction->obstacle : "");
}

static const Instruction *run_undecodable(MachineWave *wave, const Instruction *instruction)
{
    return machine_fault(wave, instruction, NO_LANE, FAULT_UNMODELLED,
                         "wavesim's LLVM knows no instruction of %s here",
                         isa_gpu_name(wave->code->gfx));
}

static const Instruction *run_beyond_registers(MachineWave *wave, const Instruction *instruction)
{
    const KernelDescriptor *descriptor = &wave->code->descriptor;
    return machine_fault(wave, instruction, NO_LANE, FAULT_UNDEFINED_BEHAVIOUR,
                         "a register is used that the kernel does not have: its descriptor asks "
                         "for %u VGPRs, %u AGPRs and %u SGPRs",
                         descriptor->vector_count, descriptor->accumulator_count,
                         descriptor->scalar_count ? descriptor->scalar_count : SGPR_VCC);
}

// `families` ends with NULL. So does this, if none knows the statement in this form.
static Execute *bind_text(Binder *b, char *text, Bind *const *families)
{
    Execute *execute = NULL;
    if (!statement_parse(text, b->statement))
        return NULL;
    for (; *families && !execute; families++)
        execute = (*families)(b);
    return statement_is_all_taken(b->statement) && !b->is_unmodelled ? execute : NULL;
}

static Execute *bind(Instruction *instruction, const Disassembly *encoding)
{
    g_autofree char *text = g_strdup(encoding->text);
    char *second = strstr(text, PAIR_SEPARATOR);
    if (second)
        *second = '\0';
    Binder b = {instruction->code, encoding, &(Statement){0}, instruction};
    Execute *execute =
        bind_text(&b, text,
                  (Bind *[]){bind_clock, bind_control, bind_scalar, bind_cross_lane, bind_matrix,
                             bind_graphics, bind_memory, bind_alu, NULL});
    if (execute && second)
        execute = bind_text(&b, second + strlen(PAIR_SEPARATOR), (Bind *[]){bind_second_alu, NULL});
    return !execute ? run_unknown : b.exceeds_registers ? run_beyond_registers : execute;
}

static Execute *decode(Instruction *instruction)
{
    MachineCode *code = instruction->code;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&code->lock);
    if (instruction->execute)
        return instruction->execute;
    Disassembly encoding = disassemble(code->disassembler, instruction->address);
    instruction->text = g_string_chunk_insert(code->strings, encoding.text);
    instruction->size = encoding.size;
    instruction->immediate = encoding.words[0] & 0xffff;
    instruction->next = instruction_place(code, instruction->address + encoding.size);
    Execute *execute = encoding.size ? bind(instruction, &encoding) : run_undecodable;
    instruction->loaded_filter = filter_add((RegisterFilter){0}, instruction->loaded);
    __atomic_store_n(&instruction->execute, execute, __ATOMIC_RELEASE);
    return execute;
}

bool instruction_decode(const Instruction *instruction)
{
    Execute *execute = decode((Instruction *)instruction);
    return execute != run_unknown && execute != run_clock && execute != run_undecodable &&
           execute != run_beyond_registers;
}

// Free with g_free.
static char *register_name(const MachineCode *code, unsigned number)
{
    unsigned accumulators = VECTOR_SPAN + code->descriptor.vector_count;
    if (number >= SGPR_VCC && number < VECTOR_SPAN)
        return g_strdup(number < SGPR_TRAP ? "vcc" : "a special register");
    return g_strdup_printf("%c%u",
                           number < VECTOR_SPAN    ? 's'
                           : number < accumulators ? 'v'
                                                   : 'a',
                           number < accumulators ? number % VECTOR_SPAN : number - accumulators);
}

// False if the run has ended. A kernel's author hears of each instruction once, and the run goes
// on.
static bool check_waits(MachineWave *wave, const Instruction *instruction)
{
    unsigned shared;
    const PendingLoad *pending = waits_find_conflict(&wave->waits, instruction, &shared);
    if (!pending)
        return true;
    g_autofree char *name = register_name(wave->code, shared),
                    *message = g_strdup_printf(
                        "%s is used or overwritten while '%.100s' may still be writing it", name,
                        pending->load->text);
    if (wave->wave.worker->options.mode != MODE_DIAGNOSING)
        return machine_fault(wave, instruction, NO_LANE, FAULT_MISSING_WAIT, "%s", message);
    wave_report(&wave->wave, wave_site(wave, instruction), NO_LANE, FAULT_MISSING_WAIT, "%s",
                message);
    // One wait is missing, however many instructions follow it.
    waits_until(&wave->waits, pending->counter,
                pending->counter == COUNTER_SCALAR
                    ? 0
                    : wave->waits.issued[pending->counter] - pending->issued);
    return true;
}

// Returns the next instruction, or NULL if the wave stops or waits.
static inline const Instruction *run_one(MachineWave *wave, const Instruction *instruction)
{
    Execute *execute = __atomic_load_n(&instruction->execute, __ATOMIC_ACQUIRE);
    if (G_UNLIKELY(!execute))
        execute = decode((Instruction *)instruction);
    bool is_stopped = G_UNLIKELY(waits_may_conflict(&wave->waits, instruction)) &&
                      !check_waits(wave, instruction);
    return is_stopped ? NULL : execute(wave, instruction);
}

// The end of a shader is no instruction.
static const Instruction *run_observed(MachineWave *wave, const Instruction *instruction)
{
    Sample sample = {&wave->wave, machine_site(instruction), wave->wave.exec};
    const Instruction *next = run_one(wave, instruction);
    if (instruction->address != wave->code->end)
        NOTIFY(&wave->wave, value, &sample);
    return next;
}

// The fuel for an instruction is taken before it runs.
void machine_wave_run(MachineWave *wave)
{
    int64_t fuel = wave->wave.fuel;
    const Instruction *instruction = wave->next;
    if (G_UNLIKELY(wave->wave.events & EVENT_VALUE) && !wave->wave.host)
        do
            instruction = run_observed(wave, instruction);
        while (instruction && --fuel >= 0);
    else
        do
            instruction = run_one(wave, instruction);
        while (instruction && --fuel >= 0);
    wave->wave.fuel = fuel - (wave->wave.state == WAVE_AT_BARRIER);
    wave->next = instruction ? instruction : wave->next;
}
