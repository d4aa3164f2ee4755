#include "analysis/races/meetings.h"

// When there is no room the newest set goes, since the older ones tend to be larger.
void meetings_add(Meetings *meetings, Mask active, uint64_t time)
{
    while (meetings->count && (meetings->count == MAX_MEETINGS ||
                               !(meetings->past[meetings->count - 1].lanes & ~meetings->active)))
        meetings->count--;
    meetings->past[meetings->count].lanes = meetings->active;
    meetings->past[meetings->count++].until = time;
    meetings->active = active;
}

bool meetings_have_met(const Meetings *meetings, Mask lanes, uint64_t time)
{
    for (unsigned i = 0; i < meetings->count; i++)
        if (meetings->past[i].until >= time && !(lanes & ~meetings->past[i].lanes))
            return true;
    return false;
}
