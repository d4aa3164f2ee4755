// The text of opt's print<uniformity>.
#include "analysis/uniformity/uniformity.h"
#include "ir/text.h"

static bool is_divergent(const UniformityInfo *uniformity, const IrValue *value)
{
    return uniformity_of_value(uniformity, value) == UNIFORMITY_DIVERGENT;
}

static void print_arguments(const UniformityInfo *uniformity, const IrFunction *function,
                            GString *text)
{
    const char *heading = "DIVERGENT ARGUMENTS:\n";
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!is_divergent(uniformity, &function->values[i]))
            continue;
        g_string_append_printf(text, "%s  DIVERGENT: %s\n", heading,
                               ir_value_text(&function->values[i]));
        heading = "";
    }
}

static bool is_entry(const IrCycles *cycles, const IrCycle *cycle, const IrBlock *block)
{
    for (uint32_t i = 0; !cycle->reducible && i < block->predecessor_count; i++)
        if (cycles->position[block->predecessors[i]->index] != IR_UNREACHABLE &&
            !ir_cycle_contains(cycles, cycle, block->predecessors[i]))
            return true;
    return false;
}

static void print_members(const IrCycles *cycles, const IrCycle *cycle, bool entries, GString *text)
{
    for (uint32_t at = cycle->first; at < cycle->last; at++)
        if (is_entry(cycles, cycle, cycles->order[at]) == entries)
            g_string_append(g_string_append_c(text, ' '), ir_block_name(cycles->order[at]));
}

static void print_cycles(const UniformityInfo *uniformity, const IrCycles *cycles, GString *text)
{
    const char *heading = "CYCLES WITH DIVERGENT EXIT:\n";
    for (uint32_t i = 0; i < cycles->cycle_count; i++) {
        const IrCycle *cycle = &cycles->cycles[i];
        if (!uniformity_has_divergent_exit(uniformity, cycle))
            continue;
        g_string_append_printf(text, "%s  depth=%u: entries(%s", heading, cycle->depth,
                               ir_block_name(cycle->header));
        print_members(cycles, cycle, true, text);
        g_string_append_c(text, ')');
        print_members(cycles, cycle, false, text);
        g_string_append_c(text, '\n');
        heading = "";
    }
}

static void print_block(const UniformityInfo *uniformity, const IrBlock *block, GString *text)
{
    g_string_append_printf(text, "\nBLOCK %s\nDEFINITIONS\n", ir_block_name(block));
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const IrValue *value = &block->instructions[i];
        if (value == ir_block_terminator(block))
            g_string_append(text, "TERMINATORS\n");
        g_string_append(text,
                        is_divergent(uniformity, value) ? "  DIVERGENT:   " : "               ");
        g_string_append_c(g_string_append(text, ir_value_text(value)), '\n');
    }
    g_string_append(text, "END BLOCK\n");
}

void uniformity_print(const UniformityInfo *uniformity, const IrFunction *function, GString *text)
{
    g_string_append_printf(text, "UniformityInfo for function '%s':\n",
                           ir_raw_name(function->llvm));
    bool any_divergent = false;
    for (uint32_t i = 0; i < function->value_count; i++)
        any_divergent |= is_divergent(uniformity, &function->values[i]);
    if (!any_divergent) {
        g_string_append(text, "ALL VALUES UNIFORM\n");
        return;
    }
    print_arguments(uniformity, function, text);
    print_cycles(uniformity, ir_cycles(function), text);
    for (uint32_t i = 0; i < function->block_count; i++)
        print_block(uniformity, &function->blocks[i], text);
}
