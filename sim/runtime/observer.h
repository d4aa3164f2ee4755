// How checkers and views watch a run. An observer sets the callbacks that it wants, and the run
// then reports all such events, whatever else watches it.
#ifndef SIM_RUNTIME_OBSERVER_H
#define SIM_RUNTIME_OBSERVER_H

#include "sim/memory/view.h"
#include "sim/runtime/sample.h"

typedef enum __attribute__((packed)) {
    SCOPE_SYSTEM,
    SCOPE_AGENT,
    SCOPE_CLUSTER,
    SCOPE_WORKGROUP,
    SCOPE_WAVE,
    SCOPE_LANE,
} MemoryScope;

// What an access or a fence promises about the order of memory operations.
typedef struct {
    bool is_atomic : 1, is_volatile : 1, acquires : 1, releases : 1;
    bool is_one_space : 1; // it orders only the address space of the atomic that hands on
    bool skips_local : 1, skips_global : 1; // a fence that leaves such memory unordered
    MemoryScope scope;                      // of an atomic access or a fence
} MemoryOrder;

// One lane's access to one element, reported before it takes effect.
typedef struct {
    Site site;
    AccessKind kind;
    MemoryOrder order;
    unsigned lane;
    const Object *object;
    uint64_t offset;
    unsigned size;
    ScalarType type;
    Lane value; // what an ACCESS_WRITE writes
} Access;

// An operand that must be the same in all lanes, and two lanes in which it is not.
typedef struct {
    Site site;
    unsigned operand;
    ScalarType type;
    unsigned lanes[2];
    Lane values[2];
} NonuniformOperand;

// One lane's printf.
typedef struct {
    Site site;
    unsigned lane;
    const GString *text; // may hold NUL bytes
    Marks marks;         // of all that has been printed so far
} Printed;

typedef enum __attribute__((packed)) {
    INTEREST_ALWAYS,
    INTEREST_UNLESS_UNIFORM, // may be skipped when it is plainly uniform
    INTEREST_NONE,
} Interest;

typedef struct {
    void *context;
    // Arguments on entry, each instruction after it ran, and each terminator before it does.
    void (*value)(void *context, const Sample *sample);
    // Each terminator before it runs, with its condition if it has one.
    void (*decision)(void *context, const Sample *sample);
    // Each comparison of two scalars, whose elements are the operands.
    void (*comparison)(void *context, const Sample *sample);
    // Optional, for those three, by the two parts of a SiteNumber. The observer may change it
    // during the run.
    Interest *const *interest;
    // The active lanes start the block whose first instruction is `start`.
    void (*block)(void *context, const Wave *wave, Site start);
    // `lanes` go from a terminator to the start of a block. Lanes part where they take several
    // edges.
    void (*edge)(void *context, const Wave *wave, Site branch, Site target, Mask lanes);
    // `lane` got its result from lane `source` in a cross-lane operation.
    void (*route)(void *context, const Wave *wave, Site site, unsigned lane, unsigned source);
    void (*access)(void *context, const Wave *wave, const Access *access);
    // Only the writes to objects that the caller can see, and only volatile accesses. The others
    // stay fast.
    void (*output_write)(void *context, const Wave *wave, const Access *access);
    void (*volatile_access)(void *context, const Wave *wave, const Access *access);
    // Only in IR, and only in a run on one thread: at least the accesses that read or write marked
    // bytes. It makes no access slower.
    void (*marked_access)(void *context, const Wave *wave, const Access *access);
    // A store through a literal undef or poison pointer, with its value. It writes nothing.
    void (*discarded_store)(void *context, const Sample *sample);
    // The active lanes pass a fence, or a wave barrier, whose order is not atomic.
    void (*fence)(void *context, const Wave *wave, Site site, MemoryOrder order);
    // Only in IR: the active lanes have got a result from a cross-lane operation; or, with
    // `holds_memory`, they pass a wait or the like, across which the compiler moves no access.
    void (*lockstep)(void *context, const Wave *wave, Site site, bool holds_memory);
    // The wave arrives at the workgroup's barrier. It may do more before it waits.
    void (*signal)(void *context, const Wave *wave);
    // All waves of this wave's workgroup go on from a barrier.
    void (*barrier)(void *context, const Wave *wave);
    void (*nonuniform_operand)(void *context, const Wave *wave,
                               const NonuniformOperand *nonuniform);
    // Lanes call a stand-in that may have an effect, with the elements of all its arguments; or
    // they pass these to something else outside the model, such as s.sendmsg.
    void (*external_call)(void *context, const Sample *sample, const char *callee);
    void (*print)(void *context, const Wave *wave, const Printed *printed);
    // Optional. Once the observer sets it, the run ends with the current wave's turn.
    const bool *has_enough;
} Observer;

// They hear of each event in this order.
typedef struct {
    const Observer *items;
    size_t count;
} ObserverList;

// A list that lasts to the end of the enclosing block.
#define OBSERVERS(...)                                                                             \
    ((ObserverList){(const Observer[]){__VA_ARGS__},                                               \
                    sizeof((const Observer[]){__VA_ARGS__}) / sizeof(Observer)})

typedef enum {
    EVENT_VALUE = 1 << 0,
    EVENT_BLOCK = 1 << 1,
    EVENT_EDGE = 1 << 2,
    EVENT_ROUTE = 1 << 3,
    EVENT_ACCESS = 1 << 4,
    EVENT_FENCE = 1 << 5,
    EVENT_BARRIER = 1 << 6,
    EVENT_NONUNIFORM_OPERAND = 1 << 7,
    EVENT_EXTERNAL_CALL = 1 << 8,
    EVENT_PRINT = 1 << 9,
    EVENT_DECISION = 1 << 10,
    EVENT_COMPARISON = 1 << 11,
    EVENT_OUTPUT_WRITE = 1 << 12,
    EVENT_VOLATILE_ACCESS = 1 << 13,
    EVENT_DISCARDED_STORE = 1 << 14,
    EVENT_LOCKSTEP = 1 << 15,

    EVENTS_OF_ACCESSES = EVENT_ACCESS | EVENT_OUTPUT_WRITE | EVENT_VOLATILE_ACCESS,
} Event;
typedef uint16_t EventSet;

// The events that at least one of them listens to.
EventSet observers_events(ObserverList observers);
static inline bool observers_have_enough(ObserverList observers)
{
    for (size_t i = 0; i < observers.count; i++) {
        const bool *has_enough = observers.items[i].has_enough;
        if (has_enough && __atomic_load_n(has_enough, __ATOMIC_RELAXED))
            return true;
    }
    return false;
}

#endif
