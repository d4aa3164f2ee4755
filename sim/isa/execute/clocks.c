// Time is not modelled. But an application's kernel must get to its end, so there a clock gives
// numbers that only rise, and the run says that it met something that is not modelled.
#include "sim/isa/execute/bind.h"
#include "sim/isa/execute/decode.h"

// A kernel that waits for a second does so in a few hundred thousand rounds.
enum { CYCLES_PER_READING = 4096 };

const Instruction *run_clock(MachineWave *wave, const Instruction *instruction)
{
    if (!wave->wave.worker->options.goes_on_as_gpu)
        return run_unknown(wave, instruction);
    const RegisterField *field = &instruction->field;
    wave_note_gap(&wave->wave, wave_site(wave, instruction), NULL);
    wave->clock += CYCLES_PER_READING;
    scalar_write(wave, field->operand, wave->clock >> field->shift & low_bits(field->width));
    if (instruction->counters)
        waits_issue(&wave->waits, instruction, instruction->counters);
    return instruction->next;
}

Execute *bind_clock(Binder *b)
{
    Instruction *instruction = b->instruction;
    const char *text = b->encoding->text;
    bool is_register = bind_is(b, "s_getreg_b32") && strstr(text, "HW_REG_SHADER_CYCLES");
    if (!is_register && !bind_is(b, "s_memtime s_memrealtime") &&
        !(bind_is(b, "s_sendmsg_rtn_b64") && strstr(text, "MSG_RTN_GET_REALTIME")))
        return NULL;
    ScalarOperand result = bind_scalar_destination(b, bind_operand(b, 0), is_register ? 1 : 2);
    unsigned bits = instruction->immediate;
    instruction->field = (RegisterField){result, .width = is_register ? (bits >> 11) + 1 : 64};
    if (is_register) {
        instruction->field.shift = (bits >> 6 & 31) + (strstr(text, "CYCLES_HI") ? 32 : 0);
    } else {
        instruction->loaded = (RegisterSpan){result.low, 2};
        instruction->counters = COUNTER_SCALAR;
    }
    return run_clock;
}
