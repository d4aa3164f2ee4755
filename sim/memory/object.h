// One allocation: a buffer, a variable or an alloca. Its bytes remember their marks.
#ifndef SIM_MEMORY_OBJECT_H
#define SIM_MEMORY_OBJECT_H

#include "sim/invent.h"
#include "sim/memory/address.h"

typedef struct Object {
    uint64_t base;
    uint64_t size;  // how many bytes have contents so far
    uint64_t limit; // the true size; bytes up to here get their contents when first reached
    uint8_t *bytes;
    uint8_t *marks;        // Marks per byte; NULL while there never were any
    uint8_t *known;        // the defined bits of bytes with MARK_UNDEF; NULL stands for none
    uint64_t marked_count; // bytes with marks: if 0, `marks` need not be looked at
    uint64_t capacity;
    uint64_t stack_top; // for an alloca: its size and that of all live ones before it
    Region region;
    bool read_only;
    bool is_output;   // the caller can see it after the launch
    const char *name; // "%out" or "@table"
    // New bytes are invented if there is an inventor, and otherwise never written.
    const Inventor *inventor;
    uint64_t key;
    const Shape *record; // what the object is an array of; may be NULL without an inventor
    // Set while several threads use the object. Its storage then stays in place, and the lock
    // guards its growth and the making of `marks` and `known`.
    GRecMutex *lock;
} Object;

// A private object holds all lanes, interleaved word by word: an access at one address in all
// lanes is then contiguous.
enum { PRIVATE_WORD = 4, PRIVATE_ROW = PRIVATE_WORD * MAX_LANES };

static inline uint64_t object_index(const Object *object, uint64_t offset, unsigned lane)
{
    if (object->region != REGION_PRIVATE)
        return offset;
    return offset / PRIVATE_WORD * PRIVATE_ROW + lane * PRIVATE_WORD + offset % PRIVATE_WORD;
}

static inline uint64_t object_size(const Object *object)
{
    return __atomic_load_n(&object->size, __ATOMIC_ACQUIRE);
}

static inline bool object_has_marks(const Object *object)
{
    return __atomic_load_n(&object->marked_count, __ATOMIC_ACQUIRE);
}

// `change` may be negative.
static inline void object_count_marks(Object *object, uint64_t change)
{
    if (object->lock)
        __atomic_fetch_add(&object->marked_count, change, __ATOMIC_RELEASE);
    else
        object->marked_count += change;
}

// How many of up to eight bytes' Marks are not empty.
static inline unsigned count_marked_bytes(uint64_t marks)
{
    const uint64_t ones = UINT64_MAX / 0xff, low = ones * 0x7f;
    return ((((marks & low) + low) | marks) >> 7 & ones) * ones >> 56;
}

// Lets several threads use the object, or with NULL ends that.
void object_share(Object *object, GRecMutex *lock);

// These take a range of the storage of an object that has marks.
bool object_range_has_marks(const Object *object, uint64_t index, uint64_t size);
void object_unmark(Object *object, uint64_t index, uint64_t size);

// Gives contents to the bytes below `end`. False if that is beyond the limit.
bool object_reach(Object *object, uint64_t end);

// Gives a fresh object all its bytes, defined and zero.
void object_make_zero(Object *object);

// Forgets the contents but keeps the storage.
void object_reset(Object *object);
void object_copy_contents(Object *object, const Object *image);
void object_clear(Object *object);

// Access at most 16 bytes that have been reached. `lane` matters only for private memory, and
// `seed` picks the garbage in bytes that were never written.
Lane object_read(const Object *object, uint64_t offset, unsigned size, unsigned lane,
                 uint64_t seed);
void object_write(Object *object, uint64_t offset, unsigned size, unsigned lane, Lane value);

#endif
