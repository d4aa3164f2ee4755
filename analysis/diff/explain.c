// Puts a difference between two runs into words.
#include "analysis/diff/trial.h"

#include "sim/value/text.h"

#include <inttypes.h>

enum { MAX_WRONG_ELEMENTS = 1024 };

static void locate_lane(Finding *finding, const RunDifference *difference, const Place *place,
                        unsigned lane)
{
    finding_locate_lane(finding, program_signature(difference->old->program)->name,
                        &difference->old->launch->id, place, lane);
}

static const char *old_side(const RunDifference *difference)
{
    return difference->machine ? "the IR" : "the old code";
}

static const char *new_side(const RunDifference *difference)
{
    return difference->machine ? "the machine code" : "the new code";
}

static LaneText element_text(Lane value, ScalarType type)
{
    value.bits &= low_bits(type.width);
    return lane_text(value, type, false);
}

static uint64_t digest_wrong_stores(const RunDifference *difference)
{
    uint64_t digest = 0;
    FOR_EACH_MISMATCH (walk, difference->comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        Site site = history_writer(difference->old_history, difference->old, mismatch).site;
        unsigned bit = site.handle ? 1 + site.kind->number(site.handle).instruction % 63 : 0;
        digest |= (uint64_t)1 << bit;
    }
    return digest;
}

static void clear_wrong_element(void *data)
{
    WrongElement *element = data;
    g_free(element->name);
    g_free(element->expected);
    g_free(element->found);
}

static void list_wrong_elements(Finding *finding, const RunDifference *difference,
                                const Writer *first)
{
    GArray *elements = finding->wrong_elements = g_array_new(false, false, sizeof(WrongElement));
    g_array_set_clear_func(elements, clear_wrong_element);
    finding->wrong_wave = first->place;
    const Comparison *comparison = difference->comparison;
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        if (elements->len == MAX_WRONG_ELEMENTS)
            break;
        const Mismatch *mismatch = &walk.mismatch;
        Writer writer = history_writer(difference->new_history, difference->new, mismatch);
        if (!same_site(writer.site, first->site) ||
            writer.place.first_item != first->place.first_item)
            continue;
        WrongElement element = {
            behaviour_object(difference->new, mismatch->object)->base + mismatch->byte,
            g_strdup_printf("%s[%" PRId64 "]", mismatch->object->name, mismatch->index),
            g_strdup(element_text(mismatch->before, mismatch->type).text),
            g_strdup(element_text(mismatch->after, mismatch->type).text)};
        g_array_append_val(elements, element);
    }
}

static Finding *explain_mismatch(GPtrArray *list, FindingKind kind, const RunDifference *difference,
                                 const Mismatch *first)
{
    size_t count = mismatches_count(difference->comparison->mismatches);
    Writer old_writer = history_writer(difference->old_history, difference->old, first),
           new_writer = history_writer(difference->new_history, difference->new, first);
    const Writer *old = old_writer.site.handle ? &old_writer : NULL,
                 *new = new_writer.site.handle ? &new_writer : NULL;
    LaneText before = element_text(first->before, first->type),
             after = element_text(first->after, first->type);
    const Writer *anchor = old ? old : new;
    Finding *finding = finding_add(
        list, kind, anchor ? anchor->site : NO_SITE, "%s[%" PRId64 "] %s %s %s %s",
        first->object->name, first->index, difference->machine ? "should be" : "was", before.text,
        difference->machine ? "but the machine code gives" : "and is now", after.text);
    locate_lane(finding, difference, anchor ? &anchor->place : NULL, anchor ? anchor->lane : 0);
    finding->is_in_input = old;
    finding->wrong_stores = digest_wrong_stores(difference);
    if (new && difference->machine)
        list_wrong_elements(finding, difference, new);
    if (!old)
        finding_remark(finding, NO_SITE, "%s does not write it", old_side(difference));
    if (!new)
        finding_remark(finding, NO_SITE, "%s does not write it", new_side(difference));
    else if (old)
        finding_remark(finding, new->site, "%s writes it here, in lane %u of wave %u",
                       new_side(difference), new->lane, new->place.wave);
    if (count > 1)
        finding_remark(finding, NO_SITE, "%zu elements differ in all", count);
    const char *name = first->object->name;
    json_object_update_new(finding->facts,
                           json_pack("{so sI ss ss}", "buffer", json_text(name + (*name == '%')),
                                     "element", (json_int_t)first->index, "before", before.text,
                                     "after", after.text));
    return finding;
}

// "a call of @f" and the like. Free with g_free.
static char *effect_label(const Effect *effect)
{
    if (effect->kind == EFFECT_PRINT)
        return g_strdup("a call of printf");
    g_autofree char *label = site_label(effect->site);
    return g_strconcat(
        effect->kind == EFFECT_CALL       ? "a call of "
        : effect->kind == EFFECT_VOLATILE ? "a volatile "
                                          : "a ",
        label, effect->kind == EFFECT_DISCARDED_STORE ? " through an undef pointer" : "", NULL);
}

static Finding *add_about_effects(GPtrArray *list, FindingKind kind,
                                  const RunDifference *difference, const Effect *old,
                                  const Effect *new, const char *what)
{
    const Effect *anchor = old ? old : new;
    g_autofree char *label = effect_label(anchor);
    Finding *finding = finding_add(list, kind, anchor->site, "%s %s", label, what);
    locate_lane(finding, difference, &anchor->place, anchor->item - anchor->place.first_item);
    if (old && new)
        finding_remark(finding, new->site, "%s makes this %s", new_side(difference),
                       new->kind == EFFECT_CALL || new->kind == EFFECT_PRINT ? "call" : "access");
    return finding;
}

static Finding *explain_effect(GPtrArray *list, FindingKind kind, const RunDifference *difference)
{
    const Effect *old = difference->comparison->old_effect,
                 *new = difference->comparison->new_effect;
    return add_about_effects(list, kind, difference, old, new,
                             !new   ? "is no longer made"
                             : !old ? "is new"
                                    : "is gone, or another is made before it");
}

static Finding *explain_effect_value(GPtrArray *list, FindingKind kind,
                                     const RunDifference *difference, const Mismatch *first)
{
    static const char *const verbs[] = {[PART_VALUE] = "has another value",
                                        [PART_ARGUMENT] = "has other arguments",
                                        [PART_MEMORY] = "can read other memory contents",
                                        [PART_OFFSET] = "has another offset"};
    if (first->effect->kind == EFFECT_PRINT)
        return add_about_effects(list, kind, difference, first->effect, first->new_effect,
                                 "prints other text");
    LaneText before = element_text(first->before, first->type),
             after = element_text(first->after, first->type);
    g_autofree char *what =
        g_strdup_printf("%s: %s is now %s", verbs[first->effect->part], before.text, after.text);
    Finding *finding =
        add_about_effects(list, kind, difference, first->effect, first->new_effect, what);
    json_object_update_new(finding->facts,
                           json_pack("{ss ss}", "before", before.text, "after", after.text));
    return finding;
}

static Finding *explain_fault(GPtrArray *list, FindingKind kind, const RunDifference *difference)
{
    Fault fault = difference->new->outcome->stop;
    g_autofree char *message =
        fault.kind == FAULT_STEPS
            ? g_strdup_printf("%s does not end within %" PRIu64 " steps; %s took %" PRIu64,
                              new_side(difference), difference->new->options.max_steps,
                              old_side(difference), difference->old->outcome->longest_wave)
            : g_strconcat(new_side(difference),
                          " has undefined behaviour or traps: ", fault.message, NULL);
    g_strlcpy(fault.message, message, sizeof fault.message);
    Finding *finding =
        finding_add_fault(list, kind, &fault, program_signature(difference->old->program)->name,
                          &difference->old->launch->id);
    json_object_set_new(finding->facts, "fault", json_string(fault_kind_name(fault.kind)));
    return finding;
}

static Finding *explain_run_difference(GPtrArray *list, FindingKind kind,
                                       const RunDifference *difference)
{
    const Comparison *comparison = difference->comparison;
    const SplitOperand *split = difference->split;
    if (comparison && mismatches_count(comparison->mismatches)) {
        Mismatch first = mismatches_first(comparison->mismatches);
        Finding *finding = (first.object ? explain_mismatch
                                         : explain_effect_value)(list, kind, difference, &first);
        if (split)
            finding_remark(finding, split->nonuniform.site,
                           "operand %u must be uniform, and no longer is",
                           split->nonuniform.operand + 1);
        return finding;
    }
    if (!split)
        return comparison ? explain_effect(list, kind, difference)
                          : explain_fault(list, kind, difference);
    Finding *finding = finding_add_nonuniform_operand(
        list, &split->nonuniform, program_signature(difference->old->program)->name,
        &difference->old->launch->id, &split->place);
    finding->kind = kind;
    finding_remark(finding, NO_SITE, "the old code keeps all such operands uniform");
    return finding;
}

void report_difference(const RunDifference *difference, Report *report)
{
    const Program *program = difference->old->program;
    const ConvergedCall *open =
        find_regrouped_call(program, difference->old_history, difference->new_history, true);
    const ConvergedCall *lost =
        open || difference->machine
            ? open
            : find_regrouped_call(program, difference->old_history, difference->new_history, false);
    const ConvergedCall *gained =
        open || difference->machine
            ? NULL
            : find_regrouped_call(difference->new->program, difference->new_history,
                                  difference->old_history, false);
    // A converged call that is merely gone was folded away, unless another call took its place.
    if (lost && !open && !gained && !has_twin_call(lost->call))
        lost = NULL;
    if (open && report->warnings->len)
        return;
    Finding *finding = explain_run_difference(open ? report->warnings : report->findings,
                                              open             ? FINDING_CONVERGENCE_OPEN
                                              : lost || gained ? FINDING_CONVERGENCE
                                                               : FINDING_MISCOMPILE,
                                              difference);
    if (gained && !lost)
        finding_remark(finding, ir_site(gained->call),
                       "lanes 0x%" PRIx64 " meet at this call now, and did not before",
                       gained->lanes);
    if (lost)
        finding_remark(finding, ir_site(lost->call),
                       "lanes 0x%" PRIx64 " met at this call before, and no longer do%s",
                       lost->lanes,
                       open ? "; without convergence tokens, LLVM may regroup lanes here" : "");
}
