// Interpolation and exports.
#include "sim/runtime/graphics.h"
#include "sim/isa/execute/bind.h"
#include "sim/isa/execute/decode.h"
#include "sim/isa/execute/lane_access.h"
#include "sim/runtime/access.h"
#include "sim/value/floats.h"

#include <math.h>
#include <string.h>

enum { NOT_USED = -1 };

static uint32_t term_in(const MachineWave *wave, const Interpolation *operation, unsigned lane,
                        PlaneTerm term)
{
    return attribute_term(
        &wave->wave, lane,
        (AttributeChannel){operation->attribute, operation->channel, wave->scalars[SGPR_M0]}, term);
}

static double operand_in(const MachineWave *wave, const Interpolation *operation, unsigned index,
                         unsigned lane)
{
    const AluSource *source = &operation->in[index];
    int8_t other = operation->quad_lanes[index];
    uint32_t word =
        operation->terms[index] != NOT_USED
            ? term_in(wave, operation, lane, operation->terms[index])
            : source_word(wave, source, other == NOT_USED ? lane : lane - lane % 4 + other);
    double value = source->widens ? float_decode(word >> source->shift & 0xffff, HALF_TYPE)
                                  : float_decode(word, FLOAT_TYPE);
    value = source->clear ? fabs(value) : value;
    return source->flip ? -value : value;
}

static const Instruction *run_interpolation(MachineWave *wave, const Instruction *instruction)
{
    const Interpolation *operation = &instruction->interpolation;
    const AluDestination *out = &operation->out;
    VectorRegister result = wave->vectors[out->vector];
    FOR_EACH_LANE (lane, wave->wave.exec) {
        double value =
            float_decode(float_fused_multiply_add(operand_in(wave, operation, 0, lane),
                                                  operand_in(wave, operation, 1, lane),
                                                  operand_in(wave, operation, 2, lane), FLOAT_TYPE),
                         FLOAT_TYPE);
        value = ldexp(value, operation->scale);
        value = !operation->clamps ? value : value > 0 ? fmin(value, 1) : 0;
        uint32_t kept = out->narrows ? result.lanes[lane] & ~(0xffffU << out->shift) : 0;
        result.lanes[lane] = kept | float_encode(value, out->narrows ? HALF_TYPE : FLOAT_TYPE)
                                        << out->shift;
    }
    wave->vectors[out->vector] = result;
    return instruction->next;
}

// Without a term of its own it fills whole quads.
static const Instruction *run_parameter_load(MachineWave *wave, const Instruction *instruction)
{
    const Interpolation *operation = &instruction->interpolation;
    bool is_by_lane = operation->terms[0] == NOT_USED;
    FOR_EACH_LANE (lane, is_by_lane ? whole_quads(wave->wave.exec) : wave->wave.exec)
        wave->vectors[operation->out.vector].lanes[lane] =
            term_in(wave, operation, lane,
                    is_by_lane ? term_of_lane(lane) : (PlaneTerm)operation->terms[0]);
    return instruction->next;
}

// "attr3.y", which the statement does not take apart.
static void bind_attribute(Binder *b, Interpolation *operation)
{
    const char *text = strstr(b->encoding->text, " attr");
    char *end = NULL;
    operation->attribute = text ? strtoul(text + strlen(" attr"), &end, 10) : 0;
    operation->channel = end ? strcspn("xyzw", (char[]){end[1], '\0'}) : 0;
}

static AluSource bind_float(Binder *b, unsigned index)
{
    const AsmOperand *operand = bind_operand(b, index);
    AluSource source = bind_source(b, operand, ALU_F32);
    source.clear = operand->absolute;
    source.flip = operand->negated;
    source.shift = operand->half == HALF_HIGH ? 16 : 0;
    return source;
}

// result, weight, attribute, [start]
static void bind_from_attribute(Binder *b, Interpolation *operation, bool is_second,
                                bool has_halves)
{
    operation->in[1] = bind_float(b, 1);
    operation->terms[0] = is_second ? PLANE_P20 : PLANE_P10;
    if (b->statement->operand_count > 3 || is_second)
        operation->in[2] = bind_float(b, has_halves ? 3 : 0);
    else
        operation->terms[2] = PLANE_P0;
    operation->in[0].shift = operation->in[2].shift = statement_take(b->statement, "high") ? 16 : 0;
}

// result, parameters, weight, parameters or start
static void bind_from_quad(Binder *b, Interpolation *operation, bool is_second)
{
    unsigned highs = statement_take_bits(b->statement, "op_sel", 0);
    for (unsigned i = 0; i < MAX_ALU_SOURCES; i++) {
        operation->in[i] = bind_float(b, 1 + i);
        operation->in[i].shift |= 16 * (highs >> i & 1);
    }
    operation->out.shift |= 16 * (highs >> MAX_ALU_SOURCES & 1);
    operation->quad_lanes[0] = is_second ? 2 : 1;
    operation->quad_lanes[2] = is_second ? NOT_USED : 0;
}

static Execute *bind_interpolation(Binder *b, Interpolation *operation)
{
    const char *name = b->statement->mnemonic;
    bool is_second = strstr(name, "_p2_"), has_halves = strstr(name, "_f16");
    if (b->code->generation >= 11)
        bind_from_quad(b, operation, is_second);
    else
        bind_from_attribute(b, operation, is_second, has_halves);
    operation->in[0].widens = has_halves;
    operation->in[2].widens = has_halves && !is_second;
    operation->out.narrows = has_halves && is_second;
    operation->clamps = statement_take(b->statement, "clamp");
    operation->scale = statement_take(b->statement, "div")
                           ? -1
                           : (int8_t)(statement_take_number(b->statement, "mul") / 2);
    return run_interpolation;
}

static bool export_piece(MachineWave *wave, const Instruction *instruction, unsigned lane,
                         ExportPart part, unsigned index, uint32_t bits)
{
    unsigned size = part == EXPORT_CHANNELS && instruction->export.is_compressed ? 2 : 4;
    AccessRange range = {{REGION_GLOBAL, instruction->export.addresses[part]},
                         (wave->wave.place.first_item + lane) * EXPORT_ITEM_BYTES +
                             (uint64_t)index * size,
                         size,
                         .kind = ACCESS_WRITE};
    return machine_store(wave, instruction, lane, &range, integer_type(8 * size), bits);
}

static const Instruction *run_export(MachineWave *wave, const Instruction *instruction)
{
    const Export *export = &instruction->export;
    bool goes_on = true;
    FOR_EACH_LANE (lane, wave->wave.exec) {
        for (unsigned i = 0; goes_on && i < G_N_ELEMENTS(export->vectors); i++)
            if (export->vectors[i] != NO_VECTOR)
                goes_on = export_piece(wave, instruction, lane, EXPORT_CHANNELS, i,
                                       wave->vectors[export->vectors[i]].lanes[lane] >>
                                           (export->is_compressed ? i % 2 * 16 : 0));
        goes_on =
            goes_on && export_piece(wave, instruction, lane, EXPORT_CONTROL, 0, export->flags) &&
            (!export->has_row ||
             export_piece(wave, instruction, lane, EXPORT_CONTROL, 1, wave->scalars[SGPR_M0]));
    }
    return goes_on ? instruction->next : NULL;
}

static const Instruction *run_stray_export(MachineWave *wave, const Instruction *instruction)
{
    return machine_fault(wave, instruction, NO_LANE, FAULT_UNDEFINED_BEHAVIOUR,
                         "an export to a target that the IR does not name");
}

// Its fields are simpler to read than its text.
static Execute *bind_export(Binder *b)
{
    uint32_t fields = b->encoding->words[0], sources = b->encoding->words[1];
    unsigned target = fields >> 4 & 63, enabled = target == EXPORT_NULL ? 0 : fields & 15;
    bool is_older = b->code->generation < 11;
    b->statement->modifier_count = 0;
    if (!enabled)
        return run_nothing;
    Export *export = &b->instruction->export;
    *export = (Export){.is_compressed = is_older && fields >> 10 & 1,
                       .has_row = !is_older && fields >> 13 & 1,
                       .flags = (fields >> 11 & 1 ? EXPORT_DONE : 0) |
                                (is_older && fields >> 12 & 1 ? EXPORT_VALID_MASK : 0)};
    for (unsigned i = 0; i < G_N_ELEMENTS(export->vectors); i++)
        export->vectors[i] = bind_vector(
            b,
            &(AsmOperand){enabled >> i & 1 ? OPERAND_VGPR : OPERAND_OFF,
                          .first = sources >> 8 * (i >> export->is_compressed) & 255, .count = 1},
            1);
    bind_require(b, b->code->knows_exports);
    for (ExportPart part = EXPORT_CHANNELS; part <= EXPORT_CONTROL; part++) {
        const Variable *variable = export_variable(&b->code->executable, target, part);
        if (!variable)
            return run_stray_export;
        export->addresses[part] = variable->image.base;
    }
    return run_export;
}

// The counters that these wait on are not modelled.
Execute *bind_graphics(Binder *b)
{
    if (bind_is(b, "exp export"))
        return bind_export(b);
    bool loads = bind_is(b, "v_interp_mov_f32 lds_param_load ds_param_load");
    if (!loads && !bind_is(b, "v_interp_p1_f32 v_interp_p2_f32 v_interp_p1ll_f16 v_interp_p1lv_f16 "
                              "v_interp_p2_f16 v_interp_p2_legacy_f16 "
                              "v_interp_p10_f32 v_interp_p10_f16_f32 v_interp_p2_f16_f32"))
        return NULL;
    statement_take_any(b->statement, "wait_exp wait_vdst wait_va_vdst wait_vm_vsrc");
    Interpolation *operation = &b->instruction->interpolation;
    *operation = (Interpolation){.terms = {NOT_USED, NOT_USED, NOT_USED},
                                 .quad_lanes = {NOT_USED, NOT_USED, NOT_USED},
                                 .out = {.vector = bind_vector(b, bind_operand(b, 0), 1),
                                         .shift = bind_operand(b, 0)->half == HALF_HIGH ? 16 : 0}};
    bind_attribute(b, operation);
    if (bind_is(b, "v_interp_mov_f32"))
        operation->terms[0] = strstr(b->encoding->text, " p10,")   ? PLANE_P10
                              : strstr(b->encoding->text, " p20,") ? PLANE_P20
                                                                   : PLANE_P0;
    return loads ? run_parameter_load : bind_interpolation(b, operation);
}
