// Finds what an intrinsic means: in the lanewise tables, in the cross-lane tables, or in the table
// here of those that need their own lowering.
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"

#include <llvm-c/DebugInfo.h>

typedef struct Special Special;
struct Special {
    const char *name;
    RegisterList (*lower)(LowerBuilder *b, LLVMValueRef call, const Special *row);
    uint64_t number;
    const char *text;
    Handler *handler;
    OperationId operation;
    RegisterList (*plain)(LowerBuilder *b, LLVMValueRef call); // instead of `lower`
};

static ScalarType result_type(const LowerBuilder *b, LLVMValueRef call)
{
    return scalar_type_of(b->module, LLVMTypeOf(call));
}

// The intrinsic changes nothing that the model has. A result is zero.
static RegisterList nothing(LowerBuilder *b, LLVMValueRef call, G_GNUC_UNUSED const Special *row)
{
    if (!ir_value_has_result(b->origin))
        return (RegisterList){0};
    return builder_single(b, builder_constant(b, result_type(b, call), defined_lane(0)));
}

static RegisterList first_operand(LowerBuilder *b, LLVMValueRef call,
                                  G_GNUC_UNUSED const Special *row)
{
    return builder_operand_registers(b, call, 0);
}

// A whole-wave operand is written in all lanes, even those that have left its loop.
static RegisterList copy_for_active_lanes(LowerBuilder *b, LLVMValueRef call,
                                          G_GNUC_UNUSED const Special *row)
{
    return builder_emit_each(b, run_copy, builder_operand_registers(b, call, 0), 0);
}

// One op of the row's handler, on the first `number` operands.
static RegisterList statement(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    if (involves_wide_type(call) && LLVMIsAMemIntrinsic(call))
        return lower_fat_transfer(b, call);
    if (builder_unmodelled_type(b, call))
        return builder_emit_unmodelled(b, call, true);
    Op op = {.detail = row->text};
    for (unsigned i = 0; i < row->number; i++)
        op.operands[i] = builder_operand(b, call, i);
    builder_emit(b, row->handler, op);
    return (RegisterList){0};
}

// It goes to something outside the model. `number` says that results may rest on what that does.
static RegisterList message(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    builder_emit(b, run_message,
                 (Op){.inputs = builder_argument_registers(b, call),
                      .immediate = row->number,
                      .detail = row->name});
    return (RegisterList){0};
}

// The backend keeps a mask of live lanes only for the function that asks.
static RegisterList whole_quad(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    return b->code->index
               ? builder_emit_gap(b, call, false, "whole-quad mode in a function that is called")
               : first_operand(b, call, row);
}

static RegisterList query(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    return builder_single(b, builder_emit_value(b, row->handler, result_type(b, call),
                                                (Op){.immediate = row->number}));
}

static RegisterList stop(LowerBuilder *b, G_GNUC_UNUSED LLVMValueRef call, const Special *row)
{
    builder_emit_stop(b, row->number, row->text);
    return (RegisterList){0};
}

static RegisterList end_program(LowerBuilder *b, G_GNUC_UNUSED LLVMValueRef call,
                                G_GNUC_UNUSED const Special *row)
{
    builder_emit(b, run_kill, (Op){.operands = {builder_integer(b, 1, false)}});
    return (RegisterList){0};
}

enum { WORKGROUP_BARRIER = -1 };

static RegisterList barrier(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    if (LLVMGetNumArgOperands(call) &&
        LLVMConstIntGetSExtValue(LLVMGetOperand(call, 0)) != WORKGROUP_BARRIER)
        return builder_emit_gap(b, call, true, "a barrier other than the workgroup's");
    builder_emit(b, row->handler, (Op){0});
    return (RegisterList){0};
}

static RegisterList wave_barrier(LowerBuilder *b, G_GNUC_UNUSED LLVMValueRef call,
                                 G_GNUC_UNUSED const Special *row)
{
    emit_fence(b, (MemoryOrder){.scope = SCOPE_WAVE});
    return (RegisterList){0};
}

static RegisterList launch_pointer(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    // An old data layout has 32-bit pointers in this address space.
    if (result_type(b, call).width < 64)
        return builder_emit_unmodelled(b, call, false);
    b->program->executable.reads_launch = true;
    return builder_single(b,
                          builder_constant(b, result_type(b, call),
                                           defined_lane(slot_address(REGION_GLOBAL, row->number))));
}

static RegisterList wavefront_size(LowerBuilder *b, G_GNUC_UNUSED LLVMValueRef call,
                                   G_GNUC_UNUSED const Special *row)
{
    return builder_single(b, builder_integer(b, 32, b->program->target.wave_size));
}

// The pass that lays local memory out numbers the kernels.
static RegisterList kernel_id(LowerBuilder *b, LLVMValueRef call)
{
    const Code *entry = b->program->codes->pdata[0];
    LLVMValueRef node = ir_metadata(entry->function->llvm, "llvm.amdgcn.lds.kernel.id"),
                 number = NULL;
    if (node && LLVMGetMDNodeNumOperands(node) == 1)
        LLVMGetMDNodeOperands(node, &number);
    return number && LLVMIsAConstantInt(number)
               ? builder_single(b, builder_integer(b, 32, literal_bits(number)))
               : builder_emit_gap(b, call, false,
                                  "@llvm.amdgcn.lds.kernel.id outside a kernel that has an id");
}

// The answer is up to the optimizer.
static RegisterList unspecified(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    ScalarType type = result_type(b, call);
    bool unknown_size_is_zero = row->number && !LLVMIsNull(LLVMGetOperand(call, 1));
    Lane answer = {.bits = row->number && !unknown_size_is_zero ? low_bits(type.width) : 0,
                   .marks = b->program->options.track_nondeterminism ? MARK_ADDRESS : 0};
    return builder_single(b, builder_constant(b, type, answer));
}

static RegisterList read_register(LowerBuilder *b, LLVMValueRef call,
                                  G_GNUC_UNUSED const Special *row)
{
    LLVMValueRef node = LLVMGetOperand(call, 0), string = NULL;
    if (LLVMIsAMDNode(node) && LLVMGetMDNodeNumOperands(node) == 1)
        LLVMGetMDNodeOperands(node, &string);
    unsigned length = 0;
    const char *raw = string ? LLVMGetMDString(string, &length) : NULL;
    g_autofree char *name = g_strndup(raw ? raw : "", length);
    bool high = g_str_equal(name, "exec_hi");
    if (!high && !g_str_equal(name, "exec") && !g_str_equal(name, "exec_lo"))
        return builder_emit_unmodelled(b, call, false);
    return query(b, call, &(Special){.number = high ? 32 : 0, .handler = run_read_exec});
}

// A float reduction has its start value first; the vector is always last.
static RegisterList reduce_vector(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    unsigned count = LLVMGetNumArgOperands(call);
    RegisterList parts[] = {builder_operand_registers(b, call, 0),
                            builder_operand_registers(b, call, count - 1)};
    RegisterList terms = builder_concatenate(b, parts, count);
    if (has_opaque_element(terms) || involves_wide_type(call))
        return builder_emit_unmodelled(b, call, false);
    Reg total = terms.regs[0];
    for (uint32_t i = 1; i < terms.count; i++)
        total = builder_emit_operation(
            b, row->operation, total.type,
            (Op){.operands = {total, terms.regs[i]}, .flags = lower_flags(call)});
    return builder_single(b, total);
}

static RegisterList transposed_load(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    return lower_transposed_load(b, call, row->number);
}

static RegisterList set_register(LowerBuilder *b, LLVMValueRef call)
{
    enum { FP16_OVFL_OF_MODE = 23 << 6 | 1 };
    if (LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)) != FP16_OVFL_OF_MODE)
        return builder_emit_gap(b, call, true, "a hardware register other than MODE.FP16_OVFL");
    builder_emit(b, run_set_saturation, (Op){.operands = {builder_operand(b, call, 1)}});
    return (RegisterList){0};
}

static RegisterList update_buffer(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    return lower_buffer_update(b, call, row->operation);
}

#define AMDGCN "llvm.amdgcn."

// The four forms of a buffer intrinsic: with or without an index, and with either type of resource.
// clang-format off
#define BUFFER(name, ...) \
    {AMDGCN "raw.buffer." name, __VA_ARGS__}, {AMDGCN "raw.ptr.buffer." name, __VA_ARGS__}, \
    {AMDGCN "struct.buffer." name, __VA_ARGS__}, {AMDGCN "struct.ptr.buffer." name, __VA_ARGS__}
// clang-format on

static const Special specials[] = {
    {AMDGCN "workitem.id.x", query, 0, .handler = run_work_item_id},
    {AMDGCN "workitem.id.y", query, 1, .handler = run_work_item_id},
    {AMDGCN "workitem.id.z", query, 2, .handler = run_work_item_id},
    {AMDGCN "workgroup.id.x", query, 0, .handler = run_workgroup_id},
    {AMDGCN "workgroup.id.y", query, 1, .handler = run_workgroup_id},
    {AMDGCN "workgroup.id.z", query, 2, .handler = run_workgroup_id},
    {AMDGCN "wave.id", query, .handler = run_wave_id},
    {AMDGCN "lds.kernel.id", .plain = kernel_id},
    {AMDGCN "dispatch.id", nothing},
    {AMDGCN "wavefrontsize", wavefront_size},
    {AMDGCN "dispatch.ptr", launch_pointer, SLOT_DISPATCH_PACKET},
    {AMDGCN "kernarg.segment.ptr", launch_pointer, SLOT_KERNEL_ARGUMENTS},
    {AMDGCN "implicitarg.ptr", launch_pointer, SLOT_HIDDEN_ARGUMENTS},
    {"llvm.read_register", read_register},
    {"llvm.read_volatile_register", read_register},

    {AMDGCN "s.barrier", barrier, 0, .handler = run_barrier},
    {AMDGCN "s.barrier.signal", barrier, 0, .handler = run_signal_barrier},
    {AMDGCN "s.barrier.wait", barrier, 0, .handler = run_wait_at_barrier},
    {AMDGCN "s.setreg", .plain = set_register},
    {AMDGCN "wave.barrier", wave_barrier},
    {AMDGCN "endpgm", end_program},
    {AMDGCN "end.cf", nothing},
    {AMDGCN "strict.wwm", copy_for_active_lanes},
    {AMDGCN "wwm", copy_for_active_lanes},
    {AMDGCN "unreachable", stop, FAULT_UNDEFINED_BEHAVIOUR, "unreachable code is reached"},
    {"llvm.trap", stop, FAULT_TRAP, "the kernel traps"},
    {"llvm.ubsantrap", stop, FAULT_TRAP, "the kernel traps"},
    {"llvm.assume", statement, 1, .handler = run_assume},

    {"llvm.memcpy", statement, 3, "disjoint", run_move_bytes},
    {"llvm.memcpy.inline", statement, 3, "disjoint", run_move_bytes},
    {"llvm.memmove", statement, 3, .handler = run_move_bytes},
    {"llvm.memset", statement, 3, .handler = run_set_bytes},
    {"llvm.memset.inline", statement, 3, .handler = run_set_bytes},
    {"llvm.lifetime.start", statement, 1, .handler = run_forget},
    {"llvm.lifetime.end", statement, 1, .handler = run_forget},
    {"llvm.stacksave", query, .handler = run_stack_save},
    {"llvm.stackrestore", statement, 1, .handler = run_stack_restore},

    {AMDGCN "kill", .plain = lower_kill},
    {AMDGCN "wqm.demote", .plain = lower_kill},
    {AMDGCN "wqm", whole_quad},
    {AMDGCN "softwqm", first_operand},
    {AMDGCN "strict.wqm", copy_for_active_lanes},
    {AMDGCN "live.mask", query, .handler = run_is_live},
    {AMDGCN "ps.live", query, true, .handler = run_is_live},
    {AMDGCN "interp.mov", .plain = lower_parameter_load},
    {AMDGCN "lds.param.load", .plain = lower_parameter_load},
    {AMDGCN "interp.p1", .plain = lower_interpolation},
    {AMDGCN "interp.p2", .plain = lower_interpolation},
    {AMDGCN "interp.p1.f16", .plain = lower_interpolation},
    {AMDGCN "interp.p2.f16", .plain = lower_interpolation},
    {AMDGCN "interp.inreg.p10", .plain = lower_interpolation_in_quad},
    {AMDGCN "interp.inreg.p2", .plain = lower_interpolation_in_quad},
    {AMDGCN "interp.inreg.p10.f16", .plain = lower_interpolation_in_quad},
    {AMDGCN "interp.inreg.p2.f16", .plain = lower_interpolation_in_quad},
    {AMDGCN "exp", .plain = lower_export},
    {AMDGCN "exp.row", .plain = lower_export},
    {AMDGCN "exp.compr", .plain = lower_export},
    {AMDGCN "s.sendmsg", message, true},
    {AMDGCN "s.sendmsghalt", message, true},
    {AMDGCN "s.ttracedata", message},
    {AMDGCN "s.ttracedata.imm", message},
    {"llvm.debugtrap", message},

    {"llvm.masked.load", .plain = lower_masked_access},
    {"llvm.masked.store", .plain = lower_masked_access},
    {"llvm.masked.gather", .plain = lower_masked_access},
    {"llvm.masked.scatter", .plain = lower_masked_access},
    {AMDGCN "make.buffer.rsrc", .plain = lower_make_resource},
    {AMDGCN "s.buffer.load", .plain = lower_buffer_load},
    BUFFER("load", .plain = lower_buffer_load),
    {AMDGCN "raw.atomic.buffer.load", .plain = lower_buffer_load},
    {AMDGCN "raw.ptr.atomic.buffer.load", .plain = lower_buffer_load},
    {AMDGCN "struct.atomic.buffer.load", .plain = lower_buffer_load},
    {AMDGCN "struct.ptr.atomic.buffer.load", .plain = lower_buffer_load},
    BUFFER("load.lds", .plain = lower_load_to_local),
    {AMDGCN "global.load.lds", .plain = lower_load_to_local},
    {AMDGCN "load.to.lds", .plain = lower_load_to_local},
    {AMDGCN "ds.read.tr4.b64", transposed_load, 4},
    {AMDGCN "ds.read.tr8.b64", transposed_load, 8},
    {AMDGCN "ds.read.tr16.b64", transposed_load, 16},
    BUFFER("store", .plain = lower_buffer_store),
    BUFFER("atomic.cmpswap", .plain = lower_buffer_compare_exchange),
    BUFFER("atomic.swap", update_buffer),
    BUFFER("atomic.add", update_buffer, .operation = OP_ADD),
    BUFFER("atomic.and", update_buffer, .operation = OP_AND),
    BUFFER("atomic.cond.sub.u32", update_buffer, .operation = OP_ATOMIC_USUB_COND),
    BUFFER("atomic.dec", update_buffer, .operation = OP_ATOMIC_UDEC_WRAP),
    BUFFER("atomic.fadd", update_buffer, .operation = OP_FADD),
    BUFFER("atomic.fmax", update_buffer, .operation = OP_MAXNUM),
    BUFFER("atomic.fmin", update_buffer, .operation = OP_MINNUM),
    BUFFER("atomic.inc", update_buffer, .operation = OP_ATOMIC_UINC_WRAP),
    BUFFER("atomic.or", update_buffer, .operation = OP_OR),
    BUFFER("atomic.smax", update_buffer, .operation = OP_SMAX),
    BUFFER("atomic.smin", update_buffer, .operation = OP_SMIN),
    BUFFER("atomic.sub", update_buffer, .operation = OP_SUB),
    BUFFER("atomic.sub.clamp.u32", update_buffer, .operation = OP_USUB_SAT),
    BUFFER("atomic.umax", update_buffer, .operation = OP_UMAX),
    BUFFER("atomic.umin", update_buffer, .operation = OP_UMIN),
    BUFFER("atomic.xor", update_buffer, .operation = OP_XOR),

    {"llvm.vector.reduce.add", reduce_vector, .operation = OP_ADD},
    {"llvm.vector.reduce.mul", reduce_vector, .operation = OP_MUL},
    {"llvm.vector.reduce.and", reduce_vector, .operation = OP_AND},
    {"llvm.vector.reduce.or", reduce_vector, .operation = OP_OR},
    {"llvm.vector.reduce.xor", reduce_vector, .operation = OP_XOR},
    {"llvm.vector.reduce.umin", reduce_vector, .operation = OP_UMIN},
    {"llvm.vector.reduce.umax", reduce_vector, .operation = OP_UMAX},
    {"llvm.vector.reduce.smin", reduce_vector, .operation = OP_SMIN},
    {"llvm.vector.reduce.smax", reduce_vector, .operation = OP_SMAX},
    {"llvm.vector.reduce.fadd", reduce_vector, .operation = OP_FADD},
    {"llvm.vector.reduce.fmul", reduce_vector, .operation = OP_FMUL},
    {"llvm.vector.reduce.fmin", reduce_vector, .operation = OP_MINNUM},
    {"llvm.vector.reduce.fmax", reduce_vector, .operation = OP_MAXNUM},
    {"llvm.vector.reduce.fminimum", reduce_vector, .operation = OP_MINIMUM},
    {"llvm.vector.reduce.fmaximum", reduce_vector, .operation = OP_MAXIMUM},

    {"llvm.expect", first_operand},
    {"llvm.expect.with.probability", first_operand},
    {"llvm.arithmetic.fence", first_operand},
    {"llvm.launder.invariant.group", first_operand},
    {"llvm.strip.invariant.group", first_operand},
    {"llvm.annotation", first_operand},
    {"llvm.ptr.annotation", first_operand},
    {"llvm.is.constant", unspecified},
    {"llvm.objectsize", unspecified, true},
    {"llvm.donothing", nothing},
    {"llvm.sideeffect", nothing},
    {"llvm.fake.use", nothing},
    {"llvm.prefetch", nothing},
    {"llvm.var.annotation", nothing},
    {"llvm.invariant.start", nothing},
    {"llvm.invariant.end", nothing},
    {"llvm.experimental.noalias.scope.decl", nothing},
    {"llvm.experimental.convergence.entry", .plain = lower_token},
    {"llvm.experimental.convergence.anchor", .plain = lower_token},
    {"llvm.experimental.convergence.loop", .plain = lower_token},
    {AMDGCN "s.waitcnt", nothing},
    {AMDGCN "s.wait.bvhcnt", nothing},
    {AMDGCN "s.wait.dscnt", nothing},
    {AMDGCN "s.wait.expcnt", nothing},
    {AMDGCN "s.wait.kmcnt", nothing},
    {AMDGCN "s.wait.loadcnt", nothing},
    {AMDGCN "s.wait.samplecnt", nothing},
    {AMDGCN "s.wait.storecnt", nothing},
    {AMDGCN "s.wait.event.export.ready", nothing},
    {AMDGCN "s.prefetch.data", nothing},
    {AMDGCN "s.buffer.prefetch.data", nothing},
    {AMDGCN "flat.prefetch", nothing},
    {AMDGCN "global.prefetch", nothing},
    {AMDGCN "s.setprio.inc.wg", nothing},
    {AMDGCN "s.dcache.inv", nothing},
    {AMDGCN "s.dcache.inv.vol", nothing},
    {AMDGCN "s.dcache.wb", nothing},
    {AMDGCN "s.dcache.wb.vol", nothing},
    {AMDGCN "buffer.wbinvl1", nothing},
    {AMDGCN "buffer.wbinvl1.sc", nothing},
    {AMDGCN "buffer.wbinvl1.vol", nothing},
    {AMDGCN "s.incperflevel", nothing},
    {AMDGCN "s.decperflevel", nothing},
    {AMDGCN "s.sleep.var", nothing},
    {AMDGCN "s.sleep", nothing},
    {AMDGCN "s.nop", nothing},
    {AMDGCN "s.setprio", nothing},
    {AMDGCN "sched.barrier", nothing},
    {AMDGCN "sched.group.barrier", nothing},
    {AMDGCN "iglp.opt", nothing},
};

static LLVMTypeRef as_one_integer(const LowerBuilder *b, LLVMTypeRef type)
{
    return has_members(type) ? LLVMIntTypeInContext(b->module->context,
                                                    LLVMSizeOfTypeInBits(b->module->layout, type))
                             : type;
}

// A fifth operand is always a constant.
static RegisterList lower_packed(LowerBuilder *b, LLVMValueRef call, const Operation *operation)
{
    Op op = {.flags = lower_flags(call)};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        if (i < MAX_LANEWISE_OPERANDS)
            op.operands[i] = builder_reinterpret(b, builder_registers_of(b, operand),
                                                 as_one_integer(b, LLVMTypeOf(operand)))
                                 .regs[0];
        else
            op.immediate = LLVMConstIntGetZExtValue(operand);
    }
    Reg result = builder_emit_row(
        b, operation, scalar_type_of(b->module, as_one_integer(b, LLVMTypeOf(call))), op);
    return builder_reinterpret(b, builder_single(b, result), LLVMTypeOf(call));
}

// The operands are: a is signed, a, b is signed, b, c, clamp.
static RegisterList lower_mixed_dot(LowerBuilder *b, LLVMValueRef call, const Operation *operation)
{
    unsigned options = (LLVMIsNull(LLVMGetOperand(call, 0)) ? 0 : DOT_SIGNED_A) |
                       (LLVMIsNull(LLVMGetOperand(call, 2)) ? 0 : DOT_SIGNED_B) |
                       (LLVMIsNull(LLVMGetOperand(call, 5)) ? 0 : DOT_CLAMPS);
    Op op = {.operands = {builder_operand(b, call, 1), builder_operand(b, call, 3),
                          builder_operand(b, call, 4), builder_integer(b, 32, options)}};
    return builder_single(b, builder_emit_row(b, operation, integer_type(32), op));
}

static RegisterList lower_row(LowerBuilder *b, LLVMValueRef call, const Operation *operation)
{
    unsigned count = LLVMGetNumArgOperands(call);
    bool is_known = LLVMGetIntrinsicID(ir_callee(call));
    if (is_known && operation->traits & (TRAIT_PACKED | TRAIT_SIGNS_APART))
        return (operation->traits & TRAIT_PACKED ? lower_packed : lower_mixed_dot)(b, call,
                                                                                   operation);
    return count > MAX_LANEWISE_OPERANDS ? builder_emit_unmodelled(b, call, false)
                                         : lower_lanewise(b, call, operation, count, 0);
}

// What the tables have for an intrinsic; any may be NULL.
typedef struct {
    const IrIntrinsic *intrinsic;
    const Operation *operation;
    const CrossLaneOp *cross_lane;
} IntrinsicRows;

static void *new_row_cache(G_GNUC_UNUSED const IrModule *module)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

// The tables are long, so a module searches them once for each callee.
static const IntrinsicRows *find_rows(const IrModule *module, const char *name, size_t length)
{
    GHashTable *cache = ir_module_derive(module, "intrinsic rows", new_row_cache,
                                         (GDestroyNotify)g_hash_table_unref);
    IntrinsicRows *rows = g_hash_table_lookup(cache, name);
    if (!rows) {
        rows = g_new(IntrinsicRows, 1);
        *rows = (IntrinsicRows){ir_intrinsic_named(name, length),
                                operation_find(lanewise_tables, name, length),
                                cross_lane_find(name, length)};
        g_hash_table_insert(cache, g_strdup(name), rows);
    }
    return rows;
}

RegisterList lower_intrinsic(LowerBuilder *b, LLVMValueRef call, const char *name, size_t length)
{
    const IntrinsicRows *rows = find_rows(b->module, name, length);
    if (!ir_intrinsic_is_available(rows->intrinsic, b->program->target.gfx))
        return builder_emit_gap(b, call, false,
                                builder_keep_text(b, g_strdup_printf("@%.*s on a GPU that lacks it",
                                                                     (int)length, name)));
    if (rows->operation)
        return lower_row(b, call, rows->operation);
    if (g_str_has_prefix(name, CONSTRAINED) && LLVMGetIntrinsicID(ir_callee(call)))
        return lower_constrained(b, call, name, length);
    if (g_str_has_prefix(name, AMDGCN "mfma.") || g_str_has_prefix(name, AMDGCN "wmma."))
        return lower_matrix(b, call, name, length);
    if (rows->cross_lane)
        return lower_cross_lane(b, call, rows->cross_lane, rows->intrinsic);
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        if (is_named(specials[i].name, name, length))
            return specials[i].plain ? specials[i].plain(b, call)
                                     : specials[i].lower(b, call, &specials[i]);
    return builder_emit_unmodelled(b, call, ir_call_may_write(call));
}

void list_special_intrinsics(GPtrArray *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        g_ptr_array_add(names, (void *)specials[i].name);
}
