// The tables of LLVM's "Convergence And UniformityInfo". A row is the path of one thread, a letter
// for each block, and the blocks in one column must execute together. Rows that the document leaves
// open with "..." are continued to the exit.
#include "fixture.h"
#include "runner.h"

#include "ir/cycles.h"
#include "ir/text.h"

enum { MAX_PATH = 16, BITS_PER_STEP = 4 };

// Notes the active lanes in the trace, and returns the next block on this thread's path.
static const char visit[] =
    "define i8 @visit(ptr addrspace(5) %trace, ptr addrspace(5) %steps) convergent {\n"
    "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
    "  %active = call i64 @llvm.amdgcn.ballot.i64(i1 true)\n"
    "  %old = load i64, ptr addrspace(5) %trace\n"
    "  %shifted = shl i64 %old, 4\n"
    "  %new = or i64 %shifted, %active\n"
    "  store i64 %new, ptr addrspace(5) %trace\n"
    "  %taken = load i32, ptr addrspace(5) %steps\n"
    "  %step = add i32 %taken, 1\n"
    "  store i32 %step, ptr addrspace(5) %steps\n"
    "  %at = getelementptr [16 x i8], ptr addrspace(4) @paths, i32 %id, i32 %step\n"
    "  %next = load i8, ptr addrspace(4) %at\n"
    "  ret i8 %next\n"
    "}\n";

static void append_paths(GString *text, const char *const *rows, guint count)
{
    g_string_append_printf(text, "@paths = addrspace(4) constant [%u x i8] c\"", count * MAX_PATH);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GString) path = g_string_new(rows[i]);
        g_string_replace(path, ".", "", 0);
        g_string_append_printf(text, "%-*s", MAX_PATH, path->str);
    }
    g_string_append(text, "\"\n");
}

// `graph` has a word for each block: its letter, then those of its successors.
static void append_graph(GString *text, const char *graph)
{
    g_string_append(text, "define i64 @walk() {\n"
                          "  %trace = alloca i64, addrspace(5)\n"
                          "  %steps = alloca i32, addrspace(5)\n"
                          "  store i64 0, ptr addrspace(5) %trace\n"
                          "  store i32 0, ptr addrspace(5) %steps\n"
                          "  br label %E\n");
    g_auto(GStrv) blocks = g_strsplit(graph, " ", -1);
    for (char **block = blocks; *block; block++) {
        const char *word = *block;
        g_string_append_printf(text,
                               "%c:\n  %%next%c = call i8 @visit(ptr addrspace(5) %%trace, ptr "
                               "addrspace(5) %%steps)\n",
                               *word, *word);
        if (!word[1])
            g_string_append(text, "  %all = load i64, ptr addrspace(5) %trace\n  ret i64 %all\n");
        else if (!word[2])
            g_string_append_printf(text, "  br label %%%c\n", word[1]);
        else
            g_string_append_printf(
                text,
                "  %%go%c = icmp eq i8 %%next%c, %d\n  br i1 %%go%c, label %%%c, label %%%c\n",
                *word, *word, word[1], *word, word[1], word[2]);
    }
    g_string_append(text, "}\n");
}

static uint64_t trace_in_table(const char *const *rows, guint thread)
{
    uint64_t trace = 0;
    for (size_t column = 0; rows[thread][column]; column++) {
        if (rows[thread][column] == '.')
            continue;
        trace <<= BITS_PER_STEP;
        for (guint other = 0; rows[other]; other++)
            trace |= (uint64_t)(rows[other][column] != '.') << other;
    }
    return trace;
}

static void expect_table(const char *graph, const char *header, const char *const *rows)
{
    guint count = g_strv_length((char **)rows);
    g_autoptr(GString) text = g_string_new(visit);
    append_paths(text, rows, count);
    append_graph(text, graph);
    g_autoptr(IrModule) module = parse("%s", text->str);
    const IrFunction *walk = ir_module_find(module, "walk");
    cr_assert_str_eq(
        ir_block_name(ir_cycles(walk)->innermost[block_named(walk, header)->index]->header),
        header);
    cr_assert_eq(ir_cycles(walk)->innermost[block_named(walk, header)->index]->depth, 1);
    g_auto(Returned) returned = run_function(walk, (Setting){{count, 1, 1}, MODE_JUDGING});
    cr_assert_eq(returned.values->len, count, "%s", returned.fault.message);
    for (guint i = 0; i < count; i++) {
        uint64_t trace = g_array_index(returned.values, Lane, i).bits;
        cr_expect_eq(trace, trace_in_table(rows, i),
                     "%s ran under the masks %" G_GINT64_MODIFIER "x", rows[i], trace);
    }
}

// The order of the entry's successors picks the header.
#define HEADER_P "ERP PQ QRS RS SPX X"
#define HEADER_R "EPR PQ QRS RS SPX X"
#define ROWS(...)                                                                                  \
    (const char *const[])                                                                          \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

// clang-format off
Test(convergence, natural_loop)
{
    expect_table("EH HBL BL LHX X", "H", ROWS("EHBLH.L...X",
                                              "EH.LHBLHBLX"));
}

Test(convergence, nested_irreducible_cycles)
{
    expect_table(HEADER_R, "R", ROWS("EPQSPQRSX",
                                     "EPQ...RSX",
                                     "E.....RSX"));
}

Test(convergence, divergent_branch_inside_with_a_diverged_entry)
{
    expect_table(HEADER_R, "R", ROWS("EPQ...RSPQSX",
                                     "EPQSPQRS...X"));
}

Test(convergence, divergent_branch_inside_without_one)
{
    expect_table(HEADER_P, "P", ROWS("EPQRSPQRSX",
                                     "EPQ.SPQRSX"));
}

Test(convergence, diverged_paths_reach_a_cycle_with_header_p)
{
    expect_table(HEADER_P, "P", ROWS("E..PQRSPQ.SX",
                                     "ERSPQ.SPQRSX"));
}

Test(convergence, diverged_paths_reach_a_cycle_with_header_r)
{
    expect_table(HEADER_R, "R", ROWS("EPQRSPQS...X",
                                     "E..RSPQSPQSX"));
}
// clang-format on
