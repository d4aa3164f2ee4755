#include "sim/runtime/observer.h"

static EventSet events_of(const Observer *observer)
{
    return (observer->value ? EVENT_VALUE : 0) | (observer->block ? EVENT_BLOCK : 0) |
           (observer->edge ? EVENT_EDGE : 0) | (observer->route ? EVENT_ROUTE : 0) |
           (observer->access ? EVENT_ACCESS : 0) | (observer->fence ? EVENT_FENCE : 0) |
           (observer->barrier || observer->signal ? EVENT_BARRIER : 0) |
           (observer->nonuniform_operand ? EVENT_NONUNIFORM_OPERAND : 0) |
           (observer->external_call ? EVENT_EXTERNAL_CALL : 0) |
           (observer->print ? EVENT_PRINT : 0) | (observer->decision ? EVENT_DECISION : 0) |
           (observer->comparison ? EVENT_COMPARISON : 0) |
           (observer->output_write ? EVENT_OUTPUT_WRITE : 0) |
           (observer->volatile_access ? EVENT_VOLATILE_ACCESS : 0) |
           (observer->discarded_store ? EVENT_DISCARDED_STORE : 0) |
           (observer->lockstep ? EVENT_LOCKSTEP : 0);
}

EventSet observers_events(ObserverList observers)
{
    EventSet events = 0;
    for (size_t i = 0; i < observers.count; i++)
        events |= events_of(&observers.items[i]);
    return events;
}
