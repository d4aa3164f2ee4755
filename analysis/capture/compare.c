#include "analysis/capture/compare.h"

void capture_note_output(const Capture *capture, const Memory *memory, Report *report)
{
    g_autoptr(GString) others = g_string_new(NULL);
    bool has_digest = false;
    for (guint i = 0; i < capture->buffers->len; i++) {
        const char *wanted = g_array_index(capture->buffers, CapturedBuffer, i).digest;
        uint64_t address = g_array_index(capture->launch->buffers, HostBuffer, i).address;
        Object *object = memory_object(memory, slot_of((Address){REGION_GLOBAL, address}));
        if (!wanted)
            continue;
        has_digest = true;
        object_reach(object, object->limit);
        g_autofree char *found =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, object->bytes, object->limit);
        if (g_ascii_strcasecmp(found, wanted) != 0)
            g_string_append_printf(others, "%s%s", others->len ? ", " : "", object->name);
    }
    if (!has_digest)
        return;
    json_object_set_new(report->facts, "same_output", json_boolean(!others->len));
    if (others->len)
        report_note(report, "the application got other output in: %s", others->str);
    else
        report_note(report, "the application got the same output");
}
