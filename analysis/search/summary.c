#include "analysis/search/summary.h"

#include "ir/position.h"
#include "ir/text.h"

enum { PLACES_SHOWN = 6 };

void coverage_collect(const Coverage *coverage, BlockCoverage **blocks)
{
    for (uint32_t i = 0; i < coverage->points->len; i++) {
        const CoveragePoint *point = coverage_point(coverage, i);
        const IrFunction *function = point->value->function;
        if (!point->is_terminator)
            continue;
        if (!blocks[function->index])
            blocks[function->index] = g_new0(BlockCoverage, function->block_count);
        BlockCoverage *block = &blocks[function->index][point->value->block->index];
        block->is_entered |= (point->entered & COVERS_REACHED) != 0;
        block->is_reached |= (point->counted & COVERS_REACHED) != 0;
        block->is_divergent |= point->is_divergent;
        block->is_split |= point->is_divergent && point->counted & COVERS_SPLIT;
    }
}

// The first instruction of the block that has a place in the source, if one has.
static const IrValue *shown_for(const IrBlock *block)
{
    for (uint32_t i = 0; i < block->instruction_count; i++)
        if (ir_source_position(&block->instructions[i]).line)
            return &block->instructions[i];
    return block->instructions;
}

// "line 12", or the block's name if there are no lines. Free with g_free.
static char *place_of(const IrValue *value)
{
    FilePosition source = ir_source_position(value),
                 position = source.file ? source : ir_value_position(value);
    position.column = 0;
    if (!position.line)
        return g_strconcat("%", ir_block_name(value->block), NULL);
    return g_str_equal(position.file, value->function->module->path)
               ? g_strdup_printf("line %u", position.line)
               : position_format(position);
}

// `values` holds IrValue.
static void note_places(Report *report, json_t *object, const char *field, const char *words,
                        const GPtrArray *values)
{
    json_t *list = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < values->len; i++) {
        char *place = place_of(values->pdata[i]);
        if (!g_hash_table_add(seen, place))
            continue;
        if (json_array_size(list) <= PLACES_SHOWN)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                                   json_array_size(list) < PLACES_SHOWN ? place : "...");
        json_array_append_new(list, json_text(place));
    }
    if (values->len)
        report_note(report, "%s: %s", words, text->str);
    json_object_set_new(object, field, list);
}

typedef struct {
    uint32_t blocks, reached, divergent, in_variants;
    GPtrArray *unreached, *unchecked, *unsplit;
} CoverageCounts;

static void count_function(CoverageCounts *counts, const IrFunction *function,
                           const BlockCoverage *blocks)
{
    for (uint32_t i = 0; blocks && i < function->block_count; i++) {
        counts->blocks++;
        counts->divergent += blocks[i].is_divergent;
        counts->in_variants += blocks[i].needed_variant;
        counts->reached += blocks[i].is_reached;
        if (!blocks[i].is_reached)
            g_ptr_array_add(blocks[i].is_entered ? counts->unchecked : counts->unreached,
                            (void *)shown_for(&function->blocks[i]));
        if (blocks[i].is_divergent && !blocks[i].is_split)
            g_ptr_array_add(counts->unsplit, ir_block_terminator(&function->blocks[i]));
    }
}

static void extend_summary(Report *report, const CoverageCounts *counts)
{
    g_autoptr(GString) text = g_string_new(report->summary);
    g_string_append_printf(text, "; reached %u of %u block%s", counts->reached, counts->blocks,
                           plural(counts->blocks));
    if (counts->divergent)
        g_string_append_printf(text, ", split %u of %u divergent branch%s",
                               counts->divergent - counts->unsplit->len, counts->divergent,
                               counts->divergent == 1 ? "" : "es");
    if (counts->in_variants)
        g_string_append_printf(text, " (%u in a variant)", counts->in_variants);
    report_conclude(report, report->inconclusive, "%s", text->str);
}

void report_add_coverage(Report *report, const IrFunction *const *functions, size_t count,
                         BlockCoverage *const *blocks)
{
    g_autoptr(GPtrArray) unreached = g_ptr_array_new(), unchecked = g_ptr_array_new(),
                         unsplit = g_ptr_array_new();
    CoverageCounts counts = {.unreached = unreached, .unchecked = unchecked, .unsplit = unsplit};
    for (size_t i = 0; i < count; i++)
        count_function(&counts, functions[i], blocks[functions[i]->index]);
    json_t *object =
        json_pack("{si si si si si}", "blocks", counts.blocks, "blocks_reached", counts.reached,
                  "divergent_branches", counts.divergent, "branches_split",
                  counts.divergent - unsplit->len, "split_in_variants", counts.in_variants);
    json_object_set_new(report->facts, "coverage", object);
    // A finding ends the search early, so what is missing then means little.
    if (report->findings->len || !counts.blocks)
        return;
    note_places(report, object, "unreached", "not reached", unreached);
    note_places(report, object, "unchecked", "reached only by runs that could not be used",
                unchecked);
    note_places(report, object, "unsplit", "never split", unsplit);
    if (!report->inconclusive)
        extend_summary(report, &counts);
}
