// How checkers and views watch a run. Every callback is optional.
#ifndef SIM_OBSERVER_H
#define SIM_OBSERVER_H

#include "ir/function.h"
#include "sim/memory/object.h"

typedef struct Wave Wave;

typedef struct {
    uint32_t workgroup[3];
    uint64_t workgroup_index; // x runs fastest
    uint32_t wave;            // within the workgroup
    uint64_t first_item;      // lane 0's index among all work-items of the launch
} Place;

const Place *wave_place(const Wave *wave);
unsigned wave_size(const Wave *wave);
Mask wave_exec(const Wave *wave);
unsigned wave_call_depth(const Wave *wave); // 0 in the entry function
const IrValue *wave_caller(const Wave *wave,
                           unsigned up); // the call that led here, or `up` further

// The lanes of a value, valid during the callback. A conditional branch shows its condition, and
// any other instruction without a result has no elements.
typedef struct {
    const Wave *wave;
    const IrValue *value;
    Mask exec; // all lanes for a member of a whole-wave region
    uint32_t element_count;
    const struct Reg *elements;
} Sample;

ScalarType sample_type(const Sample *sample, uint32_t element);
Lane sample_lane(const Sample *sample, uint32_t element, unsigned lane);

// True only if all active lanes are equal and unmarked. Cheap, and may miss some that are.
bool sample_is_plainly_uniform(const Sample *sample);

bool sample_has_marks(const Sample *sample);

typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_UPDATE = 3 } AccessKind;

// One lane's access, reported before it takes effect.
typedef struct {
    const IrValue *instruction;
    const Object *object;
    uint64_t offset;
    unsigned size, lane;
    AccessKind kind;
    bool atomic;
    ScalarType type;
    Lane value; // what an ACCESS_WRITE writes
} Access;

// An operand that must be the same in all lanes, and two lanes in which it is not.
typedef struct {
    const IrValue *instruction;
    unsigned operand;
    ScalarType type;
    unsigned lanes[2];
    Lane values[2];
} NonuniformOperand;

typedef enum __attribute__((packed)) {
    INTEREST_ALWAYS,
    INTEREST_UNLESS_UNIFORM, // may be skipped when it is plainly uniform
    INTEREST_NONE,
} Interest;

typedef struct {
    void *context;
    // With ProgramOptions.observe_values: arguments on entry, each instruction after it ran, and
    // each terminator before it does.
    void (*value)(void *context, const Sample *sample);
    // Optional, by function index and value index. The observer may change it during the run.
    Interest *const *interest;
    // With observe_values: the active lanes start a block.
    void (*block)(void *context, const Wave *wave, const IrBlock *block);
    // With observe_values: `lanes` take an edge. Lanes part where one branch takes several.
    void (*edge)(void *context, const Wave *wave, const IrBlock *from, const IrBlock *to,
                 Mask lanes);
    // With observe_values: `lane` got its result from lane `source` in a cross-lane operation.
    void (*route)(void *context, const Wave *wave, const IrValue *call, unsigned lane,
                  unsigned source);
    // With ProgramOptions.observe_memory.
    void (*access)(void *context, const Wave *wave, const Access *access);
    // With observe_memory: the wave passes a fence or a wave barrier.
    void (*fence)(void *context, const Wave *wave, const IrValue *instruction);
    // All waves of this wave's workgroup go on from a barrier.
    void (*barrier)(void *context, const Wave *wave);
    void (*nonuniform_operand)(void *context, const Wave *wave,
                               const NonuniformOperand *nonuniform);
    // One lane calls a stand-in. `digest` hashes the callee's name and the arguments, and has
    // their marks.
    void (*external_call)(void *context, const Wave *wave, const IrValue *call, unsigned lane,
                          Lane digest);
    // Optional. Once the observer sets it, the run ends with the current wave's turn.
    const bool *has_enough;
    // One lane's printf.
    void (*print)(void *context, const Wave *wave, const char *text);
} Observer;

#endif
