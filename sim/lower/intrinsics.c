// Finds what an intrinsic means: in the lanewise tables, in the cross-lane tables, or in the table
// here of those that need their own lowering.
#include "sim/lower/builder.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/position.h"
#include "sim/crosslane/crossing.h"
#include "sim/lanewise/operation.h"

#include <llvm-c/DebugInfo.h>

typedef struct Special Special;
struct Special {
    const char *name;
    RegisterList (*lower)(LowerBuilder *b, LLVMValueRef call, const Special *row);
    uint64_t number;
    const char *text;
    Handler *handler;
    RegisterList (*plain)(LowerBuilder *b, LLVMValueRef call); // instead of `lower`
};

static ScalarType result_type(const LowerBuilder *b, LLVMValueRef call)
{
    return scalar_type_of(b->module, LLVMTypeOf(call));
}

// The intrinsic changes nothing that the model has. A result, such as a token, is zero.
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
    Op op = {.detail = row->text};
    for (unsigned i = 0; i < row->number; i++)
        op.operands[i] = builder_operand(b, call, i);
    builder_emit(b, row->handler, op);
    return (RegisterList){0};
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

static RegisterList launch_pointer(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    b->program->reads_launch = true;
    return builder_single(b,
                          builder_constant(b, result_type(b, call),
                                           defined_lane(slot_address(REGION_GLOBAL, row->number))));
}

static RegisterList wavefront_size(LowerBuilder *b, G_GNUC_UNUSED LLVMValueRef call,
                                   G_GNUC_UNUSED const Special *row)
{
    return builder_single(b, builder_integer(b, 32, b->program->target.wave_size));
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
    return query(b, call,
                 &(Special){.number = high ? ID_EXEC_HIGH : ID_EXEC, .handler = run_identity});
}

// A float reduction has its start value first; the vector is always last.
static RegisterList reduce_vector(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    unsigned count = LLVMGetNumArgOperands(call);
    RegisterList parts[] = {builder_operand_registers(b, call, 0),
                            builder_operand_registers(b, call, count - 1)};
    RegisterList terms = builder_concatenate(b, parts, count);
    if (has_opaque_element(terms))
        return builder_emit_unmodelled(b, call, false);
    Reg total = terms.regs[0];
    for (uint32_t i = 1; i < terms.count; i++)
        total = builder_emit_operation(
            b, row->text, total.type,
            (Op){.operands = {total, terms.regs[i]}, .flags = lower_flags(call)});
    return builder_single(b, total);
}

static RegisterList buffer_update(LowerBuilder *b, LLVMValueRef call, const Special *row)
{
    return lower_buffer_update(b, call, row->text);
}

#define AMDGCN "llvm.amdgcn."

// The four forms of a buffer intrinsic: with or without an index, and with either type of resource.
// clang-format off
#define BUFFER(name, ...) \
    {AMDGCN "raw.buffer." name, __VA_ARGS__}, {AMDGCN "raw.ptr.buffer." name, __VA_ARGS__}, \
    {AMDGCN "struct.buffer." name, __VA_ARGS__}, {AMDGCN "struct.ptr.buffer." name, __VA_ARGS__}
// clang-format on

static const Special specials[] = {
    {AMDGCN "workitem.id.x", query, ID_WORK_ITEM, .handler = run_identity},
    {AMDGCN "workitem.id.y", query, ID_WORK_ITEM + 1, .handler = run_identity},
    {AMDGCN "workitem.id.z", query, ID_WORK_ITEM + 2, .handler = run_identity},
    {AMDGCN "workgroup.id.x", query, ID_WORKGROUP, .handler = run_identity},
    {AMDGCN "workgroup.id.y", query, ID_WORKGROUP + 1, .handler = run_identity},
    {AMDGCN "workgroup.id.z", query, ID_WORKGROUP + 2, .handler = run_identity},
    {AMDGCN "wave.id", query, ID_WAVE, .handler = run_identity},
    {AMDGCN "wavefrontsize", wavefront_size},
    {AMDGCN "dispatch.ptr", launch_pointer, SLOT_DISPATCH_PACKET},
    {AMDGCN "kernarg.segment.ptr", launch_pointer, SLOT_KERNEL_ARGUMENTS},
    {AMDGCN "implicitarg.ptr", launch_pointer, SLOT_HIDDEN_ARGUMENTS},
    {"llvm.read_register", read_register},
    {"llvm.read_volatile_register", read_register},

    {AMDGCN "s.barrier", statement, .handler = run_barrier},
    {AMDGCN "s.barrier.wait", statement, .handler = run_barrier},
    {AMDGCN "s.barrier.signal", nothing},
    {AMDGCN "wave.barrier", statement, .handler = run_fence},
    {AMDGCN "kill", statement, 1, .handler = run_kill},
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

    {"llvm.masked.load", .plain = lower_masked_access},
    {"llvm.masked.store", .plain = lower_masked_access},
    {"llvm.masked.gather", .plain = lower_masked_access},
    {"llvm.masked.scatter", .plain = lower_masked_access},
    {AMDGCN "s.buffer.load", .plain = lower_buffer_load},
    BUFFER("load", .plain = lower_buffer_load),
    BUFFER("store", .plain = lower_buffer_store),
    BUFFER("atomic.cmpswap", .plain = lower_buffer_compare_exchange),
    BUFFER("atomic.swap", buffer_update),
    BUFFER("atomic.add", buffer_update, .text = "add"),
    BUFFER("atomic.and", buffer_update, .text = "and"),
    BUFFER("atomic.cond.sub.u32", buffer_update, .text = "atomic usub_cond"),
    BUFFER("atomic.dec", buffer_update, .text = "atomic udec_wrap"),
    BUFFER("atomic.fadd", buffer_update, .text = "fadd"),
    BUFFER("atomic.fmax", buffer_update, .text = "llvm.maxnum"),
    BUFFER("atomic.fmin", buffer_update, .text = "llvm.minnum"),
    BUFFER("atomic.inc", buffer_update, .text = "atomic uinc_wrap"),
    BUFFER("atomic.or", buffer_update, .text = "or"),
    BUFFER("atomic.smax", buffer_update, .text = "llvm.smax"),
    BUFFER("atomic.smin", buffer_update, .text = "llvm.smin"),
    BUFFER("atomic.sub", buffer_update, .text = "sub"),
    BUFFER("atomic.sub.clamp.u32", buffer_update, .text = "llvm.usub.sat"),
    BUFFER("atomic.umax", buffer_update, .text = "llvm.umax"),
    BUFFER("atomic.umin", buffer_update, .text = "llvm.umin"),
    BUFFER("atomic.xor", buffer_update, .text = "xor"),

    {"llvm.vector.reduce.add", reduce_vector, .text = "add"},
    {"llvm.vector.reduce.mul", reduce_vector, .text = "mul"},
    {"llvm.vector.reduce.and", reduce_vector, .text = "and"},
    {"llvm.vector.reduce.or", reduce_vector, .text = "or"},
    {"llvm.vector.reduce.xor", reduce_vector, .text = "xor"},
    {"llvm.vector.reduce.umin", reduce_vector, .text = "llvm.umin"},
    {"llvm.vector.reduce.umax", reduce_vector, .text = "llvm.umax"},
    {"llvm.vector.reduce.smin", reduce_vector, .text = "llvm.smin"},
    {"llvm.vector.reduce.smax", reduce_vector, .text = "llvm.smax"},
    {"llvm.vector.reduce.fadd", reduce_vector, .text = "fadd"},
    {"llvm.vector.reduce.fmul", reduce_vector, .text = "fmul"},
    {"llvm.vector.reduce.fmin", reduce_vector, .text = "llvm.minnum"},
    {"llvm.vector.reduce.fmax", reduce_vector, .text = "llvm.maxnum"},
    {"llvm.vector.reduce.fminimum", reduce_vector, .text = "llvm.minimum"},
    {"llvm.vector.reduce.fmaximum", reduce_vector, .text = "llvm.maximum"},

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
    {"llvm.debugtrap", nothing},
    {"llvm.fake.use", nothing},
    {"llvm.prefetch", nothing},
    {"llvm.var.annotation", nothing},
    {"llvm.invariant.start", nothing},
    {"llvm.invariant.end", nothing},
    {"llvm.experimental.noalias.scope.decl", nothing},
    {"llvm.experimental.convergence.entry", nothing},
    {"llvm.experimental.convergence.anchor", nothing},
    {"llvm.experimental.convergence.loop", nothing},
    {AMDGCN "s.waitcnt", nothing},
    {AMDGCN "s.wait.bvhcnt", nothing},
    {AMDGCN "s.wait.dscnt", nothing},
    {AMDGCN "s.wait.expcnt", nothing},
    {AMDGCN "s.wait.kmcnt", nothing},
    {AMDGCN "s.wait.loadcnt", nothing},
    {AMDGCN "s.wait.samplecnt", nothing},
    {AMDGCN "s.wait.storecnt", nothing},
    {AMDGCN "s.sendmsg", nothing},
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

static void reject(LowerBuilder *b, const char *reason)
{
    g_autofree char *position = ir_position_format(ir_value_position(b->origin));
    if (!b->error)
        error_fail(&b->error, ERROR_INPUT, "%s: %s, so llc would reject this call", position,
                   reason);
}

static RegisterList lower_cross_lane(LowerBuilder *b, LLVMValueRef call,
                                     const CrossLaneOp *cross_lane)
{
    if (!crossing_is_available(cross_lane, &b->program->target))
        return builder_emit_unmodelled(b, call, false);
    const char *reason = cross_lane->reject ? cross_lane->reject(call, &b->program->target) : NULL;
    // Until it is optimized, a library holds the code for all GPUs.
    if (reason && ir_uses_libraries(b->module) && !LLVMGetSubprogram(b->function->llvm))
        return builder_emit_unmodelled(b, call, false);
    if (reason)
        reject(b, reason);
    RegisterList operands[MAX_OPERANDS], result = builder_new_registers(b, LLVMTypeOf(call));
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = builder_operand_registers(b, call, i);
        if (has_opaque_element(operands[i]) ||
            (!(cross_lane->data & OPERAND(i)) && operands[i].count != 1))
            return builder_emit_unmodelled(b, call, false);
    }
    for (uint32_t element = 0; element < result.count; element++) {
        Op op = {.result = result.regs[element], .immediate = element, .detail = cross_lane};
        for (unsigned i = 0; i < count; i++)
            op.operands[i] = operands[i].regs[cross_lane->data & OPERAND(i) ? element : 0];
        builder_emit(b, run_cross_lane, op);
    }
    return result;
}

static RegisterList lower_packed(LowerBuilder *b, LLVMValueRef call, const Operation *operation)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(b->module->context), type = LLVMTypeOf(call);
    Op op = {.flags = lower_flags(call)};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        RegisterList operand = builder_operand_registers(b, call, i);
        op.operands[i] =
            (operand.count > 1 ? builder_reinterpret(b, operand, word) : operand).regs[0];
    }
    RegisterList result = builder_single(
        b, builder_emit_operation(b, operation->name,
                                  has_members(type) ? integer_type(32) : result_type(b, call), op));
    return has_members(type) ? builder_reinterpret(b, result, type) : result;
}

RegisterList lower_intrinsic(LowerBuilder *b, LLVMValueRef call, const char *name, size_t length)
{
    const Operation *operation = operation_find(name, length);
    if (operation && operation->traits & TRAIT_PACKED)
        return lower_packed(b, call, operation);
    if (operation)
        return lower_lanewise(b, call, operation->name, LLVMGetNumArgOperands(call), 0);
    const CrossLaneOp *cross_lane = cross_lane_find(name, length);
    if (cross_lane)
        return lower_cross_lane(b, call, cross_lane);
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        if (strncmp(specials[i].name, name, length) == 0 && !specials[i].name[length])
            return specials[i].plain ? specials[i].plain(b, call)
                                     : specials[i].lower(b, call, &specials[i]);
    return builder_emit_unmodelled(b, call, ir_call_may_write(call));
}

GPtrArray *modelled_intrinsics(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const Operation *const *table = operation_tables; *table; table++)
        for (const Operation *row = *table; row->name; row++)
            if (g_str_has_prefix(row->name, "llvm."))
                g_ptr_array_add(names, (void *)row->name);
    for (const CrossLaneOp *const *table = cross_lane_tables; *table; table++)
        for (const CrossLaneOp *row = *table; row->name; row++)
            g_ptr_array_add(names, (void *)row->name);
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        g_ptr_array_add(names, (void *)specials[i].name);
    return names;
}
