// What a wrong write wrote, and which instructions gave an instruction its operands.
#include "viz/explain/causes.h"

#include "viz/record/history.h"
#include "viz/record/words.h"

static Mask wrong_lanes(const Recording *recording, uint32_t step)
{
    Mask lanes = 0;
    FOR_EACH_LANE (
        lane, recording->steps[step].signs & SIGN_WRONG_WRITE ? recording->steps[step].exec : 0)
        lanes |= recording->wrong[lane] ? lane_bit(lane) : 0;
    return lanes;
}

static void add_wrong_write(GArray *links, const Recording *recording, uint32_t step, unsigned lane)
{
    const WrongValue *wrong = recording->wrong[lane];
    Mask lanes = wrong_lanes(recording, step);
    g_autofree char *list = describe_lanes(lanes);
    links_add(links, step, "Lane %u writes %s to %s, where the IR gives %s%s%s", lane, wrong->found,
              wrong->name, wrong->expected, count_lanes(lanes) > 1 ? ". The wrong lanes are " : "",
              count_lanes(lanes) > 1 ? list : "");
}

// " in lane 3". Fetching a value takes a run, so it is told only at a wrong write, where it shows
// which register is to blame.
static char *describe_lane(Recording *recording, uint32_t step, RegisterRange registers,
                           unsigned lane)
{
    const Step *own = &recording->steps[step];
    if (registers.kind == OPERAND_SGPR)
        return g_strdup("");
    if (!(own->signs & SIGN_WRONG_WRITE) || own->instruction->statement->write_count)
        return g_strdup_printf(" in lane %u", lane);
    Holding holding;
    registers_held(recording, registers, step, &holding);
    return g_strdup_printf(", which is %s in lane %u,", holding.cells[lane].text, lane);
}

static void add_writer(GArray *links, Recording *recording, uint32_t step, RegisterRange registers,
                       unsigned lane, uint32_t written)
{
    g_autofree char *name = register_range_name(registers),
                    *own = describe_lane(recording, step, registers, lane);
    if (written == NO_STEP) {
        links_add(links, step, "%s%s is as the wave started", name, own);
        return;
    }
    const VizInstruction *writer = recording->steps[written].instruction;
    g_autofree char *text = describe_instruction(writer, G_MAXINT),
                    *place = describe_place(recording_listing(recording), writer,
                                            step_line(recording, written));
    links_add(links, written, "%s%s comes from `%s` (%s) at step %u", name, own, text, place,
              written);
}

static uint32_t find_writer(const Recording *recording, uint32_t step, RegisterRange registers,
                            unsigned word, unsigned lane)
{
    return history_find_register(recording,
                                 (RegisterRange){registers.kind, 1, registers.first + word},
                                 lane_bit(lane), step - 1, -1);
}

// A range may have been written word by word.
static void add_operand(GArray *links, Recording *recording, uint32_t step, RegisterRange registers,
                        unsigned lane)
{
    for (unsigned first = 0, end; first < registers.count; first = end) {
        uint32_t written = find_writer(recording, step, registers, first, lane);
        for (end = first + 1; end < registers.count &&
                              find_writer(recording, step, registers, end, lane) == written;)
            end++;
        add_writer(links, recording, step,
                   (RegisterRange){registers.kind, end - first, registers.first + first}, lane,
                   written);
    }
}

void explain_in_machine_code(GArray *links, Recording *recording, uint32_t step, unsigned lane)
{
    const Step *own = &recording->steps[step];
    const MachineStatement *statement = own->instruction->statement;
    Mask wrong = wrong_lanes(recording, step);
    if (lane == NO_LANE)
        lane = wrong ? first_lane(wrong) : own->exec ? first_lane(own->exec) : 0;
    if (wrong)
        add_wrong_write(links, recording, step, has_lane(wrong, lane) ? lane : first_lane(wrong));
    // The data of a store matters more than its address.
    bool stores = !statement->write_count && statement->result.count;
    if (stores)
        add_operand(links, recording, step, statement->result, lane);
    for (unsigned i = 0; i < statement->read_count; i++) {
        unsigned first = 0;
        while (!same_registers(statement->reads[first], statement->reads[i]))
            first++;
        if (first == i && !(stores && same_registers(statement->reads[i], statement->result)))
            add_operand(links, recording, step, statement->reads[i], lane);
    }
}
