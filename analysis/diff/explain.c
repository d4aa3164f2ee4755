// Puts a difference between two runs into words.
#include "analysis/diff/trial.h"

#include "sim/value/text.h"

#include <inttypes.h>

static void locate_lane(Finding *finding, const RunDifference *difference, const Place *place,
                        unsigned lane)
{
    g_autofree char *more = g_strdup_printf(", lane %u", lane);
    finding_locate(finding, program_signature(difference->old->program)->name,
                   difference->old->launch->inventor.seed, place, more);
    if (place)
        json_object_set_new(finding->facts, "lane", json_integer(lane));
}

static LaneText element_text(Lane value, ScalarType type)
{
    value.bits &= low_bits(type.width);
    return lane_text(value, type, false);
}

static Finding *explain_mismatch(GPtrArray *list, FindingKind kind, const RunDifference *difference)
{
    const GArray *mismatches = difference->comparison->mismatches;
    const Mismatch *first = &g_array_index(mismatches, Mismatch, 0);
    const Writer *old = history_writer(
        difference->old_history, behaviour_object(difference->old, first->object), first->byte);
    const Writer *new = history_writer(
        difference->new_history, behaviour_object(difference->new, first->object), first->byte);
    LaneText before = element_text(first->before, first->type),
             after = element_text(first->after, first->type);
    const Writer *anchor = old ? old : new;
    Finding *finding = finding_add(list, kind, ir_site(anchor ? anchor->instruction : NULL),
                                   "%s[%" PRIu64 "] was %s and is now %s", first->object->name,
                                   first->index, before.text, after.text);
    locate_lane(finding, difference, anchor ? &anchor->place : NULL, anchor ? anchor->lane : 0);
    if (!old)
        finding_remark(finding, NO_SITE, "the old code does not write it");
    if (!new)
        finding_remark(finding, NO_SITE, "the new code does not write it");
    else if (old)
        finding_remark(finding, ir_site(new->instruction),
                       "the new code writes it here, in lane %u of wave %u", new->lane,
                       new->place.wave);
    if (mismatches->len > 1)
        finding_remark(finding, NO_SITE, "%u elements differ in all", mismatches->len);
    const char *name = first->object->name;
    json_object_update_new(finding->facts,
                           json_pack("{so sI ss ss}", "buffer", json_text(name + (*name == '%')),
                                     "element", (json_int_t)first->index, "before", before.text,
                                     "after", after.text));
    return finding;
}

static Finding *explain_call(GPtrArray *list, FindingKind kind, const RunDifference *difference)
{
    const ExternalCall *old = difference->comparison->old_call,
                       *new = difference->comparison->new_call;
    const ExternalCall *anchor = old ? old : new;
    g_autofree char *callee = site_label(ir_site(anchor->call));
    Finding *finding =
        finding_add(list, kind, ir_site(anchor->call), "a call of %s %s", callee,
                    !new   ? "is no longer made"
                    : !old ? "is new"
                           : "has other arguments, or another call is made in its place");
    locate_lane(finding, difference, &anchor->place, anchor->item - anchor->place.first_item);
    if (old && new)
        finding_remark(finding, ir_site(new->call), "the new code makes this call");
    return finding;
}

static Finding *explain_fault(GPtrArray *list, FindingKind kind, const RunDifference *difference)
{
    Fault fault = difference->new->outcome->stop;
    g_autofree char *message =
        fault.kind == FAULT_STEPS
            ? g_strdup_printf(
                  "the new code does not end within %" PRIu64 " steps; the old code took %" PRIu64,
                  difference->new->options.max_steps, difference->old->outcome->longest_wave)
            : g_strconcat("the new code has undefined behaviour or traps: ", fault.message, NULL);
    g_strlcpy(fault.message, message, sizeof fault.message);
    Finding *finding =
        finding_add_fault(list, kind, &fault, program_signature(difference->old->program)->name,
                          difference->old->launch->inventor.seed);
    json_object_set_new(finding->facts, "fault", json_string(fault_kind_name(fault.kind)));
    return finding;
}

Finding *explain_run_difference(GPtrArray *list, FindingKind kind, const RunDifference *difference)
{
    const Comparison *comparison = difference->comparison;
    const SplitOperand *split = difference->split;
    if (comparison && comparison->mismatches->len) {
        Finding *finding = explain_mismatch(list, kind, difference);
        if (split)
            finding_remark(finding, split->nonuniform.site,
                           "operand %u must be uniform, and no longer is",
                           split->nonuniform.operand + 1);
        return finding;
    }
    if (!split)
        return comparison ? explain_call(list, kind, difference)
                          : explain_fault(list, kind, difference);
    Finding *finding = finding_add_nonuniform_operand(
        list, &split->nonuniform, program_signature(difference->old->program)->name,
        difference->old->launch->inventor.seed, &split->place);
    finding->kind = kind;
    finding_remark(finding, NO_SITE, "the old code keeps all such operands uniform");
    return finding;
}
