// The state of the machine, and what handlers use to work on it.
#ifndef SIM_MACHINE_WAVE_H
#define SIM_MACHINE_WAVE_H

#include "sim/machine/registers.h"
#include "sim/run.h"

// One activation of a function.
typedef struct Frame {
    const Code *code;
    uint8_t *registers;
    Mask *waiting;          // by slot
    uint64_t *pending;      // a bit per slot that has lanes
    uint32_t first_word;    // no word of `pending` before this one has a bit
    Mask live;              // lanes that have not returned
    struct Frame *caller;   // or the next spare frame
    const Op *call;         // in the caller
    Mask call_lanes;        // the caller's mask
    Mask uncalled;          // those of its lanes that still have another function to call
    uint32_t private_count; // private objects on entry
    bool has_arguments;     // its parameters still hold those of the launch
} Frame;

typedef enum { WAVE_READY, WAVE_AT_BARRIER, WAVE_DONE } WaveState;

// Executes workgroups, one at a time.
typedef struct Worker {
    const Program *program;
    const Launch *launch;
    RunOptions options;
    Observer observer; // all NULL if there is none
    Outcome *outcome;
    Object *locals; // by slot
    Wave *waves;
    uint32_t wave_count;
    Frame **spare_frames; // by Code.index
    struct Route *routes; // of cross-lane ops that ran lately; NULL before the first
    // Room for the vector handlers: a result until it is blended in, and the places of an access.
    Register *scratch;
    uint32_t *indices;
    GHashTable *noted;    // instructions already in the outcome's lists
    GHashTable *messages; // what work-items are about to print; NULL until one does
    // Called between turns, each time that the worker has done some tens of thousands of steps.
    void (*pulse)(struct Worker *worker);
    void *pulse_context;
    uint64_t steps_since_pulse;
    GRecMutex *lock; // set while other workers share global memory
} Worker;

struct Wave {
    Mask exec;
    uint8_t *registers; // the frame's
    uint8_t keep;       // the set of Keep that holds now
    bool goes_straight; // the current branch sends all live lanes one way
    Register *scratch;  // the worker's
    int64_t fuel;       // steps until the wave gives way to the others
    Frame *frame;
    Worker *worker;
    Mask all, launched, alive;
    Mask outer_exec;  // the ordinary mask during whole-wave mode; otherwise 0
    Mask *taken;      // by edge of the current branch
    Mask contested;   // bit i: edge i found other lanes waiting; the last bit stands for the rest
    Object *privates; // by slot
    uint32_t private_count, private_capacity;
    unsigned size, depth;
    WaveState state;
    const Op *resume;
    uint64_t steps; // in its turns so far
    Place place;
    Register *item_ids[3]; // by dimension; NULL until they are asked for
};

static inline Register *wave_register(const Wave *wave, Reg reg)
{
    return register_at(wave->registers, reg);
}

static inline Lane wave_read(const Wave *wave, Reg reg, unsigned lane)
{
    return register_read(wave_register(wave, reg), reg.type, lane);
}

static inline void wave_write(Wave *wave, Reg reg, unsigned lane, Lane value)
{
    register_write(wave_register(wave, reg), reg.type, lane, value);
}

static inline bool must_keep(const Wave *wave, const Op *op)
{
    return op->keep & wave->keep;
}

// Gives all active lanes one result.
static inline void wave_fill(Wave *wave, const Op *op, Lane value)
{
    register_fill(wave_register(wave, op->result), op->result.type, wave->exec, must_keep(wave, op),
                  value);
}

static inline void wave_set_exec(Wave *wave, Mask exec)
{
    wave->exec = exec;
    wave->keep = exec == wave->frame->live ? 0 : KEEP_LEFT;
}

// Whether a lane runs only because of whole-wave mode. What goes wrong there is undef, not a fault.
static inline bool is_idle_lane(const Wave *wave, unsigned lane)
{
    return wave->outer_exec && !has_lane(wave->outer_exec, lane);
}

// Takes the next lane out of a mask, in the order in which lanes take effect on memory.
static inline unsigned take_lane(const Wave *wave, Mask *lanes)
{
    unsigned lane =
        wave->worker->program->options.mirrored ? last_lane(*lanes) : first_lane(*lanes);
    *lanes &= ~lane_bit(lane);
    return lane;
}

// Seeded bits for an op's result, with `marks`.
Lane wave_garbage(const Wave *wave, const Op *op, unsigned lane, Marks marks);

// Ends the run. Returns NULL, for the handler to return.
const Op *wave_fault(Wave *wave, const Op *op, unsigned lane, FaultKind kind, const char *format,
                     ...) G_GNUC_PRINTF(5, 6);

// Reports a fault that the run goes on from, if the run is a diagnosing one.
void wave_report(Wave *wave, const Op *op, unsigned lane, FaultKind kind, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

// A marked value decides a "branch" or an "address". False if that ends the run.
bool wave_may_rely_on(Wave *wave, const Op *op, unsigned lane, Marks marks, const char *use);

// Adds the op's instruction to one of the outcome's lists, once.
void wave_note(Wave *wave, const Op *op, GPtrArray *list);

// The value of an operand that must be uniform: the first active lane's. It is undefined if any
// lane is, or if lanes differ; the observer hears of that. `position` counts the call's operands.
Lane wave_uniform_operand(Wave *wave, const Op *op, Reg reg, unsigned position);

#endif
