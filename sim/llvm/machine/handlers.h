// The reference handlers: every op has one, and it covers every case. Each comment gives the
// operands, and what `immediate` and `detail` hold.
#ifndef SIM_LLVM_MACHINE_HANDLERS_H
#define SIM_LLVM_MACHINE_HANDLERS_H

#include "sim/llvm/machine/wave.h"
#include "sim/matrix/matrix.h"
#include "sim/value/wide.h"

// lanewise.c
Handler run_lanewise; // detail: the Operation
// The same for some of the active lanes; the others keep their results.
const Op *run_lanewise_in(Wave *wave, const Op *op, Mask lanes);

// wide.c
typedef struct {
    const WideOperation *operation;
    WideEvaluation start; // without the operands
} WideCall;
Handler run_wide; // inputs: two for each operand; outputs; detail: the WideCall

// cross_lane.c
Handler run_cross_lane; // detail: the CrossLaneCall; immediate: the element of the result
Handler run_cross_lane_with_helpers; // the same

// matrices.c. Operands and results are lists of elements, which are packed into words.
typedef struct {
    MatrixForm form;
    uint32_t counts[MATRIX_OPERAND_COUNT]; // of each operand's inputs
    bool is_tied;                          // a half of D that is not written is C's
} MatrixCall;
Handler run_matrix;    // inputs and outputs; detail: the MatrixCall
Handler run_transpose; // two inputs and two outputs; immediate: the bits of an item

// moves.c
Handler run_copy;
Handler run_first_lane; // the scalar model's view of a value; immediate: write all lanes
Handler run_freeze;
Handler run_require_defined; // noundef; immediate: the module uses the device libraries
Handler run_assume;
Handler run_scalar_argument;  // an inreg operand; immediate: its position
Handler run_set_saturation;   // MODE.FP16_OVFL takes the operand's low bit
Handler run_enter_whole_wave; // immediate: only the quads of the active lanes
Handler run_leave_whole_wave;
Handler run_widen;      // an ordinary value as whole-wave code sees it; immediate: it is scalar
Handler run_unmodelled; // outputs become undef; immediate: it may have an effect; detail: why
Handler run_skip_idiom; // a read through a literal undef pointer
Handler run_discard;    // a store through one; inputs: the value
Handler run_stop;       // immediate: the FaultKind; detail: the message

// schedule.c
Handler run_jump, run_branch, run_switch; // detail: the Branch
Handler run_end_of_edge;                  // the same; immediate: the edge whose copies end here
Handler run_kill;                         // the lanes in which operand 0 is false end
Handler run_demote;                       // they become helpers, and a quad of helpers ends
Handler run_signal_barrier, run_wait_at_barrier;
Handler run_barrier; // both
Handler run_new_token;
Handler run_split_by_tokens; // inputs; immediate: its slot, where lanes with other tokens go back
Handler run_rejoin;          // immediate: the slot in which the block goes on

// calls.c
typedef enum {
    STAND_IN_HAS_EFFECT = 1,
    STAND_IN_VARIES = 2, // from call to call
    STAND_IN_READS = 4,  // its answer depends on what its arguments point to
} StandInTrait;
// These have inputs, and those that give results have outputs.
Handler run_call;          // detail: the Code
Handler run_indirect_call; // operand 0: the function; immediate: a set of StandInTrait
Handler run_external_call; // immediate: the same
Handler run_message;       // detail: what it is; immediate: a GPU would act on it
Handler
    run_unset_outputs; // of assembly without instructions; detail: its text; immediate: as above
Handler run_return;

// shaders.c
Handler run_end_lost_helpers; // those in which operand 0 is undefined, before it decides anything
Handler run_is_live;          // immediate: a demotion may or may not count
// operands: the attribute, its channel and M0; immediate: the PlaneTerm, or PLANE_TERM_COUNT for
// each lane's own
Handler run_attribute_term;
Handler run_from_quad;      // immediate: the lane of its quad that each lane reads
Handler run_export_address; // immediate: the variable's

// identity.c
Handler run_work_item_id, run_workgroup_id; // immediate: the dimension
Handler run_wave_id, run_lane_id;
Handler run_read_exec; // immediate: the first lane

// observe.c
// Runs a wave from `op` on, and spares the calls of run_observe that `interests` rule out.
void run_sparing_observer(Wave *wave, const Op *op, Interest *const *interests);
Handler run_observe; // inputs; immediate: the indices of function (high half) and value
Handler run_observe_decision, run_observe_comparison; // the same
Handler run_observe_block, run_observe_lockstep, run_fence;

// access.c. Operand 0 is the pointer, and immediate an offset from it.
Handler run_load;
Handler run_store;            // operand 1: the value
Handler run_atomic_update;    // operand 1: the value; detail: the Operation, or NULL to swap
Handler run_compare_exchange; // operands 1 and 2: expected and new; outputs: old, success
Handler run_move_bytes;       // operands: target, source, size; detail: set if they may not overlap
Handler run_set_bytes;        // operands: target, byte, size
Handler run_exclusively;      // calls Op.inner while no other thread makes an atomic access
Handler run_depending_on_others; // the same, and sets Worker.depends_on_others

// guarded.c: the same four with one more operand, the guard.
Handler run_guarded_load, run_guarded_store, run_guarded_update, run_guarded_compare_exchange;

// resource.c
Handler run_locate_in_buffer; // as resource.h says

// print.c
typedef enum { PRINT_WHOLE, PRINT_BEGIN, PRINT_STRING, PRINT_NUMBERS, PRINT_HOST_CALL } PrintStep;
Handler run_print;        // inputs: the call's arguments; detail: the PrintStep
Handler run_print_record; // inputs: the fields; detail: "NUMBER:COUNT:SIZE:...:FORMAT"

// stack.c
Handler run_alloca; // operand 0: the count; immediate: the size of one; detail: its name
Handler run_forget; // lifetime.start and lifetime.end
Handler run_stack_save, run_stack_restore;

#endif
