// Dominators and cycles of random graphs, against their definitions.
#include "fixture.h"

#include "ir/cycles.h"
#include "ir/dominators.h"

enum { GRAPHS = 600, MAX_BLOCKS = 12 };

static IrModule *random_graph(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int count = g_rand_int_range(random, 2, MAX_BLOCKS);
    g_autoptr(GString) body = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        int first = g_rand_int_range(random, 1, count), second = g_rand_int_range(random, 1, count);
        if (i && g_rand_int_range(random, 0, 6) == 0)
            g_string_append_printf(body, "b%d:\n ret void\n", i);
        else
            g_string_append_printf(body, "b%d:\n br i1 %%c, label %%b%d, label %%b%d\n", i, first,
                                   second);
    }
    return parse("define void @f(i1 %%c) {\n%s}\n", body->str);
}

// The blocks that one or more edges lead to from `from`, staying within `allowed`.
static uint32_t reach(const IrBlock *from, uint32_t allowed, uint32_t seen)
{
    for (uint32_t i = 0; i < from->successor_count; i++) {
        uint32_t bit = 1U << from->successors[i]->index;
        if (bit & allowed & ~seen)
            seen = reach(from->successors[i], allowed, seen | bit);
    }
    return seen;
}

Test(cfg, a_dominator_is_on_every_path)
{
    for (guint32 seed = 0; seed < GRAPHS; seed++) {
        g_autoptr(IrModule) module = random_graph(seed);
        const IrFunction *function = module->functions[0];
        const IrBlock *blocks = function->blocks;
        uint32_t reachable = reach(blocks, ~0U, 1), exits = 0;
        for (uint32_t i = 0; i < function->block_count; i++)
            exits |= (uint32_t)!blocks[i].successor_count << i;
        for (uint32_t a = 0; a < function->block_count; a++) {
            uint32_t around = a ? reach(blocks, ~(1U << a), 1) : 0;
            for (uint32_t b = 0; b < function->block_count; b++) {
                bool ends = reach(&blocks[b], ~0U, 1U << b) & exits;
                bool escapes = a != b && reach(&blocks[b], ~(1U << a), 1U << b) & exits;
                if (ir_dominates(ir_dominators(function), &blocks[a], &blocks[b]) !=
                        ((reachable & ~around) >> b & 1) ||
                    ir_dominates(ir_post_dominators(function), &blocks[a], &blocks[b]) !=
                        (ends && !escapes))
                    cr_assert_fail("seed %u: b%u over b%u", seed, a, b);
            }
        }
    }
}

static uint32_t members(const IrCycles *cycles, const IrCycle *cycle)
{
    uint32_t set = 0;
    for (uint32_t i = cycle->first; i <= cycle->last; i++)
        set |= 1U << cycles->order[i]->index;
    return set;
}

static bool is_maximal_component(const IrCycles *cycles, const IrCycle *cycle)
{
    const IrCycle *parent = cycle->parent;
    uint32_t allowed = parent ? members(cycles, parent) & ~(1U << parent->header->index) : ~0U;
    uint32_t component = 0, onward = reach(cycle->header, allowed, 0);
    for (uint32_t i = 0; i < cycle->header->function->block_count; i++)
        if (onward >> i & 1 &&
            reach(&cycle->header->function->blocks[i], allowed, 0) >> cycle->header->index & 1)
            component |= 1U << i;
    return component == members(cycles, cycle) && cycles->order[cycle->last] == cycle->header;
}

static bool only_headers_branch_backwards(const IrCycles *cycles)
{
    for (uint32_t i = 0; i < cycles->order_count; i++) {
        const IrBlock *block = cycles->order[i];
        const IrCycle *cycle = cycles->innermost[block->index];
        for (uint32_t j = 0; j < block->successor_count; j++)
            if (cycles->position[block->successors[j]->index] <= i &&
                !(cycle && cycle->header == block &&
                  ir_cycle_contains(cycles, cycle, block->successors[j])))
                return false;
    }
    return true;
}

static bool header_dominates(const IrCycles *cycles, const IrCycle *cycle)
{
    for (uint32_t i = cycle->first; i <= cycle->last; i++)
        if (!ir_dominates(ir_dominators(cycle->header->function), cycle->header, cycles->order[i]))
            return false;
    return true;
}

Test(cfg, cycles_are_nested_components_in_schedule_order)
{
    for (guint32 seed = 0; seed < GRAPHS; seed++) {
        g_autoptr(IrModule) module = random_graph(seed);
        const IrFunction *function = module->functions[0];
        IrCycles *mirrored = ir_cycles_new_mirrored(function);
        const IrCycles *cycles = seed % 2 ? mirrored : ir_cycles(function);
        cr_assert_eq(cycles->order_count,
                     (uint32_t)__builtin_popcount(reach(function->blocks, ~0U, 1)));
        cr_assert(only_headers_branch_backwards(cycles), "seed %u", seed);
        for (uint32_t i = 0; i < cycles->cycle_count; i++) {
            const IrCycle *cycle = &cycles->cycles[i];
            cr_assert(is_maximal_component(cycles, cycle), "seed %u", seed);
            cr_assert_eq(cycle->reducible, header_dominates(cycles, cycle), "seed %u", seed);
        }
        ir_cycles_free(mirrored);
    }
}
