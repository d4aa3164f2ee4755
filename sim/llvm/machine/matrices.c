// Matrix instructions. The product is that of all lanes' bits; marks are followed apart from it.
#include "sim/llvm/machine/handlers.h"
#include "sim/value/open_floats.h"

// An operand's elements, laid end to end in each lane.
static void pack(const Wave *wave, const Reg *regs, uint32_t count, LaneWords *words)
{
    for (uint32_t i = 0; i < count; i++) {
        Register *source = wave_register(wave, regs[i]);
        const unsigned width = regs[i].type.width, shift = i * width % 32;
        const size_t lanes = wave->size;
        uint32_t *restrict out = words[i * width / 32];
        const uint32_t *in = (const uint32_t *)source->lanes;
        LaneWords spread[2];
        if (!register_varies(source) || width == 64) {
            for (size_t lane = 0; lane < lanes; lane++)
                for (unsigned word = 0; word < (width + 31) / 32; word++)
                    spread[word][lane] = in[(register_varies(source) ? 2 * lane : 0) + word];
            in = *spread;
        }
        if (!shift)
            memcpy(out, in, width == 64 ? sizeof spread : lanes * sizeof *in);
        for (size_t lane = 0; shift && lane < lanes; lane++)
            out[lane] |= in[lane] << shift;
    }
}

static void unpack(Wave *wave, const Op *op, const LaneWords *words)
{
    for (uint32_t i = 0; i < op->outputs.count; i++) {
        Reg reg = op->outputs.regs[i];
        Register *target = wave_register(wave, reg),
                 *room = must_keep(wave, op) ? ir_wave(wave)->scratch : target;
        const unsigned width = reg.type.width, shift = i * width % 32,
                       mask = (uint32_t)low_bits(width);
        const size_t lanes = wave->size;
        const uint32_t *in = words[i * width / 32];
        uint32_t *restrict out = (uint32_t *)room->lanes;
        for (size_t lane = 0; width < 64 && lane < lanes; lane++)
            out[lane] = in[lane] >> shift & mask;
        for (size_t word = 0; width == 64 && word < 2 * lanes; word++)
            out[word] = in[word % 2 * MAX_LANES + word / 2];
        room->marked = 0;
        room->form = FORM_LANES;
        if (room != target)
            register_copy(target, room, reg.type, wave->exec, true);
    }
}

// LLVM folds none of these calls, so poison only makes a result unknown.
static Marks marks_of(const Wave *wave, Reg reg, unsigned lane)
{
    return poison_as_undef(wave_read(wave, reg, lane).marks);
}

static void add_marks(Wave *wave, Reg reg, unsigned lane, Marks marks)
{
    wave_write(wave, reg, lane, with_marks(wave_read(wave, reg, lane), marks, reg.type.width));
}

// One execution of a matrix instruction.
typedef struct {
    Wave *wave;
    const Op *op;
    const MatrixCall *call;
    const Reg *regs[MATRIX_OPERAND_COUNT];
    MatrixProduct product;
} MatrixRun;

// On gfx11 each 16 lanes hold all of A and of B.
static Mask unequal_copies(const MatrixRun *run, MatrixRole role)
{
    const MatrixForm *form = &run->call->form;
    Mask unequal = 0;
    for (unsigned word = 0;
         form->family == MATRIX_WMMA_GFX11 && word < matrix_words(&form->operands[role]); word++) {
        const uint32_t *words = run->product.in[role][word];
        if (memcmp(words, words + form->size, (form->lanes - form->size) * sizeof *words) == 0)
            continue;
        for (unsigned lane = form->size; lane < form->lanes; lane++)
            unequal |= (Mask)(words[lane] != words[lane % form->size]) << lane;
    }
    return unequal;
}

// The marks that an operand gives each row or column of D, by block.
static void add_source_marks(const MatrixRun *run, MatrixRole role, Marks *lines)
{
    const MatrixForm *form = &run->call->form;
    Marks by_lane[MAX_LANES] = {0};
    for (uint32_t i = 0; i < run->call->counts[role]; i++)
        FOR_EACH_LANE (lane, wave_register(run->wave, run->regs[role][i])->marked & run->wave->exec)
            by_lane[lane] |= marks_of(run->wave, run->regs[role][i], lane);
    FOR_EACH_LANE (lane, role <= MATRIX_B ? unequal_copies(run, role) : 0)
        by_lane[lane] |= MARK_UNDEF;
    FOR_EACH_LANE (lane, run->call->counts[role] ? run->wave->all & ~run->wave->exec : 0)
        by_lane[lane] = MARK_UNDEF | MARK_STALE;
    for (unsigned line = 0; line < form->blocks * form->size; line++)
        FOR_EACH_LANE (lane, matrix_source_lanes(form, role, line / form->size, line % form->size))
            lines[line] |= by_lane[lane];
}

static void follow_marks(const MatrixRun *run)
{
    const MatrixForm *form = &run->call->form;
    Marks rows[MAX_LANES] = {0}, columns[MAX_LANES] = {0};
    add_source_marks(run, MATRIX_A, rows);
    add_source_marks(run, MATRIX_SCALE_A, rows);
    add_source_marks(run, MATRIX_B, columns);
    add_source_marks(run, MATRIX_SCALE_B, columns);
    for (unsigned row = 0; row < form->blocks * form->size; row++) {
        unsigned item = form->output_places[row] / MAX_LANES,
                 first = form->output_places[row] % MAX_LANES;
        FOR_EACH_LANE (lane, run->wave->exec & low_bits(form->size) << first)
            add_marks(run->wave, run->op->outputs.regs[item], lane,
                      rows[row] | columns[row - row % form->size + lane - first] |
                          marks_of(run->wave, run->regs[MATRIX_C][item], lane));
    }
    wave_count_overhead_steps(run->wave, (uint64_t)form->lanes * run->op->outputs.count);
}

// On gfx11 a 16-bit result fills only every other element.
static void mark_unwritten_halves(const MatrixRun *run)
{
    for (uint32_t item = !run->call->form.uses_high_halves; item < run->op->outputs.count;
         item += 2)
        FOR_EACH_LANE (lane, run->wave->exec)
            add_marks(run->wave, run->op->outputs.regs[item], lane,
                      run->call->is_tied ? marks_of(run->wave, run->regs[MATRIX_C][item], lane)
                                         : MARK_UNDEF);
}

static Lane leave_open(const MatrixRun *run, Lane sum, double bound, unsigned place)
{
    ItemKind kind = run->call->form.operands[MATRIX_C].kind;
    if (kind != ITEM_I32)
        return float_leave_sum_open(
            sum, item_float_type(kind), bound,
            wave_perturbation(run->wave, stir(run->op->origin->index, place)));
    if (run->wave->worker->options.mode == MODE_DIAGNOSING)
        wave_note_gap(run->wave, op_site(run->op), MATRIX_SATURATION);
    return with_marks(sum, MARK_UNDEF, 32);
}

static void follow_open_sums(const MatrixRun *run)
{
    const MatrixForm *form = &run->call->form;
    double bounds[MAX_MATRIX_ITEMS * MAX_LANES];
    matrix_bound(&run->product, bounds);
    for (unsigned row = 0; row < form->blocks * form->size; row++) {
        for (unsigned place = form->output_places[row];
             place < form->output_places[row] + form->size; place++) {
            Reg reg = run->op->outputs.regs[place / MAX_LANES];
            unsigned lane = place % MAX_LANES;
            if (bounds[place] != 0 && has_lane(run->wave->exec, lane))
                wave_write(run->wave, reg, lane,
                           leave_open(run, wave_read(run->wave, reg, lane), bounds[place], place));
        }
    }
    wave_count_overhead_steps(run->wave, (uint64_t)form->lanes * run->op->outputs.count);
}

// A pass may find out that both are zero, and then they mean no scaling.
static bool has_zero_scales(const MatrixRun *run)
{
    bool are_zero = run->call->form.is_scaled && run->wave->worker->options.mode == MODE_JUDGING;
    FOR_EACH_LANE (lane, are_zero ? run->wave->exec : 0)
        are_zero &=
            !(run->product.in[MATRIX_SCALE_A][0][lane] | run->product.in[MATRIX_SCALE_B][0][lane]);
    return are_zero;
}

static bool is_unmarked(const Wave *wave, const Op *op)
{
    Mask marked = ~wave->exec;
    for (uint32_t i = 0; i < op->inputs.count; i++)
        marked |= wave_register(wave, op->inputs.regs[i])->marked;
    return !(marked & wave->all);
}

const Op *run_matrix(Wave *wave, const Op *op)
{
    const MatrixCall *call = op->detail;
    const MatrixForm *form = &call->form;
    MatrixRun run = {wave, op, call, .product = {form, .saturates = ir_wave(wave)->saturates}};
    _Alignas(VECTOR_BYTES) LaneWords words[MATRIX_OPERAND_COUNT][MAX_MATRIX_ITEMS],
        result[MAX_MATRIX_ITEMS];
    for (uint32_t role = 0, first = 0; role < MATRIX_OPERAND_COUNT; first += call->counts[role++]) {
        run.regs[role] = op->inputs.regs + first;
        run.product.in[role] = words[role];
        pack(wave, run.regs[role], call->counts[role], words[role]);
    }
    bool has_halves = form->operands[MATRIX_C].width == 16;
    if (has_halves)
        memcpy(result, words[MATRIX_C], matrix_words(&form->operands[MATRIX_C]) * sizeof *result);
    matrix_multiply(&run.product, result);
    unpack(wave, op, result);
    wave_count_overhead_steps(wave, matrix_cost(form));
    if (form->clamps || op->flags & FLAG_TRACK_NONDETERMINISM)
        follow_open_sums(&run);
    if (!is_unmarked(wave, op) || unequal_copies(&run, MATRIX_A) || unequal_copies(&run, MATRIX_B))
        follow_marks(&run);
    if (has_halves && form->family == MATRIX_WMMA_GFX11)
        mark_unwritten_halves(&run);
    FOR_EACH_LANE (lane, has_zero_scales(&run) ? wave->exec : 0)
        for (uint32_t i = 0; i < op->outputs.count; i++)
            add_marks(wave, op->outputs.regs[i], lane, MARK_UNDEF);
    wave_note_write(wave, op_site(op), wave->all);
    return op + 1;
}

// Undefined bits move as the others do. The lanes of a row share all other marks.
static void transpose_marks(Wave *wave, const Op *op)
{
    LaneWords undefined[2] = {0}, moved[2];
    Marks rows[MAX_LANES / 16] = {0};
    for (unsigned word = 0; word < 2; word++) {
        for (unsigned lane = 0; lane < MAX_LANES; lane++) {
            Lane value = wave->exec == wave->all
                             ? wave_read(wave, op->inputs.regs[word], lane)
                             : with_marks(defined_lane(0), MARK_UNDEF | MARK_STALE, 32);
            undefined[word][lane] = value.marks & MARK_POISON ? UINT32_MAX : value.undefined;
            rows[lane / 16] |= value.marks & ~MARK_POISON;
        }
    }
    matrix_transpose(op->immediate, undefined, moved);
    for (unsigned word = 0; word < 2; word++) {
        FOR_EACH_LANE (lane, wave->exec) {
            Lane value = {wave_read(wave, op->outputs.regs[word], lane).bits,
                          .marks = rows[lane / 16]};
            wave_write(wave, op->outputs.regs[word], lane,
                       with_undefined_bits(value, moved[word][lane]));
        }
    }
}

const Op *run_transpose(Wave *wave, const Op *op)
{
    LaneWords loaded[2], moved[2];
    pack(wave, op->inputs.regs, 2, loaded);
    matrix_transpose(op->immediate, loaded, moved);
    unpack(wave, op, moved);
    if (!is_unmarked(wave, op))
        transpose_marks(wave, op);
    return op + 1;
}
