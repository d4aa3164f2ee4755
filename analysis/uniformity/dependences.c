#include "analysis/uniformity/dependences.h"

enum { NEARBY_VALUES = 4 };

typedef struct {
    uint32_t from, user; // `from` is a value's index; for a use after a cycle, its block's position
} Dependence;

// The users of each `from`, in one array: users[starts[from]] up to users[starts[from + 1]].
typedef struct {
    uint32_t *starts, *users;
} DependenceIndex;

struct Dependences {
    const IrFunction *function;
    DependenceIndex by_value;
    DependenceIndex leaving; // uses outside the innermost cycle of the value
    // A tournament tree over leaving.users: each node has the latest position of a user below it.
    uint32_t *latest;
    uint32_t leaf_count;
};

bool is_live_incoming(const IrValue *phi, unsigned operand)
{
    const IrCycles *cycles = ir_cycles(phi->function);
    if (cycles->order_count == phi->function->block_count)
        return true;
    const IrBlock *from =
        ir_function_block(phi->function, LLVMGetIncomingBlock(phi->llvm, operand));
    return cycles->position[from->index] != IR_UNREACHABLE;
}

// Most operands are defined just before their user, where looking is cheaper than hashing.
static const IrValue *find_operand(const IrValue *user, LLVMValueRef operand)
{
    for (uint32_t back = 1; back <= MIN(user->index, NEARBY_VALUES); back++)
        if ((user - back)->llvm == operand)
            return user - back;
    return LLVMIsConstant(operand) ? NULL : ir_function_value(user->function, operand);
}

static void add_edge(GArray *edges, const IrValue *user, LLVMValueRef operand)
{
    const IrValue *value = find_operand(user, operand);
    if (value)
        g_array_append_vals(edges, &(Dependence){value->index, user->index}, 1);
}

static void add_edges(GArray *edges, const IrValue *user, Rule rule)
{
    if (rule.kind == RULE_FOLLOWS_ONE)
        add_edge(edges, user, rule.input);
    if (rule.kind != RULE_FOLLOWS && rule.kind != RULE_FREEZES)
        return;
    for (int i = 0, count = LLVMGetNumOperands(user->llvm); i < count; i++)
        if (user->opcode != LLVMPHI || is_live_incoming(user, i))
            add_edge(edges, user, LLVMGetOperand(user->llvm, i));
}

static DependenceIndex index_edges(const GArray *edges, uint32_t key_count)
{
    DependenceIndex index = {g_new0(uint32_t, key_count + 1), g_new(uint32_t, edges->len + 1)};
    for (guint i = 0; i < edges->len; i++)
        index.starts[g_array_index(edges, Dependence, i).from]++;
    for (uint32_t key = 0; key < key_count; key++)
        index.starts[key + 1] += index.starts[key];
    for (guint i = edges->len; i-- > 0;) {
        Dependence edge = g_array_index(edges, Dependence, i);
        index.users[--index.starts[edge.from]] = edge.user;
    }
    return index;
}

// Keeps the edges that leave a cycle. A value dominates its users, so they come after that cycle.
static void keep_leaving_edges(const IrFunction *function, GArray *edges)
{
    const IrCycles *cycles = ir_cycles(function);
    guint kept = 0;
    for (guint i = 0; cycles->cycle_count && i < edges->len; i++) {
        Dependence edge = g_array_index(edges, Dependence, i);
        const IrBlock *block = function->values[edge.from].block;
        const IrCycle *cycle = block ? cycles->innermost[block->index] : NULL;
        uint32_t used_at = cycles->position[function->values[edge.user].block->index];
        if (cycle && used_at > cycle->last && used_at != IR_UNREACHABLE)
            g_array_index(edges, Dependence, kept++) =
                (Dependence){cycles->position[block->index], edge.user};
    }
    g_array_set_size(edges, kept);
}

static void build_tree(Dependences *dependences, uint32_t leaf_count)
{
    const IrFunction *function = dependences->function;
    uint32_t *latest = dependences->latest = g_new(uint32_t, 2 * (size_t)leaf_count);
    dependences->leaf_count = leaf_count;
    for (uint32_t i = 0; i < leaf_count; i++) {
        const IrValue *user = &function->values[dependences->leaving.users[i]];
        latest[leaf_count + i] = ir_cycles(function)->position[user->block->index];
    }
    for (uint32_t node = leaf_count; node-- > 1;)
        latest[node] = MAX(latest[2 * node], latest[2 * node + 1]);
}

Dependences *dependences_new(const IrFunction *function, const Rule *rules)
{
    g_autoptr(GArray) edges =
        g_array_sized_new(false, false, sizeof(Dependence), function->value_count);
    for (uint32_t i = function->argument_count; i < function->value_count; i++)
        add_edges(edges, &function->values[i], rules[i]);
    Dependences *dependences = g_new(Dependences, 1);
    dependences->function = function;
    dependences->by_value = index_edges(edges, function->value_count);
    keep_leaving_edges(function, edges);
    dependences->leaving = index_edges(edges, ir_cycles(function)->order_count);
    build_tree(dependences, edges->len);
    return dependences;
}

void dependences_free(Dependences *dependences)
{
    g_free(dependences->by_value.starts);
    g_free(dependences->by_value.users);
    g_free(dependences->leaving.starts);
    g_free(dependences->leaving.users);
    g_free(dependences->latest);
    g_free(dependences);
}

Users dependences_users(const Dependences *dependences, const IrValue *value)
{
    const uint32_t *start = &dependences->by_value.starts[value->index];
    return (Users){&dependences->by_value.users[start[0]], start[1] - start[0]};
}

static const IrValue *take_latest_below(Dependences *dependences, uint32_t node)
{
    uint32_t *latest = dependences->latest;
    while (node < dependences->leaf_count)
        node = 2 * node + (latest[2 * node] != latest[node]);
    uint32_t user = dependences->leaving.users[node - dependences->leaf_count];
    latest[node] = 0;
    while (node /= 2)
        latest[node] = MAX(latest[2 * node], latest[2 * node + 1]);
    return &dependences->function->values[user];
}

const IrValue *dependences_take_user_after(Dependences *dependences, const IrCycle *cycle)
{
    uint32_t left = dependences->leaf_count + dependences->leaving.starts[cycle->first];
    uint32_t right = dependences->leaf_count + dependences->leaving.starts[cycle->last + 1];
    for (; left < right; left = (left + 1) / 2, right /= 2) {
        if (left % 2 && dependences->latest[left] > cycle->last)
            return take_latest_below(dependences, left);
        if (right % 2 && dependences->latest[right - 1] > cycle->last)
            return take_latest_below(dependences, right - 1);
    }
    return NULL;
}
