#include "viz/record/snapshots.h"

#include "sim/value/text.h"
#include "viz/record/history.h"

// A miss also fetches so many steps on either side, which is where stepping goes next.
enum { NEIGHBOURS = 1024, MAX_CACHED = 8192 };

typedef struct {
    ScalarType type;
    Marks marks[MAX_LANES];
    uint64_t low[MAX_LANES], high[MAX_LANES];
} Column;

typedef struct {
    uint32_t element_count;
    Mask sources[MAX_LANES];
    uint64_t digests[MAX_LANES]; // of all elements; equal to the value, for a scalar that fits
    Marks marks[MAX_LANES];
    Column columns[]; // the elements that are shown
} Snapshot;

typedef struct {
    Recording *recording;
    const GArray *wanted; // rising
    guint next;
    uint32_t step;
    Mask sources[MAX_LANES];
    bool done;
} Fetch;

static Snapshot *take_snapshot(const Sample *sample)
{
    uint32_t shown = MIN(sample->element_count, SHOWN_ELEMENTS);
    Snapshot *snapshot = g_malloc0(sizeof *snapshot + shown * sizeof(Column));
    snapshot->element_count = sample->element_count;
    FOR_EACH_LANE (lane, sample->exec) {
        bool any_defined = false;
        for (uint32_t i = 0; i < sample->element_count; i++) {
            Lane value = sample_lane(sample, i, lane);
            uint64_t *digest = &snapshot->digests[lane], high = value.bits >> 64;
            if (is_defined(value))
                *digest = i || high ? stir(stir(*digest, value.bits), high) : value.bits;
            any_defined |= is_defined(value);
            snapshot->marks[lane] = any_defined ? 0 : value.marks & MARKS_UNDEFINED;
            if (i >= shown)
                continue;
            Column *column = &snapshot->columns[i];
            column->type = sample_type(sample, i);
            column->marks[lane] = value.marks;
            column->low[lane] = value.bits;
            column->high[lane] = high;
        }
    }
    return snapshot;
}

static RegisterRange registers_to_fetch(const Recording *recording, uint32_t step)
{
    return recording->fetched.count ? recording->fetched
                                    : recording->steps[step].instruction->statement->result;
}

static RegisterWords *take_registers(const Wave *wave, RegisterRange registers)
{
    RegisterWords *taken = g_new0(RegisterWords, 1);
    for (unsigned word = 0; word < MIN(registers.count, SHOWN_ELEMENTS); word++)
        for (unsigned lane = 0; lane < wave->size; lane++)
            taken->words[word][lane] = machine_register_word(wave, registers, word, lane);
    return taken;
}

static bool wants_this_step(const Fetch *fetch)
{
    return !fetch->done && g_array_index(fetch->wanted, uint32_t, fetch->next) == fetch->step;
}

static void watch_value(void *context, const Sample *sample)
{
    Fetch *fetch = context;
    if (!recording_follows(fetch->recording, sample->wave))
        return;
    if (wants_this_step(fetch) && recording_listing(fetch->recording)->code) {
        g_hash_table_insert(
            fetch->recording->snapshots, GUINT_TO_POINTER(fetch->step),
            take_registers(sample->wave, registers_to_fetch(fetch->recording, fetch->step)));
    } else if (wants_this_step(fetch)) {
        Snapshot *snapshot = take_snapshot(sample);
        memcpy(snapshot->sources, fetch->sources, sizeof fetch->sources);
        memset(fetch->sources, 0, sizeof fetch->sources);
        g_hash_table_insert(fetch->recording->snapshots, GUINT_TO_POINTER(fetch->step), snapshot);
    }
    while (wants_this_step(fetch))
        fetch->done = ++fetch->next == fetch->wanted->len;
    fetch->step++;
}

static void watch_route(void *context, const Wave *wave, G_GNUC_UNUSED Site call, unsigned lane,
                        unsigned source)
{
    Fetch *fetch = context;
    if (wants_this_step(fetch) && recording_follows(fetch->recording, wave))
        fetch->sources[lane] |= lane_bit(source);
}

static const void *cached(const Recording *recording, uint32_t step)
{
    return g_hash_table_lookup(recording->snapshots, GUINT_TO_POINTER(step));
}

static bool is_missing(const Recording *recording, uint32_t step)
{
    return step < recording->step_count &&
           (recording_listing(recording)->code ? registers_to_fetch(recording, step).count != 0
                                               : recording->steps[step].seen != SEEN_NEVER) &&
           !cached(recording, step);
}

static void want(const Recording *recording, GArray *wanted, uint32_t step)
{
    if (is_missing(recording, step))
        g_array_append_val(wanted, step);
}

// The steps around one, and those whose results some lane still holds when these begin.
static void want_surroundings(const Recording *recording, GArray *wanted, uint32_t step)
{
    uint32_t first = step - MIN(step, NEIGHBOURS);
    for (uint32_t at = first; at <= step + NEIGHBOURS; at++)
        want(recording, wanted, at);
    if (recording_listing(recording)->code)
        return;
    const VizFunction *function = recording->steps[step].instruction->function;
    g_autofree Mask *written = g_new0(Mask, function->count);
    for (uint32_t at = first; at-- > 0 && wanted->len < MAX_CACHED / 2;) {
        const Step *earlier = &recording->steps[at];
        if (earlier->instruction->function == function &&
            earlier->exec & ~written[earlier->instruction->index]) {
            written[earlier->instruction->index] |= earlier->exec;
            want(recording, wanted, at);
        }
    }
}

void snapshots_prefetch(Recording *recording, RegisterRange registers, const uint32_t *steps,
                        size_t count)
{
    if (!same_registers(registers, recording->fetched))
        g_hash_table_remove_all(recording->snapshots);
    recording->fetched = registers;
    uint32_t latest = NO_STEP;
    for (size_t i = 0; i < count; i++)
        if (is_missing(recording, steps[i]) && (latest == NO_STEP || steps[i] > latest))
            latest = steps[i];
    if (latest == NO_STEP)
        return;
    if (g_hash_table_size(recording->snapshots) > MAX_CACHED)
        g_hash_table_remove_all(recording->snapshots);
    g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        want(recording, wanted, steps[i]);
    want_surroundings(recording, wanted, latest);
    steps_sort(wanted);
    Fetch fetch = {recording, wanted};
    Observer observer = {&fetch, .value = watch_value, .route = watch_route,
                         .has_enough = &fetch.done};
    outcome_free(recording_replay(recording, &observer));
}

const RegisterWords *snapshots_registers(Recording *recording, RegisterRange registers,
                                         uint32_t step)
{
    snapshots_prefetch(recording, registers, &step, 1);
    return cached(recording, step);
}

void holding_reset(Holding *holding)
{
    holding->lanes = holding->group_count = 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        holding->cells[lane] = (LaneCell){.step = NO_STEP};
}

void holding_group(Holding *holding)
{
    uint64_t digests[MAX_LANES];
    holding->lanes = holding->group_count = 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        LaneCell *cell = &holding->cells[lane];
        holding->lanes |= cell->step == NO_STEP ? 0 : lane_bit(lane);
        cell->group = 0;
        if (!holding_defines(holding, lane))
            continue;
        while (cell->group < holding->group_count && digests[cell->group] != cell->digest)
            cell->group++;
        if (cell->group == holding->group_count)
            digests[holding->group_count++] = cell->digest;
    }
}

static void spell(const Snapshot *snapshot, unsigned lane, char text[CELL_TEXT_BYTES])
{
    bool many = snapshot->element_count > 1;
    g_strlcpy(text, many ? "<" : "", CELL_TEXT_BYTES);
    for (uint32_t i = 0; i < MIN(snapshot->element_count, SHOWN_ELEMENTS); i++) {
        const Column *column = &snapshot->columns[i];
        Lane value = {.bits = (Word)column->high[lane] << 64 | column->low[lane],
                      .marks = column->marks[lane]};
        g_strlcat(text, i ? "," : "", CELL_TEXT_BYTES);
        g_strlcat(text, lane_text(value, column->type, false).text, CELL_TEXT_BYTES);
    }
    g_strlcat(text,
              snapshot->element_count > SHOWN_ELEMENTS ? ",...>"
              : many                                   ? ">"
                                                       : "",
              CELL_TEXT_BYTES);
}

static void fill_holding(Recording *recording, const uint32_t steps[MAX_LANES], Holding *holding)
{
    snapshots_prefetch(recording, (RegisterRange){0}, steps, MAX_LANES);
    holding_reset(holding);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        const Snapshot *snapshot = cached(recording, steps[lane]);
        if (!snapshot)
            continue;
        holding->cells[lane] =
            (LaneCell){steps[lane], snapshot->marks[lane], .digest = snapshot->digests[lane],
                       .sources = snapshot->sources[lane]};
        spell(snapshot, lane, holding->cells[lane].text);
    }
    holding_group(holding);
}

void snapshots_result(Recording *recording, uint32_t step, Holding *holding)
{
    uint32_t steps[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        steps[lane] = has_lane(recording->steps[step].exec, lane) ? step : NO_STEP;
    fill_holding(recording, steps, holding);
}

void snapshots_held(Recording *recording, const IrValue *value, uint32_t step, Mask lanes,
                    Holding *holding)
{
    uint32_t steps[MAX_LANES];
    history_writes(recording, value, step, lanes, steps);
    fill_holding(recording, steps, holding);
}
