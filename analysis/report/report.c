#include "analysis/report/report.h"

#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/support/symbols.h"
#include "sim/llvm/describe/site.h"
#include "sim/value/text.h"

// Formats the variadic arguments after `format` into a new string.
#define FORMAT_INTO(target, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (target) = g_strdup_vprintf(format, arguments);                                            \
        va_end(arguments);                                                                         \
    } while (0)

json_t *json_text(const char *text)
{
    return json_bytes(text, strlen(text));
}

json_t *json_bytes(const char *bytes, size_t size)
{
    // GLib takes NUL for invalid, so each piece between two is mended by itself.
    g_autoptr(GString) valid = g_string_new(NULL);
    for (size_t at = 0; at <= size;) {
        size_t length = strnlen(bytes + at, size - at);
        g_autofree char *piece = g_utf8_make_valid(bytes + at, (gssize)length);
        g_string_append_c(g_string_append(valid, piece), '\0');
        at += length + 1;
    }
    return json_stringn(valid->str, valid->len - 1);
}

static void remark_free(void *pointer)
{
    Remark *remark = pointer;
    g_free(remark->message);
    g_free(remark->position);
    g_free(remark->text);
    g_free(remark->listing);
    g_free(remark->source_position);
    g_free(remark->source_text);
    g_free(remark);
}

static void finding_free(void *pointer)
{
    Finding *finding = pointer;
    g_ptr_array_unref(finding->remarks);
    json_decref(finding->facts);
    g_free(finding->entry);
    g_free(finding->randomized);
    g_free(finding->capture);
    g_clear_pointer(&finding->wrong_elements, g_array_unref);
    g_free(finding);
}

Report *report_new(KernelName function)
{
    Report *report = g_new(Report, 1);
    *report = (Report){.file = g_strdup(function.file),
                       .name = g_strdup(function.label),
                       .symbol = g_strdup(function.symbol),
                       .summary = g_strdup(""),
                       .findings = g_ptr_array_new_with_free_func(finding_free),
                       .warnings = g_ptr_array_new_with_free_func(finding_free),
                       .known = g_ptr_array_new_with_free_func(finding_free),
                       .notes = g_ptr_array_new_with_free_func(g_free),
                       .facts = json_object()};
    if (!g_str_equal(report->name, function.symbol))
        json_object_set_new(report->facts, "symbol", json_text(function.symbol));
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    g_free(report->file);
    g_free(report->name);
    g_free(report->symbol);
    g_free(report->summary);
    g_ptr_array_unref(report->findings);
    g_ptr_array_unref(report->warnings);
    g_ptr_array_unref(report->known);
    g_free(report->code_words);
    g_ptr_array_unref(report->notes);
    json_decref(report->facts);
    g_free(report);
}

static void free_listed_report(void *report)
{
    report_free(report);
}

GPtrArray *report_list_new(void)
{
    return g_ptr_array_new_with_free_func(free_listed_report);
}

Status report_status(const Report *report)
{
    return report->findings->len || report->shares_finding ? STATUS_FINDING
           : report->known->len                            ? STATUS_KNOWN
           : report->inconclusive                          ? STATUS_INCONCLUSIVE
                                                           : STATUS_OK;
}

void report_conclude(Report *report, bool inconclusive, const char *format, ...)
{
    report->inconclusive = inconclusive;
    g_free(report->summary);
    FORMAT_INTO(report->summary, format);
}

void report_note(Report *report, const char *format, ...)
{
    char *note;
    FORMAT_INTO(note, format);
    if (g_ptr_array_find_with_equal_func(report->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(report->notes, note);
}

// Adds a name to a list among the facts. False if it is there already.
static bool list_once(Report *report, const char *field, const char *name)
{
    if (!json_object_get(report->facts, field))
        json_object_set_new(report->facts, field, json_array());
    json_t *list = json_object_get(report->facts, field), *text = json_text(name);
    bool is_new = true;
    for (size_t i = 0; i < json_array_size(list); i++)
        is_new &= !json_equal(json_array_get(list, i), text);
    if (is_new)
        json_array_append(list, text);
    json_decref(text);
    return is_new;
}

static void note_gap(Report *report, Unmodelled gap)
{
    g_autofree char *name = gap.cause ? g_strdup(gap.cause) : site_label(gap.site);
    g_autofree char *where = list_once(report, "unmodelled", name) ? site_where(gap.site) : NULL;
    if (where)
        report_note(report, "%s is not modelled (%s)", name, where);
}

static void note_stand_in(Report *report, Site site)
{
    g_autofree char *label = site_label(site);
    if (list_once(report, "stand_ins", label))
        report_note(report, "%s is not defined; a stand-in invents its results", label);
}

bool may_lack_library(Site site)
{
    const IrValue *call = site_ir_value(site);
    LLVMValueRef callee = call ? ir_callee(call->llvm) : NULL;
    return callee && call->function->module->lacks_libraries &&
           ir_may_be_in_library(ir_raw_name(callee));
}

void report_note_gaps(Report *report, const Outcome *outcome)
{
    for (guint i = 0; i < outcome->unmodelled->len; i++)
        note_gap(report, g_array_index(outcome->unmodelled, Unmodelled, i));
    for (guint i = 0; i < outcome->stand_ins->len; i++)
        note_stand_in(report, g_array_index(outcome->stand_ins, Site, i));
    for (guint i = 0; i < outcome->stand_ins->len; i++)
        if (may_lack_library(g_array_index(outcome->stand_ins, Site, i)))
            report_note(report, "to run built-in functions, install " IR_LIBRARY_PACKAGE);
}

void report_make_known(Report *report, guint position)
{
    g_ptr_array_insert(report->known, 0, g_ptr_array_steal_index(report->findings, position));
}

void report_make_strict(Report *report)
{
    while (report->warnings->len)
        g_ptr_array_add(report->findings, g_ptr_array_steal_index(report->warnings, 0));
}

void reports_make_strict(const GPtrArray *reports)
{
    for (guint i = 0; i < reports->len; i++)
        report_make_strict(reports->pdata[i]);
}

static gboolean append_label(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *context)
{
    g_autofree char *symbol = g_match_info_fetch(match, 0), *label = symbol_full_label(symbol);
    g_string_append(text, label);
    return false;
}

// Beside a line of source, a variable has its name from there. Takes the message.
static char *demangle_variables(char *message)
{
    if (!strstr(message, " of @_Z"))
        return message;
    g_autofree char *mangled = message;
    g_autoptr(GRegex) symbol = g_regex_new("(?<= of @)_Z\\w+", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(symbol, mangled, -1, 0, 0, append_label, NULL, NULL);
}

static void add_remark(Finding *finding, Site site, char *message)
{
    Remark *remark = g_new0(Remark, 1);
    remark->message = message;
    g_ptr_array_add(finding->remarks, remark);
    if (!site.handle)
        return;
    FilePosition position = site.kind->position(site.handle),
                 source = site.kind->source_position(site.handle);
    remark->position = position_format(position);
    remark->line = position.line;
    remark->text = g_strdup(site.kind->text(site.handle));
    remark->listing = site.kind->listing ? site.kind->listing(site.handle) : NULL;
    if (!source.file)
        return;
    remark->message = demangle_variables(message);
    remark->source_position = position_format(source);
    remark->source_text = site.kind->source_text(site.handle);
    remark->source_line = source.line;
    remark->source_column = source.column;
}

Finding *finding_add(GPtrArray *list, FindingKind kind, Site site, const char *format, ...)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.kind = kind,
                         .remarks = g_ptr_array_new_with_free_func(remark_free),
                         .facts = json_object()};
    g_ptr_array_add(list, finding);
    char *message;
    FORMAT_INTO(message, format);
    add_remark(finding, site, message);
    if (!site.handle)
        return finding;
    finding->has_site = true;
    finding->site = site.kind->number(site.handle);
    const char *name = site.kind->name(site.handle);
    if (*name)
        json_object_set_new(finding->facts, "value", json_text(name));
    return finding;
}

void finding_remark(Finding *finding, Site site, const char *format, ...)
{
    char *message;
    FORMAT_INTO(message, format);
    add_remark(finding, site, message);
}

void finding_locate(Finding *finding, KernelName entry, const InputId *input, const Place *place,
                    const char *more)
{
    finding->entry = g_strdup(entry.symbol);
    finding->input = *input;
    if (!place)
        return;
    finding->place = *place;
    const uint32_t *group = place->workgroup;
    finding_remark(finding, NO_SITE, "in @%s, workgroup %u,%u,%u, wave %u%s", entry.label, group[0],
                   group[1], group[2], place->wave, more);
    json_object_set_new(
        finding->facts, "workgroup",
        json_pack("[III]", (json_int_t)group[0], (json_int_t)group[1], (json_int_t)group[2]));
    json_object_set_new(finding->facts, "wave", json_integer(place->wave));
}

void finding_locate_lane(Finding *finding, KernelName entry, const InputId *input,
                         const Place *place, unsigned lane)
{
    g_autofree char *more = lane == NO_LANE ? g_strdup("") : g_strdup_printf(", lane %u", lane);
    finding_locate(finding, entry, input, place, more);
    if (place && lane != NO_LANE)
        json_object_set_new(finding->facts, "lane", json_integer(lane));
}

void finding_show_lanes(Finding *finding, ScalarType type, const unsigned lanes[2],
                        const Lane values[2])
{
    LaneText first = lane_text(values[0], type, false), second = lane_text(values[1], type, false);
    finding_remark(finding, NO_SITE, "lane %u holds %s, lane %u holds %s", lanes[0], first.text,
                   lanes[1], second.text);
    json_object_set_new(finding->facts, "lanes",
                        json_pack("[{si ss} {si ss}]", "lane", lanes[0], "value", first.text,
                                  "lane", lanes[1], "value", second.text));
}

Finding *finding_add_fault(GPtrArray *list, FindingKind kind, const Fault *fault, KernelName entry,
                           const InputId *input)
{
    Finding *finding = finding_add(list, kind, fault->in_main_file, "%s", fault->message);
    finding_locate_lane(finding, entry, input, &fault->place, fault->lane);
    return finding;
}

Finding *finding_add_nonuniform_operand(GPtrArray *list, const NonuniformOperand *found,
                                        KernelName entry, const InputId *input, const Place *place)
{
    g_autofree char *callee = site_label(found->site);
    const char *operand = found->site.kind->operand_name(found->site.handle, found->operand);
    Finding *finding = finding_add(list, FINDING_NONUNIFORM_OPERAND, found->site,
                                   "operand %u of %s must be uniform, but lanes differ in %s",
                                   found->operand + 1, callee, *operand ? operand : "it");
    finding_locate(finding, entry, input, place, "");
    finding_show_lanes(finding, found->type, found->lanes, found->values);
    return finding;
}
