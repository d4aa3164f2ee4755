#include "viz/listing/functions.h"

#include "ir/cycles.h"
#include "ir/names.h"
#include "ir/support/symbols.h"
#include "ir/text.h"

static VizFunction *function_new(const char *name, const IrFunction *graph, uint32_t count)
{
    VizFunction *function = g_new(VizFunction, 1);
    *function = (VizFunction){text_on_one_line(name), graph, g_new(VizInstruction, count), count,
                              g_new0(VizBlock, graph->block_count)};
    return function;
}

VizFunction *function_of_ir(const IrFunction *ir, SourceFiles *files)
{
    VizFunction *function = function_new(ir_function_label(ir), ir, ir->value_count);
    for (uint32_t i = 0; i < ir->value_count; i++) {
        const IrValue *value = &ir->values[i];
        function->instructions[i] =
            (VizInstruction){ir_site(value), value, NULL, function, value->block, i};
    }
    for (uint32_t i = 0; i < ir->block_count; i++) {
        const IrBlock *block = &ir->blocks[i];
        const IrValue *last = ir_block_terminator(block);
        function->blocks[i] = (VizBlock){
            g_strdup(ir_block_name(block)), &function->instructions[block->instructions->index],
            block->instruction_count,
            files ? branch_sense(files, last) : (BranchSense){last->opcode == IR_BRANCH}};
    }
    return function;
}

static int by_offset(const void *left, const void *right)
{
    uint32_t a = ((const MachineStatement *)left)->offset,
             b = ((const MachineStatement *)right)->offset;
    return (a > b) - (a < b);
}

static bool find_target(GArray *statements, const MachineStatement *from, guint *index)
{
    return (from->flow == FLOW_BRANCH || from->flow == FLOW_JUMP) &&
           g_array_binary_search(statements, &(MachineStatement){.offset = from->target}, by_offset,
                                 index);
}

// The block of each statement. Free with g_free.
static uint32_t *number_blocks(GArray *statements)
{
    uint32_t *blocks = g_new0(uint32_t, statements->len + 1);
    for (guint i = 0, target; i < statements->len; i++) {
        const MachineStatement *statement = &g_array_index(statements, MachineStatement, i);
        blocks[i + 1] |= statement->flow != FLOW_ON && statement->flow != FLOW_CALL;
        if (find_target(statements, statement, &target))
            blocks[target] = 1;
    }
    blocks[0] = 0;
    for (guint i = 1; i < statements->len; i++)
        blocks[i] += blocks[i - 1];
    return blocks;
}

// A block that only a jump through a register reaches gets an edge from the one before it.
static IrFunction *connect_all(uint32_t block_count, GArray *edges)
{
    for (;;) {
        IrFunction *graph = ir_function_of_edges(block_count, (IrEdge *)edges->data, edges->len);
        uint32_t lost = 0;
        while (lost < block_count && ir_cycles(graph)->position[lost] != IR_UNREACHABLE)
            lost++;
        if (lost == block_count)
            return graph;
        g_array_append_vals(edges, &(IrEdge){lost - 1, lost}, 1);
        ir_function_free(graph);
    }
}

static IrFunction *graph_of(GArray *statements, const uint32_t *blocks)
{
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(IrEdge));
    for (guint i = 0, target; i < statements->len; i++) {
        const MachineStatement *statement = &g_array_index(statements, MachineStatement, i);
        if (find_target(statements, statement, &target))
            g_array_append_vals(edges, &(IrEdge){blocks[i], blocks[target]}, 1);
        if (i + 1 < statements->len && blocks[i + 1] != blocks[i] && statement->flow != FLOW_JUMP &&
            statement->flow != FLOW_LEAVE)
            g_array_append_vals(edges, &(IrEdge){blocks[i], blocks[i + 1]}, 1);
    }
    return connect_all(blocks[statements->len - 1] + 1, edges);
}

VizFunction *function_of_machine_code(Site inside)
{
    const char *symbol;
    GArray *statements = machine_list_function(inside, &symbol);
    g_autofree uint32_t *blocks = number_blocks(statements);
    IrFunction *graph = graph_of(statements, blocks);
    g_autofree char *name = symbol_label(symbol);
    VizFunction *function = function_new(name, graph, statements->len);
    function->statements = statements;
    function->own_graph = graph;
    for (uint32_t i = 0; i < function->count; i++) {
        const MachineStatement *statement = &g_array_index(statements, MachineStatement, i);
        function->instructions[i] = (VizInstruction){
            statement->site, NULL, statement, function, &graph->blocks[blocks[i]], i};
        VizBlock *block = &function->blocks[blocks[i]];
        if (!block->count)
            *block =
                (VizBlock){g_strdup_printf("+0x%x", statement->offset), &function->instructions[i]};
        block->count++;
    }
    return function;
}

void function_free(VizFunction *function)
{
    for (uint32_t i = 0; i < function->graph->block_count; i++) {
        g_free(function->blocks[i].name);
        g_free(function->blocks[i].sense.condition);
    }
    g_clear_pointer(&function->statements, g_array_unref);
    g_clear_pointer(&function->own_graph, ir_function_free);
    g_free(function->blocks);
    g_free(function->instructions);
    g_free(function->name);
    g_free(function);
}
