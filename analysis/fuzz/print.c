// Prints kernels in the syntax that LLVM 16 and all later ones share.
#include "analysis/fuzz/kernel.h"

static const struct {
    const char *name, *suffix;
} types[] = {
    [TYPE_VOID] = {"void"},
    [TYPE_I1] = {"i1", "i1"},
    [TYPE_I8] = {"i8", "i8"},
    [TYPE_I16] = {"i16", "i16"},
    [TYPE_I32] = {"i32", "i32"},
    [TYPE_I64] = {"i64", "i64"},
    [TYPE_FLOAT] = {"float", "f32"},
    [TYPE_VECTOR] = {"<2 x i32>", "v2i32"},
    [TYPE_PAIR] = {"{ i32, i32 }"},
    [TYPE_GLOBAL_POINTER] = {"ptr addrspace(1)"},
    [TYPE_PRIVATE_POINTER] = {"ptr addrspace(5)"},
};

typedef struct {
    GString *text, *declarations;
    GHashTable *declared;
    const FuzzKernel *kernel;
    char name[16];
    Liveness live;
    // Of the routine being printed. Names are numbered afresh, so that they have no gaps.
    unsigned index;
    const Routine *routine;
    uint16_t node_labels[MAX_NODES], block_labels[MAX_BLOCKS], last_label;
} KernelPrinter;

static void put(KernelPrinter *printer, const char *text)
{
    g_string_append(printer->text, text);
}

// A campaign prints millions of these, and g_string_append_printf allocates for each.
static void put_number(KernelPrinter *printer, const char *before, int64_t number)
{
    put(printer, before);
    if (number < 0)
        g_string_append_c(printer->text, '-');
    number = ABS(number);
    if (number >= 10)
        put_number(printer, "", number / 10);
    g_string_append_c(printer->text, '0' + number % 10);
}

static void put_constant(KernelPrinter *printer, FuzzType type, int32_t value)
{
    switch (type) {
    case TYPE_I1: put(printer, value & 1 ? "true" : "false"); break;
    case TYPE_I8: put_number(printer, "", (int8_t)value); break;
    case TYPE_I16: put_number(printer, "", (int16_t)value); break;
    case TYPE_I32:
    case TYPE_I64: put_number(printer, "", value); break;
    case TYPE_FLOAT: g_string_append_printf(printer->text, "%d.0", (int16_t)value); break;
    case TYPE_VECTOR: g_string_append_printf(printer->text, "<i32 %d, i32 1>", value); break;
    default: put(printer, "zeroinitializer");
    }
}

static void put_value(KernelPrinter *printer, Term term)
{
    if (term.kind == TERM_CONSTANT) {
        put_constant(printer, term.type, term.value);
    } else if (term.kind == TERM_NODE) {
        const FuzzNode *node = node_at(printer->routine, term.value);
        put(printer, "%");
        if (node->name)
            put(printer, node->name);
        else
            put_number(printer, node->recipe->name, printer->node_labels[term.value]);
    } else {
        put(printer, term.kind == TERM_UNDEF ? "undef" : "poison");
    }
}

static void put_typed(KernelPrinter *printer, Term term, const char *between)
{
    put(printer, types[term.type].name);
    put(printer, between);
    put_value(printer, term);
}

static void put_block(KernelPrinter *printer, const char *before, unsigned block)
{
    put(printer, before);
    if (block)
        put_number(printer, "b", printer->block_labels[block]);
    else
        put(printer, "entry");
}

static void expand(KernelPrinter *printer, const char *text, const FuzzNode *node, bool types_only)
{
    while (*text) {
        size_t plain = strcspn(text, "$#");
        g_string_append_len(printer->text, text, (gssize)plain);
        text += plain;
        if (!*text)
            return;
        if (text[1] == 'T')
            put(printer, types[node->type].name);
        else if (text[1] == 'S' || text[1] == 'U')
            put(printer, types[text[1] == 'S' ? node->type : node->operands[0].type].suffix);
        else if (types_only)
            put(printer, types[node->operands[text[1] - '0'].type].name);
        else if (text[0] == '$')
            put_typed(printer, node->operands[text[1] - '0'], " ");
        else
            put_value(printer, node->operands[text[1] - '0']);
        text += 2;
    }
}

static void declare_intrinsic(KernelPrinter *printer, const FuzzNode *node)
{
    size_t start = printer->text->len;
    expand(printer, node->recipe->text + strlen("call "), node, true);
    const char *declaration = printer->text->str + start;
    if (g_hash_table_add(printer->declared, g_strdup(declaration)))
        g_string_append_printf(printer->declarations, "declare %s\n", declaration);
    g_string_truncate(printer->text, start);
}

static void put_phi(KernelPrinter *printer, FuzzNode *phi)
{
    put(printer, "phi ");
    put(printer, types[phi->type].name);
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

// A function's result, name and parameters; with `call`, that call's operands in their place.
static void put_signature(KernelPrinter *printer, unsigned index, const FuzzNode *call)
{
    const Routine *routine = &printer->kernel->routines[index];
    bool is_entry = index == printer->kernel->entry;
    put(printer, types[routine->result].name);
    put(printer, " @");
    put(printer, printer->name);
    if (!is_entry)
        put_number(printer, ".f", index);
    put(printer, "(");
    const char *separator = "";
    for (unsigned i = 0; node_at(routine, i)->kind == NODE_ARGUMENT; i++) {
        if (printer->kernel->trimmed && !printer->live.nodes[index][i])
            continue;
        // An invented per-lane pointer gives each lane as many bytes as it is aligned to.
        bool is_slot = i == 0 && is_entry && routine->convention != CONVENTION_KERNEL;
        put(printer, separator);
        put_typed(printer, call ? call->operands[i] : node_term(routine, i),
                  node_at(routine, i)->inreg ? " inreg "
                  : is_slot                  ? " align 128 "
                                             : " ");
        separator = ", ";
    }
    put(printer, ")");
}

static void put_node(KernelPrinter *printer, unsigned number)
{
    FuzzNode *node = node_at(printer->routine, number);
    put(printer, "  ");
    if (node->type != TYPE_VOID) {
        put_value(printer, node_term(printer->routine, number));
        put(printer, " = ");
    }
    if (node->kind == NODE_PHI) {
        put_phi(printer, node);
    } else if (node->kind == NODE_CALL) {
        put(printer, "call ");
        put_signature(printer, node->callee, node);
    } else {
        expand(printer, node->recipe->text, node, false);
        if (g_str_has_prefix(node->recipe->text, "call "))
            declare_intrinsic(printer, node);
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
    put(printer, routine->convention == CONVENTION_FUNCTION ? " convergent" : "");
    put(printer, routine->sourceless ? " nodivergencesource" : "");
    g_string_append_printf(printer->text, " \"target-cpu\"=\"%s\"", kernel->gpu.name);
    if (kernel->gpu.generation >= 10)
        g_string_append_printf(printer->text, " \"target-features\"=\"+wavefrontsize%u\"",
                               kernel->wave_size);
    const uint32_t *size = kernel->required_size;
    if (size[0] && routine->convention == CONVENTION_KERNEL)
        g_string_append_printf(printer->text,
                               " \"amdgpu-flat-work-group-size\"=\"%u,%u\""
                               " !reqd_work_group_size !{i32 %u, i32 %u, i32 1}",
                               size[0] * size[1], size[0] * size[1], size[0], size[1]);
    put(printer, " {\n");
}

// Visits the live instructions of a block in order.
static void for_nodes(KernelPrinter *printer, unsigned block,
                      void (*visit)(KernelPrinter *, unsigned))
{
    for (int phis = 1; phis >= 0; phis--) {
        for (guint i = 0; i < printer->routine->nodes->len; i++) {
            const FuzzNode *node = node_at(printer->routine, i);
            if (node->block == block && printer->live.nodes[printer->index][i] &&
                node->kind != NODE_ARGUMENT && (node->kind == NODE_PHI) == phis)
                visit(printer, i);
        }
    }
}

static void label_node(KernelPrinter *printer, unsigned number)
{
    const FuzzNode *node = node_at(printer->routine, number);
    if (!node->name && node->type != TYPE_VOID)
        printer->node_labels[number] = ++printer->last_label;
}

static void put_routine(KernelPrinter *printer, unsigned index)
{
    printer->index = index;
    printer->routine = &printer->kernel->routines[index];
    printer->last_label = 0;
    BlockSet blocks = printer->live.flows[index].reachable;
    FOR_BLOCKS(block, blocks)
    {
        printer->block_labels[block] = count_blocks(blocks & (only_block(block) - 1));
        for_nodes(printer, block, label_node);
    }
    put_header(printer);
    FOR_BLOCKS(block, blocks)
    {
        put_block(printer, block ? "\n" : "", block);
        put(printer, ":\n");
        for_nodes(printer, block, put_node);
        put_terminator(printer, block);
    }
    put(printer, "}\n");
}

char *kernels_print(FuzzKernel *const *kernels, unsigned count)
{
    g_autoptr(GString) declarations = g_string_new(NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    KernelPrinter printer = {g_string_new("target triple = \"" IR_DEFAULT_TRIPLE "\"\n"),
                             declarations, declared, .name = "k"};
    for (unsigned i = 0; i < count; i++) {
        printer.kernel = kernels[i];
        if (count > 1)
            g_snprintf(printer.name, sizeof printer.name, "k%u", i);
        kernel_liveness(kernels[i], &printer.live);
        for (unsigned j = 0; j < kernels[i]->routine_count; j++)
            if (printer.live.routines[j])
                put_routine(&printer, j);
    }
    put(&printer, declarations->len ? "\n" : "");
    put(&printer, declarations->str);
    return g_string_free(printer.text, false);
}

unsigned kernel_of_function(const char *name)
{
    return strtoul(name + 1, NULL, 10);
}
