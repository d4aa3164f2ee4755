// infer-inreg: an argument that every call passes uniformly can travel in a scalar register.
//
// All candidates start out as uniform, which lets recursion succeed. A call that passes anything
// else strikes one out, and its function's own calls are then looked at again.
#include "analysis/rewrite/first_lane.h"
#include "analysis/rewrite/pass.h"
#include "analysis/uniformity/uniformity.h"
#include "ir/attributes.h"
#include "ir/target.h"
#include "ir/text.h"

typedef struct {
    GPtrArray *calls; // of functions with a body, as IrValue
    bool *uniform;    // by argument: still a candidate
    bool is_pinned;   // a musttail call ties its signature to that of another function
    bool is_reached, is_queued;
} CallGraphNode;

static const IrFunction *callee_of(const IrValue *call)
{
    return ir_module_function(call->function->module, LLVMGetCalledValue(call->llvm));
}

static void find_calls(const IrFunction *function, CallGraphNode *nodes)
{
    for (uint32_t i = function->argument_count; i < function->value_count; i++) {
        IrValue *call = &function->values[i];
        if (call->opcode != LLVMCall)
            continue;
        const IrFunction *callee = callee_of(call);
        bool must_tail = LLVMGetTailCallKind(call->llvm) == LLVMTailCallKindMustTail;
        nodes[function->index].is_pinned |= must_tail;
        if (callee && ir_target(callee).convention == CONVENTION_FUNCTION) {
            nodes[callee->index].is_pinned |= must_tail;
            g_ptr_array_add(nodes[function->index].calls, call);
        }
    }
}

// Candidates are the arguments of functions that some outside caller leads to. For the others,
// "every call" would say nothing.
static void find_candidates(const IrModule *module, CallGraphNode *nodes,
                            const bool *has_known_callers)
{
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (uint32_t i = 0; i < module->function_count; i++)
        if (!has_known_callers[i])
            g_ptr_array_add(work, &nodes[i]);
    while (work->len) {
        const CallGraphNode *caller = work->pdata[--work->len];
        for (guint i = 0; i < caller->calls->len; i++) {
            const IrFunction *callee = callee_of(caller->calls->pdata[i]);
            CallGraphNode *node = &nodes[callee->index];
            if (!has_known_callers[callee->index] || node->is_reached)
                continue;
            node->is_reached = true;
            g_ptr_array_add(work, node);
            for (uint32_t j = 0; j < callee->argument_count; j++)
                node->uniform[j] = !node->is_pinned && !ir_argument_is_scalar(&callee->values[j]) &&
                                   first_lane_takes(module, LLVMTypeOf(callee->values[j].llvm));
        }
    }
}

// Uniform by convention is not enough: the first lane could be an undefined one.
static bool passes_uniform(const UniformityInfo *uniformity, const IrValue *call, unsigned operand)
{
    return uniformity_of_use(uniformity, call, operand) == UNIFORMITY_UNIFORM &&
           !uniformity_is_whole_wave(uniformity, call) && is_passed_by_value(call->llvm, operand);
}

static void enqueue(GQueue *queue, CallGraphNode *nodes, const IrFunction *function)
{
    CallGraphNode *node = &nodes[function->index];
    if (node->calls->len && !node->is_queued) {
        node->is_queued = true;
        g_queue_push_tail(queue, (IrFunction *)function);
    }
}

static void strike_out(const IrModule *module, CallGraphNode *nodes)
{
    GQueue queue = G_QUEUE_INIT;
    for (uint32_t i = 0; i < module->function_count; i++)
        enqueue(&queue, nodes, module->functions[i]);
    for (const IrFunction *function; (function = g_queue_pop_head(&queue));) {
        CallGraphNode *caller = &nodes[function->index];
        caller->is_queued = false;
        g_autoptr(UniformityInfo) uniformity = uniformity_new_assuming(function, caller->uniform);
        for (guint i = 0; i < caller->calls->len; i++) {
            const IrValue *call = caller->calls->pdata[i];
            const IrFunction *callee = callee_of(call);
            bool *uniform = nodes[callee->index].uniform;
            for (uint32_t j = 0; j < callee->argument_count; j++) {
                if (uniform[j] && !passes_uniform(uniformity, call, j)) {
                    uniform[j] = false;
                    enqueue(&queue, nodes, callee);
                }
            }
        }
    }
}

static LLVMAttributeRef inreg(const IrModule *module)
{
    return LLVMCreateEnumAttribute(module->context,
                                   LLVMGetEnumAttributeKindForName("inreg", strlen("inreg")), 0);
}

static void mark_arguments(const IrFunction *function, const CallGraphNode *node, RewriteLog *log)
{
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!node->uniform[i])
            continue;
        rewrite_log(log, function, "marked %s inreg", ir_value_name(&function->values[i]));
        LLVMAddAttributeAtIndex(function->llvm, i + 1, inreg(function->module));
    }
}

static void mark_call(const IrValue *call, const CallGraphNode *nodes, RewriteLog *log)
{
    const IrFunction *caller = call->function, *callee = callee_of(call);
    for (uint32_t i = 0; i < callee->argument_count; i++) {
        if (!nodes[callee->index].uniform[i])
            continue;
        LLVMAddCallSiteAttribute(call->llvm, i + 1, inreg(caller->module));
        const IrValue *operand = ir_function_value(caller, LLVMGetOperand(call->llvm, i));
        if (!operand || (!operand->block && ir_argument_attribute(operand, "inreg")))
            continue;
        rewrite_log(log, caller, "put readfirstlane on %s, operand %u of a call in block %s",
                    ir_value_name(operand), i + 1, ir_block_name(call->block));
        first_lane_wrap(call, i);
    }
}

void infer_inreg(IrModule *module, RewriteLog *log)
{
    uint32_t count = module->function_count;
    g_autofree CallGraphNode *nodes = g_new(CallGraphNode, count);
    g_autofree bool *has_known_callers = g_new(bool, count);
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = (CallGraphNode){.calls = g_ptr_array_new(),
                                   .uniform = g_new0(bool, module->functions[i]->argument_count)};
        has_known_callers[i] = ir_callers_are_known(module->functions[i]) &&
                               LLVMGetFirstUse(module->functions[i]->llvm);
    }
    for (uint32_t i = 0; i < count; i++)
        find_calls(module->functions[i], nodes);
    find_candidates(module, nodes, has_known_callers);
    strike_out(module, nodes);
    for (uint32_t i = 0; i < count; i++)
        mark_arguments(module->functions[i], &nodes[i], log);
    for (uint32_t i = 0; i < count; i++)
        for (guint j = 0; j < nodes[i].calls->len; j++)
            mark_call(nodes[i].calls->pdata[j], nodes, log);
    for (uint32_t i = 0; i < count; i++) {
        g_ptr_array_unref(nodes[i].calls);
        g_free(nodes[i].uniform);
    }
}
