// A sentence for each cause, with the names of the IR.
#include "viz/explain/causes.h"

#include "ir/text.h"
#include "viz/record/words.h"

enum { MAX_LINKS = 24 };

static char *describe_cause(const Recording *recording, const Cause *cause)
{
    g_autofree char *end = NULL;
    switch (cause->kind) {
    case CAUSE_OPERAND: return g_strdup_printf("because %s differs", ir_value_name(cause->operand));
    case CAUSE_ROUNDS:
        return g_strdup_printf("because they bring %s from different rounds (%s and %s)",
                               ir_value_name(cause->operand), cause->operand_cells[0].text,
                               cause->operand_cells[1].text);
    case CAUSE_JOIN:
        return g_strdup_printf("because they came from %%%s and %%%s",
                               ir_block_name(cause->from[0]), ir_block_name(cause->from[1]));
    case CAUSE_RETURNS: return g_strdup("because they returned separately");
    case CAUSE_STORES: return g_strdup("because they stored it at different times");
    default:
        end = cause_describe_end(recording, cause);
        return g_strconcat(end ? "because " : "although no defined operand differs", end, NULL);
    }
}

static char *describe_parting(const Recording *recording, const Cause *cause)
{
    if (cause->parting == NO_STEP)
        return g_strdup("");
    const VizInstruction *branch = recording->steps[cause->parting].instruction;
    g_autofree char *line = describe_line(recording_listing(recording), branch, 0);
    return g_strdup_printf("; they parted at the branch in %%%s (%s)", ir_block_name(branch->block),
                           line);
}

static void add_link(GArray *links, const Recording *recording, const Cause *cause)
{
    const IrValue *value = step_value(recording, cause->step);
    g_autofree char *name = describe_value(value), *because = describe_cause(recording, cause),
                    *parting = describe_parting(recording, cause);
    if (!cause->is_first_time)
        *name = g_ascii_toupper(*name);
    links_add(links, cause->step, "%s%s %s %s in lane %u and %s in lane %u, %s%s",
              cause->is_first_time ? "When it first differs, " : "", name,
              ir_value_has_result(value) ? "is" : "gets", cause->cells[0].text, cause->lanes[0],
              cause->cells[1].text, cause->lanes[1], because, parting);
}

void explain_in_ir(GArray *links, Recording *recording, uint32_t step, const unsigned lanes[2])
{
    g_autoptr(GArray) causes = causes_of(recording, step, lanes, 2 * MAX_LINKS + 2);
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        const IrValue *value = step_value(recording, cause->step);
        // A branch says no more than its condition does.
        if (i && cause->kind == CAUSE_OPERAND && !ir_value_has_result(value))
            continue;
        if (links->len == MAX_LINKS) {
            g_autofree char *name = describe_value(value);
            links_add(links, cause->step, "The chain goes on from %s", name);
            return;
        }
        add_link(links, recording, cause);
    }
}
