// The state of lowering one function, and the steps that its files share.
//
// Ops are first written with virtual registers, one per scalar element. An instruction that only
// renames elements, such as extractvalue or a bitcast, emits nothing and shares its registers.
#ifndef SIM_LLVM_LOWER_BUILDER_H
#define SIM_LLVM_LOWER_BUILDER_H

#include "ir/cycles.h"
#include "ir/intrinsics.h"
#include "ir/tokens.h"
#include "sim/llvm/describe/literal.h"
#include "sim/llvm/describe/types.h"
#include "sim/llvm/machine/handlers.h"
#include "sim/llvm/machine/lanewise.h"
#include "sim/runtime/graphics.h"
#include "sim/value/cross_lane.h"

typedef struct {
    ScalarType type;
    bool is_constant;
    Lane value;          // of a constant
    const IrBlock *home; // where it is defined
    bool is_shared;      // its place is never reused: it is a phi, an argument or an invariant
    bool is_coalesced;   // it stands for several, and the ops that write it have their `keep`
} VirtualRegister;

// The lanes that an instruction needs besides the active ones, from few to many.
typedef enum { LANES_WITH_HELPERS = 1, LANES_WHOLE_QUADS = 2, LANES_WHOLE_WAVE = 4 } LaneMode;

typedef struct {
    Program *program;
    const IrModule *module;
    const IrFunction *function; // NULL while a variable's initializer is folded
    const IrCycles *cycles;
    Code *code;
    GArray *ops;          // Op
    GArray *virtuals;     // VirtualRegister
    RegisterList *values; // by value index
    RegisterList
        *scalars; // by value index: the one register of a phi that the scalar model believes
    GHashTable *constants;     // LLVMValueRef to RegisterList
    RegisterList *wide_values; // by value index: a whole-wave member as other members see it
    uint8_t *lane_modes;       // by value index: a set of LaneMode
    uint32_t *slot_of;         // by block index
    uint32_t *parking_of; // by block index: how far its parking slot lies past the header's last
    bool parks_lanes;
    IrLiveTokens *live_tokens; // NULL unless one extends a cycle
    Reg *tokens;               // by value index: which execution made a token
    bool is_structured;
    const IrValue *origin; // the instruction being lowered
    bool folding;          // a constant expression is being lowered: ops are evaluated at once
    OpFlags flags;         // those that every op of the function has
    uint8_t *spare;        // where builder_allocate has `spare_bytes` left
    size_t spare_bytes;
    GError *error;
} LowerBuilder;

// builder.c
LowerBuilder builder_new(Program *program, Code *code);
bool builder_finish(LowerBuilder *b, GError **error);  // frees it; false if it met an error
void *builder_allocate(LowerBuilder *b, size_t bytes); // zeroed; the code owns it
Reg builder_new_register(LowerBuilder *b, ScalarType type);
Reg builder_constant(LowerBuilder *b, ScalarType type, Lane value);
Reg builder_integer(LowerBuilder *b, unsigned width, Word bits);
RegisterList builder_new_list(LowerBuilder *b, uint32_t count);        // with its registers unset
RegisterList builder_new_registers(LowerBuilder *b, LLVMTypeRef type); // one for each element
RegisterList builder_single(LowerBuilder *b, Reg reg);
RegisterList builder_pair(LowerBuilder *b, Reg first, Reg second);
RegisterList builder_concatenate(LowerBuilder *b, const RegisterList *parts, uint32_t count);
RegisterList builder_registers_of(LowerBuilder *b, LLVMValueRef value);
RegisterList builder_operand_registers(LowerBuilder *b, LLVMValueRef user, unsigned position);
Reg builder_operand(LowerBuilder *b, LLVMValueRef user, unsigned position);  // of a scalar
RegisterList builder_argument_registers(LowerBuilder *b, LLVMValueRef call); // of all, in a row

static inline VirtualRegister *builder_virtual(const LowerBuilder *b, Reg reg)
{
    return &g_array_index(b->virtuals, VirtualRegister, reg.offset);
}

// Element `index` of a vector, or a scalar whatever the index.
static inline Reg element_or_scalar(RegisterList list, uint32_t index)
{
    return list.regs[list.count == 1 ? 0 : index];
}

// Whether an op does nothing but compute its result, so that it may be moved.
bool op_is_pure(const Op *op);

// Appends an op. Its operands are counted here.
void builder_emit(LowerBuilder *b, Handler *handler, Op op);
// The same, with a new result register of this type.
Reg builder_emit_value(LowerBuilder *b, Handler *handler, ScalarType type, Op op);
// The same for a lanewise operation, by its row or its id.
Reg builder_emit_row(LowerBuilder *b, const Operation *operation, ScalarType type, Op op);
Reg builder_emit_operation(LowerBuilder *b, OperationId id, ScalarType type, Op op);
Reg builder_select(LowerBuilder *b, Reg condition, Reg if_true, Reg if_false);
RegisterList builder_emit_each(LowerBuilder *b, Handler *handler, RegisterList operand,
                               uint64_t immediate);
void builder_emit_stop(LowerBuilder *b, FaultKind kind, const char *message);
// Takes a string, which may be NULL, for as long as the code lasts.
const char *builder_keep_text(LowerBuilder *b, char *text);
// The name of the first type of a value or its operands that is not modelled, or NULL.
const char *builder_unmodelled_type(LowerBuilder *b, LLVMValueRef value);
// These make the result undef. The run names the cause: in the first a type that is not modelled,
// or else the instruction itself.
RegisterList builder_emit_unmodelled(LowerBuilder *b, LLVMValueRef value, bool has_effect);
RegisterList builder_emit_gap(LowerBuilder *b, LLVMValueRef value, bool has_effect,
                              const char *cause);

// constants.c
RegisterList lower_constant(LowerBuilder *b, LLVMValueRef constant);
Word function_address(Program *program, LLVMValueRef function);

// variables.c
Word variable_address(LowerBuilder *b, LLVMValueRef global);
// Gives numbers as addresses in local memory a meaning, unless they might hit a variable or an
// argument that the compiler has yet to place.
void allow_absolute_local(Program *program);
void note_absolute_local(LowerBuilder *b, LLVMValueRef value); // if it is such a number
uint64_t export_address(Program *program, unsigned target, ExportPart part, ScalarType shown_as);
bool initialize_variable(Program *program, uint32_t index, GError **error);

// instructions.c: an instruction or a constant expression that is no phi and no terminator.
RegisterList lower_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode);
// Applies an operation to each element. `count` operands are used.
RegisterList lower_lanewise(LowerBuilder *b, LLVMValueRef value, const Operation *operation,
                            unsigned count, uint64_t immediate);
OpFlags lower_flags(LLVMValueRef value);
bool has_opaque_element(RegisterList list);

// elements.c
RegisterList lower_element_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode);

// bits.c
// A bitcast that also truncates or extends with zeros. Empty if it is not modelled.
RegisterList builder_reinterpret(LowerBuilder *b, RegisterList source, LLVMTypeRef type);
// Makes both elements of a wide scalar poison if either is. Other values stay as they are.
RegisterList builder_join_poison(LowerBuilder *b, RegisterList value, LLVMTypeRef type);

// wide.c
bool involves_wide_type(LLVMValueRef value); // as its result or an operand
// The elements of member `index` of a vector, or of a scalar whatever the index.
RegisterList builder_member(LowerBuilder *b, LLVMValueRef value, uint32_t index);
// A lanewise instruction with this id, or a lanewise intrinsic.
RegisterList lower_wide(LowerBuilder *b, LLVMValueRef value, OperationId id);

// memory.c
RegisterList lower_memory_operation(LowerBuilder *b, LLVMValueRef value, LLVMOpcode opcode);
// A value as it lies in memory; *type becomes the type of the result.
RegisterList lower_as_stored(LowerBuilder *b, RegisterList value, LLVMTypeRef *type);
RegisterList lower_fat_transfer(LowerBuilder *b, LLVMValueRef call); // memcpy and its kin
Reg emit_alloca(LowerBuilder *b, LLVMTypeRef allocated, Reg count, ScalarType pointer);

// subscripts.c: comes before the instruction being lowered, and emits nothing unless the module is
// as clang's front end wrote it.
void emit_subscript_checks(LowerBuilder *b);

// promises.c: what attributes and metadata promise. A broken one gives poison, or with noundef is
// undefined behaviour.
RegisterList keep_attribute_promises(LowerBuilder *b, RegisterList value, LLVMTypeRef type,
                                     LLVMValueRef holder, LLVMAttributeIndex index);
RegisterList keep_metadata_promises(LowerBuilder *b, RegisterList value, LLVMValueRef instruction);

// assembly.c
RegisterList lower_assembly(LowerBuilder *b, LLVMValueRef call);

// calls.c
RegisterList lower_call(LowerBuilder *b, LLVMValueRef call);

// intrinsics.c
RegisterList lower_intrinsic(LowerBuilder *b, LLVMValueRef call, const char *name, size_t length);
void list_special_intrinsics(GPtrArray *names); // adds those that have their own lowering

// constrained.c
#define CONSTRAINED "llvm.experimental.constrained."
RegisterList lower_constrained(LowerBuilder *b, LLVMValueRef call, const char *name, size_t length);

// cross_lane.c
RegisterList lower_cross_lane(LowerBuilder *b, LLVMValueRef call, const CrossLaneOp *operation,
                              const IrIntrinsic *intrinsic);

// matrices.c
RegisterList lower_matrix(LowerBuilder *b, LLVMValueRef call, const char *name, size_t length);
RegisterList lower_transposed_load(LowerBuilder *b, LLVMValueRef call, unsigned item_bits);
RegisterList lower_load_to_local(LowerBuilder *b, LLVMValueRef call);

// shaders.c
// Comes before an op that lets a value decide which lanes go on.
void emit_helper_check(LowerBuilder *b, Reg condition);
RegisterList lower_kill(LowerBuilder *b, LLVMValueRef call);
RegisterList lower_export(LowerBuilder *b, LLVMValueRef call);
RegisterList lower_parameter_load(LowerBuilder *b, LLVMValueRef call);
RegisterList lower_interpolation(LowerBuilder *b, LLVMValueRef call);
RegisterList lower_interpolation_in_quad(LowerBuilder *b, LLVMValueRef call);

// masked.c
RegisterList lower_masked_access(LowerBuilder *b, LLVMValueRef call);

// buffer_calls.c
RegisterList builder_fat_pointer(LowerBuilder *b, Reg resource);
RegisterList lower_make_resource(LowerBuilder *b, LLVMValueRef call);
RegisterList lower_buffer_load(LowerBuilder *b, LLVMValueRef call);
RegisterList lower_buffer_store(LowerBuilder *b, LLVMValueRef call);
RegisterList lower_buffer_update(LowerBuilder *b, LLVMValueRef call,
                                 OperationId operation); // OP_NONE swaps
RegisterList lower_buffer_compare_exchange(LowerBuilder *b, LLVMValueRef call);

// runtime.c: false if the call is not one of printf, assert or malloc.
bool lower_runtime_call(LowerBuilder *b, LLVMValueRef call, RegisterList *result);

// printf_record.c
RegisterList lower_printf_allocation(LowerBuilder *b, LLVMValueRef call);
bool lower_printf_store(LowerBuilder *b, LLVMValueRef store); // false if it is an ordinary store

// control.c
void assign_slots(LowerBuilder *b);
void lower_terminator(LowerBuilder *b, const IrValue *terminator);

// tokens.c: nothing is emitted unless a token extends a cycle.
uint32_t count_rejoins(const LowerBuilder *b, const IrBlock *block); // each needs a slot
RegisterList lower_token(LowerBuilder *b, LLVMValueRef call);
// Parts the lanes of a slot by the tokens that are live at the instruction being lowered.
void emit_split(LowerBuilder *b, uint32_t slot);
// Goes on in the next slot if lanes rejoin at that instruction.
void emit_rejoin(LowerBuilder *b, uint32_t *slot);

// whole_wave.c
bool asks_for_helpers(const IrFunction *function);
uint8_t *find_lane_modes(const IrFunction *function);

// The mode that turns inactive lanes on for a value, or 0.
static inline uint8_t strict_mode(const LowerBuilder *b, const IrValue *value)
{
    uint8_t modes = b->lane_modes[value->index];
    return modes & LANES_WHOLE_WAVE ? LANES_WHOLE_WAVE : modes & LANES_WHOLE_QUADS;
}

// The registers of an operand, as the instruction being lowered sees them.
RegisterList widen_operand(LowerBuilder *b, const IrValue *operand);

// function.c
bool lower_function(Program *program, Code *code, GError **error);
void emit_observation(LowerBuilder *b, Event event,
                      RegisterList shown);           // of a value, a decision or a comparison
void emit_fence(LowerBuilder *b, MemoryOrder order); // only observers care for one
bool is_believed_uniform(const LowerBuilder *b, const IrValue *value);

// code.c: the code of a function, which is lowered in its turn.
Code *program_code(Program *program, const IrFunction *function);
void code_free(void *pointer);

// coalesce.c: gives a phi and the values that feed it one register, and drops the copies.
void coalesce_phis(LowerBuilder *b);

// invariants.c: sets Code.invariant_count.
void hoist_invariants(LowerBuilder *b);

// linear.c: gives the ops that may meet a linear operand the shortcuts of
// sim/llvm/machine/linear.h.
void choose_linear_handlers(LowerBuilder *b);

// assign.c: gives virtual registers their places in the frame, and ops their `keep`.
void assign_registers(LowerBuilder *b);

#endif
