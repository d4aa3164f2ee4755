// The race detector's shadow keeps what it is given, in as few cells as it can.
#include "analysis/races/shadow.h"

#include <criterion/criterion.h>

enum { PAGE_BITS = 6, PAGE = 1 << PAGE_BITS };

static unsigned stamp_count(const ShadowPage *page)
{
    unsigned count = 0;
    for (StampSlot slot = 0; slot < STAMP_SLOTS; slot++)
        count += page->slots[slot] ? page->cell_count : 0;
    return count;
}

static uint64_t write_time(Shadow *shadow, uint64_t address)
{
    return cell_get(shadow_cell(shadow, address, 1), SLOT_OF_WRITE).time;
}

Test(shadow, each_field_of_a_stamp_keeps_its_largest_value)
{
    static const Stamp stamps[] = {
        {.time = (1ULL << 40) - 1}, {.op = (1 << 23) - 1}, {.wave = 31}, {.low = 63}, {.high = 63}};
    Shadow *shadow = shadow_new(PAGE_BITS);
    Cell cell = shadow_cell(shadow, 0, 4);
    for (const Stamp *given = stamps; given < stamps + G_N_ELEMENTS(stamps); given++) {
        cell_set(cell, SLOT_OF_READ, *given);
        Stamp got = cell_get(cell, SLOT_OF_READ);
        cr_assert(got.time == given->time && got.op == given->op && got.wave == given->wave &&
                  got.low == given->low && got.high == given->high);
    }
    shadow_free(shadow);
}

Test(shadow, a_word_has_one_stamp_until_a_byte_of_it_is_used)
{
    Shadow *shadow = shadow_new(PAGE_BITS);
    Cell cell = shadow_cell(shadow, PAGE + 4, 4);
    cell_set(cell, SLOT_OF_WRITE, (Stamp){7});
    cr_assert_eq(stamp_count(cell.page), PAGE / 4);
    for (unsigned byte = 0; byte < 12; byte++)
        cr_assert_eq(write_time(shadow, PAGE + byte), byte / 4 == 1 ? 7 : 0);
    cr_assert_eq(stamp_count(cell.page), PAGE);
    shadow_free(shadow);
}

Test(shadow, only_equal_cells_are_joined)
{
    for (unsigned run = 1; run <= 4; run *= 2) {
        Shadow *shadow = shadow_new(PAGE_BITS);
        for (unsigned byte = 0; byte < PAGE; byte++)
            cell_set(shadow_cell(shadow, byte, 1), SLOT_OF_WRITE, (Stamp){1 + byte / run});
        shadow_join_cells(shadow);
        cr_assert_eq(stamp_count(shadow_cell(shadow, 0, 4).page), PAGE / run);
        for (unsigned byte = 0; byte < PAGE; byte++)
            cr_assert_eq(write_time(shadow, byte), 1 + byte / run);
        shadow_free(shadow);
    }
}

Test(shadow, the_bytes_of_rising_lanes_are_folded_and_come_back)
{
    for (unsigned flip = 0; flip < 2; flip++) {
        Shadow *shadow = shadow_new(PAGE_BITS);
        const ShadowPage *page = shadow_cell(shadow, 0, 1).page;
        for (unsigned byte = 0; byte < PAGE / 2; byte++)
            cell_set(shadow_cell(shadow, byte, 1), SLOT_OF_WRITE,
                     (Stamp){1, .low = byte ^ flip, .high = byte ^ flip});
        shadow_join_cells(shadow);
        cr_assert_eq(stamp_count(page), flip ? PAGE : PAGE / 4);
        for (unsigned byte = 0; byte < PAGE; byte++) {
            Stamp got = cell_get(shadow_cell(shadow, byte, 1), SLOT_OF_WRITE);
            unsigned lane = byte < PAGE / 2 ? byte ^ flip : 0;
            cr_assert(got.time == (byte < PAGE / 2) && got.low == lane && got.high == lane);
        }
        shadow_free(shadow);
    }
}
