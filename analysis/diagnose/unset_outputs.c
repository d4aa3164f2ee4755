#include "analysis/diagnose/unset_outputs.h"

#include "analysis/diagnose/unset_data.h"
#include "ir/names.h"

#include <inttypes.h>

// A stretch is a row of bytes in one page that have the same unset bits. Two look alike if they
// agree in those bits and in their length, and up to these in the gap before them and in their
// alignment.
enum { LONGEST_GAP = 256, WIDEST_ALIGNMENT = 64 };

// Objects have the same names in all programs of one source, but not the same addresses.
static void *byte_key(const Object *object, uint64_t offset)
{
    return GSIZE_TO_POINTER(stir(g_str_hash(object->name), offset));
}

static uint8_t unset_bits(const Object *object, uint64_t offset)
{
    return !marks_are_unset(object->marks[offset]) ? 0
           : object->known                         ? ~object->known[offset]
                                                   : UINT8_MAX;
}

typedef struct {
    GHashTable *bytes, *looks;
    uint64_t previous_end;
} Collection;

static void collect_stretch(Collection *collection, const Object *object, uint64_t start,
                            uint64_t end)
{
    uint64_t gap = MIN(start - collection->previous_end, LONGEST_GAP);
    uint64_t look = gap << 48 | (end - start) << 32 | (uint64_t)unset_bits(object, start) << 16 |
                    start % WIDEST_ALIGNMENT;
    collection->previous_end = end;
    if (!g_hash_table_add(collection->looks, GSIZE_TO_POINTER(look)))
        return;
    for (uint64_t offset = start; offset < end; offset++)
        g_hash_table_add(collection->bytes, byte_key(object, offset));
}

static void collect_page(Collection *collection, const Object *object, uint64_t start)
{
    uint64_t limit = MIN(start + PAGE_BYTES, object_extent(object));
    for (uint64_t end; start < limit; start = end) {
        uint8_t bits = unset_bits(object, start);
        for (end = start + 1; end < limit && unset_bits(object, end) == bits;)
            end++;
        if (bits)
            collect_stretch(collection, object, start, end);
    }
}

static void collect_from(const Object *object, GHashTable *bytes)
{
    g_autoptr(GHashTable) looks = g_hash_table_new(NULL, NULL);
    Collection collection = {bytes, looks};
    for (uint64_t start = 0; start < object_extent(object); start += PAGE_BYTES)
        if (object_has_page(object, start))
            collect_page(&collection, object, start);
}

void collect_undefined_outputs(const Outcome *outcome, GHashTable *bytes)
{
    const Memory *memory = outcome->arguments.memory;
    for (uint32_t slot = 0; slot < memory->slot_count; slot++) {
        const Object *object = memory->objects[slot];
        if (object && object->is_output && !object->is_export && slot != SLOT_RETURNED &&
            object_has_marks(object))
            collect_from(object, bytes);
    }
}

typedef struct {
    const Program *program;
    const Launch *launch;
    Report *report;
    GHashTable *bytes;
    GHashTable *reported; // the sites of stores
    bool is_done;
} Explanation;

static void remark_on_source(Finding *finding, const IrModule *module, const Unset *unset)
{
    const ObjectVariable *variable = unset->variable;
    g_autofree char *name = source_name_of_object(module, variable->name);
    if (g_str_equal(variable->name, "%retval") && variable->alloca) {
        finding_remark(finding, unset->read,
                       "it comes from a part of the result of %s that is not set",
                       ir_function_label(variable->alloca->function));
        return;
    }
    if (!name) {
        finding_remark(finding, unset->read,
                       "it comes from a value that is read here, and was never set");
        return;
    }
    bool is_scalar = variable->size <= sizeof(uint64_t) && !unset->offset;
    g_autofree char *part =
        is_scalar ? g_strdup("") : g_strdup_printf("offset %" PRIu64 " of ", unset->offset);
    finding_remark(finding, unset->read, "it comes from %s%s, which is read here before it is set",
                   part, name);
    json_object_set_new(finding->facts, "variable", json_text(name));
}

static void judge_byte(void *context, const Wave *wave, const Access *access, uint64_t offset,
                       const Unset *unset)
{
    Explanation *explanation = context;
    const Object *object = access->object;
    if (!g_hash_table_remove(explanation->bytes, byte_key(object, offset)))
        return;
    explanation->is_done = !g_hash_table_size(explanation->bytes);
    Site store = wave_site_in_main_file(wave, access->site);
    if (unset->kind != UNSET_DATA || !g_hash_table_add(explanation->reported, (void *)store.handle))
        return;
    const IrModule *module = program_function(explanation->program, 0)->module;
    g_autofree char *name = source_name_of_object(module, object->name);
    Finding *finding = finding_add(explanation->report->findings, FINDING_UNINITIALISED, store,
                                   "uninitialised data is stored at offset %" PRId64 " of %s",
                                   (int64_t)(offset - object->origin), name ? name : object->name);
    finding_locate_lane(finding, program_signature(explanation->program)->name,
                        &explanation->launch->id, &wave->place, access->lane);
    remark_on_source(finding, module, unset);
}

void explain_undefined_outputs(const Program *program, const Launch *launch, RunOptions options,
                               GHashTable *bytes, Report *report)
{
    if (!g_hash_table_size(bytes))
        return;
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    Explanation explanation = {program, launch, report, bytes, reported};
    UnsetTracker *tracker =
        unset_tracker_new(program_function(program, 0)->module, judge_byte, &explanation);
    Observer observer = unset_tracker_observer(tracker);
    observer.has_enough = &explanation.is_done;
    options.observers = (ObserverList){&observer, 1};
    outcome_free(run_program(program, launch, options));
    unset_tracker_free(tracker);
    g_hash_table_remove_all(bytes);
}
