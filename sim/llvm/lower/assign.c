// Gives virtual registers their places in the frame. One that lives within a block hands its place
// on when it dies, which keeps the frame in the cache.
#include "sim/llvm/lower/builder.h"

enum { UNPLACED = UINT32_MAX, MAX_FRAME_BYTES = 1 << 28, SIZE_CLASSES = 17 };

typedef struct {
    uint32_t offset;
    uint32_t last_use;  // the op's index
    uint32_t next_free; // once it has died: as in free_places, for the one that died before
    bool leaves_block, leaves_cycle;
} Life;

typedef struct {
    LowerBuilder *b;
    Life *lives;
    uint32_t op_index;
    const IrBlock *block;
    uint32_t free_places[SIZE_CLASSES]; // by lane_bytes: 1 + the register that died last, or 0
    uint64_t frame_bytes;
} Assigner;

typedef void RegisterVisit(Assigner *assigner, Reg *reg);

G_ALWAYS_INLINE static inline void visit_reads(Assigner *assigner, Op *op, RegisterVisit *visit)
{
    for (unsigned i = 0; i < op->operand_count; i++)
        visit(assigner, &op->operands[i]);
    for (uint32_t i = 0; i < op->inputs.count; i++)
        visit(assigner, &op->inputs.regs[i]);
}

G_ALWAYS_INLINE static inline void visit_writes(Assigner *assigner, Op *op, RegisterVisit *visit)
{
    if (op->result.type.width)
        visit(assigner, &op->result);
    for (uint32_t i = 0; i < op->outputs.count; i++)
        visit(assigner, &op->outputs.regs[i]);
}

G_ALWAYS_INLINE static inline void visit_all(Assigner *assigner, Op *op, RegisterVisit *visit)
{
    visit_reads(assigner, op, visit);
    visit_writes(assigner, op, visit);
}

static void note_write(Assigner *assigner, Reg *reg)
{
    assigner->lives[reg->offset].last_use = assigner->op_index;
}

// A lane reads a value from an earlier execution than the latest only outside the value's cycle.
// Parked lanes are the exception: they sit out rounds within it.
static inline void note_read(Assigner *assigner, Reg *reg)
{
    const LowerBuilder *b = assigner->b;
    const IrBlock *home = builder_virtual(b, *reg)->home;
    Life *life = &assigner->lives[reg->offset];
    life->last_use = assigner->op_index;
    if (home == assigner->block)
        return;
    const IrCycle *cycle = home ? b->cycles->innermost[home->index] : NULL;
    life->leaves_block = true;
    life->leaves_cycle |=
        cycle && (b->parks_lanes || !ir_cycle_contains(b->cycles, cycle, assigner->block));
}

static bool is_reusable(const Assigner *assigner, Reg reg)
{
    const VirtualRegister *virtual = builder_virtual(assigner->b, reg);
    return !virtual->is_constant && !virtual->is_shared && !assigner->b->live_tokens &&
           !assigner->lives[reg.offset].leaves_block;
}

static void place(Assigner *assigner, Reg *reg)
{
    Life *life = &assigner->lives[reg->offset];
    if (life->offset != UNPLACED)
        return;
    const VirtualRegister *virtual = builder_virtual(assigner->b, *reg);
    uint32_t *places = &assigner->free_places[lane_bytes(reg->type)];
    if (*places && is_reusable(assigner, *reg)) {
        life->offset = assigner->lives[*places - 1].offset;
        *places = assigner->lives[*places - 1].next_free;
        return;
    }
    Reg placed = {life->offset = assigner->frame_bytes, virtual->type};
    assigner->frame_bytes +=
        register_bytes(reg->type, virtual->is_constant && !virtual->value.marks);
    g_array_append_val(assigner->b->code->registers, placed);
    if (virtual->is_constant)
        g_array_append_vals(assigner->b->code->constants,
                            &(Constant){placed, reg->offset, virtual->value}, 1);
}

static inline void release(Assigner *assigner, Reg *reg)
{
    Life *life = &assigner->lives[reg->offset];
    if (life->last_use != assigner->op_index || !is_reusable(assigner, *reg))
        return;
    uint32_t *places = &assigner->free_places[lane_bytes(reg->type)];
    life->next_free = *places;
    *places = reg->offset + 1;
    life->last_use = UNPLACED; // an op may name it twice
}

static void rename_register(Assigner *assigner, Reg *reg)
{
    reg->offset = assigner->lives[reg->offset].offset;
}

static void decide_keep(const Assigner *assigner, Op *op)
{
    if (op->result.type.width && builder_virtual(assigner->b, op->result)->is_coalesced)
        return;
    bool leaves = op->result.type.width && assigner->lives[op->result.offset].leaves_cycle;
    for (uint32_t i = 0; i < op->outputs.count; i++)
        leaves |= assigner->lives[op->outputs.regs[i].offset].leaves_cycle;
    // Lanes that tokens keep apart run the same ops one group after another.
    if (leaves || assigner->b->live_tokens || (op->keep && assigner->b->parks_lanes))
        op->keep |= KEEP_LEFT;
}

static void assign_op(Assigner *assigner, Op *op)
{
    // Several ops and values may share one list, and it is about to be rewritten.
    op->inputs = op->inputs.count ? builder_concatenate(assigner->b, &op->inputs, 1) : op->inputs;
    op->outputs =
        op->outputs.count ? builder_concatenate(assigner->b, &op->outputs, 1) : op->outputs;
    decide_keep(assigner, op);
    // Results are placed before operands are released, so the two never overlap.
    visit_all(assigner, op, place);
    visit_all(assigner, op, release);
    visit_all(assigner, op, rename_register);
}

void assign_registers(LowerBuilder *b)
{
    Code *code = b->code;
    g_autofree Life *lives = g_new(Life, b->virtuals->len + 1);
    for (guint i = 0; i < b->virtuals->len; i++)
        lives[i] = (Life){.offset = UNPLACED};
    Assigner assigner = {.b = b, .lives = lives};
    code->op_count = b->ops->len;
    code->ops = (Op *)(void *)g_array_free(g_steal_pointer(&b->ops), false);
    for (Op *op = code->ops; op < code->ops + code->op_count; op++) {
        assigner.op_index = op - code->ops;
        assigner.block = op->origin->block;
        visit_writes(&assigner, op, note_write);
        visit_reads(&assigner, op, note_read);
    }
    for (uint32_t i = 0; i < code->parameters.count; i++) {
        place(&assigner, &code->parameters.regs[i]);
        rename_register(&assigner, &code->parameters.regs[i]);
    }
    for (assigner.op_index = 0; assigner.op_index < code->op_count; assigner.op_index++)
        assign_op(&assigner, &code->ops[assigner.op_index]);
    code->frame_bytes = assigner.frame_bytes;
    if (assigner.frame_bytes > MAX_FRAME_BYTES)
        error_fail(&b->error, ERROR_INPUT,
                   "%s: the values of @%s need more than the limit of %d MiB", b->module->path,
                   b->function->name, MAX_FRAME_BYTES >> 20);
}
