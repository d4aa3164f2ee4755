// Prints kernels in the syntax that LLVM 16 and all later ones share.
#include "analysis/fuzz/generator/append.h"
#include "analysis/fuzz/generator/kernel.h"

#define TOKEN_CALL "call token @llvm.experimental.convergence."

typedef struct {
    GString *text, *declarations;
    GHashTable *declared;
    const FuzzKernel *kernel;
    char name[16];
    Liveness live;
    // Of the routine being printed. Names are numbered afresh, so that they have no gaps.
    unsigned index;
    const Routine *routine;
    bool has_tokens;
    uint16_t node_labels[MAX_NODES], block_labels[MAX_BLOCKS], last_label;
    // The live nodes as lists that end with 0, by block and by whether they are phis.
    uint16_t first_nodes[MAX_BLOCKS][2], next_nodes[MAX_NODES];
} KernelPrinter;

static inline void put(KernelPrinter *printer, const char *text)
{
    append_text(printer->text, text);
}

static inline void put_number(KernelPrinter *printer, const char *before, int64_t number)
{
    put(printer, before);
    append_number(printer->text, number);
}

static void put_name(KernelPrinter *printer, unsigned number)
{
    const FuzzNode *node = node_at(printer->routine, number);
    put(printer, "%");
    if (node->name)
        put(printer, node->name);
    else
        put_number(printer, node->recipe->name, printer->node_labels[number]);
}

static void put_value(KernelPrinter *printer, Term term)
{
    if (term.kind == TERM_NODE)
        put_name(printer, term.value);
    else
        term_print_constant(printer->text, term);
}

static inline void put_typed(KernelPrinter *printer, Term term, const char *between)
{
    type_print(printer->text, term.type);
    put(printer, between);
    put_value(printer, term);
}

static inline void put_block(KernelPrinter *printer, const char *before, unsigned block)
{
    put(printer, before);
    if (block)
        put_number(printer, "b", printer->block_labels[block]);
    else
        put(printer, "entry");
}

static void put_target(KernelPrinter *printer)
{
    const FuzzKernel *kernel = printer->kernel;
    put(printer, "\"target-cpu\"=\"");
    put(printer, kernel->gpu.name);
    if (kernel->gpu.generation >= 10)
        put_number(printer, "\" \"target-features\"=\"+wavefrontsize", kernel->wave_size);
    put(printer, "\"");
    if (kernel->options[KERNEL_HAS_FEW_VGPRS])
        put(printer, " \"amdgpu-num-vgpr\"=\"40\"");
    if (kernel->options[KERNEL_FLUSHES])
        put(printer, " \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"");
}

// `field` is one such as "$T" or "#0" of a recipe's text.
static void put_field(KernelPrinter *printer, const char *field, unsigned number, bool types_only)
{
    const FuzzNode *node = node_at(printer->routine, number);
    switch (field[1]) {
    case 'T': type_print(printer->text, node->type); return;
    case 'S': type_print_suffix(printer->text, node->type); return;
    case 'U':
    case 'V': type_print_suffix(printer->text, node->operands[field[1] - 'U'].type); return;
    case 'N': put_name(printer, number); return;
    case 'K': put(printer, printer->name); return;
    case 'A': put_target(printer); return;
    case 'F':
        if (node->modifier && !types_only)
            g_string_append_printf(printer->text, "%s ", node->modifier);
        return;
    default: break;
    }
    Term operand = node->operands[field[1] - '0'];
    if (field[0] == '^' || types_only)
        type_print(printer->text, operand.type);
    else if (field[0] == '$')
        put_typed(printer, operand, " ");
    else
        put_value(printer, operand);
}

// Prints a recipe's text up to its end or the character `last`, and returns where that is.
static const char *expand(KernelPrinter *printer, const char *text, char last, unsigned number,
                          bool types_only)
{
    while (*text && *text != last) {
        if (*text == '`' && types_only) {
            text += strcspn(text, ",)");
        } else if (*text == '`') {
            put(printer, " ");
            text++;
        } else if (*text == '$' || *text == '#' || *text == '^') {
            put_field(printer, text, number, types_only);
            text += 2;
        } else {
            append_bytes(printer->text, text++, 1);
        }
    }
    return text;
}

// Moves what was printed from `start` on to the end of the module, unless it is there already.
static void declare(KernelPrinter *printer, size_t start)
{
    const char *declaration = printer->text->str + start;
    if (!g_hash_table_contains(printer->declared, declaration)) {
        g_hash_table_add(printer->declared, g_strdup(declaration));
        g_string_append_printf(printer->declarations, "%s\n", declaration);
    }
    g_string_truncate(printer->text, start);
}

static void declare_text(KernelPrinter *printer, const char *text)
{
    size_t start = printer->text->len;
    put(printer, text);
    declare(printer, start);
}

// The rest of a line after "call ", if that calls a function of LLVM or of a library; else NULL.
static const char *outside_call(const char *line, const char *end)
{
    const char *call =
        memchr(line, '@', end - line) ? g_strstr_len(line, end - line, "call ") : NULL;
    const char *callee = call ? memchr(call, '@', end - call) : NULL;
    return callee && (callee[1] == 'l' || callee[1] == '_') ? call + strlen("call ") : NULL;
}

// Names the token of the innermost loop around a block, among those of `headers`.
static void put_token(KernelPrinter *printer, unsigned block, BlockSet headers)
{
    unsigned header = graph_loop_header(&printer->routine->graph,
                                        &printer->live.flows[printer->index], block, headers);
    put_block(printer, " [ \"convergencectrl\"(token %token.", header);
    put(printer, ") ]");
}

// Some intrinsics are convergent only in some versions.
static void end_call(KernelPrinter *printer, const FuzzNode *node)
{
    if (!printer->has_tokens || !node_is_convergent(node))
        return;
    put(printer, " convergent");
    put_token(printer, node->block, ~(BlockSet)0);
}

static void put_own_token(KernelPrinter *printer, unsigned block)
{
    if (block && graph_loop_header(&printer->routine->graph, &printer->live.flows[printer->index],
                                   block, only_block(block)) != block)
        return;
    put_block(printer, "  %token.", block);
    put(printer, block ? " = " TOKEN_CALL "loop()" : " = " TOKEN_CALL "entry()");
    if (block)
        put_token(printer, block, ~only_block(block));
    put(printer, "\n");
    declare_text(printer, block ? "declare token @llvm.experimental.convergence.loop()"
                                : "declare token @llvm.experimental.convergence.entry()");
}

static void put_recipe(KernelPrinter *printer, unsigned number)
{
    const FuzzNode *node = node_at(printer->routine, number);
    for (const char *line = node->recipe->text, *end; line; line = *end ? end + 1 : NULL) {
        end = expand(printer, line, '\n', number, false);
        const char *call = outside_call(line, end);
        if (call) {
            end_call(printer, node);
            size_t start = printer->text->len;
            put(printer, "declare ");
            expand(printer, call, '\n', number, true);
            declare(printer, start);
        }
        put(printer, *end ? "\n  " : "");
    }
    if (node->recipe->needs) {
        size_t start = printer->text->len;
        expand(printer, node->recipe->needs, '\0', number, false);
        declare(printer, start);
    }
    if (node->recipe->traits & WITH(PRINTF))
        declare_text(printer, "declare i32 @printf(ptr addrspace(4), ...)");
}

static void put_phi(KernelPrinter *printer, FuzzNode *phi)
{
    put(printer, "phi ");
    type_print(printer->text, phi->type);
    const char *before = " [ ";
    FOR_BLOCKS(from, printer->live.flows[printer->index].predecessors[phi->block])
    {
        const Exits *exits = &printer->routine->graph.exits[from];
        for (unsigned i = 0; i < exits->count; i++) {
            if (exits->targets[i] != phi->block)
                continue;
            put(printer, before);
            put_value(printer, *phi_incoming(phi, from));
            put_block(printer, ", %", from);
            put(printer, " ]");
            before = ", [ ";
        }
    }
}

// With a space on either side.
static const char *parameter_attributes(const FuzzKernel *kernel, unsigned index, unsigned position)
{
    const Routine *routine = &kernel->routines[index];
    bool in_kernel = routine->convention == CONVENTION_KERNEL;
    if (in_kernel ? kernel->options[KERNEL_PRELOADS] : node_at(routine, position)->inreg)
        return " inreg ";
    // An invented per-lane pointer gives each lane as many bytes as it is aligned to.
    if (position == 0)
        return index == kernel->entry && !in_kernel ? " align 256 " : " ";
    return position == routine->inputs[INPUT_FLOATS] || position == routine->inputs[INPUT_HALVES]
               ? " noalias "
               : " ";
}

// A function's result, name and parameters; with `call`, that call's operands in their place.
static void put_signature(KernelPrinter *printer, unsigned index, const FuzzNode *call)
{
    const Routine *routine = &printer->kernel->routines[index];
    bool is_entry = index == printer->kernel->entry;
    type_print(printer->text, routine->result);
    put(printer, " @");
    put(printer, printer->name);
    if (!is_entry)
        put_number(printer, ".f", index);
    put(printer, "(");
    const char *separator = "";
    for (unsigned i = 0; node_at(routine, i)->kind == NODE_ARGUMENT; i++) {
        if (printer->kernel->trimmed && !printer->live.nodes[index][i])
            continue;
        put(printer, separator);
        put_typed(printer, call ? call->operands[i] : node_term(routine, i),
                  parameter_attributes(printer->kernel, index, i));
        separator = ", ";
    }
    put(printer, ")");
}

// Whether a recipe's text says itself which of its lines has the result.
static bool names_result(const Recipe *recipe)
{
    return strchr(recipe->text, '=') && strstr(recipe->text, "$N =");
}

static void put_node(KernelPrinter *printer, unsigned number)
{
    FuzzNode *node = node_at(printer->routine, number);
    put(printer, "  ");
    if (node->type != TYPE_VOID && !names_result(node->recipe)) {
        put_name(printer, number);
        put(printer, " = ");
    }
    if (node->kind == NODE_PHI) {
        put_phi(printer, node);
    } else if (node->kind == NODE_CALL) {
        put(printer, "call ");
        put_signature(printer, node->callee, node);
        end_call(printer, node);
    } else {
        put_recipe(printer, number);
    }
    put(printer, "\n");
}

static void put_terminator(KernelPrinter *printer, unsigned block)
{
    const Exits *exits = &printer->routine->graph.exits[block];
    Term end = printer->routine->ends[block];
    bool has = has_end(printer->routine, block),
         is_switch = exits->count > 1 && end.type != TYPE_I1;
    put(printer, !exits->count ? "  ret " : is_switch ? "  switch " : "  br ");
    if (has)
        put_typed(printer, end, " ");
    else if (!exits->count)
        put(printer, "void");
    for (unsigned i = 0; i < exits->count; i++) {
        if (is_switch && i)
            put_number(printer, i == 1 ? " [ i32 " : " i32 ", i - 1);
        put_block(printer, has ? ", label %" : "label %", exits->targets[i]);
    }
    put(printer, is_switch ? " ]\n" : "\n");
}

static void put_header(KernelPrinter *printer)
{
    static const char *const conventions[] = {[CONVENTION_KERNEL] = "define amdgpu_kernel ",
                                              [CONVENTION_SHADER] = "define amdgpu_cs ",
                                              [CONVENTION_FUNCTION] = "define "};
    const FuzzKernel *kernel = printer->kernel;
    const Routine *routine = printer->routine;
    put(printer, "\n");
    put(printer,
        printer->index == kernel->entry ? conventions[routine->convention] : "define internal ");
    put_signature(printer, printer->index, NULL);
    put(printer,
        routine->convention == CONVENTION_FUNCTION || printer->has_tokens ? " convergent" : "");
    put(printer, routine->sourceless ? " nodivergencesource " : " ");
    put_target(printer);
    const uint32_t *size = kernel->required_size;
    if (size[0] && routine->convention == CONVENTION_KERNEL)
        g_string_append_printf(printer->text,
                               " \"amdgpu-flat-work-group-size\"=\"%u,%u\""
                               " !reqd_work_group_size !{i32 %u, i32 %u, i32 1}",
                               size[0] * size[1], size[0] * size[1], size[0], size[1]);
    put(printer, " {\n");
}

static void list_nodes(KernelPrinter *printer)
{
    memset(printer->first_nodes, 0, sizeof printer->first_nodes);
    for (guint i = printer->routine->nodes->len; i-- > 0;) {
        const FuzzNode *node = node_at(printer->routine, i);
        if (!printer->live.nodes[printer->index][i] || node->kind == NODE_ARGUMENT)
            continue;
        uint16_t *first = &printer->first_nodes[node->block][node->kind == NODE_PHI];
        printer->next_nodes[i] = *first;
        *first = i;
    }
}

// Visits in order the live phis of a block, or its other instructions.
static void for_nodes(KernelPrinter *printer, unsigned block, bool phis,
                      void (*visit)(KernelPrinter *, unsigned))
{
    for (unsigned i = printer->first_nodes[block][phis]; i; i = printer->next_nodes[i])
        visit(printer, i);
}

static void label_node(KernelPrinter *printer, unsigned number)
{
    const FuzzNode *node = node_at(printer->routine, number);
    if (!node->name && (node->type != TYPE_VOID || names_result(node->recipe)))
        printer->node_labels[number] = ++printer->last_label;
}

static void put_routine(KernelPrinter *printer, unsigned index)
{
    printer->index = index;
    printer->routine = &printer->kernel->routines[index];
    printer->last_label = 0;
    printer->has_tokens = routine_has_tokens(printer->kernel, &printer->live, index);
    list_nodes(printer);
    BlockSet blocks = printer->live.flows[index].reachable;
    FOR_BLOCKS(block, blocks)
    {
        printer->block_labels[block] = count_blocks(blocks & (only_block(block) - 1));
        for_nodes(printer, block, true, label_node);
        for_nodes(printer, block, false, label_node);
    }
    put_header(printer);
    FOR_BLOCKS(block, blocks)
    {
        put_block(printer, block ? "\n" : "", block);
        put(printer, ":\n");
        for_nodes(printer, block, true, put_node);
        if (printer->has_tokens)
            put_own_token(printer, block);
        for_nodes(printer, block, false, put_node);
        put_terminator(printer, block);
    }
    put(printer, "}\n");
}

char *kernels_print_with_traits(FuzzKernel *const *kernels, unsigned count, FuzzTraits *traits)
{
    g_autoptr(GString) declarations = g_string_new(NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    KernelPrinter printer = {g_string_new("target triple = \"" IR_DEFAULT_TRIPLE "\"\n"),
                             declarations, declared, .name = "k"};
    for (unsigned i = 0; i < count; i++) {
        printer.kernel = kernels[i];
        if (count > 1)
            g_snprintf(printer.name, sizeof printer.name, "k%u", i);
        kernel_mark_live(kernels[i], &printer.live);
        if (traits)
            traits[i] = kernel_live_traits(kernels[i], &printer.live);
        for (unsigned j = 0; j < kernels[i]->routine_count; j++)
            if (printer.live.routines[j])
                put_routine(&printer, j);
    }
    put(&printer, declarations->len ? "\n" : "");
    put(&printer, declarations->str);
    return g_string_free(printer.text, false);
}

char *kernels_print(FuzzKernel *const *kernels, unsigned count)
{
    return kernels_print_with_traits(kernels, count, NULL);
}

unsigned kernel_of_function(const char *name)
{
    return strtoul(name + 1, NULL, 10);
}
