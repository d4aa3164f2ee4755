#include "analysis/promises/provenance.h"

#include "ir/attributes.h"
#include "ir/phi.h"

typedef struct {
    Origin parent; // what the caller passed
    uint64_t activation;
    const IrValue *value;
} Root;

struct Provenance {
    GPtrArray *stacks[GPU_MAX_WORKGROUP_SIZE / 32]; // by wave: Activation, by depth
    GArray *roots;
    GHashTable *stored; // by access_key: the origins of the pointers in memory
    uint64_t activations;
    bool has_lost_track;      // a pointer has been turned into plain bits
    Origin loaded[MAX_LANES]; // by the load that is running
};

static void activation_free(void *pointer)
{
    Activation *activation = pointer;
    if (!activation)
        return;
    g_free(activation->origins);
    g_free(activation->truths);
    g_free(activation->arguments);
    g_free(activation);
}

Provenance *provenance_new(void)
{
    Provenance *provenance = g_new(Provenance, 1);
    *provenance = (Provenance){.roots = g_array_new(false, false, sizeof(Root)),
                               .stored = g_hash_table_new(NULL, NULL)};
    return provenance;
}

void provenance_free(Provenance *provenance)
{
    for (size_t i = 0; i < G_N_ELEMENTS(provenance->stacks); i++)
        g_clear_pointer(&provenance->stacks[i], g_ptr_array_unref);
    g_array_unref(provenance->roots);
    g_hash_table_unref(provenance->stored);
    g_free(provenance);
}

static Activation *activation_at(const Provenance *provenance, const Wave *wave, unsigned depth)
{
    return provenance->stacks[wave->place.wave]->pdata[depth];
}

const Activation *provenance_activation(const Provenance *provenance, const Wave *wave,
                                        unsigned depth)
{
    return activation_at(provenance, wave, depth);
}

// A value is written before it is read, so the arrays of an earlier call serve again.
static void watch_block(void *context, const Wave *wave, Site start)
{
    Provenance *provenance = context;
    const IrFunction *function = site_ir_value(start)->function;
    if (site_ir_value(start)->block->index != 0)
        return;
    GPtrArray **stack = &provenance->stacks[wave->place.wave];
    *stack = *stack ? *stack : g_ptr_array_new_with_free_func(activation_free);
    g_ptr_array_set_size(*stack, (int)MAX((*stack)->len, wave->depth + 1));
    Activation **activation = (Activation **)&(*stack)->pdata[wave->depth];
    if (!*activation || (*activation)->function != function) {
        activation_free(*activation);
        *activation = g_memdup2(
            &(Activation){function,
                          .origins = g_malloc0_n(function->value_count, sizeof(Origin[MAX_LANES])),
                          .truths = g_new0(Mask, function->value_count),
                          .arguments = g_new0(Address, function->argument_count)},
            sizeof(Activation));
    }
    (*activation)->number = ++provenance->activations;
}

// The origins of a value in all lanes. `room` holds those of a constant.
static const Origin *origins_of(const Activation *activation, LLVMValueRef value,
                                Origin room[MAX_LANES])
{
    const IrValue *own = ir_function_value(activation->function, value);
    if (own)
        return activation->origins[own->index];
    Origin origin = LLVMIsUndef(value) && !LLVMIsPoison(value) ? ORIGIN_UNDEF : ORIGIN_NONE;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        room[lane] = origin;
    return room;
}

static void copy_origins(Origin *to, const Activation *from, LLVMValueRef value, Mask lanes)
{
    Origin room[MAX_LANES];
    const Origin *origins = origins_of(from, value, room);
    FOR_EACH_LANE (lane, lanes)
        to[lane] = origins[lane];
}

static void fill_origins(Origin *to, Origin origin, Mask lanes)
{
    FOR_EACH_LANE (lane, lanes)
        to[lane] = origin;
}

// The phis of a block take their values at once.
static void watch_edge(void *context, const Wave *wave, Site branch, Site target, Mask lanes)
{
    Activation *activation = activation_at(context, wave, wave->depth);
    const IrBlock *from = site_ir_value(branch)->block, *to = site_ir_value(target)->block;
    g_autofree Origin *incoming = g_new(Origin, (size_t)to->phi_count * MAX_LANES);
    for (size_t i = 0; i < to->phi_count; i++)
        copy_origins(incoming + i * MAX_LANES, activation,
                     ir_phi_incoming(&to->instructions[i], from), lanes);
    for (size_t i = 0; i < to->phi_count; i++)
        FOR_EACH_LANE (lane, lanes)
            activation->origins[to->instructions[i].index][lane] = incoming[i * MAX_LANES + lane];
    wave_count_overhead_steps(wave, (uint64_t)to->phi_count * 2);
}

// `origins` hold the parents, and get the roots.
static void add_roots(Provenance *provenance, const Activation *activation, const IrValue *value,
                      Origin *origins, Mask lanes)
{
    while (lanes) {
        Root root = {origins[first_lane(lanes)], activation->number, value};
        FOR_EACH_LANE (lane, lanes) {
            if (origins[lane] == root.parent) {
                origins[lane] = FIRST_ROOT_ORIGIN + provenance->roots->len;
                lanes &= ~lane_bit(lane);
            }
        }
        g_array_append_val(provenance->roots, root);
    }
}

static bool is_pointer(const IrValue *value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value->llvm)) == LLVMPointerTypeKind;
}

static void follow_argument(Provenance *provenance, const Sample *sample, Activation *activation)
{
    const IrValue *argument = site_ir_value(sample->site);
    const Wave *wave = sample->wave;
    Origin *origins = activation->origins[argument->index];
    if (wave->depth && !ir_argument_attribute(argument, "byval"))
        copy_origins(origins, activation_at(provenance, wave, wave->depth - 1),
                     LLVMGetOperand(site_ir_value(wave_caller(wave, 0))->llvm, argument->index),
                     sample->exec);
    else
        fill_origins(origins, ORIGIN_NONE, sample->exec);
    if (!is_pointer(argument))
        return;
    activation->arguments[argument->index] = address_of(
        sample_lane(sample, 0, first_lane(sample->exec)).bits, sample_type(sample, 0).space);
    add_roots(provenance, activation, argument, origins, sample->exec);
}

static void follow_select(const Sample *sample, Activation *activation, const IrValue *select)
{
    const IrValue *condition = ir_function_value(select->function, LLVMGetOperand(select->llvm, 0));
    Origin *origins = activation->origins[select->index];
    if (!condition || LLVMGetTypeKind(LLVMTypeOf(condition->llvm)) != LLVMIntegerTypeKind) {
        fill_origins(origins, ORIGIN_UNKNOWN, sample->exec);
        return;
    }
    Mask truth = activation->truths[condition->index];
    copy_origins(origins, activation, LLVMGetOperand(select->llvm, 1), sample->exec & truth);
    copy_origins(origins, activation, LLVMGetOperand(select->llvm, 2), sample->exec & ~truth);
}

static void follow_return(const Provenance *provenance, const Sample *sample,
                          const Activation *activation, const IrValue *ret)
{
    const Wave *wave = sample->wave;
    if (wave->depth && LLVMGetNumOperands(ret->llvm))
        copy_origins(activation_at(provenance, wave, wave->depth - 1)
                         ->origins[site_ir_value(wave_caller(wave, 0))->index],
                     activation, LLVMGetOperand(ret->llvm, 0), sample->exec);
}

static bool holds_pointer(const Sample *sample)
{
    for (uint32_t i = 0; i < sample->element_count; i++)
        if (sample_type(sample, i).kind == KIND_POINTER)
            return true;
    return false;
}

static void follow_instruction(Provenance *provenance, const Sample *sample, Activation *activation,
                               const IrValue *value)
{
    Origin *origins = activation->origins[value->index];
    switch (value->opcode) {
    case LLVMPHI: return;
    case LLVMSelect: follow_select(sample, activation, value); return;
    case LLVMRet: follow_return(provenance, sample, activation, value); return;
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
    case LLVMBitCast:
        copy_origins(origins, activation, LLVMGetOperand(value->llvm, 0), sample->exec);
        return;
    case LLVMAlloca:
        fill_origins(origins, ORIGIN_NONE, sample->exec);
        add_roots(provenance, activation, value, origins, sample->exec);
        return;
    case LLVMLoad:
        FOR_EACH_LANE (lane, sample->exec)
            origins[lane] = provenance->loaded[lane];
        memset(provenance->loaded, 0, sizeof provenance->loaded);
        return;
    default:
        provenance->has_lost_track |= value->opcode == LLVMPtrToInt;
        if (value->opcode == LLVMCall &&
            ir_module_function(value->function->module, ir_callee(value->llvm)))
            return;
        if (value->opcode == LLVMCall || holds_pointer(sample))
            fill_origins(origins, ORIGIN_UNKNOWN, sample->exec);
    }
}

static void watch_value(void *context, const Sample *sample)
{
    const IrValue *value = site_ir_value(sample->site);
    Activation *activation = activation_at(context, sample->wave, sample->wave->depth);
    wave_count_overhead_steps(sample->wave, 2);
    if (sample->element_count == 1 && sample_type(sample, 0).width == 1) {
        Mask *truth = &activation->truths[value->index];
        *truth = (*truth & ~sample->exec) |
                 (register_at(sample->frame, sample->elements[0])->truth & sample->exec);
    }
    if (value->block)
        follow_instruction(context, sample, activation, value);
    else
        follow_argument(context, sample, activation);
}

uint64_t access_key(const Wave *wave, const Access *access, uint64_t offset)
{
    const Object *object = access->object;
    uint64_t owner = object->region == REGION_PRIVATE ? wave->place.first_item + access->lane
                                                      : wave->place.workgroup_index;
    return object->region == REGION_GLOBAL
               ? object->base + offset
               : stir(stir(object->region, owner), object->base + offset);
}

static bool reads_unwritten(const Access *access)
{
    const Object *object = access->object;
    for (unsigned i = 0; object_has_marks(object) && i < access->size; i++)
        if (object->marks[object_index(object, access->offset + i, access->lane)] & MARK_UNWRITTEN)
            return true;
    return false;
}

static void follow_read(Provenance *provenance, const IrValue *instruction, const Access *access,
                        Origin stored)
{
    bool is_scalar_pointer = instruction->opcode == LLVMLoad && is_pointer(instruction);
    provenance->has_lost_track |= stored != ORIGIN_NONE && !is_scalar_pointer;
    if (instruction->opcode != LLVMLoad)
        return;
    Origin *loaded = &provenance->loaded[access->lane];
    if (reads_unwritten(access))
        *loaded = ORIGIN_UNDEF;
    else if (access->type.kind == KIND_POINTER && *loaded != ORIGIN_UNDEF)
        *loaded = !is_scalar_pointer || (stored == ORIGIN_NONE && provenance->has_lost_track)
                      ? ORIGIN_UNKNOWN
                      : stored;
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    Provenance *provenance = context;
    const IrValue *instruction = site_ir_value(access->site);
    void *key = GSIZE_TO_POINTER(access_key(wave, access, access->offset));
    if (access->kind & ACCESS_READ)
        follow_read(provenance, instruction, access,
                    GPOINTER_TO_UINT(g_hash_table_lookup(provenance->stored, key)));
    if (!(access->kind & ACCESS_WRITE))
        return;
    Origin origin = access->type.kind != KIND_POINTER ? ORIGIN_NONE
                    : instruction->opcode == LLVMStore
                        ? provenance_of_value(provenance, wave,
                                              LLVMGetOperand(instruction->llvm, 0), access->lane)
                        : ORIGIN_UNKNOWN;
    if (origin == ORIGIN_NONE)
        g_hash_table_remove(provenance->stored, key);
    else
        g_hash_table_insert(provenance->stored, key, GUINT_TO_POINTER(origin));
}

Observer provenance_observer(Provenance *provenance)
{
    return (Observer){provenance, .value = watch_value, .block = watch_block, .edge = watch_edge,
                      .access = watch_access};
}

Origin provenance_of_value(const Provenance *provenance, const Wave *wave, LLVMValueRef value,
                           unsigned lane)
{
    Origin room[MAX_LANES];
    return origins_of(activation_at(provenance, wave, wave->depth), value, room)[lane];
}

LLVMValueRef access_pointer(const Access *access)
{
    const IrValue *instruction = site_ir_value(access->site);
    switch (instruction->opcode) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(instruction->llvm, 0);
    case LLVMStore: return LLVMGetOperand(instruction->llvm, 1);
    default:
        return LLVMIsAMemIntrinsic(instruction->llvm)
                   ? LLVMGetOperand(instruction->llvm, access->kind == ACCESS_READ)
                   : NULL;
    }
}

Origin provenance_of_access(const Provenance *provenance, const Wave *wave, const Access *access)
{
    LLVMValueRef pointer = access_pointer(access);
    return pointer ? provenance_of_value(provenance, wave, pointer, access->lane) : ORIGIN_UNKNOWN;
}

PointerBase provenance_base(const Provenance *provenance, Origin origin,
                            const Activation *activation)
{
    while (origin >= FIRST_ROOT_ORIGIN) {
        const Root *root = &g_array_index(provenance->roots, Root, origin - FIRST_ROOT_ORIGIN);
        if (root->activation == activation->number)
            return (PointerBase){true, root->value};
        origin = root->parent;
    }
    return (PointerBase){origin == ORIGIN_NONE};
}
