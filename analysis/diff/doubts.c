#include "analysis/diff/doubts.h"

#include "analysis/diff/machine_results.h"
#include "ir/attributes.h"
#include "ir/libraries.h"
#include "sim/runtime/access.h"

#define UNMODELLED_REASON "something that is not modelled"
#define UNDEF_POINTER_REASON "an access through an undef pointer"
#define WRITES_REASON "what an undefined function writes to memory"

bool may_assume_callers(const Program *old, const Program *new)
{
    return ir_is_called_only_in_module(program_function(old, 0)) ||
           ir_is_called_only_in_module(program_function(new, 0));
}

// What a pass may assume about the old code, but a run on invented inputs does not see to.
static const char *find_unmet_assumption(const Program *old, const Program *new,
                                         const Outcome *outcome, ModuleChange change)
{
    const IrFunction *entry = program_function(old, 0);
    if (change.drops_known_contents)
        return "the contents of an available_externally variable, which the new code only declares";
    if (may_assume_callers(old, new))
        return "what the module's own calls of this internal function pass, or that there are none";
    if (LLVMGetNamedGlobal(entry->module->llvm, "llvm.global_ctors"))
        return "the module's constructors, which are not run";
    for (guint i = 0; i < outcome->stand_ins->len; i++) {
        LLVMValueRef call = site_ir_value(g_array_index(outcome->stand_ins, Site, i))->llvm;
        if (ir_attribute(call, LLVMAttributeFunctionIndex, "allockind") ||
            ir_attribute(call, LLVMAttributeReturnIndex, "noalias"))
            return "what an undefined function allocates or frees";
        for (unsigned j = 0; j < LLVMGetNumArgOperands(call); j++)
            if (ir_attribute(call, j + 1, "initializes") || ir_attribute(call, j + 1, "sret"))
                return WRITES_REASON;
    }
    return NULL;
}

// A pass may split a volatile memset, memcpy or memmove into other accesses.
static bool has_volatile_transfer(const Program *program)
{
    for (uint32_t i = 0; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        for (uint32_t j = function->argument_count; j < function->value_count; j++) {
            LLVMValueRef call = function->values[j].llvm;
            if (LLVMIsAMemIntrinsic(call) &&
                !LLVMIsNull(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)))
                return true;
        }
    }
    return false;
}

const char *nondeterminism_in(Marks marks)
{
    if (marks & MARK_UNMODELLED)
        return UNMODELLED_REASON;
    if (marks & MARK_ADDRESS)
        return "where an object happens to lie in memory";
    return marks & MARK_CONVENTION ? "the convention that a phi with undef is uniform" : NULL;
}

// Why a pass may have added or dropped a call, or NULL.
static const char *why_call_is_open(const Effect *effect)
{
    LLVMValueRef call = effect && effect->kind == EFFECT_CALL ? site_ir_value(effect->site)->llvm
                                                              : NULL,
                 callee = call ? ir_callee(call) : NULL;
    if (callee && ir_is_known_by_name(ir_raw_name(callee)))
        return "what a library function that is not defined here does";
    return call && ir_call_uses_only_arguments(call) ? WRITES_REASON : NULL;
}

// The same for both runs. A pass may also let a callee write straight to where its result was
// copied.
static const char *why_calls_are_open(const Comparison *comparison)
{
    for (guint i = 0; comparison->mismatches && i < comparison->mismatches->effects->len; i++) {
        const Effect *effect = g_array_index(comparison->mismatches->effects, Mismatch, i).effect;
        if (effect && effect->part == PART_ARGUMENT && effect->type.kind == KIND_POINTER &&
            effect->value.bits == MOVABLE_POINTER)
            return WRITES_REASON;
    }
    const char *reason = why_call_is_open(comparison->old_effect);
    return reason ? reason : why_call_is_open(comparison->new_effect);
}

static bool splits_volatile_transfer(const Behaviour *before, const Behaviour *after,
                                     const Comparison *comparison)
{
    const Effect *effect = comparison->old_effect ? comparison->old_effect : comparison->new_effect;
    return effect && effect->kind == EFFECT_VOLATILE &&
           (has_volatile_transfer(before->program) || has_volatile_transfer(after->program));
}

static uint64_t volatile_bytes(const Behaviour *behaviour, uint64_t item)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < behaviour->effects.list->len; i++) {
        const Effect *effect = effect_at(&behaviour->effects, i);
        bytes += effect->item == item ? effect->size : 0;
    }
    return bytes;
}

// Effects are kept by element, and a pass may cut the same bytes into other elements.
static bool regroups_volatile_bytes(const Behaviour *before, const Behaviour *after,
                                    const Comparison *comparison)
{
    const Effect *old = comparison->old_effect, *new = comparison->new_effect;
    return old && new && old->size != new->size &&
           volatile_bytes(before, old->item) == volatile_bytes(after, old->item);
}

static bool has_discarded_store(const Behaviour *behaviour)
{
    for (guint i = 0; i < behaviour->effects.list->len; i++)
        if (effect_at(&behaviour->effects, i)->kind == EFFECT_DISCARDED_STORE)
            return true;
    return false;
}

static const char *find_machine_doubt(const Behaviour *before, const Behaviour *after)
{
    const Outcome *old = before->outcome;
    if (old->stand_ins->len)
        return "what a function that is not defined here does";
    if (old->left_to_backend)
        return old->left_to_backend;
    if (old->inactive_write.handle)
        return "a writelane or a matrix result in an inactive lane, which may overwrite whatever "
               "that lane keeps in "
               "the register";
    if (after->outcome->stop.kind &&
        (old->unmodelled->len || has_outside_effects(before) || has_discarded_store(before)))
        return old->unmodelled->len || has_outside_effects(before) ? UNMODELLED_REASON
                                                                   : UNDEF_POINTER_REASON;
    return has_discarded_store(before)
               ? "a store through an undef pointer"
               : nondeterminism_in(old->control_marks & MARKS_NONDETERMINISTIC);
}

const char *find_doubt(const Behaviour *before, const Behaviour *after,
                       const Comparison *comparison, ModuleChange change)
{
    const Outcome *old = before->outcome, *new = after->outcome;
    bool changes_idiom =
        comparison->mismatches ? comparison->changes_idiom : has_discarded_store(before);
    if (old->skipped_effect || new->skipped_effect || changes_idiom ||
        new->stop.kind == FAULT_UNMODELLED)
        return old->unmodelled->len || new->unmodelled->len || new->stop.kind == FAULT_UNMODELLED
                   ? UNMODELLED_REASON
                   : UNDEF_POINTER_REASON;
    // A record of printf that later passes have obscured prints nothing.
    if (comparison->old_effect && comparison->old_effect->kind == EFFECT_PRINT &&
        new->unmodelled->len)
        return UNMODELLED_REASON;
    if (new->stop.kind == FAULT_LIMIT || after->effects.is_full)
        return "a limit of the simulator";
    if (old->left_to_passes)
        return old->left_to_passes;
    if (!after->program)
        return find_machine_doubt(before, after);
    // The backend widens small loads and atomics to their aligned word.
    if (new->stop.in_last_word && site_ir_value(new->stop.site)->opcode != LLVMStore)
        return "the padding after an object";
    const char *open_calls = why_calls_are_open(comparison);
    if (open_calls)
        return open_calls;
    if (splits_volatile_transfer(before, after, comparison))
        return "how a volatile memset or memcpy is split into accesses";
    if (regroups_volatile_bytes(before, after, comparison))
        return "how a volatile access is split into elements";
    const char *unmet = find_unmet_assumption(before->program, after->program, old, change);
    return unmet ? unmet : nondeterminism_in(old->control_marks & MARKS_NONDETERMINISTIC);
}
