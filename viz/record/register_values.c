// Spells registers. They have no type, so it is taken from the instruction that wrote them.
#include "viz/record/watch.h"

#include "sim/value/text.h"
#include "viz/record/history.h"

#include <inttypes.h>

// Larger integers are more likely to be addresses, masks or floats, and are shown in hex.
enum { LARGEST_DECIMAL = 1 << 20 };

static void append_number(GString *text, uint64_t bits, ScalarType type)
{
    SignedWord number = sign_extend(bits, type.width);
    if (is_float(type) || ABS(number) <= LARGEST_DECIMAL)
        g_string_append(text, lane_text(defined_lane(bits), type, false).text);
    else
        g_string_append_printf(text, "0x%" PRIx64, bits);
}

static uint64_t pair_in(const RegisterWords *held, unsigned lane)
{
    return (uint64_t)held->words[1][lane] << 32 | held->words[0][lane];
}

static LaneCell cell_of_words(const RegisterWords *held, unsigned count, ScalarKind kind,
                              unsigned lane)
{
    LaneCell cell = {.digest = pair_in(held, lane)};
    g_autoptr(GString) text = g_string_new(NULL);
    ScalarType word = {kind == KIND_FLOAT ? kind : KIND_INTEGER, 32};
    if (count == 1) {
        append_number(text, cell.digest, word);
    } else if (count == 2 && kind != KIND_FLOAT) {
        append_number(text, cell.digest, (ScalarType){kind, 64});
    } else {
        for (unsigned i = 0; i < MIN(count, SHOWN_ELEMENTS); i++) {
            append_number(g_string_append_c(text, i ? ',' : '<'), held->words[i][lane], word);
            cell.digest = stir(cell.digest, held->words[i][lane]);
        }
        g_string_append(text, count > SHOWN_ELEMENTS ? ",...>" : ">");
    }
    g_strlcpy(cell.text, text->str, sizeof cell.text);
    return cell;
}

static LaneCell cell_of_mask(const RegisterWords *held, unsigned lane)
{
    LaneCell cell = {.digest = has_lane(pair_in(held, lane), lane)};
    cell.way = cell.digest ? 1 : 2;
    g_strlcpy(cell.text, cell.digest ? "1" : "0", sizeof cell.text);
    return cell;
}

void registers_held(Recording *recording, RegisterRange chosen, uint32_t step, Holding *holding)
{
    const Step *own = &recording->steps[step];
    RegisterRange registers = chosen.count ? chosen : own->instruction->statement->result;
    uint32_t written = history_find_register(recording, registers, ~(Mask)0, step, -1);
    const MachineStatement *writer =
        written == NO_STEP ? NULL : recording->steps[written].instruction->statement;
    bool is_result = writer && same_registers(writer->result, registers);
    bool is_mask = register_range_is_mask(registers) || (is_result && writer->gives_mask);
    const RegisterWords *held = snapshots_registers(recording, chosen, step);
    holding_reset(holding);
    for (unsigned lane = 0; held && lane < recording->wave_size; lane++) {
        LaneCell *cell = &holding->cells[lane];
        *cell = is_mask && registers.count * 32 >= recording->wave_size
                    ? cell_of_mask(held, lane)
                    : cell_of_words(held, registers.count,
                                    is_result ? writer->result_kind : KIND_INTEGER, lane);
        cell->step =
            registers.kind == OPERAND_SGPR || has_lane(own->exec, lane) ? step : EARLIER_STEP;
    }
    holding_group(holding);
}

void holding_of_wrong_write(const Recording *recording, uint32_t step, bool expected,
                            Holding *holding)
{
    holding_reset(holding);
    FOR_EACH_LANE (lane, recording->steps[step].exec) {
        const WrongValue *wrong = recording->wrong[lane];
        if (!wrong)
            continue;
        LaneCell *cell = &holding->cells[lane];
        cell->step = step;
        g_strlcpy(cell->text, expected ? wrong->expected : wrong->found, sizeof cell->text);
        for (const char *at = cell->text; *at; at++)
            cell->digest = stir(cell->digest, (uint8_t)*at);
    }
    holding_group(holding);
}
