// The compact record of writers agrees with a plain one.
#include "analysis/diff/writers.h"

#include "sim/memory/object.h"

#include <criterion/criterion.h>

enum { BYTES = 3 * PAGE_BYTES, BLOCK = 100, WAVE = 32, GROUPS = 200 };

static const Launch launch = {.grid = {GROUPS, 1, 1}, .block = {BLOCK, 1, 1}};
static const char handles[2];

typedef struct {
    Writers *writers;
    const void *handles[BYTES];
    uint64_t items[BYTES];
} Records;

static void note(Records *records, unsigned address, unsigned size, unsigned site, uint64_t item)
{
    writers_note(records->writers, address, size, (Site){NULL, &handles[site]}, item);
    for (unsigned i = address; i < address + size; i++) {
        records->handles[i] = &handles[site];
        records->items[i] = item;
    }
}

static bool agree(const Records *records)
{
    for (unsigned i = 0; i < BYTES; i++) {
        Writer writer = writers_find(records->writers, i);
        Place place = writer.place;
        if (writer.site.handle != records->handles[i] ||
            place.first_item + writer.lane != records->items[i] || writer.lane >= WAVE ||
            place.first_item != (uint64_t)place.workgroup[0] * BLOCK + (uint64_t)place.wave * WAVE)
            return false;
    }
    return true;
}

Test(writers, orderly_writes_and_then_any_are_found_again)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned size = 1; size <= 16; size++) {
        g_autofree Records *records = g_new0(Records, 1);
        records->writers = writers_new(&launch, WAVE);
        for (unsigned item = 5; (item + 1) * size < BYTES - 100; item++)
            note(records, item * size, size, 0, item);
        for (unsigned round = 0; round < 10; round++) {
            cr_assert(agree(records), "size %u, round %u", size, round);
            note(records, g_rand_int_range(random, 0, BYTES - 16), g_rand_int_range(random, 1, 17),
                 round % 2, g_rand_int_range(random, 0, GROUPS * BLOCK));
        }
        writers_free(records->writers);
    }
}

Test(writers, only_the_contested_byte_is_and_stays_so)
{
    Writers *writers = writers_new(&launch, WAVE);
    writers_contest(writers, 9);
    writers_note(writers, 8, 4, (Site){NULL, handles}, 0);
    cr_assert(writers_find(writers, 9).contested && !writers_find(writers, 8).contested);
    writers_free(writers);
}
