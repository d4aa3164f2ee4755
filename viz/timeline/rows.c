#include "viz/timeline/rows.h"

#include "ir/cycles.h"
#include "viz/record/history.h"

// Fewer rounds are shown until a timeline has COMFORTABLE_ROWS. What still has more than MAX_ROWS
// (deep recursion, say) loses its middle.
enum { COMFORTABLE_ROWS = 120, MAX_ROWS = 400, ROWS_AROUND_KEPT = 8 };

typedef struct {
    uint32_t leading, trailing;
} Rounds;

typedef struct {
    const Recording *recording;
    const GArray *kept_steps;
    Rounds shown;
    GArray *rows;
} Folder;

// A cycle in one call. No cycle stands for the whole call.
typedef struct {
    const IrCycle *cycle;
    unsigned call_depth;
} Scope;

static bool is_kept(const Folder *folder, uint32_t first, uint32_t end)
{
    const Recording *recording = folder->recording;
    return steps_from(folder->kept_steps, recording->visits[first].first_step) <
           visit_end(recording, &recording->visits[end - 1]);
}

// The outermost cycle around a visit that lies within `scope`.
static Scope scope_within(Scope scope, const Visit *visit)
{
    const IrCycle *outer = visit->call_depth == scope.call_depth ? scope.cycle : NULL;
    const IrCycle *cycle = ir_cycles(visit->block->function)->innermost[visit->block->index];
    if (cycle == outer)
        return (Scope){0};
    while (cycle && cycle->parent != outer)
        cycle = cycle->parent;
    return (Scope){cycle, visit->call_depth};
}

static bool is_in_scope(Scope scope, const Visit *visit)
{
    const IrFunction *function = scope.cycle->header->function;
    return visit->call_depth > scope.call_depth ||
           (visit->call_depth == scope.call_depth && visit->block->function == function &&
            ir_cycle_contains(ir_cycles(function), scope.cycle, visit->block));
}

static bool starts_round(Scope scope, const Visit *visit)
{
    return visit->round && visit->block == scope.cycle->header &&
           visit->call_depth == scope.call_depth;
}

static bool is_straight(const Recording *recording, const TimelineRow *row)
{
    for (uint32_t i = row->first; i < row->end; i++)
        if (recording->visits[i].splits ||
            recording->visits[i].exec != recording->visits[row->first].exec)
            return false;
    return true;
}

static bool continues(const Recording *recording, const TimelineRow *last, const TimelineRow *row)
{
    const Visit *next = &recording->visits[row->first], *before = next - 1;
    bool is_library = !next->function->is_users;
    return !last->folded && !before->splits && before->exec == next->exec &&
           before->indent == next->indent && (is_library || !next->round) &&
           (!row->folded || (is_library && is_straight(recording, row)));
}

static void add_row(Folder *folder, TimelineRow row)
{
    GArray *rows = folder->rows;
    TimelineRow *last = rows->len ? &g_array_index(rows, TimelineRow, rows->len - 1) : NULL;
    if (last && recording_listing(folder->recording)->source &&
        continues(folder->recording, last, &row))
        last->end = row.end;
    else
        g_array_append_val(rows, row);
}

static void add_rows(Folder *folder, Scope scope, uint32_t first, uint32_t end);

// Adds the rounds of a cycle from visit `first` on, and returns the visit after them. Lanes that
// enter an irreducible cycle beside its header make a round 0.
static uint32_t add_cycle(Folder *folder, Scope scope, uint32_t first, uint32_t limit)
{
    const Visit *visits = folder->recording->visits;
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(uint32_t));
    uint32_t end = first;
    for (; end < limit && is_in_scope(scope, &visits[end]); end++)
        if (end == first || starts_round(scope, &visits[end]))
            g_array_append_val(starts, end);
    uint32_t count = starts->len, *start = (uint32_t *)g_array_append_val(starts, end)->data;
    for (uint32_t i = 0, next; i < count; i = next) {
        for (next = i; next >= folder->shown.leading && next + folder->shown.trailing < count &&
                       !is_kept(folder, start[next], start[next + 1]);)
            next++;
        if (next - i >= 2) {
            add_row(folder, (TimelineRow){start[i], start[next], true, &visits[start[next - 1]]});
        } else {
            next = i + 1;
            add_rows(folder, scope, start[i], start[next]);
        }
    }
    return end;
}

static void add_rows(Folder *folder, Scope scope, uint32_t first, uint32_t end)
{
    while (first < end) {
        Scope inner = scope_within(scope, &folder->recording->visits[first]);
        if (inner.cycle) {
            first = add_cycle(folder, inner, first, end);
        } else {
            add_row(folder, (TimelineRow){first, first + 1});
            first++;
        }
    }
}

static void fold_middle(Folder *folder)
{
    GArray *all = folder->rows;
    TimelineRow *rows = (TimelineRow *)all->data;
    guint count = 0;
    bool folding = false;
    for (guint i = 0; i < all->len; i++) {
        bool stays = i < MAX_ROWS / 4 || i + MAX_ROWS / 8 >= all->len;
        if (stays ||
            is_kept(folder, rows[i].first, rows[MIN(i + ROWS_AROUND_KEPT, all->len - 1)].end)) {
            rows[count++] = rows[i];
            folding = false;
        } else if (folding) {
            rows[count - 1].end = rows[i].end;
        } else {
            rows[count++] = (TimelineRow){rows[i].first, rows[i].end, true};
            folding = true;
        }
    }
    g_array_set_size(all, count);
}

GArray *choose_rows(const Recording *recording, const GArray *kept_steps, bool unfolded)
{
    static const Rounds choices[] = {{3, 2}, {2, 1}, {1, 1}, {1, 0}};
    Folder folder = {recording, kept_steps, .rows = g_array_new(false, false, sizeof(TimelineRow))};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        folder.shown = unfolded ? (Rounds){UINT32_MAX} : choices[i];
        g_array_set_size(folder.rows, 0);
        add_rows(&folder, (Scope){0}, 0, recording->visit_count);
        if (unfolded || folder.rows->len <= COMFORTABLE_ROWS)
            return folder.rows;
    }
    if (folder.rows->len > MAX_ROWS)
        fold_middle(&folder);
    return folder.rows;
}
