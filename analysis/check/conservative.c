#include "analysis/check/conservative.h"

#include "analysis/uniformity/uniformity.h"
#include "ir/text.h"

enum { NAMES_SHOWN = 8 };

static void note_function(const Evidence *evidence, const IrFunction *function, Report *report)
{
    g_autoptr(UniformityInfo) uniformity = uniformity_new(function);
    g_autoptr(GString) names = g_string_new(NULL);
    json_t *list = json_array();
    for (uint32_t i = 0; i < function->value_count; i++) {
        const IrValue *value = &function->values[i];
        // Uniform by convention is a choice, not a proof.
        if (!verdicts_apply_to(value) || verdicts_uniform(evidence->verdicts, value) ||
            uniformity_of_value(uniformity, value) != UNIFORMITY_UNIFORM ||
            evidence->seen[function->index][i] == SEEN_DIVERGENT)
            continue;
        g_autofree char *label = ir_value_label(value);
        if (json_array_size(list) < NAMES_SHOWN)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", label);
        json_array_append_new(list, json_text(label));
    }
    size_t count = json_array_size(list);
    if (count)
        report_note(report,
                    "%zu divergent verdict%s may be too careful; the built-in analysis proves "
                    "uniform: %s%s",
                    count, plural(count), names->str, count > NAMES_SHOWN ? ", ..." : "");
    json_object_set_new(report->facts, "too_careful", list);
}

void note_conservative_verdicts(const Evidence *evidence)
{
    for (uint32_t i = 0; i < evidence->module->function_count; i++) {
        const IrFunction *function = evidence->module->functions[i];
        if (evidence->reports[i] && !verdicts_withheld(evidence->verdicts, function))
            note_function(evidence, function, evidence->reports[i]);
    }
}
