#include "programs/server/records.h"

#include <inttypes.h>

typedef struct {
    Finding *finding;
    const KernelRecord *record; // that holds it
    uint64_t launches, last_launch;
} ShownFinding;

static void record_free(void *pointer)
{
    KernelRecord *record = pointer;
    report_free(record->report);
    usage_free(record->usage);
    g_free(record->obstacle);
    g_free(record->verdicts);
    g_free(record->first_uncompared);
    g_free(record);
}

RunRecords *records_new(void)
{
    RunRecords *records = g_new(RunRecords, 1);
    *records = (RunRecords){g_ptr_array_new_with_free_func(record_free),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_ptr_array_new(),
                            usage_new(),
                            .unsupported = g_ptr_array_new_with_free_func(g_free),
                            .warnings = g_ptr_array_new_with_free_func(g_free)};
    return records;
}

void records_free(RunRecords *records)
{
    g_ptr_array_unref(records->kernels);
    g_hash_table_unref(records->by_name);
    g_hash_table_unref(records->shown);
    g_hash_table_unref(records->notes);
    g_ptr_array_unref(records->unclaimed);
    g_ptr_array_unref(records->unsupported);
    g_ptr_array_unref(records->warnings);
    usage_free(records->usage);
    g_free(records);
}

KernelRecord *records_find(RunRecords *records, KernelName name)
{
    g_autofree char *key = g_strconcat(name.symbol, "\n", name.file, NULL);
    KernelRecord *record = g_hash_table_lookup(records->by_name, key);
    if (record)
        return record;
    record = g_new(KernelRecord, 1);
    *record = (KernelRecord){records, report_new(name), .usage = usage_new()};
    g_ptr_array_add(records->kernels, record);
    g_hash_table_insert(records->by_name, g_steal_pointer(&key), record);
    return record;
}

// A finding without a position belongs to its kernel. Free with g_free.
static char *line_key(const KernelRecord *record, const Finding *finding, bool is_warning)
{
    const Remark *head = finding->remarks->pdata[0];
    const char *kind = finding_kind_name(finding->kind);
    const char *place = head->source_position ? head->source_position : head->position;
    if (!place)
        return g_strdup_printf("%d %s %p", is_warning, kind, (const void *)record);
    bool has_column = head->source_position && head->source_column;
    int length = (int)(has_column ? (size_t)(strrchr(place, ':') - place) : strlen(place));
    return g_strdup_printf("%d %s %.*s", is_warning, kind, length, place);
}

static void show(KernelRecord *record, Finding *finding, GPtrArray *list, const LaunchMark *launch)
{
    const uint32_t *grid = launch->grid, *block = launch->block;
    finding_remark(finding, NO_SITE,
                   "in launch %" PRIu64
                   " of the program, with a grid of %u,%u,%u and workgroups of "
                   "%u,%u,%u",
                   launch->number, grid[0], grid[1], grid[2], block[0], block[1], block[2]);
    json_object_update_new(finding->facts,
                           json_pack("{sI so}", "launch", (json_int_t)launch->number, "kernel",
                                     json_text(record->report->name)));
    g_ptr_array_add(list, finding);
    g_ptr_array_add(record->run->unclaimed, finding);
}

static void repeat(KernelRecord *record, const ShownFinding *shown, bool is_warning)
{
    const Remark *head = shown->finding->remarks->pdata[0];
    if (shown->record == record)
        return;
    record->report->shares_finding |= !is_warning;
    report_note(record->report, "it too has the %s that is shown for @%s at %s",
                is_warning ? "warning" : "error", shown->record->report->name,
                head->source_position ? head->source_position : head->position);
}

static void take_new(KernelRecord *record, GPtrArray *findings, bool are_warnings,
                     const LaunchMark *launch, const char *command)
{
    for (guint i = 0; i < findings->len;) {
        g_autofree char *key = line_key(record, findings->pdata[i], are_warnings);
        ShownFinding *shown = g_hash_table_lookup(record->run->shown, key);
        if (shown) {
            repeat(record, shown, are_warnings);
            i++;
        } else {
            shown = g_new(ShownFinding, 1);
            *shown = (ShownFinding){g_ptr_array_steal_index(findings, i), record};
            shown->finding->command = command;
            show(record, shown->finding,
                 are_warnings ? record->report->warnings : record->report->findings, launch);
            g_hash_table_insert(record->run->shown, g_steal_pointer(&key), shown);
        }
        shown->launches += shown->last_launch != launch->number;
        shown->last_launch = launch->number;
    }
}

void record_findings(KernelRecord *record, Report *report, const LaunchMark *launch,
                     const char *command)
{
    take_new(record, report->findings, false, launch, command);
    take_new(record, report->warnings, true, launch, command);
}

void record_notes(KernelRecord *record, const Report *report)
{
    for (guint i = 0; i < report->notes->len; i++)
        if (g_hash_table_add(record->run->notes, g_strdup(report->notes->pdata[i])))
            report_note(record->report, "%s", (const char *)report->notes->pdata[i]);
}

void record_obstacle(KernelRecord *record, const char *format, ...)
{
    if (record->obstacle)
        return;
    va_list arguments;
    va_start(arguments, format);
    record->obstacle = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void records_name_capture(RunRecords *records, const char *capture)
{
    for (guint i = 0; i < records->unclaimed->len; i++) {
        Finding *finding = records->unclaimed->pdata[i];
        finding->capture = g_strdup(capture);
        if (capture)
            json_object_set_new(finding->facts, "capture", json_text(capture));
    }
    if (records->unclaimed->len && records->save)
        records->save(records, records->save_context);
    g_ptr_array_set_size(records->unclaimed, 0);
}

static void count_launches(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *context)
{
    const ShownFinding *shown = value;
    json_object_set_new(shown->finding->facts, "launches",
                        json_integer((json_int_t)shown->launches));
    if (shown->launches > 1)
        finding_remark(shown->finding, NO_SITE, "this line has it in %" PRIu64 " launches",
                       shown->launches);
}

static void conclude_backend(KernelRecord *record, GString *summary)
{
    uint64_t compared = record->compared_launches;
    if (compared)
        g_string_append_printf(summary,
                               "; the machine code gave the IR's %" PRIu64 " result%s in %" PRIu64
                               " launch%s",
                               record->compared_results, plural(record->compared_results), compared,
                               compared == 1 ? "" : "es");
    if (compared || record->first_uncompared)
        json_object_update_new(record->report->facts,
                               json_pack("{sI sI}", "compared",
                                         (json_int_t)record->compared_results, "compared_launches",
                                         (json_int_t)compared));
    if (record->first_uncompared && compared)
        report_note(record->report, "--backend could not judge %s", record->first_uncompared);
    else if (record->first_uncompared)
        record_obstacle(record, "--backend could not judge %s", record->first_uncompared);
}

static void conclude(KernelRecord *record)
{
    Report *report = record->report;
    g_autoptr(GString) summary = g_string_new(NULL);
    g_string_printf(summary, "%" PRIu64 " launch%s, %" PRIu64 " wave instructions",
                    record->launches, record->launches == 1 ? "" : "es", record->steps);
    json_object_update_new(report->facts,
                           json_pack("{sI sI}", "launches", (json_int_t)record->launches, "steps",
                                     (json_int_t)record->steps));
    if (record->verdicts) {
        g_string_append_printf(summary, "; %s", record->verdicts);
        json_object_update_new(report->facts, json_pack("{sI sI}", "claimed", record->claimed,
                                                        "confirmed", record->confirmed));
    }
    if (record->claimed && !record->confirmed)
        record_obstacle(record, "%s", record->verdicts);
    conclude_backend(record, summary);
    if (record->usage->slots) {
        g_string_append_printf(summary, "; %.1f%% of lanes used",
                               usage_percent(record->usage, record->usage->used));
        json_object_set_new(report->facts, "profile", usage_json(record->usage));
    }
    bool has_finding = report_status(report) == STATUS_FINDING;
    if (record->obstacle && has_finding)
        report_note(report, "%s", record->obstacle);
    report_conclude(report, record->obstacle, "%s",
                    record->obstacle && !has_finding ? record->obstacle : summary->str);
}

void records_conclude(RunRecords *records)
{
    g_hash_table_foreach(records->shown, count_launches, NULL);
    for (guint i = 0; i < records->kernels->len; i++)
        conclude(records->kernels->pdata[i]);
}
