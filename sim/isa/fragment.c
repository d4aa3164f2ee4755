#include "sim/isa/fragment.h"

#include "ir/support/error.h"
#include "sim/isa/execute/decode.h"
#include "sim/isa/object/gpus.h"
#include "sim/isa/parts.h"

#include <string.h>

#define SYMBOL "wavesim.fragment"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static MachineModule *assemble_fragment(const char *text, const GpuTarget *target, GError **error)
{
    g_autofree char *whole = g_strdup_printf(".text\n.type " SYMBOL ",@function\n" SYMBOL ":\n%s\n"
                                             ".size " SYMBOL ", .-" SYMBOL "\ns_endpgm\n",
                                             text),
                    *features = g_strdup_printf("+wavefrontsize%u%s", target->wave_size,
                                                target->gfx < 0x1100             ? ""
                                                : matches("\\d\\.[lh]\\b", text) ? ",+real-true16"
                                                                                 : ",-real-true16");
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) file = assemble_in_process(whole, target->gfx, features, &cause);
    MachineModule *module = file ? machine_module_new("assembly", file, target->gfx, &cause) : NULL;
    if (!module)
        error_fail(error, ERROR_INPUT, "that LLVM rejects for %s (%s)", isa_gpu_name(target->gfx),
                   cause->message);
    return module;
}

static void note_use(Fragment *fragment, RegisterSpan span, uint32_t position)
{
    for (unsigned number = span.first; number < span.first + span.count; number++) {
        if (!fragment->first_use[number] && number >= FIRST_VGPR)
            g_array_append_vals(fragment->vectors, &(uint16_t){number}, 1);
        fragment->first_use[number] =
            fragment->first_use[number] ? fragment->first_use[number] : position;
        fragment->last_use[number] = position;
    }
}

static void note_need(Fragment *fragment, unsigned first, unsigned count)
{
    for (unsigned number = first; number < first + count && number < FRAGMENT_REGISTERS; number++)
        fragment->needs[number] |= !fragment->first_use[number];
}

// Its results stand first in its text.
static unsigned count_results(const Instruction *instruction)
{
    if (instruction->access)
        return instruction->loaded.count && !matches("^buffer_atomic", instruction->text);
    if (matches("^(s_(bit)?cmp|v_cmpx_\\w+_e32 (?!vcc))", instruction->text))
        return 0;
    return matches("^v_(\\w+_co_|div_scale|mad_[iu]64)", instruction->text) ? 2 : 1;
}

static void note_sources(Fragment *fragment, char *text, unsigned first)
{
    Statement statement;
    statement_parse(text, &statement);
    for (unsigned i = first; i < statement.operand_count; i++) {
        const AsmOperand *operand = &statement.operands[i];
        if (operand->kind == OPERAND_VGPR || operand->kind == OPERAND_AGPR ||
            (operand->kind == OPERAND_SGPR && operand->first < SGPR_EXEC))
            note_need(fragment, first_of_file(operand->kind) + operand->first, operand->count);
    }
}

// Comes before the instruction's own uses are noted. Most scalar instructions set SCC.
static void note_needs(Fragment *fragment, const Instruction *instruction, uint32_t position)
{
    g_auto(GStrv) halves = g_strsplit(instruction->text, PAIR_SEPARATOR, 0);
    for (char **half = halves; *half; half++)
        note_sources(fragment, *half, count_results(instruction));
    note_need(fragment, SGPR_M0,
              matches("_lds|\\blds\\b|addtid|interp|param_load", instruction->text));
    note_need(fragment, SGPR_VCC, matches("vccn?z|div_fmas", instruction->text));
    note_need(fragment, SGPR_SCC,
              matches("^s_(cselect|cmov|addc|subb|\\w+_co_ci)|_scc", instruction->text));
    if (matches("^s_(?!mov|nop|wait|mul_|cselect|cbranch|load)", instruction->text))
        note_use(fragment, (RegisterSpan){SGPR_SCC, 1}, position);
}

// Besides its operands and memory, a fragment has nothing of the program around it.
static bool decode_all(Fragment *fragment, GError **error)
{
    const GArray *symbols = fragment->code->object->symbols;
    for (guint i = 0; i < symbols->len; i++)
        if (!g_array_index(symbols, CodeSymbol, i).is_defined)
            return error_fail(error, ERROR_INPUT, "that names a symbol outside it");
    uint32_t position = 0;
    for (const Instruction *at = fragment->code->entry; at->address < fragment->code->end;
         at = at->next) {
        if (!instruction_decode(at) ||
            matches("^s_(\\w+pc_|call|endpgm|[gs]etreg)|movrel|gpr_idx|ttmp|flat_scr", at->text))
            return error_fail(error, ERROR_INPUT, "with '%s'", at->text);
        fragment->access |= at->access;
        fragment->has_vector_work |= g_str_has_prefix(at->text, "v_");
        fragment->crosses_lanes |=
            matches("lane|dpp|swizzle|permute|exec|mfma|wmma|_tr_", at->text);
        fragment->has_matrix |= matches("^v_(mfma|wmma)", at->text);
        fragment->has_barrier |= g_str_has_prefix(at->text, "s_barrier");
        note_needs(fragment, at, ++position);
        note_use(fragment, at->loaded, position);
        for (unsigned i = 0; i < at->span_count; i++)
            note_use(fragment, at->spans[i], position);
    }
    return true;
}

Fragment *fragment_new(const char *text, const GpuTarget *target, uint32_t mode, GError **error)
{
    // Directives could read files, or make LLVM abort. Labels may start with a dot too.
    bool has_directive = matches("(^|[:/\\r])[\\s\"]*\\.[\\w.$]++(?!\\s*:)", text);
    if (has_directive || !isa_gpu_name(target->gfx)) {
        error_fail(error, ERROR_INPUT, has_directive ? "with a directive" : "for this GPU");
        return NULL;
    }
    g_autoptr(MachineModule) module = assemble_fragment(text, target, error);
    Signature signature = {.target = *target};
    signature.target.convention = CONVENTION_SHADER;
    MachineCode *code =
        module
            ? machine_code_new(module,
                               &(MachineEntry){SYMBOL, &signature, .mode = mode, .is_shader = true},
                               error)
            : NULL;
    if (!code)
        return NULL;
    Fragment *fragment = g_new(Fragment, 1);
    *fragment = (Fragment){code, .vectors = g_array_new(false, false, sizeof(uint16_t))};
    if (!decode_all(fragment, error))
        g_clear_pointer(&fragment, fragment_free);
    return fragment;
}

void fragment_free(Fragment *fragment)
{
    machine_code_free(fragment->code);
    g_array_unref(fragment->vectors);
    g_free(fragment);
}

MachineWave *fragment_wave_new(void)
{
    MachineWave *wave = g_new0(MachineWave, 1);
    wave->vectors = g_aligned_alloc0(FRAGMENT_REGISTERS - FIRST_VGPR + SPARE_VECTORS,
                                     sizeof(VectorRegister), VECTOR_BYTES);
    return wave;
}

void fragment_wave_free(MachineWave *wave)
{
    g_aligned_free(wave->vectors);
    g_free(wave);
}

static void fill_with_garbage(MachineWave *wave, unsigned number, unsigned count, uint32_t flip)
{
    uint32_t *words = fragment_word(wave, number, 0), key = stir(wave_seed(&wave->wave), number);
    for (unsigned i = 0; i < count; i++)
        words[i] = (key + i) * 0x9e3779b9 ^ flip;
}

void fragment_spoil(MachineWave *wave, unsigned number, uint32_t flip)
{
    fill_with_garbage(wave, number, MAX_LANES, flip);
}

void fragment_start(MachineWave *wave, const Fragment *fragment, const Wave *host, Site site,
                    uint32_t flip)
{
    wave->wave = *host;
    fill_with_garbage(wave, 0, SGPR_COUNT, flip);
    for (guint i = 0; i < fragment->vectors->len; i++)
        fragment_spoil(wave, g_array_index(fragment->vectors, uint16_t, i), flip);
    set_constant_registers(wave);
    scalar_write(wave, scalar_pair(SGPR_EXEC), host->exec);
    wave->code = fragment->code;
    wave->next = fragment->code->entry;
    wave->mode = fragment->code->descriptor.mode;
    wave->host_site = site;
    memset(wave->loaded_marks, 0, sizeof wave->loaded_marks);
    waits_reset(&wave->waits);
}

bool fragment_resume(MachineWave *wave, Wave *host)
{
    Mask exec = wave->wave.exec;
    wave->wave = *host;
    wave->wave.exec = exec;
    wave->wave.host = host;
    machine_wave_run(wave);

    bool has_ended = wave->wave.state == WAVE_DONE;
    host->state = has_ended ? WAVE_READY : wave->wave.state;
    host->fuel = wave->wave.fuel;
    host->barrier = wave->wave.barrier;
    host->arrivals = wave->wave.arrivals;
    host->has_signalled = wave->wave.has_signalled;
    return has_ended;
}
