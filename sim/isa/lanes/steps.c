// The steps around a lane function: DPP, fields, modifiers, MODE and indexed registers.
#include "sim/isa/lanes/lane_types.h"
#include "sim/value/routes.h"

#include <fenv.h>

// One operand or result of up to 64 bits, outside the registers.
typedef struct {
    VectorRegister words[2];
} LaneValues;

// One step on its way.
typedef struct {
    MachineWave *wave;
    const AluOperation *operation;
    const AluStep *step;
    Mask lanes; // that are written
    LaneValues result;
    Mask mask;
} StepRun;

typedef enum { KEEPS_OPERANDS = 1, KEEPS_RESULTS = 2 } DenormalBit;

static uint32_t *last_word(LaneValues *values, AluType type)
{
    return values->words[alu_width(type) == 64].lanes;
}

// Out of range, a source is v0 and a destination is NO_VECTOR.
static unsigned indexed_register(const StepRun *run, unsigned first, unsigned words,
                                 unsigned operand)
{
    const MachineWave *wave = run->wave;
    uint32_t m0 = wave->scalars[SGPR_M0];
    uint64_t index = run->operation->indexed & operand                                ? m0
                     : wave->mode >> MODE_INDEXES_REGISTERS & 1 && m0 >> 12 & operand ? m0 & 0xff
                                                                                      : 0;
    if (!index || first + index + words <= wave->code->descriptor.vector_count)
        return first + index;
    return operand == INDEXES_DESTINATION ? NO_VECTOR : 0;
}

static void read_source(const StepRun *run, unsigned index, LaneValues *values)
{
    const AluSource *source = &run->step->in[index];
    if (source->vector != NO_VECTOR) {
        const VectorRegister *first = &run->wave->vectors[indexed_register(
            run, source->vector, source->words, INDEXES_SOURCE << index)];
        for (unsigned word = 0; word < source->words; word++)
            values->words[word] = first[word];
        return;
    }
    uint64_t value = scalar_read(run->wave, source->scalar);
    for (unsigned word = 0; word < source->words; word++)
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            values->words[word].lanes[lane] = value >> 32 * word;
}

// Lanes that DPP leaves out are not written.
static void permute(StepRun *run, LaneValues *values)
{
    const DppControl *dpp = &run->operation->dpp;
    const Wave *wave = &run->wave->wave;
    const LaneValues old = *values;
    FOR_EACH_LANE (lane, run->lanes) {
        unsigned source = dpp->kind == DPP_EIGHT ? route_dpp8(lane, dpp->control)
                                                 : route_dpp(lane, dpp->control, wave->size);
        bool is_there =
            source != NO_LANE && (dpp->fetches_inactive || has_lane(wave->exec, source));
        if (!has_lane(dpp->row_mask, lane >> 4) || !has_lane(dpp->bank_mask, lane >> 2 & 3) ||
            !(is_there || dpp->gives_zero))
            run->lanes &= ~lane_bit(lane);
        for (unsigned word = 0; word < run->step->in[0].words; word++)
            values->words[word].lanes[lane] = is_there ? old.words[word].lanes[source] : 0;
    }
}

static void take_field(const AluSource *source, uint32_t *lanes)
{
    unsigned up = 32 - source->width - source->shift, down = 32 - source->width;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        uint32_t word = lanes[lane];
        lanes[lane] = source->is_pair
                          ? (word >> source->shift & 0xffff) | word >> source->pair_shift << 16
                      : source->extends_sign ? (uint32_t)((int32_t)(word << up) >> down)
                                             : word << up >> down;
    }
}

static bool flushes(const StepRun *run, AluType type, DenormalBit bit)
{
    unsigned traits = run->step->row->traits,
             field = type == ALU_F32 ? MODE_DENORMAL_SINGLE : MODE_DENORMAL_OTHERS;
    return (type == ALU_F16 || type == ALU_F32 || type == ALU_F64) &&
           !(traits & ALU_NEVER_FLUSHES) &&
           (traits & ALU_ALWAYS_FLUSHES || !(run->wave->mode >> field & bit));
}

static void flush(LaneValues *values, AluType type)
{
    uint32_t exponent = type == ALU_F16 ? 0x7c00 : type == ALU_F32 ? 0x7f800000 : 0x7ff00000;
    uint32_t sign = type == ALU_F16 ? 0x8000 : 0x80000000, *last = last_word(values, type);
    for (unsigned lane = 0; type == ALU_F64 && lane < MAX_LANES; lane++)
        values->words[0].lanes[lane] &= last[lane] & exponent ? UINT32_MAX : 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        last[lane] &= last[lane] & exponent ? UINT32_MAX : sign;
}

static void prepare_source(StepRun *run, unsigned index, LaneValues *values)
{
    const AluSource *source = &run->step->in[index];
    AluType type = run->step->row->in[index];
    uint32_t *first = values->words[0].lanes, *last = last_word(values, type);
    read_source(run, index, values);
    if (!index && run->operation->dpp.kind)
        permute(run, values);
    if (source->width < 32 || source->is_pair)
        take_field(source, first);
    FOR_EACH_LANE (lane, source->widens ? run->lanes : 0)
        first[lane] = encode_bits(decode_bits(first[lane], ALU_F16), ALU_F32);
    for (unsigned lane = 0; (source->clear | source->flip) && lane < MAX_LANES; lane++)
        last[lane] = (last[lane] & ~source->clear) ^ source->flip;
    if (flushes(run, type, KEEPS_OPERANDS))
        flush(values, type);
}

// Halves are computed as doubles, and two roundings in one direction are as good as one.
static int host_rounding(const StepRun *run)
{
    static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const AluRow *row = run->step->row;
    if (!is_float(alu_scalar_type(row->out)) || row->traits & ALU_APPROXIMATE)
        return FE_TONEAREST;
    return directions[run->wave->mode >>
                          (row->out == ALU_F32 ? MODE_ROUND_SINGLE : MODE_ROUND_OTHERS) &
                      3];
}

static void call_function(StepRun *run, const LaneValues *sources)
{
    const AluStep *step = run->step;
    MachineWave *wave = run->wave;
    LaneWork work = {{sources[0].words->lanes, sources[1].words->lanes, sources[2].words->lanes},
                     {HALF_WAVE, HALF_WAVE, HALF_WAVE},
                     run->result.words->lanes,
                     run->lanes,
                     scalar_read(wave, step->mask_in),
                     0,
                     step->parameter,
                     wave->mode,
                     wave->code->gfx,
                     step->row,
                     step->shared};
    int rounding = host_rounding(run);
    if (rounding != FE_TONEAREST)
        fesetround(rounding);
    step->function(&work);
    if (rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    run->mask = work.mask_out;
}

// The neighbour that a perturbed run takes, which a GPU may give too. It is exact at powers of two.
static uint64_t approximate(const StepRun *run, uint64_t bits, ScalarType type)
{
    Perturbation perturbation = wave_perturbation(&run->wave->wave, bits);
    uint64_t fraction = bits & low_bits(float_fraction_bits(type));
    if (!fraction || fraction == low_bits(float_fraction_bits(type)) ||
        float_class(bits, type) & (CLASS_NAN | CLASS_SUBNORMAL))
        return bits;
    return bits + (perturbation.is_wide && perturbation.key & 1 ? -perturbation.direction
                                                                : perturbation.direction);
}

// omod works only where results are flushed, outside IEEE mode. It also turns -0 into 0.
static uint64_t modify_result(const StepRun *run, uint64_t bits, AluType type)
{
    const MachineWave *wave = run->wave;
    unsigned generation = wave->code->generation;
    bool scales =
        run->step->scale && !(wave->mode >> MODE_IEEE & 1) && flushes(run, type, KEEPS_RESULTS);
    double value = decode_bits(bits, type);
    if (isnan(value))
        return run->step->clamps && (generation >= 12 || wave->mode >> MODE_DX10_CLAMP & 1) ? 0
                                                                                            : bits;
    value = scales ? ldexp(value, run->step->scale) + 0.0 : value;
    return encode_bits(run->step->clamps ? CLAMP(value, 0, 1) + 0.0 : value, type);
}

static void finish_floats(StepRun *run, AluType type)
{
    const AluStep *step = run->step;
    Wave *wave = &run->wave->wave;
    bool is_approximate = step->row->traits & ALU_APPROXIMATE;
    bool is_perturbed = is_approximate && wave->worker->options.perturbation.direction;
    if (is_approximate)
        wave->worker->outcome->has_approximated = true;
    uint32_t *lanes = run->result.words->lanes;
    FOR_EACH_LANE (
        lane, is_perturbed || step->clamps || step->scale || step->out.narrows ? run->lanes : 0) {
        uint64_t bits = load_bits(lanes + lane, type);
        if (is_perturbed)
            bits = approximate(run, bits, alu_scalar_type(type));
        if (step->clamps || step->scale)
            bits = modify_result(run, bits, type);
        if (step->out.narrows)
            bits = OF_KIT(encode_half)(decode_bits(bits, type), run->wave->mode);
        store_words(lanes + lane, bits, UINT32_MAX);
    }
    if (flushes(run, step->out.narrows ? ALU_F16 : type, KEEPS_RESULTS))
        flush(&run->result, step->out.narrows ? ALU_F16 : type);
}

static void compute(StepRun *run)
{
    const AluStep *step = run->step;
    LaneValues sources[MAX_ALU_SOURCES];
    bool is_scalar = step->out.vector == NO_VECTOR;
    run->lanes = is_scalar ? 1 : run->wave->wave.exec;
    for (unsigned i = 0; i < step->source_count; i++)
        prepare_source(run, i, &sources[i]);
    call_function(run, sources);
    if (is_float(alu_scalar_type(step->row->out)))
        finish_floats(run, step->row->out);
}

static void place_field(const AluDestination *out, uint32_t *lanes, const uint32_t *old)
{
    unsigned up = 32 - out->width;
    uint32_t kept = out->rest == REST_KEPT ? ~(UINT32_MAX >> up << out->shift) : 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        uint32_t top = lanes[lane] << up;
        uint32_t field = out->rest == REST_SIGN ? (uint32_t)((int32_t)top >> up) : top >> up;
        lanes[lane] = field << out->shift | (old[lane] & kept);
    }
}

static void commit(StepRun *run)
{
    const AluStep *step = run->step;
    const AluDestination *out = &step->out;
    MachineWave *wave = run->wave;
    uint32_t *result = run->result.words->lanes;
    unsigned first = out->vector == NO_VECTOR
                         ? NO_VECTOR
                         : indexed_register(run, out->vector, out->words, INDEXES_DESTINATION);
    if (out->vector == NO_VECTOR)
        scalar_write(wave, out->scalar, *result);
    if (first != NO_VECTOR && out->width < 32)
        place_field(out, result, wave->vectors[first].lanes);
    for (unsigned word = 0; first != NO_VECTOR && word < out->words; word++)
        copy_lanes(&wave->vectors[first + word], &run->result.words[word], run->lanes);
    if (step->has_mask_out)
        scalar_write(wave, step->mask_out, run->mask);
    if (step->writes_exec)
        mask_write(wave, SGPR_EXEC, run->mask);
}

// Both steps read their sources before either writes.
const Instruction *OF_KIT(run_any)(MachineWave *wave, const Instruction *instruction)
{
    const AluOperation *operation = &instruction->alu;
    StepRun runs[2];
    for (unsigned i = 0; i < operation->step_count; i++) {
        runs[i].wave = wave;
        runs[i].operation = operation;
        runs[i].step = &operation->steps[i];
        compute(&runs[i]);
    }
    for (unsigned i = 0; i < operation->step_count; i++)
        commit(&runs[i]);
    return instruction->next;
}
