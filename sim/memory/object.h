// One allocation: a buffer, a variable or an alloca. Its bytes remember their marks.
#ifndef SIM_MEMORY_OBJECT_H
#define SIM_MEMORY_OBJECT_H

#include "sim/memory/invent.h"
#include "sim/memory/slots.h"

enum { PAGE_BYTES = 4096 };

// Makes contents on demand: `write` puts the bytes `from` to `to` at those offsets in `bytes`.
typedef struct {
    void (*write)(const void *context, uint64_t key, uint64_t from, uint64_t to, uint8_t *bytes);
    const void *context;
    uint64_t key;
} ByteSource;

// Bytes get their contents when they are first reached. In global memory, one that lies far past
// `size` brings in only its own page, so what is never touched costs nothing.
typedef struct Object {
    uint64_t base;
    uint64_t size;   // all bytes below this have contents
    uint64_t limit;  // the true size
    uint64_t origin; // where its argument points; reports count from there
    uint8_t *bytes;
    uint8_t *marks;        // Marks per byte; NULL while there never were any
    uint8_t *known;        // the defined bits of bytes with MARK_UNDEF; NULL stands for none
    uint64_t marked_count; // bytes with marks: if 0, `marks` need not be looked at
    uint64_t capacity;
    GHashTable *pages;  // the numbers of those past `size` that have contents; NULL if none has
    uint64_t far_pages; // how many of those came since `size` last grew
    uint64_t far_end;   // where the farthest access to them ends
    struct Journal *journal; // see journal.h; NULL unless writes must be recorded
    uint64_t stack_top;      // for an alloca: its size and that of all live ones before it
    Region region;
    bool read_only;
    bool is_borrowed; // `bytes` belong to someone else
    bool is_variable; // the compiler chooses where it lies
    bool is_output;   // the caller can see it after the launch
    bool is_export;   // no pointer of the program reaches it
    const char *name; // "%out" or "@table"
    // New bytes are invented if there is an inventor, and otherwise never written. With
    // `starts_as_garbage` they are unmarked bits that follow from `key`, as machine code finds
    // them.
    bool starts_as_garbage;
    bool starts_as_zero; // see object_start_as_zero
    ByteSource source;   // optional; it comes before all of those
    const Inventor *inventor;
    uint64_t key;
    const Shape *record; // what the object is an array of; may be NULL without an inventor
    // Local and private buffers are invented as slices of one array, this one's from `slice_start`
    // on. A private one has a slice for each lane.
    uint64_t slice_start, slice_bytes;
    struct Object *copy; // optional: that array, which then gets each write to a slice too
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

static inline void object_lock(const Object *object)
{
    if (object->lock)
        g_rec_mutex_lock(object->lock);
}

static inline void object_unlock(const Object *object)
{
    if (object->lock)
        g_rec_mutex_unlock(object->lock);
}

// Lets several threads use the object, or with NULL ends that.
void object_share(Object *object, GRecMutex *lock);

// These take a range of the storage of an object that has marks.
bool object_range_has_marks(const Object *object, uint64_t index, uint64_t size);
void object_unmark(Object *object, uint64_t index, uint64_t size);

// Gives contents to the bytes below `end`. False if that is beyond the limit.
bool object_reach(Object *object, uint64_t end);

// The same for the bytes from `start` on; those before them may stay without.
bool object_reach_range(Object *object, uint64_t start, uint64_t end);

// Whether object_reach up to `end` costs little more than object_reach_range would.
bool object_is_near(const Object *object, uint64_t end);

// Where the last byte that was reached ends.
static inline uint64_t object_extent(const Object *object)
{
    return MAX(object->size, object->far_end);
}

// Whether any byte of the page around `offset` has contents.
static inline bool object_has_page(const Object *object, uint64_t offset)
{
    return offset - offset % PAGE_BYTES < object->size ||
           (object->pages &&
            g_hash_table_contains(object->pages, GSIZE_TO_POINTER(offset / PAGE_BYTES)));
}

// Adds the numbers of all such pages to an array of uint64_t, in no order and perhaps twice.
void object_list_pages(const Object *object, GArray *numbers);

static inline uint64_t object_page_count(const Object *object)
{
    return (object->limit + PAGE_BYTES - 1) / PAGE_BYTES;
}

// Writes bytes `from` to `to` of the endless garbage that a key stands for to `out`.
void garbage_bytes(uint64_t key, uint64_t from, uint64_t to, uint8_t *out);
// Gives a fresh object all its bytes, defined and zero.
void object_make_zero(Object *object);
// The same, but those of a large one in global memory are made only when they are reached.
void object_start_as_zero(Object *object);
// Gives it the caller's bytes as its storage. They must outlive it.
void object_borrow(Object *object, uint8_t *bytes);

// Makes an object that keeps its storage stand for another allocation, without contents.
void object_reuse(Object *object, Region region, uint32_t slot, const char *name, uint64_t limit);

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
