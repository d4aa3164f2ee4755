// What each instruction makes of its operands, control flow aside.
#ifndef ANALYSIS_UNIFORMITY_RULES_H
#define ANALYSIS_UNIFORMITY_RULES_H

#include "ir/target.h"
#include "ir/tokens.h"

typedef enum {
    RULE_FOLLOWS,     // as uniform as its operands
    RULE_FOLLOWS_ONE, // as uniform as `input`
    RULE_FREEZES,     // follows its operands, but can turn an undefined lane into a defined one
    RULE_UNIFORM,     // whatever its operands are
    RULE_SOURCE,      // can differ on equal operands
} RuleKind;

typedef struct {
    RuleKind kind;
    union {
        LLVMValueRef input; // for RULE_FOLLOWS_ONE
        const char *reason; // for RULE_SOURCE
    };
} Rule;

static inline Rule rule_source(const char *reason)
{
    return (Rule){.kind = RULE_SOURCE, .reason = reason};
}

static inline Rule rule_follows_one(LLVMValueRef input)
{
    return (Rule){.kind = RULE_FOLLOWS_ONE, .input = input};
}

typedef struct {
    GpuTarget target;
    bool *whole_wave;       // by value index
    IrLiveTokens *tokens;   // NULL unless one extends a cycle
    GHashTable *intrinsics; // remembers the table row of each callee
} Rules;

void rules_init(Rules *rules, const IrFunction *function);
void rules_clear(Rules *rules);
Rule rule_of(const Rules *rules, const IrValue *value);

// Whether equal addresses of this pointer type can hold a different value for each lane.
bool points_to_lane_memory(LLVMTypeRef pointer);

// For a cast between address spaces, as an instruction or an intrinsic.
Rule rule_of_address_cast(const Rules *rules, const IrValue *cast);

// intrinsics.c
Rule rule_of_intrinsic(const Rules *rules, const IrValue *call);

// inline_asm.c: for one output of a call of inline assembly, or for all of them together.
enum { ALL_OUTPUTS = -1 };
Rule rule_of_inline_asm(LLVMValueRef call, int output);

// launch.c: what the workgroup's shape implies, with waves cut from it in x-fastest order.
bool launch_has_one_lane(const GpuTarget *target);
bool launch_fixes_id(const GpuTarget *target, unsigned dimension);
bool launch_fixes_result(const GpuTarget *target, const IrValue *arithmetic);

// whole_wave.c: by value index, the instructions that run in all lanes. Free with g_free.
bool *find_whole_wave_values(const IrFunction *function);
bool reads_idle_lanes(const Rules *rules, const IrValue *value);

#endif
