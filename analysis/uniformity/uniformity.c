// Every value starts uniform and only ever moves towards divergent, so a work list settles them
// all.
#include "analysis/uniformity/uniformity.h"

#include "analysis/uniformity/dependences.h"
#include "analysis/uniformity/joins.h"

struct UniformityInfo {
    const IrFunction *function;
    const IrCycles *cycles;
    Rules rules;
    Uniformity *levels;        // by value index
    Explanation *explanations; // by value index
    // By cycle index: the smallest cycle with a divergent exit that is this one or holds it.
    const IrCycle **divergent_around;
    bool *mixed_rounds; // by block index
};

typedef struct {
    UniformityInfo *result;
    const Rule *rules; // by value index
    Dependences *dependences;
    GPtrArray *changed; // a queue: taking the oldest first keeps explanations short
} Solver;

static void raise_to(Solver *solver, const IrValue *value, Uniformity level,
                     Explanation explanation)
{
    Uniformity old = solver->result->levels[value->index];
    if (level == old || level == UNIFORMITY_UNIFORM || old == UNIFORMITY_DIVERGENT)
        return;
    solver->result->levels[value->index] = level;
    if (level == UNIFORMITY_DIVERGENT)
        solver->result->explanations[value->index] = explanation;
    g_ptr_array_add(solver->changed, (IrValue *)value);
}

static void diverge(Solver *solver, const IrValue *value, const char *reason, const IrValue *cause)
{
    raise_to(solver, value, UNIFORMITY_DIVERGENT, (Explanation){reason, cause});
}

// A phi that feeds itself keeps an earlier result. That is a second value, unless the only other
// one cannot have changed since.
static bool changes_within_cycle(const IrValue *phi, LLVMValueRef incoming)
{
    const IrCycles *cycles = ir_cycles(phi->function);
    const IrValue *value = ir_function_value(phi->function, incoming);
    return value && value->block &&
           ir_cycle_contains(cycles, cycles->innermost[phi->block->index], value->block);
}

// What a phi is at least, if lanes arrive over different edges.
static Uniformity spread_at_join(const IrValue *phi)
{
    LLVMValueRef only = NULL;
    bool has_undef = false, has_itself = false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++) {
        LLVMValueRef incoming = LLVMGetIncomingValue(phi->llvm, i);
        if (!is_live_incoming(phi, i))
            continue;
        if (LLVMIsUndef(incoming))
            has_undef = true;
        else if (incoming == phi->llvm)
            has_itself = true;
        else if (only && only != incoming)
            return UNIFORMITY_DIVERGENT;
        else
            only = incoming;
    }
    if (only && has_itself && changes_within_cycle(phi, only))
        return UNIFORMITY_DIVERGENT;
    return has_undef ? UNIFORMITY_BY_CONVENTION : UNIFORMITY_UNIFORM;
}

static bool edges_agree(const IrValue *phi, JoinEdges edges)
{
    LLVMValueRef only = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi->llvm); i++) {
        const IrBlock *from = ir_function_block(phi->function, LLVMGetIncomingBlock(phi->llvm, i));
        if (ir_cycle_contains(ir_cycles(phi->function), edges.cycle, from) != edges.from_inside)
            continue;
        if (only && only != LLVMGetIncomingValue(phi->llvm, i))
            return false;
        only = LLVMGetIncomingValue(phi->llvm, i);
    }
    return true;
}

static void on_join(void *context, const IrBlock *block, JoinEdges edges, const IrValue *branch)
{
    for (uint32_t i = 0; i < block->phi_count; i++) {
        const IrValue *phi = &block->instructions[i];
        if (!edges.cycle || !edges_agree(phi, edges))
            raise_to(context, phi, spread_at_join(phi),
                     (Explanation){"it joins lanes that parted at a divergent branch", branch});
    }
}

static void on_divergent_exit(void *context, const IrCycle *cycle, const IrValue *branch)
{
    Solver *solver = context;
    solver->result->divergent_around[cycle->index] = cycle;
    for (const IrValue *user; (user = dependences_take_user_after(solver->dependences, cycle));)
        diverge(solver, user, "it uses a value of a cycle that lanes leave in different rounds",
                branch);
}

static bool crosses_an_edge(const IrValue *value, const IrValue *user)
{
    return user->block != value->block || user->opcode == LLVMPHI;
}

static void on_mixed_rounds(void *context, const IrBlock *block, const IrValue *branch)
{
    Solver *solver = context;
    solver->result->mixed_rounds[block->index] = true;
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        Users users = dependences_users(solver->dependences, &block->instructions[i]);
        for (uint32_t j = 0; j < users.count; j++) {
            const IrValue *user = &block->function->values[users.indices[j]];
            if (crosses_an_edge(&block->instructions[i], user))
                diverge(solver, user,
                        "it uses a value of a cycle in which different rounds can meet", branch);
        }
    }
}

static void spread_to_users(Solver *solver, const IrValue *value)
{
    Uniformity level = solver->result->levels[value->index];
    Users users = dependences_users(solver->dependences, value);
    for (uint32_t i = 0; i < users.count; i++) {
        const IrValue *user = &value->function->values[users.indices[i]];
        if (level != UNIFORMITY_DIVERGENT && solver->rules[user->index].kind == RULE_FREEZES)
            diverge(solver, user, "it may give a value to lanes in which a phi is undefined", NULL);
        else
            raise_to(solver, user, level, (Explanation){"it uses a divergent value", value});
    }
}

static bool parts_lanes(const UniformityInfo *uniformity, const IrValue *value)
{
    const IrBlock *block = value->block;
    return block && value == ir_block_terminator(block) && block->successor_count > 1 &&
           uniformity->levels[value->index] == UNIFORMITY_DIVERGENT &&
           uniformity->cycles->position[block->index] != IR_UNREACHABLE;
}

static void solve(UniformityInfo *uniformity, const Rule *rules)
{
    const IrFunction *function = uniformity->function;
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    Solver solver = {uniformity, rules, dependences_new(function, rules), changed};
    Joins *joins =
        joins_new(function, (JoinEvents){on_join, on_divergent_exit, on_mixed_rounds, &solver});
    for (uint32_t i = 0; i < function->value_count; i++)
        if (rules[i].kind == RULE_SOURCE)
            diverge(&solver, &function->values[i], rules[i].reason, NULL);
    for (guint i = 0; i < changed->len; i++) {
        const IrValue *value = changed->pdata[i];
        spread_to_users(&solver, value);
        if (parts_lanes(uniformity, value))
            joins_add_branch(joins, value);
    }
    joins_free(joins);
    dependences_free(solver.dependences);
}

UniformityInfo *uniformity_new_assuming(const IrFunction *function, const bool *assumed)
{
    const IrCycles *cycles = ir_cycles(function);
    UniformityInfo *uniformity = g_new(UniformityInfo, 1);
    *uniformity = (UniformityInfo){.function = function,
                                   .cycles = cycles,
                                   .levels = g_new0(Uniformity, function->value_count),
                                   .explanations = g_new0(Explanation, function->value_count),
                                   .divergent_around = g_new0(const IrCycle *, cycles->cycle_count),
                                   .mixed_rounds = g_new0(bool, function->block_count)};
    rules_init(&uniformity->rules, function);
    g_autofree Rule *rules = g_new(Rule, function->value_count);
    for (uint32_t i = 0; i < function->value_count; i++)
        rules[i] = assumed && i < function->argument_count && assumed[i]
                       ? (Rule){.kind = RULE_UNIFORM}
                       : rule_of(&uniformity->rules, &function->values[i]);
    solve(uniformity, rules);
    const IrCycle **around = uniformity->divergent_around;
    for (uint32_t i = cycles->cycle_count; i-- > 0;)
        if (!around[i] && cycles->cycles[i].parent)
            around[i] = around[cycles->cycles[i].parent->index];
    return uniformity;
}

UniformityInfo *uniformity_new(const IrFunction *function)
{
    return uniformity_new_assuming(function, NULL);
}

void uniformity_free(UniformityInfo *uniformity)
{
    if (!uniformity)
        return;
    rules_clear(&uniformity->rules);
    g_free(uniformity->levels);
    g_free(uniformity->explanations);
    g_free(uniformity->divergent_around);
    g_free(uniformity->mixed_rounds);
    g_free(uniformity);
}

Uniformity uniformity_of_value(const UniformityInfo *uniformity, const IrValue *value)
{
    return uniformity->levels[value->index];
}

static bool sees_different_rounds(const UniformityInfo *uniformity, const IrValue *value,
                                  const IrValue *user)
{
    const IrCycle *cycle = value->block ? uniformity->cycles->innermost[value->block->index] : NULL;
    if (!cycle)
        return false;
    if (uniformity->mixed_rounds[value->block->index])
        return crosses_an_edge(value, user);
    const IrCycle *divergent = uniformity->divergent_around[cycle->index];
    return divergent && !ir_cycle_contains(uniformity->cycles, divergent, user->block);
}

Uniformity uniformity_of_use(const UniformityInfo *uniformity, const IrValue *user,
                             unsigned operand)
{
    const IrValue *value = ir_function_value(user->function, LLVMGetOperand(user->llvm, operand));
    if (!value)
        return UNIFORMITY_UNIFORM;
    return sees_different_rounds(uniformity, value, user) ? UNIFORMITY_DIVERGENT
                                                          : uniformity->levels[value->index];
}

bool uniformity_has_divergent_exit(const UniformityInfo *uniformity, const IrCycle *cycle)
{
    return uniformity->divergent_around[cycle->index] == cycle;
}

bool uniformity_is_whole_wave(const UniformityInfo *uniformity, const IrValue *value)
{
    return uniformity->rules.whole_wave[value->index];
}

Explanation uniformity_explain(const UniformityInfo *uniformity, const IrValue *value)
{
    return uniformity->explanations[value->index];
}

Verdicts *uniformity_verdicts(const IrModule *module)
{
    Verdicts *verdicts = verdicts_new(module);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const IrFunction *function = module->functions[i];
        g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
        for (uint32_t j = 0; j < function->value_count; j++)
            verdicts_set(verdicts, &function->values[j],
                         uniformity->levels[j] != UNIFORMITY_DIVERGENT);
    }
    return verdicts;
}
