#include "analysis/uniformity/routes.h"

#include "ir/dominators.h"

enum { MAX_SHORTCUT_TARGETS = 8 };

typedef struct {
    uint32_t start, count; // in Routes.targets
    bool is_wide;          // a shortcut would have had too many targets
} RouteSpan;

struct Routes {
    RouteSpan *spans; // by position
    GArray *targets;
};

typedef struct {
    Routes *routes;
    const IrCycles *cycles;
    const IrDominators *dominators;
    uint32_t *seen; // by position: the stamp of the last list that it was considered for
    uint32_t stamp;
    GArray *work;
    uint64_t steps;
} RouteBuilder;

Targets routes_from(const Routes *routes, uint32_t position)
{
    RouteSpan span = routes->spans[position];
    return (Targets){&g_array_index(routes->targets, uint32_t, span.start), span.count};
}

static void consider(RouteBuilder *builder, uint32_t position)
{
    builder->steps++;
    if (builder->seen[position] != builder->stamp) {
        builder->seen[position] = builder->stamp;
        g_array_append_val(builder->work, position);
    }
}

static void consider_successors(RouteBuilder *builder, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->successor_count; i++)
        consider(builder, builder->cycles->position[block->successors[i]->index]);
}

static void consider_routes(RouteBuilder *builder, uint32_t position)
{
    Targets targets = routes_from(builder->routes, position);
    for (uint32_t i = 0; i < targets.count; i++)
        consider(builder, targets.positions[i]);
}

static RouteSpan *start_span(RouteBuilder *builder, uint32_t position)
{
    builder->stamp++;
    builder->work->len = 0;
    RouteSpan *span = &builder->routes->spans[position];
    *span = (RouteSpan){.start = builder->routes->targets->len};
    return span;
}

static void add_target(RouteBuilder *builder, RouteSpan *span, uint32_t position)
{
    g_array_append_val(builder->routes->targets, position);
    span->count++;
}

static void list_exits(RouteBuilder *builder, const IrCycle *cycle)
{
    const IrCycles *cycles = builder->cycles;
    RouteSpan *span = start_span(builder, cycle->last);
    for (uint32_t at = cycle->last + 1; at-- > cycle->first;) {
        const IrCycle *inner = cycles->innermost[cycles->order[at]->index];
        if (inner == cycle) {
            consider_successors(builder, cycles->order[at]);
        } else {
            consider_routes(builder, at);
            at = inner->first;
        }
    }
    for (guint i = 0; i < builder->work->len; i++)
        if (g_array_index(builder->work, uint32_t, i) > cycle->last)
            add_target(builder, span, g_array_index(builder->work, uint32_t, i));
}

// Beyond the block's own cycle, dominance means nothing: lanes of another round pass it too.
static bool can_skip(const RouteBuilder *builder, const IrBlock *from, uint32_t position)
{
    const IrCycle *cycle = builder->cycles->innermost[from->index];
    return (!cycle || position < cycle->last) && !builder->routes->spans[position].is_wide &&
           ir_dominates(builder->dominators, from, builder->cycles->order[position]);
}

static void list_shortcuts(RouteBuilder *builder, uint32_t position)
{
    const IrBlock *block = builder->cycles->order[position];
    RouteSpan *span = start_span(builder, position);
    consider_successors(builder, block);
    uint32_t successor_count = builder->work->len;
    for (guint i = 0; i < builder->work->len; i++) {
        uint32_t target = g_array_index(builder->work, uint32_t, i);
        if (can_skip(builder, block, target))
            consider_routes(builder, target);
        else
            add_target(builder, span, target);
    }
    if (span->count > MAX_SHORTCUT_TARGETS) {
        *span = (RouteSpan){.start = span->start, .count = successor_count, .is_wide = true};
        g_array_set_size(builder->routes->targets, span->start);
        g_array_append_vals(builder->routes->targets, builder->work->data, successor_count);
    }
}

Routes *routes_new(const IrFunction *function, uint64_t budget)
{
    const IrCycles *cycles = ir_cycles(function);
    Routes *routes = g_new(Routes, 1);
    *routes = (Routes){.spans = g_new0(RouteSpan, cycles->order_count),
                       .targets = g_array_sized_new(false, false, sizeof(uint32_t), 16)};
    g_autofree uint32_t *seen = g_new0(uint32_t, cycles->order_count);
    g_autoptr(GArray) work = g_array_new(false, false, sizeof(uint32_t));
    RouteBuilder builder = {routes, cycles, ir_dominators(function), seen, .work = work};
    for (uint32_t i = 0; i < cycles->cycle_count && builder.steps <= budget; i++)
        list_exits(&builder, &cycles->cycles[i]);
    for (uint32_t at = cycles->order_count; at-- > 0 && builder.steps <= budget;) {
        const IrCycle *cycle = cycles->innermost[cycles->order[at]->index];
        if (!cycle || cycle->last != at)
            list_shortcuts(&builder, at);
    }
    if (builder.steps > budget)
        g_clear_pointer(&routes, routes_free);
    return routes;
}

void routes_free(Routes *routes)
{
    if (!routes)
        return;
    g_free(routes->spans);
    g_array_unref(routes->targets);
    g_free(routes);
}
