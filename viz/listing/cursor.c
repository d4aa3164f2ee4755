#include "viz/listing/cursor.h"

static const VizInstruction *innermost_users(const GPtrArray *calls)
{
    for (guint i = calls->len; i-- > 0;)
        if (((const VizInstruction *)calls->pdata[i])->line)
            return calls->pdata[i];
    return NULL;
}

// A jump to the start of a function is a tail call.
static void follow_calls(MachineCursor *cursor, const VizInstruction *next)
{
    const VizInstruction *last = cursor->instruction;
    StatementFlow flow = last ? last->statement->flow : FLOW_ON;
    GPtrArray *calls = cursor->calls = last ? cursor->calls : g_ptr_array_new();
    cursor->resumes_caller = flow == FLOW_LEAVE && calls->len &&
                             next == (const VizInstruction *)calls->pdata[calls->len - 1] + 1;
    cursor->starts_call = !last || flow == FLOW_CALL || (flow == FLOW_LEAVE && !next->index);
    if (flow == FLOW_CALL)
        g_ptr_array_add(calls, (void *)last);
    else if (cursor->resumes_caller)
        g_ptr_array_remove_index(calls, calls->len - 1);
    if (cursor->depth != calls->len)
        cursor->caller = innermost_users(calls);
    cursor->depth = calls->len;
}

void cursor_advance(MachineCursor *cursor, Listing *listing, const Sample *sample)
{
    const VizInstruction *last = cursor->instruction, *next = last ? last + 1 : NULL;
    if (!next || next == last->function->instructions + last->function->count ||
        !same_site(next->site, sample->site))
        next = listing_find(listing, sample->site);
    follow_calls(cursor, next);
    cursor->instruction = next;
    cursor->in_whole_wave = cursor->enters_whole_wave;
    cursor->dropped = cursor->in_whole_wave ? 0 : sample->exec & ~sample->wave->exec;
    cursor->splits = cursor->dropped & sample->wave->launched &&
                     sample->exec & sample->wave->exec & sample->wave->launched;
    if (sample->exec != sample->wave->exec)
        cursor->enters_whole_wave = next->statement->enables_all_lanes;
}

void cursor_clear(MachineCursor *cursor)
{
    g_clear_pointer(&cursor->calls, g_ptr_array_unref);
    *cursor = (MachineCursor){0};
}
