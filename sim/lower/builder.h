// The state of lowering one function, and the steps that its files share.
//
// Ops are first written with virtual registers, one per scalar element. An instruction that only
// renames elements, such as extractvalue or a bitcast, emits nothing and shares its registers.
#ifndef SIM_LOWER_BUILDER_H
#define SIM_LOWER_BUILDER_H

#include "ir/cycles.h"
#include "sim/machine/handlers.h"

typedef struct {
    ScalarType type;
    bool is_constant;
    Lane value;          // of a constant
    const IrBlock *home; // where it is defined
    bool is_shared;      // several ops write it, as for a phi, or none does, as for an argument
} VirtualRegister;

typedef struct {
    Program *program;
    const IrModule *module;
    const IrFunction *function; // NULL while a variable's initializer is folded
    const IrCycles *cycles;
    Code *code;
    GArray *ops;      // Op
    GArray *virtuals; // VirtualRegister
    Bundle *values;   // by value index
    Bundle *scalars;  // by value index: the one register of a phi that the scalar model believes
    GHashTable *constants; // LLVMValueRef to Bundle
    Bundle *wide_values;   // by value index: a whole-wave member as other members see it
    bool *whole_wave;      // by value index; NULL if there is no such region
    uint32_t *slot_of;     // by block index
    uint32_t *parking_of;  // by block index: how far its parking slot lies past the header's
    bool parks_lanes;
    bool is_structured;
    const IrValue *origin; // the instruction being lowered
    bool folding;          // a constant expression is being lowered: ops are evaluated at once
    uint16_t flags;        // those that every op of the function has
    GError *error;
} Builder;

// builder.c
Builder builder_new(Program *program, Code *code);
bool builder_finish(Builder *b, GError **error);  // frees it; false if it met an error
void *builder_allocate(Builder *b, size_t bytes); // zeroed; the code owns it
VirtualRegister *virtual_register(const Builder *b, Reg reg);
Reg new_register(Builder *b, ScalarType type);
Reg constant_register(Builder *b, ScalarType type, Lane value);
Reg integer_register(Builder *b, unsigned width, Word bits);
Bundle new_bundle(Builder *b, uint32_t count);      // with its registers unset
Bundle new_registers(Builder *b, LLVMTypeRef type); // one for each element
Bundle single(Builder *b, Reg reg);
Bundle concatenate(Builder *b, const Bundle *parts, uint32_t count);
Bundle bundle_of(Builder *b, LLVMValueRef value);
Bundle operand_bundle(Builder *b, LLVMValueRef user, unsigned position);
Reg operand_register(Builder *b, LLVMValueRef user, unsigned position); // of a scalar

// Element `index` of a vector, or a scalar whatever the index.
static inline Reg element_or_scalar(Bundle bundle, uint32_t index)
{
    return bundle.regs[bundle.count == 1 ? 0 : index];
}

// Appends an op. Its operands are counted here.
void emit(Builder *b, Handler *handler, Op op);
// The same, with a new result register of this type.
Reg emit_value(Builder *b, Handler *handler, ScalarType type, Op op);
// The same for a lanewise operation, by name.
Reg emit_operation(Builder *b, const char *name, ScalarType type, Op op);
Bundle emit_each(Builder *b, Handler *handler, Bundle operand, uint64_t immediate);
void emit_stop(Builder *b, FaultKind kind, const char *message);
// Makes the result undef and has the run name the instruction.
Bundle emit_unmodelled(Builder *b, LLVMValueRef value, bool has_effect);

// constants.c
Bundle lower_constant(Builder *b, LLVMValueRef constant);
Word function_address(Program *program, LLVMValueRef function);

// variables.c
Word variable_address(Builder *b, LLVMValueRef global);
bool initialize_variable(Program *program, Variable *variable, GError **error);
void variable_free(void *pointer);

// instructions.c: an instruction or a constant expression that is no phi and no terminator.
Bundle lower_operation(Builder *b, LLVMValueRef value, LLVMOpcode opcode);
// Applies the operation with this name to each element. `count` operands are used.
Bundle lower_lanewise(Builder *b, LLVMValueRef value, const char *name, unsigned count,
                      uint64_t immediate);
uint16_t flags_of(LLVMValueRef value);
bool has_opaque_element(Bundle bundle);

// elements.c
Bundle lower_element_operation(Builder *b, LLVMValueRef value, LLVMOpcode opcode);
Bundle reinterpret(Builder *b, Bundle source, LLVMTypeRef type); // a bitcast; empty if not modelled

// memory.c
Bundle lower_memory_operation(Builder *b, LLVMValueRef value, LLVMOpcode opcode);
// A value as it lies in memory; *type becomes the type of the result.
Bundle as_stored(Builder *b, Bundle value, LLVMTypeRef *type);
Reg emit_alloca(Builder *b, LLVMTypeRef allocated, Reg count, ScalarType pointer);

// promises.c: what attributes and metadata promise. A broken one gives poison, or with noundef is
// undefined behaviour.
Bundle keep_attribute_promises(Builder *b, Bundle value, LLVMTypeRef type, LLVMValueRef holder,
                               LLVMAttributeIndex index);
Bundle keep_metadata_promises(Builder *b, Bundle value, LLVMValueRef instruction);

// calls.c
Bundle lower_call(Builder *b, LLVMValueRef call);

// intrinsics.c
Bundle lower_intrinsic(Builder *b, LLVMValueRef call, const char *name, size_t length);

// guarded.c
Bundle lower_masked_access(Builder *b, LLVMValueRef call);
Bundle lower_buffer_load(Builder *b, LLVMValueRef call);
Bundle lower_buffer_store(Builder *b, LLVMValueRef call);
Bundle lower_buffer_update(Builder *b, LLVMValueRef call, const char *operation); // NULL swaps
Bundle lower_buffer_compare_exchange(Builder *b, LLVMValueRef call);

// runtime.c: false if the call is not one of printf, assert or malloc.
bool lower_runtime_call(Builder *b, LLVMValueRef call, Bundle *result);

// printf_record.c
Bundle lower_printf_allocation(Builder *b, LLVMValueRef call);
bool lower_printf_store(Builder *b, LLVMValueRef store); // false if it is an ordinary store

// control.c
void assign_slots(Builder *b);
void lower_terminator(Builder *b, const IrValue *terminator);

// whole_wave.c
bool *find_whole_wave_members(const IrFunction *function);
// The registers of an operand, as the instruction being lowered sees them.
Bundle widen_operand(Builder *b, const IrValue *operand);

// function.c
bool lower_function(Program *program, Code *code, GError **error);
void emit_observation(Builder *b, Bundle shown);
bool is_believed_uniform(const Builder *b, const IrValue *value);

// program.c: the code of a function, which is lowered in its turn.
Code *program_code(Program *program, const IrFunction *function);

// assign.c: gives virtual registers their places in the frame, and ops their `keep`.
void assign_registers(Builder *b);

#endif
